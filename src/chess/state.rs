//! A game so far, as the search carries it from ply to ply.

use shakmaty::{Chess, Move, Position};

use crate::chess::notation::Wings;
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
