//! A person's corrections, as constraints on any evidence.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shakmaty::Position;
use shakmaty::san::San;

use super::{Action, Cursor, Effort, Evidence, Reading, State, Step, Swap, search};

/// What a person has said of one ply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub san: San,
    /// Whether the ply is known to have no slot.
    pub unwritten: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Constraints {
    /// By the ply's index in the game, so that they outlive a new reading of the page.
    pub pins: BTreeMap<usize, Pin>,
    /// The plies before the latest correction, and whether each was sure. They stay as they are.
    pub settled: Vec<(San, bool)>,
    /// Slots that hold no ply.
    pub struck: BTreeSet<usize>,
    /// How many plies the game has, if a person has cut it short.
    pub length: Option<usize>,
}

impl Constraints {
    /// Whether a ply was in doubt when a later one was corrected. Passing over it does not vouch for it.
    pub fn leaves_in_doubt(&self, ply: usize) -> bool {
        self.settled.get(ply).is_some_and(|&(_, was_sure)| !was_sure)
    }

    /// Pins a whole game: each move, and whether it is unwritten.
    pub fn fix(&mut self, moves: impl Iterator<Item = (San, bool)>) {
        self.pins = moves.map(|(san, unwritten)| Pin { san, unwritten }).enumerate().collect();
        self.length = Some(self.pins.len());
    }
}

pub(crate) struct Constrained<'a, E> {
    pub evidence: &'a mut E,
    pub constraints: &'a Constraints,
    /// [`State::ply`] at the start of the game.
    pub first_ply: usize,
}

impl<E: Evidence> Constrained<'_, E> {
    /// The best reading under the constraints.
    pub fn search(mut self, start: &State, effort: Effort) -> Option<Reading> {
        let (mut reading, written) =
            (search(&mut self, start, effort)?, self.evidence.slot_count());
        reading
            .choices
            .iter_mut()
            .for_each(|choice| choice.slot = choice.slot.filter(|&slot| slot < written));
        reading.stopped_at = reading.stopped_at.min(written);
        Some(reading)
    }
}

impl<E: Evidence> Evidence for Constrained<'_, E> {
    /// Empty slots follow the written ones, so that any number of pinned moves can be added.
    fn slot_count(&self) -> usize {
        self.evidence.slot_count() + self.constraints.pins.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        /// What it costs to pin a move that the evidence does not offer at all.
        const UNSEEN: f32 = 14.0;
        /// The same after the last slot.
        const APPENDED: f32 = 3.0;
        /// What it costs to change a doubtful ply that a person has passed over without objection.
        const UNSETTLING: f32 = 8.0;
        let Constraints { pins, settled, struck, length } = self.constraints;
        let ply = cursor.state.ply() - self.first_ply;
        let step = |action: Action, cost: f32| Step { action, cost, repair: false };
        if *length == Some(ply) {
            return out.push(step(Action::Stop, 0.0));
        }
        if struck.contains(&cursor.slot) {
            return out.extend((cursor.swap == Swap::None).then_some(step(Action::Skip, 0.0)));
        }
        let pin = pins.get(&ply);
        let written = self.evidence.slot_count();
        let is_past_the_end = cursor.slot >= written;
        self.evidence.steps(
            Cursor {
                slot: cursor.slot.min(written),
                budget: if pin.is_some() || ply < settled.len() { f32::MAX } else { cursor.budget },
                ..cursor
            },
            out,
        );
        if pins.range(ply..).next().is_some() || length.is_some() {
            out.retain(|step| !matches!(step.action, Action::Stop));
        }
        let Some(pin) = pin else {
            let Some(&(san, was_sure)) = settled.get(ply) else { return };
            let strays =
                |step: &Step| step.action.played().is_some_and(|played| !san.matches(played));
            out.retain(|step| !(was_sure && strays(step)));
            return out
                .iter_mut()
                .filter(|step| strays(step))
                .for_each(|step| step.cost += UNSETTLING);
        };
        let legal = cursor.state.position.legal_moves();
        let Some(&played) = legal.iter().find(|&&played| pin.san.matches(played)) else {
            return out.clear();
        };
        out.retain(|step| {
            step.action.played().is_none_or(|other| pin.san.matches(other)) && !pin.unwritten
        });
        if cursor.swap == Swap::None {
            if !is_past_the_end {
                out.push(step(Action::Unwritten(played), if pin.unwritten { 0.0 } else { UNSEEN }));
            }
            if cursor.slot < self.slot_count() && (is_past_the_end || !pin.unwritten) {
                out.push(step(
                    Action::Play { played, reads: cursor.slot as u32, swap: Swap::None },
                    if is_past_the_end { APPENDED } else { UNSEEN },
                ));
            }
        }
    }
}
