//! A written line as the search understood it.

use crate::chess::notation::{Letters, Script};
use crate::chess::search::Reading;
use crate::chess::state::State;
use crate::finding::{OtherReading, Ply, Reason, Status, Verdict};

pub(crate) struct Solved<'a> {
    pub script: Script<'a>,
    pub plies: Vec<Ply>,
    /// The word that each ply was read from.
    pub slots: Vec<Option<usize>>,
    /// The position before each ply, and after the last.
    pub states: Vec<State>,
    /// The first word that was left unread, or the count of words.
    pub stopped_at: usize,
    pub verdict: Verdict,
    pub other_readings: Vec<OtherReading>,
    pub reasons: Vec<Reason>,
}

impl<'a> Solved<'a> {
    /// `is_sure` judges the ply at an index of `reading`.
    pub fn new(
        script: Script<'a>,
        start: &State,
        reading: &Reading,
        is_sure: impl Fn(usize) -> bool,
    ) -> Self {
        let mut plies = Vec::with_capacity(reading.choices.len());
        let mut states = vec![start.clone()];
        for (index, choice) in reading.choices.iter().enumerate() {
            plies.push(choice.to_ply(is_sure(index)));
            states.push(states[index].after(choice.played));
        }
        let verdict = if reading.choices.iter().any(|choice| choice.repair) {
            Verdict::Inconsistent
        } else if plies.iter().any(|ply| ply.status == Status::Check) {
            Verdict::Ambiguous
        } else {
            Verdict::Unique
        };
        Self {
            script,
            plies,
            slots: reading.choices.iter().map(|choice| choice.slot).collect(),
            states,
            stopped_at: reading.stopped_at,
            verdict,
            other_readings: Vec::new(),
            reasons: Vec::new(),
        }
    }

    /// A line of which nothing is read, for a `reason`.
    pub fn unread(start: &State, reason: Reason) -> Self {
        let empty =
            Self::new(Script::Algebraic(Letters::english()), start, &Reading::empty(start), |_| {
                true
            });
        Self { verdict: Verdict::Inconsistent, reasons: vec![reason], ..empty }
    }

    pub fn end(&self) -> &State {
        &self.states[self.states.len() - 1]
    }

    /// Appends the line of the words after this one's, which starts where this one ends.
    pub fn append(&mut self, rest: Self) {
        let offset = self.stopped_at;
        self.plies.extend(rest.plies);
        self.slots.extend(rest.slots.iter().map(|slot| slot.map(|slot| slot + offset)));
        self.states.extend(rest.states.into_iter().skip(1));
        self.stopped_at += rest.stopped_at;
        self.verdict = self.verdict.max(rest.verdict);
        self.reasons.extend(rest.reasons);
    }
}
