//! Keeps edits right when the pages of scoresheets are joined or split.

use std::cmp::Reverse;

use super::edits::Edits;
use super::history::History;
use crate::chess::search::Constraints;
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Ply};

/// A game that had some of the pages of a new one.
pub(crate) struct Predecessor<'a> {
    pub history: &'a History,
    /// For each of its sources, whether the new game has that page.
    pub is_kept: Vec<bool>,
    /// Whether it had the new game's first page. Corrections count plies from the start, so those
    /// that were made without it mean nothing.
    pub had_the_start: bool,
}

/// Which of the predecessors goes on as the new game, and with what edits.
pub(crate) struct Succession {
    pub index: usize,
    pub steps: Vec<Edits>,
}

/// The most corrected of the `predecessors` goes on, or else the first. It gets all their edits
/// that still apply. `None` if there are no predecessors.
///
/// It fails if two of them were corrected to different moves.
pub(crate) fn succession(predecessors: &[Predecessor]) -> Result<Option<Succession>> {
    let mut candidates: Vec<Succession> = predecessors
        .iter()
        .enumerate()
        .map(|(index, predecessor)| Succession { index, steps: predecessor.steps_that_hold() })
        .collect();
    candidates.sort_by_key(|candidate| {
        let has_corrections = candidate.latest().constraints != Constraints::default();
        (has_corrections, candidate.steps.len(), Reverse(candidate.index))
    });
    let Some(mut successor) = candidates.pop() else { return Ok(None) };
    for other in candidates {
        let before = successor.latest();
        let joined = joined(before.clone(), &other.latest())?;
        if joined.tags != before.tags || joined.constraints.pins != before.constraints.pins {
            successor.steps.push(joined);
        }
    }
    Ok(Some(successor))
}

impl Succession {
    fn latest(&self) -> Edits {
        self.steps.last().cloned().unwrap_or_default()
    }
}

impl Predecessor<'_> {
    /// Its edits, without what held only for the pages that it had.
    fn steps_that_hold(&self) -> Vec<Edits> {
        let mut steps = self.history.steps.clone();
        let (Finding::Game(scanned), Finding::Game(current)) =
            (&self.history.scanned, &self.history.current)
        else {
            return steps;
        };
        let first_lost = if self.had_the_start {
            current.moves.iter().position(|ply| self.loses(ply)).unwrap_or(usize::MAX)
        } else {
            0
        };
        for edits in &mut steps {
            let constraints = &mut edits.constraints;
            constraints.pins.retain(|&ply, _| ply < first_lost);
            constraints.settled.truncate(first_lost);
            // Slots are numbered anew.
            constraints.struck.clear();
            // An end that only confirmed the last written move must not shut out a further page.
            constraints.length.take_if(|length| *length >= scanned.moves.len().min(first_lost));
            edits.is_approved = false;
        }
        steps
    }

    /// Whether `ply` is written only on pages that the new game lacks.
    fn loses(&self, ply: &Ply) -> bool {
        let is_kept = |source: usize| self.is_kept.get(source) == Some(&true);
        !ply.places.is_empty() && !ply.places.iter().any(|place| is_kept(place.source))
    }
}

/// `edits` with the tags and moves that only `other` sets.
fn joined(mut edits: Edits, other: &Edits) -> Result<Edits> {
    for (name, value) in &other.tags {
        edits.tags.entry(name.clone()).or_insert_with(|| value.clone());
    }
    for (&ply, &pin) in &other.constraints.pins {
        let own = edits.constraints.pins.entry(ply).or_insert(pin).san;
        if own != pin.san {
            return Err(Error::Invalid(format!(
                "one was corrected to {own} where the other has {}; undo either first",
                pin.san
            )));
        }
        edits.constraints.settled.clear();
    }
    Ok(edits)
}
