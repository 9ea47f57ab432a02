//! Fits the moves after a correction to the position that it has changed.

use shakmaty::Position;
use shakmaty::san::{San, SanPlus};

use super::row::Row;
use super::work::Loose;
use crate::chess::notation::{Case, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Choice, Constrained, Effort, Item, Reading, search};
use crate::chess::state::State;
use crate::finding::{Ply, Status};
use crate::read::pixels;
use crate::read::sheet::Description;

/// The moves are all legible, so a narrow beam answers at once and loses little.
const TYPED: Effort = Effort { width: 200, margin: 12.0, steps: 200_000 };
/// Without ink, more repairs than this would make up another game. The line is cut instead.
const MOST_TYPED_REPAIRS: usize = 3;
/// A narrow beam can lose a good earlier reading. So a second search favours that reading by this
/// much at each slot, with a beam of this width.
const CHANGE_COST: f32 = 5.0;
const CAUTIOUS_WIDTH: usize = 16;
/// Costs that differ by less than this are the same but for rounding.
const SAME_COST: f32 = 0.05;

/// A ply of the new line.
pub(super) struct Fitted {
    pub ply: Ply,
    /// The index of the old ply that it stands for.
    pub old: Option<usize>,
    pub is_changed: bool,
}

/// How far the search's verdict on a ply counts.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    /// It saw only the old moves, so it knows nothing of their doubts.
    None,
    /// It favoured the old moves or needed repairs, so it can raise a doubt and not end one.
    Doubts,
    Full,
}

pub(super) struct Refit<'a> {
    pub start: &'a State,
    /// The old moves. Those that are confirmed stay as they are, or the line ends before them.
    pub line: &'a [Loose],
    /// As for [`Constrained::deleted`].
    pub deleted: &'a [(usize, San)],
}

impl Refit<'_> {
    /// The old moves, as far as they can be played as they are.
    pub fn replayed(&self) -> Vec<Fitted> {
        let mut state = self.start.clone();
        let mut fitted = Vec::new();
        for (index, loose) in self.line.iter().enumerate() {
            let pin = loose.pin();
            let mut ply = loose.ply.clone();
            let after = if pin.san == San::Null && pin.side == state.position.turn() {
                state.after_null_move()
            } else {
                pin.find(&state.position).map(|played| {
                    ply.san = SanPlus::from_move(state.position.clone(), played);
                    state.after(played)
                })
            };
            let Some(after) = after else { break };
            keep_legal_alternatives(&mut ply, &state);
            fitted.push(Fitted { ply, old: Some(index), is_changed: false });
            state = after;
        }
        fitted
    }

    /// For a line without ink, whose own moves are taken as the written words.
    pub fn typed(&self) -> Vec<Fitted> {
        let replayed = self.replayed();
        let has_null_move = self.line.iter().any(|loose| loose.ply.san.san == San::Null);
        if replayed.len() == self.line.len() || has_null_move {
            return replayed;
        }
        let text = |loose: &Loose| loose.ply.san.san.to_string().chars().collect();
        let texts: Vec<Vec<char>> = self.line.iter().map(text).collect();
        let words: Vec<Word> =
            texts.iter().map(|text| Word { text, sign: None, ply: None }).collect();
        let script = Script::Algebraic(Letters::english());
        let evidence = &mut Typed::exact(&words, script, Case::Strict, None).repairing();
        let open: Vec<usize> = (0..words.len()).collect();
        let slots: Vec<Option<usize>> = open.iter().copied().map(Some).collect();
        let row = Row::new(self.line, &slots, &open);
        let mut constrained = Constrained {
            evidence,
            row: &row.items,
            given: None,
            deleted: self.deleted,
            change_cost: 0.0,
            keeps_sides: true,
        };
        let Some(reading) = search(&mut constrained, self.start, TYPED) else { return replayed };

        let plies = reading.choices.iter().map(|choice| choice.to_ply(false)).collect();
        let repaired = self.merged(&row, &reading.choices, plies, Trust::None);
        let changes = repaired.iter().filter(|fitted| fitted.is_changed).count();
        let is_modest = changes + reading.skipped.len() <= MOST_TYPED_REPAIRS;
        if is_modest && repaired.len() - changes > replayed.len() {
            keeping_more(repaired, replayed)
        } else {
            replayed
        }
    }

    /// For a scoresheet, whose `row` of cells is read again with a beam of `width`.
    pub fn on_ink(&self, sheet: &mut Description, row: &Row, width: usize) -> Vec<Fitted> {
        let first = self.line.first().filter(|_| row.is_first_afloat);
        let given = first.and_then(|first| first.pin().find(&self.start.position));
        let mut read = |change_cost: f32, width: usize| {
            let mut constrained = Constrained {
                evidence: &mut sheet.evidence,
                row: &row.items,
                given: given.map(|played| (self.start.ply(), played)),
                deleted: self.deleted,
                change_cost,
                keeps_sides: false,
            };
            let reading = search(&mut constrained, self.start, pixels::effort(width))?;
            Some((constrained.plain_cost(&reading), reading))
        };
        let (reading, mut trust): (Reading, Trust) =
            match (read(0.0, width), read(CHANGE_COST, CAUTIOUS_WIDTH)) {
                (Some((free, _)), Some((cost, cautious))) if cost < free - SAME_COST => {
                    (cautious, Trust::Doubts)
                }
                (Some((_, free)), _) => (free, Trust::Full),
                (None, _) => return self.replayed(),
            };
        // Where anything does not fit, the narrow beam may well have lost the true game.
        let mut unread = row.items[reading.stopped_at..].iter().filter_map(Item::slot);
        if reading.choices.iter().skip(usize::from(given.is_some())).any(|choice| choice.repair)
            || reading.skipped.iter().any(|&(_, is_repair)| is_repair)
            || unread.any(|slot| sheet.left_out(slot).is_some())
        {
            trust = Trust::Doubts;
        }
        let mut in_cells = reading.choices.clone();
        for choice in &mut in_cells {
            choice.slot = choice.slot.and_then(|index| row.items[index].slot());
        }
        let plies = sheet.plies(self.start, &in_cells);
        keeping_more(self.merged(row, &reading.choices, plies, trust), self.replayed())
    }

    /// The `plies` that the search made of its `choices`, each with what its old ply had.
    fn merged(&self, row: &Row, choices: &[Choice], plies: Vec<Ply>, trust: Trust) -> Vec<Fitted> {
        let mut state = self.start.clone();
        let mut fitted: Vec<Fitted> = Vec::new();
        for (choice, mut ply) in choices.iter().zip(plies) {
            if row.is_first_afloat && fitted.is_empty() {
                let ply = Ply { places: ply.places, ..self.line[0].ply.clone() };
                fitted.push(Fitted { ply, old: Some(0), is_changed: false });
                state = state.after(choice.played);
                continue;
            }
            let old = match choice.slot {
                Some(index) => row.owners[index],
                None => self.unwritten_after(&fitted, row, &state),
            };
            let mut is_changed = true;
            if let Some(loose) = old.map(|index| &self.line[index]) {
                let pin = loose.pin();
                is_changed = pin.side != state.position.turn() || !pin.san.matches(choice.played);
                ply = if is_changed {
                    changed(ply, &loose.ply)
                } else {
                    unchanged(ply, &loose.ply, trust)
                };
            }
            // The cell of the corrected move is in doubt if another move is read from it now.
            let takes_over = !ply.places.is_empty()
                && self.line.first().is_some_and(|first| first.ply.places == ply.places);
            if is_changed && (trust != Trust::Full || takes_over) {
                ply.status = Status::Check;
            }
            keep_legal_alternatives(&mut ply, &state);
            fitted.push(Fitted { ply, old, is_changed });
            state = state.after(choice.played);
        }
        fitted
    }

    /// The old ply after those `fitted` so far, if it was a guess too and is for the side to move.
    fn unwritten_after(&self, fitted: &[Fitted], row: &Row, state: &State) -> Option<usize> {
        let next = fitted.iter().filter_map(|fitted| fitted.old).max().map_or(0, |last| last + 1);
        let is_to_move = self.line.get(next)?.pin().side == state.position.turn();
        (is_to_move && !row.owners.contains(&Some(next))).then_some(next)
    }
}

/// The `searched` line, unless the `replayed` one keeps more of a person's moves.
fn keeping_more(searched: Vec<Fitted>, replayed: Vec<Fitted>) -> Vec<Fitted> {
    let confirmed = |line: &[Fitted]| line.iter().filter(|fitted| fitted.ply.confirmed).count();
    if confirmed(&replayed) > confirmed(&searched) { replayed } else { searched }
}

fn unchanged(mut new: Ply, old: &Ply, trust: Trust) -> Ply {
    let keeps_doubt = trust == Trust::Doubts && old.status == Status::Check;
    if old.confirmed || trust == Trust::None || keeps_doubt {
        let places = if new.places.is_empty() { old.places.clone() } else { new.places };
        return Ply { san: new.san, places, ..old.clone() };
    }
    new.annotate_like(old);
    new
}

/// A move that was sure has been seen and passed over, so its successor is always flagged.
fn changed(mut new: Ply, old: &Ply) -> Ply {
    new.annotate_like(old);
    if new.places.is_empty() {
        new.places.clone_from(&old.places);
    }
    if old.status == Status::Sure {
        new.status = Status::Check;
        new.alternatives.retain(|other| other.san != old.san.san);
        new.alternatives.insert(0, old.san);
    }
    new
}

fn keep_legal_alternatives(ply: &mut Ply, state: &State) {
    let own = ply.san;
    ply.alternatives.retain_mut(|other| {
        let Ok(played) = other.san.to_move(&state.position) else { return false };
        *other = SanPlus::from_move(state.position.clone(), played);
        *other != own
    });
}
