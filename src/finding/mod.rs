//! What a scan finds. These types serialise to the JSON of `docs/formats.md`.

mod diagram;
pub(crate) mod error;
mod game;
mod glyph;
pub(crate) mod position;
mod reason;
pub(crate) mod remark;
mod source;
mod status;
pub(crate) mod sure;
pub(crate) mod tags;
pub(crate) mod with_glyphs;

use serde::{Deserialize, Serialize};

pub use self::diagram::{Candidate, Clue, Diagram, Doubt};
pub(crate) use self::diagram::{as_letter, as_text, square_at};
use self::error::Error;
pub use self::game::{Game, Line, OtherReading, Place, Ply, Verdict};
pub(crate) use self::glyph::Glyph;
pub use self::position::MoveNumber;
pub use self::reason::Reason;
pub use self::source::{Corners, Source};
pub use self::status::Status;
pub use self::tags::Tags;

/// One thing that was found, or one input that could not be read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Finding {
    /// A position.
    Diagram(Diagram),
    /// A game, or a line of play.
    Game(Game),
    /// An input that could not be read.
    Error(Failure),
}

impl Finding {
    /// The pages that it came from.
    pub fn sources(&self) -> &[Source] {
        match self {
            Self::Diagram(Diagram { sources, .. })
            | Self::Game(Game { sources, .. })
            | Self::Error(Failure { sources, .. }) => sources,
        }
    }

    pub(crate) fn sources_mut(&mut self) -> &mut Vec<Source> {
        match self {
            Self::Diagram(Diagram { sources, .. })
            | Self::Game(Game { sources, .. })
            | Self::Error(Failure { sources, .. }) => sources,
        }
    }

    /// Whether it needs a look; `None` for an error.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Diagram(Diagram { status, .. }) | Self::Game(Game { status, .. }) => {
                Some(*status)
            }
            Self::Error(_) => None,
        }
    }

    pub(crate) fn failure(source: Source, error: &Error) -> Self {
        let (code, message) = (error.code().into(), error.to_string());
        Self::Error(Failure { sources: vec![source], code, message })
    }
}

/// An input that could not be read, and why.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The input.
    pub sources: Vec<Source>,
    /// The [kind of error](Error::code).
    #[serde(default)]
    pub code: String,
    /// The cause.
    pub message: String,
}
