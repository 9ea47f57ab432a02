//! Ink and print as evidence: each legal move is scored on the recogniser's lattice.
//!
//! Costs are negative logs of likelihoods on one scale, on which a clearly written move is 1
//! and any particular move, written for no reason, is [`ANY_MOVE`].

mod scorer;
mod solve;
mod trie;

use shakmaty::{Bitboard, Chess, Color, Move, Position, attacks};

pub(crate) use self::scorer::{CellScorer, Glance, Style};
pub(crate) use self::solve::{ROUGH, THOROUGH, choose_script, is_sure, solve};
use crate::chess::notation::{Played, Sign};
use crate::chess::search::{Action, Cursor, Evidence, Step, Swap, prior};

const ANY_MOVE: f32 = 1.0 / 400.0;
/// A ply's cell shows some other move, nothing legible, or nothing at all.
const WRONG_MOVE: f32 = 0.003 * ANY_MOVE;
const ILLEGIBLE: f32 = 1e-4;
const LEFT_BLANK: f32 = 0.01;
/// A cell that holds no ply shows a move, something else, or nothing.
const STRAY_MOVE: f32 = 0.002 * ANY_MOVE;
const STRAY_INK: f32 = 1e-4;
const STRAY_BLANK: f32 = 0.05;
/// The same after the game's end, where results and signatures stand.
const TAIL_MOVE: f32 = 0.02 * ANY_MOVE;
const TAIL_INK: f32 = 4e-4;
/// Two copies that were lined up wrongly: one of them says nothing about this ply.
const NOT_IN_THIS_COPY: f32 = 0.002 * ANY_MOVE;

const UNWRITTEN: f32 = 6.5;
const SHORT_OF_MATE: f32 = 2.5;
const SWAPPED: f32 = 7.0;
/// For each ply in the other side's column.
const WRONG_COLUMN: f32 = 1.0;

/// One place in the score, as each copy has it.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    /// A copy, one of its cells, and the side whose column that is.
    pub cells: Vec<(usize, usize, Option<Color>)>,
}

pub(crate) struct Pixels<'a> {
    pub copies: Vec<CellScorer<'a>>,
    slots: Vec<Slot>,
    /// What it costs to leave everything from each slot on unread.
    tails: Vec<f32>,
}

impl<'a> Pixels<'a> {
    pub fn new(copies: Vec<CellScorer<'a>>, slots: Vec<Slot>) -> Self {
        let mut pixels = Self { copies, tails: vec![0.0; slots.len() + 1], slots };
        for slot in (0..pixels.slots.len()).rev() {
            pixels.tails[slot] =
                pixels.tails[slot + 1] + pixels.cost_without_ply(slot, [TAIL_MOVE, TAIL_INK, 1.0]);
        }
        pixels
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn cost_of_no_game(&self) -> f32 {
        self.tails[0]
    }

    /// The cost of a slot, given the likelihoods of a move, other ink and a blank in it.
    fn cost_without_ply(&mut self, slot: usize, likelihoods: [f32; 3]) -> f32 {
        self.slots[slot]
            .cells
            .iter()
            .map(|&(copy, cell, _)| -mixed(&mut self.copies[copy], cell, likelihoods).ln())
            .sum()
    }

    /// The probability that a slot holds a move, by the copy that shows it best.
    pub fn move_like(&mut self, slot: usize) -> f32 {
        self.slots[slot]
            .cells
            .iter()
            .map(|&(copy, cell, _)| self.copies[copy].glance(cell).move_like)
            .fold(0.0, f32::max)
    }

    /// For each cell of `slot`, the probability that it spells `played`.
    pub fn support(&mut self, slot: usize, position: &Chess, played: Move) -> Vec<f32> {
        let spelled = Played::among(played, position.turn(), &position.legal_moves());
        self.slots[slot]
            .cells
            .iter()
            .map(|&(copy, cell, _)| {
                let spelled = self.copies[copy].spell(spelled);
                let endings = self.copies[copy].endings(cell, spelled);
                endings.plain + endings.check
            })
            .collect()
    }

    /// Offers each of `moves` as the ply in the slot `reads`.
    fn plays(
        &mut self,
        cursor: Cursor,
        moves: &[(Played, bool, f32)],
        (reads, swap): (usize, Swap),
        extra: f32,
        out: &mut Vec<Step>,
    ) {
        let cells = &self.slots[reads].cells;
        let turn = cursor.state.position.turn();
        let in_wrong_column =
            cursor.slot == reads && cells.iter().all(|&(.., column)| column == Some(!turn));
        let extra = extra + if in_wrong_column { WRONG_COLUMN } else { 0.0 };
        let least = (extra - cursor.budget).exp();
        let floor = |copy: &mut CellScorer, cell: usize| {
            mixed(copy, cell, [WRONG_MOVE, ILLEGIBLE, LEFT_BLANK])
                + if cells.len() > 1 { NOT_IN_THIS_COPY } else { 0.0 }
        };
        let floors: Vec<f32> =
            cells.iter().map(|&(copy, cell, _)| floor(&mut self.copies[copy], cell)).collect();
        for &(spelled, gives_check, share) in moves.iter().filter(|(.., share)| *share >= least) {
            let (mut likelihood, mut is_written) = (share, false);
            for (&(copy, cell, _), floor) in cells.iter().zip(&floors) {
                let copy = &mut self.copies[copy];
                let number = copy.spell(spelled);
                let fit = copy.fit(cell, number);
                let written = fit.written[usize::from(gives_check)];
                likelihood *= written + fit.slip + floor;
                is_written |= written > 3.0 * (fit.slip + floor);
            }
            if likelihood >= least {
                let action = Action::Play { played: spelled.played, reads: reads as u32, swap };
                out.push(Step {
                    action,
                    cost: extra - likelihood.ln(),
                    repair: !is_written || reads != cursor.slot,
                });
            }
        }
    }
}

fn mixed(copy: &mut CellScorer, cell: usize, [a_move, other_ink, nothing]: [f32; 3]) -> f32 {
    let glance = copy.glance(cell);
    glance.move_like * a_move
        + (1.0 - glance.move_like - glance.blank).max(0.0) * other_ink
        + glance.blank * nothing
}

impl Evidence for Pixels<'_> {
    fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let Cursor { state, slot, swap, budget } = cursor;
        let stop = |cost: f32| {
            (swap == Swap::None).then_some(Step { action: Action::Stop, cost, repair: false })
        };
        if slot == self.slots.len() {
            return out.extend(stop(0.0));
        }
        let (position, legal) = (&state.position, state.position.legal_moves());
        let checks = Checks::new(position);
        let mut moves: Vec<_> = Played::all(&legal, position.turn())
            .zip(prior::policy(state, &legal))
            .map(|(spelled, share)| (spelled, checks.by(spelled.played), share))
            .collect();
        // The prior cannot see a mate, but players do, and games seldom end one move short of it.
        let mut short_of_mate = 0.0;
        for (.., share) in moves
            .iter_mut()
            .filter(|(spelled, check, _)| *check && Sign::Mate.holds(position, spelled.played))
        {
            (*share, short_of_mate) = (share.max(0.7), SHORT_OF_MATE);
        }
        out.extend(stop(self.tails[slot] + short_of_mate));
        self.plays(cursor, &moves, swap.reads(slot), 0.0, out);
        if swap != Swap::None {
            return;
        }
        let cost = self.cost_without_ply(slot, [STRAY_MOVE, STRAY_INK, STRAY_BLANK]);
        out.push(Step { action: Action::Skip, cost, repair: self.move_like(slot) > 0.5 });
        if budget > UNWRITTEN {
            // A ply must be missing from every copy to have no slot.
            let cost = UNWRITTEN * self.slots[slot].cells.len() as f32;
            let least = (cost - budget).exp();
            out.extend(moves.iter().filter(|(.., share)| *share >= least).map(
                |&(spelled, _, share)| Step {
                    action: Action::Unwritten(spelled.played),
                    cost: cost - share.ln(),
                    repair: true,
                },
            ));
        }
        if budget > SWAPPED && slot + 1 < self.slots.len() {
            self.plays(cursor, &moves, (slot + 1, Swap::BackOne), SWAPPED, out);
        }
    }
}

/// Tells which moves give check, playing out only the few that might.
struct Checks<'a> {
    position: &'a Chess,
    /// The squares that see the opponent's king as a queen or a knight would.
    lines: Bitboard,
    jumps: Bitboard,
}

impl<'a> Checks<'a> {
    fn new(position: &'a Chess) -> Self {
        let (king, occupied) =
            (position.board().king_of(!position.turn()), position.board().occupied());
        Self {
            position,
            lines: king.map_or(Bitboard::EMPTY, |king| attacks::queen_attacks(king, occupied)),
            jumps: king.map_or(Bitboard::EMPTY, attacks::knight_attacks),
        }
    }

    fn by(&self, played: Move) -> bool {
        let might = (self.lines | self.jumps).contains(played.to())
            || played.from().is_some_and(|from| self.lines.contains(from))
            || played.is_castle()
            || played.is_en_passant();
        might && Sign::Check.holds(self.position, played)
    }
}
