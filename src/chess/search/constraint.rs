//! A person's corrections, as constraints on any evidence.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shakmaty::Position;
use shakmaty::san::San;

use super::beam::{Effort, search};
use super::evidence::{Action, Cursor, Evidence, Step, Swap};
use super::posterior::Reading;
use crate::chess::state::State;

/// What it costs to pin a move that the evidence does not offer at all.
const UNSEEN: f32 = 14.0;
/// The same after the last slot.
const APPENDED: f32 = 3.0;
/// What it costs to change a doubtful ply that a person has passed over without objection.
const UNSETTLING: f32 = 8.0;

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

fn step(action: Action, cost: f32) -> Step {
    Step { action, cost, repair: false }
}

impl<E: Evidence> Constrained<'_, E> {
    /// The best reading under the constraints.
    pub fn search(mut self, start: &State, effort: Effort) -> Option<Reading> {
        let mut reading = search(&mut self, start, effort)?;
        let written = self.evidence.slot_count();
        for choice in &mut reading.choices {
            choice.slot = choice.slot.filter(|&slot| slot < written);
        }
        reading.stopped_at = reading.stopped_at.min(written);
        Some(reading)
    }

    /// Keeps only the `steps` that agree with `pin`, and adds those that play it against the evidence.
    fn follow_pin(&self, pin: &Pin, cursor: Cursor, steps: &mut Vec<Step>) {
        let legal = cursor.state.position.legal_moves();
        let Some(&played) = legal.iter().find(|&&played| pin.san.matches(played)) else {
            steps.clear();
            return;
        };
        let agrees = |step: &Step| step.action.played().is_none_or(|other| pin.san.matches(other));
        steps.retain(|step| agrees(step) && !pin.unwritten);
        if cursor.swap != Swap::None {
            return;
        }
        let play = Action::Play { played, reads: cursor.slot as u32, swap: Swap::None };
        if cursor.slot >= self.evidence.slot_count() {
            if cursor.slot < self.slot_count() {
                steps.push(step(play, APPENDED));
            }
        } else if pin.unwritten {
            steps.push(step(Action::Unwritten(played), 0.0));
        } else {
            steps.push(step(Action::Unwritten(played), UNSEEN));
            steps.push(step(play, UNSEEN));
        }
    }
}

/// Holds the `steps` to a settled move: strictly if it was sure, and else at a price.
fn keep_settled(san: San, was_sure: bool, steps: &mut Vec<Step>) {
    let strays = |step: &Step| step.action.played().is_some_and(|played| !san.matches(played));
    if was_sure {
        steps.retain(|step| !strays(step));
    }
    for step in steps.iter_mut().filter(|step| strays(step)) {
        step.cost += UNSETTLING;
    }
}

impl<E: Evidence> Evidence for Constrained<'_, E> {
    /// Empty slots follow the written ones, so that any number of pinned moves can be added.
    fn slot_count(&self) -> usize {
        self.evidence.slot_count() + self.constraints.pins.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let Constraints { pins, settled, struck, length } = self.constraints;
        let ply = cursor.state.ply() - self.first_ply;
        if *length == Some(ply) {
            out.push(step(Action::Stop, 0.0));
            return;
        }
        if struck.contains(&cursor.slot) {
            if cursor.swap == Swap::None {
                out.push(step(Action::Skip, 0.0));
            }
            return;
        }
        let pin = pins.get(&ply);
        // A move that is given must be found, however badly it fits.
        let budget = if pin.is_some() || ply < settled.len() { f32::MAX } else { cursor.budget };
        let slot = cursor.slot.min(self.evidence.slot_count());
        self.evidence.steps(Cursor { slot, budget, ..cursor }, out);
        let must_go_on = pins.range(ply..).next().is_some() || length.is_some();
        if must_go_on {
            out.retain(|step| !matches!(step.action, Action::Stop));
        }
        if let Some(pin) = pin {
            self.follow_pin(pin, cursor, out);
        } else if let Some(&(san, was_sure)) = settled.get(ply) {
            keep_settled(san, was_sure, out);
        }
    }
}
