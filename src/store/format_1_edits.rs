//! Format 1 kept the sum of a finding's edits after each one. This finds the edits behind the sums.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use shakmaty::fen::Fen;
use shakmaty::san::San;

use crate::edit::edits::{Correction, Edit};
use crate::edit::record::Record;
use crate::finding::{Finding, Tags};

#[derive(Default, Deserialize)]
pub(super) struct Sum {
    constraints: Constraints,
    tags: Tags,
    /// With whether White is at the bottom.
    position: Option<(Fen, bool)>,
    is_approved: bool,
}

#[derive(Default, PartialEq, Deserialize)]
struct Constraints {
    pins: BTreeMap<usize, Pin>,
    /// The moves before the latest correction, each with whether it was sure.
    settled: Vec<(San, bool)>,
    /// The cells or words that hold no move.
    struck: BTreeSet<usize>,
    length: Option<usize>,
}

#[derive(PartialEq, Deserialize)]
struct Pin {
    san: San,
    unwritten: bool,
}

impl Sum {
    /// The edits that lead here from `before`.
    pub fn edits_since(&self, before: &Self) -> Vec<Edit> {
        let tags = self.tags.iter().filter(|(name, value)| before.tags.get(*name) != Some(value));
        let mut edits: Vec<Edit> =
            tags.map(|(name, value)| Edit::Tag(name.clone(), value.clone())).collect();
        if let Some((fen, white_at_bottom)) = &self.position
            && self.position != before.position
        {
            edits.push(Edit::Position(fen.clone(), *white_at_bottom));
        }
        let (new, old) = (&self.constraints, &before.constraints);
        if new.struck.len() > old.struck.len() {
            edits.push(Edit::Moves(Correction::Delete(new.settled.len())));
        }
        for (&ply, pin) in new.pins.iter().filter(|(ply, pin)| old.pins.get(ply) != Some(pin)) {
            let is_inserted = pin.unwritten && !self.is_approved;
            let correction = if is_inserted { Correction::Insert } else { Correction::Set };
            edits.push(Edit::Moves(correction(ply, pin.san)));
        }
        if let Some(length) = new.length.filter(|_| new.length != old.length) {
            edits.push(Edit::Moves(Correction::End(length)));
        }
        if self.is_approved && !before.is_approved {
            edits.push(Edit::Approve);
        }
        edits
    }

    /// Notes in `record`, whose finding is under these edits already, what a person has done.
    pub fn mark(&self, record: &mut Record) {
        let Constraints { pins, length, .. } = &self.constraints;
        record.work.is_edited = true;
        record.work.is_corrected =
            self.constraints != Constraints::default() || self.position.is_some();
        record.work.is_ended = length.is_some();
        record.work.tags.clone_from(&self.tags);
        if let Finding::Game(game) = &mut record.current {
            for (index, ply) in game.moves.iter_mut().enumerate() {
                ply.confirmed = pins.get(&index).is_some_and(|pin| pin.san == ply.san.san);
            }
        }
    }
}
