//! The position that a game starts from, and the numbers of its moves.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use super::error::{Error, Result};

/// The number that stands before a move. It displays as `17.` or `17...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MoveNumber(pub(crate) usize);

impl MoveNumber {
    /// The number of the move that is played in `position`.
    pub(crate) fn of(position: &Chess) -> Self {
        let full_moves = position.fullmoves().get() as usize - 1;
        Self(2 * full_moves + usize::from(position.turn().is_black()))
    }

    /// How many plies come before it: 0 for `1.`, and 1 for `1...`.
    pub fn plies_before(self) -> usize {
        self.0
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dots = if self.0.is_multiple_of(2) { "." } else { "..." };
        write!(f, "{}{dots}", self.0 / 2 + 1)
    }
}

/// The position after the side to move has passed, unless it is in check.
pub(crate) fn after_null_move(position: &Chess) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    if setup.turn.is_black() {
        setup.fullmoves = setup.fullmoves.saturating_add(1);
    }
    setup.swap_turn();
    lenient_position(setup.try_into().ok()?).ok()
}

/// The position of a FEN, forgiving what does not stand in the way of play, such as a castling
/// right without its rook. This is how `FEN` tags are read.
///
/// ```
/// let mut options = scanmate::Options::default();
/// options.start = Some(scanmate::parse_position("4k3/8/8/8/8/8/4P3/4K3 w KQkq - 0 1")?);
/// # Ok::<(), scanmate::Error>(())
/// ```
///
/// # Errors
///
/// If it is no FEN, or no game can be played from it.
pub fn parse_position(fen: &str) -> Result<Chess> {
    lenient_position(parse_fen(fen)?)
}

/// The same, but castling is Chess960's only if the FEN names the rooks' files, as `HAha` does.
pub(crate) fn parse_standard_position(fen: &str) -> Result<Chess> {
    let castling = fen.split_whitespace().nth(2).unwrap_or_default();
    if castling.contains(|letter| !"KQkq-".contains(letter)) {
        return parse_position(fen);
    }
    position_in(parse_fen(fen)?, CastlingMode::Standard)
}

fn parse_fen(fen: &str) -> Result<Fen> {
    fen.trim().parse::<Fen>().map_err(|error| Error::Invalid(error.to_string()))
}

pub(crate) fn lenient_position(fen: Fen) -> Result<Chess> {
    let mode = CastlingMode::detect(fen.as_setup());
    position_in(fen, mode)
}

#[expect(clippy::result_large_err, reason = "shakmaty's error carries the position")]
fn position_in(fen: Fen, mode: CastlingMode) -> Result<Chess> {
    fen.into_position::<Chess>(mode)
        .or_else(|error| error.ignore_invalid_castling_rights())
        .or_else(|error| error.ignore_invalid_ep_square())
        .or_else(|error| error.ignore_too_much_material())
        .or_else(|error| error.ignore_impossible_check())
        .map_err(|error| Error::Invalid(error.to_string()))
}
