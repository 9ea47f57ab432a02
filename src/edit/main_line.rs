//! Puts a new end on a game's main line, and says anew what is doubtful about it.

use std::ops::RangeInclusive;

use shakmaty::san::San;

use super::path::LineMut;
use super::quote;
use super::refit::{Fitted, Refit};
use super::row::Row;
use super::work::{Loose, Work};
use crate::finding::{Game, Ply, Reason, Status, Verdict};
use crate::read::sheet::{Copies, Description};

/// The search after a correction keeps about this many readings, summed over the slots that are
/// still open, and a number within these bounds at each. That answers a person at once.
const QUICK_READINGS: usize = 4500;
const QUICK_WIDTHS: RangeInclusive<usize> = 32..=120;

pub(super) struct MainLine<'a> {
    pub game: &'a mut Game,
    pub work: &'a mut Work,
    /// The ink of a scoresheet's game.
    pub copies: Option<&'a Copies>,
    /// The width of the beam on that ink; `None` for a quick answer.
    pub width: Option<usize>,
}

impl MainLine<'_> {
    /// Replaces the plies from `at` on by what becomes of `tail` there.
    pub fn refit(&mut self, at: usize, tail: &[Loose]) {
        self.fit(at, tail, false);
    }

    /// The same if a person has just set the first ply of `tail` in place of another, or at the end.
    pub fn refit_corrected(&mut self, at: usize, tail: &[Loose]) {
        // Before confirmed moves it keeps its cell, or moves would be made up to let those fit.
        let is_afloat = tail.iter().skip(1).all(|later| !later.ply.confirmed);
        self.fit(at, tail, is_afloat);
    }

    fn fit(&mut self, at: usize, tail: &[Loose], is_first_afloat: bool) {
        let old_outcome = self.game.outcome();
        let start = self.game.state_before(at);
        let deleted: Vec<(usize, San)> =
            self.work.deleted.iter().map(|deleted| (deleted.number.0, deleted.san)).collect();
        let refit = Refit { start: &start, line: tail, deleted: &deleted };
        // Without its start, a sheet's cells would be read into a made-up game.
        let lacks_start = |reason: &Reason| matches!(reason, Reason::EarlierPageMissing { .. });
        let copies = self.copies.filter(|_| !self.game.reasons.iter().any(lacks_start));

        if let Some(copies) = copies {
            let mut sheet = copies.description();
            let old_slots = slots(copies, &self.game.moves);
            let row = self.row(copies, &old_slots[..at], tail, is_first_afloat);
            let quick = QUICK_READINGS / (row.items.len() + 1);
            let quick = quick.clamp(*QUICK_WIDTHS.start(), *QUICK_WIDTHS.end());
            let fitted = refit.on_ink(&mut sheet, &row, self.width.unwrap_or(quick));
            self.put(at, fitted, tail, Ply::is_personal);
            self.doubt_cells(copies, &mut sheet, &old_slots);
            if old_outcome.is_some() && !self.work.tags.contains_key("Result") {
                self.game.result = sheet.written_result();
            }
        } else {
            self.put(at, refit.typed(), tail, |_| true);
        }
        if let Some(result) = self.game.outcome().filter(|_| !self.work.tags.contains_key("Result"))
        {
            self.game.result = result;
            self.game.reasons.retain(|reason| *reason != Reason::FurtherPageMissing);
        }
    }

    fn put(&mut self, at: usize, fitted: Vec<Fitted>, tail: &[Loose], matters: fn(&Ply) -> bool) {
        let changes = fitted.iter().zip(at..).filter(|(fitted, _)| fitted.is_changed);
        let was = |fitted: &Fitted| fitted.old.map(|old| tail[old].ply.san);
        self.work.changed = changes.map(|(fitted, index)| (index, was(fitted))).collect();
        let mut warnings = Vec::new();
        self.game.moves.truncate(at);
        self.work.leftover =
            quote::append(LineMut::main(self.game), fitted, tail, matters, &mut warnings);
        self.game.reasons.extend(warnings);
    }

    /// The slots that a person has deleted.
    fn struck(&self, copies: &Copies) -> Vec<usize> {
        self.work.deleted.iter().filter_map(|deleted| copies.slot_at(&deleted.places)).collect()
    }

    /// The cells for `tail`, which follows plies in the slots `passed`.
    fn row(
        &self,
        copies: &Copies,
        passed: &[Option<usize>],
        tail: &[Loose],
        is_first_afloat: bool,
    ) -> Row {
        let mut own = slots(copies, tail.iter().map(|loose| &loose.ply));
        let struck = self.struck(copies);
        let lowest = own.iter().flatten().min().copied();
        let first = end_of(passed).min(lowest.unwrap_or(usize::MAX));
        let end = if self.work.is_ended { end_of(&own) } else { copies.slot_count() };
        let is_open = |slot: &usize| !struck.contains(slot) && !passed.contains(&Some(*slot));
        let open: Vec<usize> = (first..end).filter(is_open).collect();
        if is_first_afloat {
            return Row::with_first_afloat(tail, &own, &open);
        }
        // A move that a person adds takes the next cell, if that holds no other.
        if tail.first().is_some_and(|loose| loose.ply.confirmed) && own[0].is_none() {
            own[0] = open.first().copied().filter(|&slot| lowest.is_none_or(|next| slot < next));
        }
        Row::new(tail, &own, &open)
    }

    /// Reports the cells that hold no ply. A doubt that a person has dismissed does not come back.
    fn doubt_cells(&mut self, copies: &Copies, sheet: &mut Description, old: &[Option<usize>]) {
        let (new, struck) = (slots(copies, &self.game.moves), self.struck(copies));
        let is_free = |slot: &usize| !struck.contains(slot) && !new.contains(&Some(*slot));
        let mut doubts = Vec::new();
        for slot in (0..end_of(&new)).filter(is_free) {
            let is_news = slot >= end_of(old) || old.contains(&Some(slot));
            doubts.extend(
                sheet.left_out(slot).filter(|doubt| is_news || self.game.reasons.contains(doubt)),
            );
        }
        if !self.work.is_ended || end_of(&new) < end_of(old) {
            let end = if self.work.is_ended { end_of(old) } else { copies.slot_count() };
            let last_state = self.game.state_before(self.game.moves.len());
            doubts.extend(sheet.unread((end_of(&new)..end).filter(is_free), &last_state));
        }
        self.game.reasons.retain(|reason| {
            !matches!(reason, Reason::CellLeftOut { .. } | Reason::UnreadCells { .. })
        });
        self.game.reasons.extend(doubts);
    }
}

fn slots<'a>(copies: &Copies, plies: impl IntoIterator<Item = &'a Ply>) -> Vec<Option<usize>> {
    plies.into_iter().map(|ply| copies.slot_at(&ply.places)).collect()
}

/// The first slot after all of `slots`.
fn end_of(slots: &[Option<usize>]) -> usize {
    slots.iter().flatten().max().map_or(0, |last| last + 1)
}

/// Brings a game's status and verdict up to date after an edit.
pub(super) fn assess(game: &mut Game) {
    let had_rivals = !game.other_readings.is_empty();
    game.other_readings.retain(|other| {
        game.moves.iter().zip(&other.moves).all(|(own, san)| !own.confirmed || own.san == *san)
    });
    if had_rivals && game.other_readings.is_empty() {
        game.reasons.retain(|reason| !matches!(reason, Reason::OtherLetters { .. }));
    }
    *game = std::mem::take(game).assessed();
    if game.status == Status::Sure {
        game.verdict = Verdict::Unique;
    } else if game.moves.iter().any(|ply| ply.status == Status::Check) {
        game.verdict = game.verdict.max(Verdict::Ambiguous);
    }
}
