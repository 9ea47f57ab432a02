//! What the search asks of a written score, and the steps that it gets in answer.

use shakmaty::Move;

use crate::chess::state::State;

/// Where a reading stands when it is asked for its next steps.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub state: &'a State,
    /// The next slot; past the last one, the only steps are unwritten plies and stopping.
    pub slot: usize,
    /// How far a swap of two plies has got, if one is under way.
    pub swap: Swap,
    /// Steps that cost more than this will not be followed.
    pub budget: f32,
    /// Whether this is one of the few best readings so far, which repay a closer look.
    pub is_leading: bool,
}

/// A swap under way: the slots that the coming steps must read, relative to their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Swap {
    #[default]
    None,
    /// Read the slot before: the second half of a swap of neighbours.
    BackOne,
    /// Read in place, then two back: the rest of a swap of one side's consecutive moves.
    Between,
    BackTwo,
}

impl Swap {
    /// The slot that a step at `slot` reads, and the swap after it.
    pub fn reads(self, slot: usize) -> (usize, Self) {
        match self {
            Self::None => (slot, Self::None),
            Self::BackOne => (slot - 1, Self::None),
            Self::Between => (slot, Self::BackTwo),
            Self::BackTwo => (slot - 2, Self::None),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// The slot `reads` holds this move. Except in a swap, that is the cursor's own slot.
    Play { played: Move, reads: u32, swap: Swap },
    /// This move was played and never written.
    Unwritten(Move),
    /// The slot holds no ply.
    Skip,
    /// The game ends here; any further slots are left unread.
    Stop,
}

impl Action {
    pub fn played(self) -> Option<Move> {
        match self {
            Self::Play { played, .. } | Self::Unwritten(played) => Some(played),
            Self::Skip | Self::Stop => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub action: Action,
    pub cost: f32,
    /// Whether the step goes against what is written.
    pub repair: bool,
}

/// What is written, as the search asks about it.
pub(crate) trait Evidence {
    fn slot_count(&self) -> usize;

    /// Adds the steps that can be taken from `cursor`.
    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>);
}
