//! Diagrams inside a game as evidence on its moves.

use shakmaty::{Board, Position, Role};

use crate::chess::search::{Action, Cursor, Evidence, Step};

/// What each square costs on which a game differs from its diagram.
const PER_SQUARE: f32 = 5.0;
/// A diagram that differs by more is of another position, such as a variation's.
pub(super) const MOST_SQUARES: usize = 4;

/// The number of squares on which two boards differ.
pub(super) fn distance(a: &Board, b: &Board) -> usize {
    let mut differing = (a.white() ^ b.white()) | (a.black() ^ b.black());
    for role in Role::ALL {
        differing |= a.by_role(role) ^ b.by_role(role);
    }
    differing.count()
}

/// Evidence, and the boards that diagrams show before some of its slots.
pub(super) struct Witnessed<'a, E> {
    pub evidence: &'a mut E,
    pub boards: &'a [(usize, Board)],
}

impl<E: Evidence> Evidence for Witnessed<'_, E> {
    fn slot_count(&self) -> usize {
        self.evidence.slot_count()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        self.evidence.steps(cursor, out);
        let board = cursor.state.position.board();
        let mut here = 0.0;
        let mut later = 0.0;
        for (slot, shown) in self.boards {
            if *slot == cursor.slot {
                here += PER_SQUARE * distance(shown, board).min(MOST_SQUARES) as f32;
            } else if *slot > cursor.slot {
                later += PER_SQUARE * MOST_SQUARES as f32;
            }
        }
        for step in out {
            step.cost += match step.action {
                Action::Unwritten(_) => 0.0,
                // Stopping must not be a way around the diagrams to come.
                Action::Stop => here + later,
                Action::Play { .. } | Action::Skip => here,
            };
        }
    }
}
