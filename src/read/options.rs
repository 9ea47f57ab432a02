//! What a caller may tell the scanner. Nothing is required.

use std::ops::RangeInclusive;
use std::sync::Arc;

use shakmaty::fen::Fen;
use shakmaty::{Board, Chess, Color, EnPassantMode};

use crate::chess::notation::Letters;
use crate::chess::state::State;
use crate::finding::error::{Error, Result};
use crate::finding::{Tags, tags};
use crate::read::players::{Assigned, Players};

/// Overrides for what the scanner otherwise works out by itself.
///
/// ```
/// let mut options = scanmate::Options::default();
/// options.letters = Some("de".parse()?);
/// options.set_tag("Event", "Club championship")?;
/// let scanner = scanmate::Scanner::new().with_options(options);
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The piece letters of every score.
    pub letters: Option<Letters>,
    /// The position before the first move of every game.
    pub start: Option<Chess>,
    /// The board after the last move of a typed game.
    pub end: Option<Board>,
    /// The clockwise quarter turns, 0 to 3, that make every page upright.
    pub rotation: Option<u8>,
    /// The side at the bottom of every diagram.
    pub bottom: Option<Color>,
    /// The side to move in every diagram.
    pub turn: Option<Color>,
    /// The pages to read of each document, counting from 1; empty for all.
    pub pages: Vec<RangeInclusive<usize>>,
    /// Tags for every game, which win over those that are read.
    pub tags: Tags,
    /// The names and pairings against which the headers of scoresheets are matched.
    pub players: Arc<Players>,
    pub(crate) pairing: Pairing,
}

/// Which of the pairings the scoresheet in hand is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Pairing {
    /// Its own clues decide.
    #[default]
    Open,
    /// That was decided together with the other games of its round.
    Settled(Option<Assigned>),
}

impl Options {
    /// Adds to [`Self::tags`], holding the tag to the PGN standard.
    ///
    /// # Errors
    ///
    /// If the name or the value is malformed, or the tag comes from the game itself, as `FEN` does.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<()> {
        if name == "Result" {
            return Err(Error::Invalid("the result comes from each game itself".into()));
        }
        self.tags.insert(name.into(), tags::checked(name, value)?);
        Ok(())
    }

    pub(crate) fn start_state(&self) -> State {
        State::new(self.start.clone().unwrap_or_default())
    }

    pub(crate) fn start_fen(&self) -> Option<Fen> {
        self.start.as_ref().map(|start| Fen::from_position(start, EnPassantMode::Legal))
    }

    pub(crate) fn letter_sets(&self) -> Option<Vec<Letters>> {
        self.letters.as_ref().map(Letters::variants)
    }

    pub(crate) fn wants_page(&self, number: usize) -> bool {
        self.pages.is_empty() || self.pages.iter().any(|range| range.contains(&number))
    }
}
