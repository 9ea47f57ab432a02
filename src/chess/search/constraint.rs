//! A person's corrections, as constraints on any evidence.

use shakmaty::san::San;
use shakmaty::{Chess, Color, Move, Position, Square};

use super::evidence::{Action, Cursor, Evidence, Step, Swap};
use super::posterior::Reading;
use super::prior;
use crate::chess::state::State;

/// What it costs to stop short of a pinned move. It outweighs any repairs that a beam can hold.
const LOST_PIN: f32 = 100.0;
/// What it costs to supply a move that is not written, before a pinned one that needs it.
const SUPPLIED: f32 = 8.0;
/// The most that a person's move costs in a slot that shows another, and outside any slot.
const GIVEN_IN_A_SLOT: f32 = 12.0;
const GIVEN_UNWRITTEN: f32 = 14.0;

/// A move, as it can be recognised in another position than the one that it was played in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub side: Color,
    pub san: San,
    /// It decides, if the SAN has become ambiguous.
    pub from: Option<Square>,
}

impl Pin {
    pub fn find(&self, position: &Chess) -> Option<Move> {
        let mut moves = position.legal_moves();
        moves.retain(|played| self.is(position, *played));
        match moves[..] {
            [only] => Some(only),
            _ => moves.into_iter().find(|played| played.from() == self.from),
        }
    }

    fn is(&self, position: &Chess, played: Move) -> bool {
        position.turn() == self.side && self.san.matches(played)
    }
}

/// One place in the row that is searched. `slot` is a slot of the evidence.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    /// The evidence decides. `earlier` is what it was read as before.
    Open { slot: usize, earlier: Option<Pin> },
    /// This move is played here, or the game stops.
    Pinned { slot: Option<usize>, pin: Pin },
}

impl Item {
    pub fn slot(&self) -> Option<usize> {
        match *self {
            Self::Open { slot, .. } => Some(slot),
            Self::Pinned { slot, .. } => slot,
        }
    }
}

/// Evidence of which only a `row` of slots is searched. The slots of its readings are indices into that row.
pub(crate) struct Constrained<'a, E> {
    pub evidence: &'a mut E,
    pub row: &'a [Item],
    /// The first move, with its [`State::ply`], if that is known but its slot is not.
    pub given: Option<(usize, Move)>,
    /// The moves that a person has deleted, each with its [`State::ply`]. No guess takes their
    /// place, and none brings them back later.
    pub deleted: &'a [(usize, San)],
    /// What it costs to read a slot otherwise than it was read before.
    pub change_cost: f32,
    /// Whether a slot that held one side's move cannot hold the other's.
    pub keeps_sides: bool,
}

impl<E: Evidence> Constrained<'_, E> {
    /// The cost of `reading` by the evidence alone.
    pub fn plain_cost(&self, reading: &Reading) -> f32 {
        let is_changed = |&(index, item): &(usize, &Item)| {
            let Item::Open { earlier: Some(earlier), .. } = item else { return false };
            let choice = reading.choices.iter().find(|choice| choice.slot == Some(index));
            !choice.is_some_and(|choice| earlier.san.matches(choice.played))
        };
        let changes = self.row[..reading.stopped_at].iter().enumerate().filter(is_changed).count();
        reading.cost - self.change_cost * changes as f32
    }

    fn earlier(&self, index: usize) -> Option<Pin> {
        if let Item::Open { earlier, .. } = self.row[index] { earlier } else { None }
    }

    fn cost_of_pins_from(&self, index: usize) -> f32 {
        let pins = self.row[index..].iter().filter(|item| matches!(item, Item::Pinned { .. }));
        LOST_PIN * pins.count() as f32
    }

    /// The index of the item for the slot `reads`, if the row runs unbroken from `slot` to there.
    fn index_of(&self, reads: usize, index: usize, slot: usize) -> Option<usize> {
        let target = (index + reads).checked_sub(slot)?;
        let is_in_step = |at: usize| matches!(self.row.get(at), Some(&Item::Open { slot: own, .. }) if own + index == slot + at);
        (index.min(target)..=index.max(target)).all(is_in_step).then_some(target)
    }

    fn open_steps(&mut self, cursor: Cursor, slot: usize, out: &mut Vec<Step>) {
        self.evidence.steps(Cursor { slot, ..cursor }, out);
        let position = &cursor.state.position;
        out.retain_mut(|step| {
            match &mut step.action {
                Action::Play { played, reads, .. } => {
                    let Some(index) = self.index_of(*reads as usize, cursor.slot, slot) else {
                        return false;
                    };
                    *reads = index as u32;
                    if let Some(earlier) = self.earlier(index) {
                        if self.keeps_sides && earlier.side != position.turn() {
                            return false;
                        }
                        if !earlier.san.matches(*played) {
                            step.cost += self.change_cost;
                        }
                    }
                }
                Action::Skip if self.earlier(cursor.slot).is_some() => {
                    step.cost += self.change_cost;
                }
                Action::Stop => step.cost += self.cost_of_pins_from(cursor.slot),
                Action::Skip | Action::Unwritten(_) => {}
            }
            true
        });
    }

    /// The steps of the evidence that lead to `played`, and those that play it against the evidence.
    fn given_steps(&mut self, cursor: Cursor, played: Move, out: &mut Vec<Step>) {
        if let Some(&Item::Open { slot, .. }) = self.row.get(cursor.slot) {
            self.open_steps(Cursor { budget: f32::MAX, ..cursor }, slot, out);
            out.retain(|step| {
                matches!(step.action, Action::Skip) || step.action.played() == Some(played)
            });
            let action = Action::Play { played, reads: cursor.slot as u32, swap: Swap::None };
            out.push(Step { action, cost: GIVEN_IN_A_SLOT, repair: false });
        }
        out.push(Step { action: Action::Unwritten(played), cost: GIVEN_UNWRITTEN, repair: false });
    }

    fn pinned_steps(&mut self, cursor: Cursor, pin: Pin, out: &mut Vec<Step>) {
        let Cursor { state, slot: index, .. } = cursor;
        if let Some(played) = pin.find(&state.position) {
            let action = Action::Play { played, reads: index as u32, swap: Swap::None };
            out.push(Step { action, cost: 0.0, repair: false });
            return;
        }
        let mut later = self.row[index..].iter().filter_map(Item::slot);
        let slot = later.next().unwrap_or(self.evidence.slot_count());
        self.evidence.steps(Cursor { slot, budget: 0.0, ..cursor }, out);
        out.retain(|step| matches!(step.action, Action::Stop));
        for step in out.iter_mut() {
            step.cost += self.cost_of_pins_from(index);
        }
        // Nothing is made up between two moves of a person, unless they are of one side.
        let follows_pin = index == 0 || matches!(self.row[index - 1], Item::Pinned { .. });
        if cursor.budget > SUPPLIED && (!follows_pin || pin.side != state.position.turn()) {
            supplied_steps(state, out);
        }
    }
}

fn supplied_steps(state: &State, out: &mut Vec<Step>) {
    let legal = state.position.legal_moves();
    for (&played, share) in legal.iter().zip(prior::policy(state, &legal)) {
        let cost = SUPPLIED - share.ln();
        out.push(Step { action: Action::Unwritten(played), cost, repair: true });
    }
}

impl<E: Evidence> Evidence for Constrained<'_, E> {
    fn slot_count(&self) -> usize {
        self.row.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let here = cursor.state.ply();
        if let Some((_, played)) = self.given.filter(|&(ply, _)| ply == here) {
            return self.given_steps(cursor, played, out);
        }
        match self.row.get(cursor.slot) {
            Some(&Item::Open { slot, .. }) => self.open_steps(cursor, slot, out),
            Some(&Item::Pinned { pin, .. }) => self.pinned_steps(cursor, pin, out),
            None => out.push(Step { action: Action::Stop, cost: 0.0, repair: false }),
        }
        for &(ply, san) in self.deleted {
            if ply > here || ply % 2 != here % 2 {
                continue;
            }
            out.retain(|step| match step.action {
                Action::Unwritten(played) => ply != here && !san.matches(played),
                Action::Play { played, .. } => !(step.repair && san.matches(played)),
                Action::Skip | Action::Stop => true,
            });
        }
    }
}
