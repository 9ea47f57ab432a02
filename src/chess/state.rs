//! A game so far, as the search carries it from ply to ply.

use shakmaty::san::{San, Suffix};
use shakmaty::{Chess, Move, Position};

use crate::chess::notation::Wings;
use crate::finding::position::after_null_move;
use crate::finding::{Game, MoveNumber};

/// A game so far.
#[derive(Clone)]
pub(crate) struct State {
    pub position: Chess,
    pub last: Option<Move>,
    pub wings: Wings,
}

impl State {
    pub fn new(position: Chess) -> Self {
        Self { position, last: None, wings: Wings::AT_START }
    }

    pub fn after(&self, played: Move) -> Self {
        let mut position = self.position.clone();
        position.play_unchecked(played);
        Self { position, last: Some(played), wings: self.wings.after(played) }
    }

    /// The state if the side to move could pass, as a threat supposes. None can in check.
    pub fn after_null_move(&self) -> Option<Self> {
        Some(Self { position: after_null_move(&self.position)?, last: None, wings: self.wings })
    }

    /// The state after a move or a null move, if it can be played.
    pub fn after_san(&self, san: San) -> Option<Self> {
        if san == San::Null {
            return self.after_null_move();
        }
        Some(self.after(san.to_move(&self.position).ok()?))
    }

    /// The sign that the last move deserves. Unlike the library's, this lists moves only in check.
    pub fn suffix(&self) -> Option<Suffix> {
        if self.position.is_check() { Suffix::from_position(&self.position) } else { None }
    }

    /// How many plies lie before this position, by its move number.
    pub fn ply(&self) -> usize {
        MoveNumber::of(&self.position).0
    }
}

impl Game {
    pub(crate) fn state_before(&self, index: usize) -> State {
        State::new(self.position_before(index))
    }
}
