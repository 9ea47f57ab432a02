//! The steps that the search can take through cells of ink or print, and what each costs.
//!
//! Costs are negative logs of likelihoods on one scale. On it a clearly written move is 1, and any
//! particular move that is written for no reason is [`ANY_MOVE`]. Raising the likelihood of a
//! mishap lets the search explain more sheets, and also lets it invent more.

use shakmaty::{Chess, Move, Position};
use smallvec::SmallVec;

use super::candidates::Candidates;
use super::glance::{Glance, Traces};
use super::scorer::{CellScorer, Fit};
use super::slot::Slot;
use crate::chess::notation::Played;
use crate::chess::search::{Action, Cursor, Evidence, Step, Swap};

const ANY_MOVE: f32 = 1.0 / 400.0;

/// A ply's own cell, where it does not show that ply.
const MISWRITTEN: Contents = Contents { a_move: 0.003 * ANY_MOVE, other_ink: 1e-4, blank: 0.01 };
/// A cell within the game that holds no ply.
const STRAY: Contents = Contents { a_move: 0.002 * ANY_MOVE, other_ink: 1e-4, blank: 0.05 };
/// A cell after the game's end, where results and signatures stand.
const AFTER_THE_END: Contents = Contents { a_move: 0.02 * ANY_MOVE, other_ink: 4e-4, blank: 1.0 };
/// The likelihood that two copies were lined up wrongly, so that one says nothing about a ply.
const NOT_IN_THIS_COPY: f32 = 0.002 * ANY_MOVE;

/// The cost of a ply that was played and not written, for each copy that lacks it.
const UNWRITTEN: f32 = 6.5;
/// The cost of leaving ink unread that could be the game's mate.
const SHORT_OF_MATE: f32 = 2.5;
/// The cost of two plies in each other's cells.
const SWAPPED: f32 = 7.0;
/// The cost of each ply in the other side's column.
const WRONG_COLUMN: f32 = 1.0;

/// Where the cells that are left cost more than this, a mate makes no difference to stopping.
const FAR_FROM_THE_END: f32 = 60.0;
/// A move counts as written if its spelling explains a cell this many times better than a mishap.
const WRITTEN_ODDS: f32 = 3.0;
/// A slot that is this likely to hold a move cannot be passed over without a repair.
pub(crate) const HOLDS_A_MOVE: f32 = 0.5;

/// The likelihood of each thing that a cell may show.
#[derive(Clone, Copy)]
struct Contents {
    a_move: f32,
    other_ink: f32,
    blank: f32,
}

impl Contents {
    fn likelihood(self, glance: &Glance) -> f32 {
        let other_ink = (1.0 - glance.move_like - glance.blank).max(0.0);
        glance.move_like * self.a_move + other_ink * self.other_ink + glance.blank * self.blank
    }
}

/// The cells of one or more copies of a score, lined up in slots.
pub(crate) struct Pixels<'a> {
    pub copies: Vec<CellScorer<'a>>,
    slots: Vec<Slot>,
    /// What it costs to leave everything from each slot on unread.
    tail_costs: Vec<f32>,
}

impl<'a> Pixels<'a> {
    pub fn new(copies: Vec<CellScorer<'a>>, slots: Vec<Slot>) -> Self {
        let mut pixels = Self { copies, tail_costs: vec![0.0; slots.len() + 1], slots };
        for slot in (0..pixels.slots.len()).rev() {
            pixels.tail_costs[slot] =
                pixels.tail_costs[slot + 1] + pixels.cost_without_ply(slot, AFTER_THE_END);
        }
        pixels
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn cost_of_no_game(&self) -> f32 {
        self.tail_costs[0]
    }

    fn cost_without_ply(&mut self, slot: usize, contents: Contents) -> f32 {
        let cells = self.slots[slot].cells.iter();
        cells.map(|at| -contents.likelihood(self.copies[at.copy].glance(at.cell)).ln()).sum()
    }

    /// The probability that a slot holds a move, by the copy that shows it best.
    pub fn move_like(&mut self, slot: usize) -> f32 {
        let cells = self.slots[slot].cells.iter();
        cells.map(|at| self.copies[at.copy].glance(at.cell).move_like).fold(0.0, f32::max)
    }

    /// The probability that a slot is empty, by the copy that shows most there.
    fn blank(&mut self, slot: usize) -> f32 {
        let cells = self.slots[slot].cells.iter();
        cells.map(|at| self.copies[at.copy].glance(at.cell).blank).fold(1.0, f32::min)
    }

    /// For each cell of `slot`, the probability that it spells `played`.
    pub fn support(&mut self, slot: usize, position: &Chess, played: Move) -> Vec<f32> {
        let played = Played::among(played, position.turn(), &position.legal_moves());
        let cells = self.slots[slot].cells.iter();
        cells.map(|at| self.copies[at.copy].support(at.cell, played)).collect()
    }

    /// Offers each candidate as the ply in the slot `reads`, at a further cost of `extra`.
    fn offer_written(
        &mut self,
        cursor: Cursor,
        candidates: &Candidates,
        (reads, swap): (usize, Swap),
        mut extra: f32,
        out: &mut Vec<Step>,
    ) {
        let cells = &self.slots[reads].cells;
        let other_side = Some(!cursor.state.position.turn());
        if cursor.slot == reads && cells.iter().all(|at| at.column == other_side) {
            extra += WRONG_COLUMN;
        }
        let least_likelihood = (extra - cursor.budget).exp();
        let misaligned = if cells.len() > 1 { NOT_IN_THIS_COPY } else { 0.0 };
        let mishaps: SmallVec<[f32; 2]> = cells
            .iter()
            .map(|at| MISWRITTEN.likelihood(self.copies[at.copy].glance(at.cell)) + misaligned)
            .collect();

        // Most readings can afford no slip, and so no move of which the cells show no trace.
        let mut traces = Traces::default();
        let mut without_trace = 1.0;
        for (at, mishap) in cells.iter().zip(&mishaps) {
            let glance = self.copies[at.copy].glance(at.cell);
            traces.add(&glance.traces);
            without_trace *= glance.likeliest_slip + mishap;
        }
        let needs_trace = without_trace < least_likelihood;

        let mut fits = SmallVec::<[Fit; 2]>::new();
        for (index, played) in candidates.moves() {
            if needs_trace && !traces.may_spell(played) {
                continue;
            }
            let spelled = candidates.spelled(played);
            fits.clear();
            let mut at_most = 1.0;
            for (at, mishap) in cells.iter().zip(&mishaps) {
                let fit = self.copies[at.copy].fit(at.cell, spelled);
                at_most *= fit.as_check.max(fit.as_quiet) + fit.as_slip + mishap;
                fits.push(fit);
            }
            if at_most < least_likelihood {
                continue;
            }
            let candidate = candidates.get(index);
            let mut likelihood = candidate.prior;
            let mut is_written = false;
            for (fit, mishap) in fits.iter().zip(&mishaps) {
                let written = if candidate.gives_check { fit.as_check } else { fit.as_quiet };
                likelihood *= written + fit.as_slip + mishap;
                is_written |= written > WRITTEN_ODDS * (fit.as_slip + mishap);
            }
            if likelihood >= least_likelihood {
                out.push(Step {
                    action: Action::Play { played, reads: reads as u32, swap },
                    cost: extra - likelihood.ln(),
                    repair: !is_written || reads != cursor.slot,
                });
            }
        }
    }

    /// Offers each candidate as a ply that every copy lacks.
    fn offer_unwritten(&self, cursor: Cursor, candidates: &Candidates, out: &mut Vec<Step>) {
        let cost = UNWRITTEN * self.slots[cursor.slot].cells.len() as f32;
        if cost > cursor.budget {
            return;
        }
        let least_prior = (cost - cursor.budget).exp();
        for (index, played) in candidates.moves() {
            let prior = candidates.get(index).prior;
            if prior >= least_prior {
                let action = Action::Unwritten(played);
                out.push(Step { action, cost: cost - prior.ln(), repair: true });
            }
        }
    }
}

impl Evidence for Pixels<'_> {
    fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let Cursor { state, slot, swap, budget, is_leading } = cursor;
        let is_swapping = swap != Swap::None;
        if slot == self.slots.len() {
            if !is_swapping {
                out.push(Step { action: Action::Stop, cost: 0.0, repair: false });
            }
            return;
        }
        let legal = state.position.legal_moves();
        let candidates = Candidates::new(state, &legal, is_leading);
        if is_swapping {
            self.offer_written(cursor, &candidates, swap.reads(slot), 0.0, out);
            return;
        }

        let mut for_missed_mate = 0.0;
        if self.tail_costs[slot] < FAR_FROM_THE_END && candidates.has_mate() {
            for_missed_mate = SHORT_OF_MATE * (1.0 - self.blank(slot));
        }
        let stop_cost = self.tail_costs[slot] + for_missed_mate;
        out.push(Step { action: Action::Stop, cost: stop_cost, repair: false });
        self.offer_written(cursor, &candidates, (slot, Swap::None), 0.0, out);
        out.push(Step {
            action: Action::Skip,
            cost: self.cost_without_ply(slot, STRAY) + for_missed_mate,
            repair: self.move_like(slot) > HOLDS_A_MOVE,
        });
        self.offer_unwritten(cursor, &candidates, out);
        if budget > SWAPPED && slot + 1 < self.slots.len() {
            self.offer_written(cursor, &candidates, (slot + 1, Swap::BackOne), SWAPPED, out);
        }
    }
}
