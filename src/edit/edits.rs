//! What a person may change in one finding.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Piece, Square};

use super::path::MovePath;
use crate::finding::error::Error;
use crate::finding::{Tags, as_letter, as_text};

/// A person's word on one ply of the main line. Plies count from 0, as in
/// [`Game::moves`](crate::Game::moves).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Correction {
    /// This ply is this move. One past the last ply extends the game.
    Set(usize, San),
    /// This move was played before this ply, and is not written.
    Insert(usize, San),
    /// What was read as this ply is no move.
    Delete(usize),
    /// The game ends before this ply.
    End(usize),
}

/// One change to a stored finding.
///
/// A changed move leaves the moves before it as they are, and those after it that a person has set
/// or confirmed. The others are read again. What no longer fits is quoted in a comment, and comes
/// back if a later correction lets it fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edit {
    /// Corrects a game's main line.
    Moves(Correction),
    /// Sets a game's tag, `Result` included. An empty value removes it.
    Tag(String, String),
    /// Sets a diagram's position, and whether White is at the bottom.
    Position(Fen, bool),
    /// Says that the finding is right as it stands.
    Approve,
    /// Goes back to the finding as it was read.
    Reset,

    /// Sets several tags.
    Tags(Tags),
    /// Sets a move, or adds one at the end of a line. The move that is there already is only confirmed.
    Play(MovePath, UciMove),
    /// Puts a move before this one.
    Insert(MovePath, UciMove),
    /// Begins a variation in place of this move.
    Branch(MovePath, UciMove),
    /// Takes a move out.
    Delete(MovePath),
    /// Ends the line before this move. A variation without moves goes altogether.
    End(MovePath),
    /// Lets this move's variation change places with the line that it branches from.
    Promote(MovePath),
    /// Sets the words after a move.
    Comment(MovePath, String),
    /// Sets the words before the first move of this move's line.
    Preface(MovePath, String),
    /// Sets a move's annotation glyphs.
    Signs(MovePath, Vec<u8>),
    /// Sets the position before a game's first move. Moves that could not be read are tried from it.
    Start(Fen),

    /// Sets or confirms what stands on one square of a diagram.
    Square(#[serde(with = "as_text")] Square, #[serde(with = "as_letter")] Option<Piece>),
    /// Moves a diagram's piece from one square to another.
    Shift(#[serde(with = "as_text")] Square, #[serde(with = "as_text")] Square),
    /// Sets a diagram's side to move.
    Turn(#[serde(with = "as_text")] Color),
    /// Says whether the rook on this square may castle.
    Castling(#[serde(with = "as_text")] Square, bool),
    /// Says that the other side is at the bottom of a diagram.
    Flip,
    /// Swaps the colours of a diagram's pieces.
    Recolour,
}

impl Edit {
    /// What it changes, in words that can follow "Undo".
    pub(super) fn label(&self) -> String {
        let words = match self {
            Self::Tag(name, _) => return format!("the tag {name}"),
            Self::Square(square, _) | Self::Shift(_, square) => {
                return format!("the square {square}");
            }
            Self::Moves(Correction::Set(..)) | Self::Play(..) => "a move",
            Self::Moves(Correction::Insert(..)) | Self::Insert(..) => "an inserted move",
            Self::Moves(Correction::Delete(_)) | Self::Delete(_) => "a deleted move",
            Self::Moves(Correction::End(_)) | Self::End(_) => "the end of a line",
            Self::Position(..) => "the position",
            Self::Approve => "the mark as checked",
            Self::Reset => "starting over",
            Self::Tags(_) => "the tags",
            Self::Branch(..) => "a new variation",
            Self::Promote(_) => "a promoted variation",
            Self::Comment(..) | Self::Preface(..) => "a comment",
            Self::Signs(..) => "a sign",
            Self::Start(_) => "the start position",
            Self::Turn(_) => "the side to move",
            Self::Castling(..) => "a castling right",
            Self::Flip => "the flip",
            Self::Recolour => "the swap of colours",
        };
        words.into()
    }

    pub(super) fn misapplied() -> Error {
        Error::Invalid("that edit does not apply to this kind of finding".into())
    }
}
