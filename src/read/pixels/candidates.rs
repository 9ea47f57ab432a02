//! The legal moves of a position, and what is known of them before any cell is looked at.
//!
//! Most readings in a beam can afford no move that their cell does not show. So checks and the
//! prior, which cost more than all else, are worked out only when a move is asked about.

use std::cell::OnceCell;
use std::rc::Rc;

use shakmaty::{Move, Position};

use super::checks::Checks;
use crate::chess::notation::{Played, Sign, Twins};
use crate::chess::search::prior;
use crate::chess::state::State;

/// The least prior probability of a move that mates. The prior cannot see a mate, but players do.
const MATE_PRIOR: f32 = 0.7;

pub(super) struct Candidates<'a> {
    state: &'a State,
    legal: &'a [Move],
    checks: Checks<'a>,
    /// Whether the prior takes the time to look at tactics.
    is_careful: bool,
    policy: OnceCell<Rc<[f32]>>,
    twins: Twins<'a>,
}

/// What is known of one move.
pub(super) struct Candidate {
    pub gives_check: bool,
    pub prior: f32,
}

impl<'a> Candidates<'a> {
    pub fn new(state: &'a State, legal: &'a [Move], is_careful: bool) -> Self {
        Self {
            state,
            legal,
            checks: Checks::new(&state.position),
            is_careful,
            policy: OnceCell::new(),
            twins: Twins::new(legal, state.position.turn()),
        }
    }

    /// Each move, with its index.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Move)> {
        self.legal.iter().copied().enumerate()
    }

    #[inline]
    pub fn spelled(&self, played: Move) -> Played {
        self.twins.spelled(played)
    }

    fn policy(&self) -> &[f32] {
        self.policy.get_or_init(|| prior::cached_policy(self.state, self.legal, self.is_careful))
    }

    pub fn get(&self, index: usize) -> Candidate {
        let played = self.legal[index];
        let prior = self.policy()[index];
        let gives_check = self.checks.is_given_by(played);
        let gives_mate = gives_check && Sign::Mate.holds(&self.state.position, played);
        Candidate { gives_check, prior: if gives_mate { prior.max(MATE_PRIOR) } else { prior } }
    }

    pub fn has_mate(&self) -> bool {
        let mut checks = self.legal.iter().filter(|&&played| self.checks.is_given_by(played));
        checks.any(|&played| Sign::Mate.holds(&self.state.position, played))
    }
}
