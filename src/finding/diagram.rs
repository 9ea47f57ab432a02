//! A position read from a picture.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{Board, Piece, Square};

use super::glyph::Glyph;
use super::reason::{self, Reason};
use super::source::{Corners, Source};
use super::status::{Status, rounded};

/// A position read from a picture.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The page that shows it.
    pub sources: Vec<Source>,
    /// Whether it needs a look.
    pub status: Status,
    /// The probability that all 64 squares are right.
    #[serde(serialize_with = "rounded")]
    pub confidence: f32,
    /// The true position, whichever way up it was drawn.
    pub fen: Fen,
    /// Which way up it was drawn.
    pub white_at_bottom: bool,
    /// The corners of the board.
    pub corners: Corners,
    /// What decided which side is at the bottom.
    pub facing_from: Clue,
    /// What decided the side to move.
    pub turn_from: Clue,
    /// The number printed with the diagram.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// The lines that are printed just above and below it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    /// The doubtful squares, worst first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// Other reasons to look, such as a rule of chess that the position breaks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Every doubt and remark, for a program to act on. `notes` has the doubts in words.
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        serialize_with = "reason::serialize_all"
    )]
    pub reasons: Vec<Reason>,
    /// What it was read from, so that other diagrams in the same set can help.
    #[serde(skip)]
    pub(crate) glyphs: Vec<Glyph>,
}

impl Diagram {
    /// The caption on one line, unless it is a mere number.
    pub(crate) fn caption_in_words(&self) -> Option<String> {
        let caption = self.caption.as_deref().filter(|text| text.contains(char::is_alphabetic))?;
        Some(caption.replace('\n', " "))
    }

    /// The pieces.
    pub fn board(&self) -> &Board {
        &self.fen.as_setup().board
    }

    /// Why it needs a look, in words; empty if it is sure.
    pub fn reasons(&self) -> Vec<String> {
        let name = |candidate: &Candidate| {
            candidate.piece.map_or_else(|| "empty".into(), |piece| piece.char().to_string())
        };
        let doubt = |doubt: &Doubt| {
            format!(
                "{} may be {}",
                doubt.square,
                doubt.candidates.iter().take(2).map(name).collect::<Vec<_>>().join(" or ")
            )
        };
        self.doubts.iter().take(6).map(doubt).chain(self.notes.iter().cloned()).collect()
    }
}

/// The square that is seen at `index`, counting from the top left.
pub(crate) fn square_at(index: usize, white_at_bottom: bool) -> Square {
    Square::new(index as u32 ^ if white_at_bottom { 56 } else { 7 })
}

/// What decided a diagram's facing or its side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Clue {
    /// An option or a correction.
    Given,
    /// Printed coordinates.
    Coordinates,
    /// Where the pieces stand.
    Pieces,
    /// A king in check.
    Check,
    /// A circle, square or triangle beside the board.
    Marker,
    /// The highlight of the last move.
    Highlight,
    /// Words such as "White to move".
    Caption,
    /// Moves that are printed on its page.
    Moves,
    /// Nothing better than the custom that the side at the bottom moves.
    Bottom,
}

/// A square that may have been misread.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The square.
    #[serde(with = "as_text")]
    pub square: Square,
    /// What may stand on it, likeliest first.
    pub candidates: Vec<Candidate>,
}

/// One thing that may stand on a square.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The piece, or `None` for an empty square.
    #[serde(with = "as_letter")]
    pub piece: Option<Piece>,
    /// Its probability.
    #[serde(serialize_with = "rounded")]
    pub probability: f32,
}

pub(crate) mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(
        value: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, D, T>(deserializer: D) -> Result<T, D::Error>
    where
        D: Deserializer<'de>,
        T: FromStr<Err: Display>,
    {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

pub(crate) mod as_letter {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use shakmaty::Piece;

    pub fn serialize<S: Serializer>(
        piece: &Option<Piece>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        piece.map(Piece::char).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Piece>, D::Error> {
        Ok(Option::<char>::deserialize(deserializer)?.and_then(Piece::from_char))
    }
}
