//! Carries a person's work over to a new reading of the same pages.

use super::game::{set_tag, settle_pairing};
use super::main_line::assess;
use super::record::Record;
use super::work::{for_each_ply, renumber};
use crate::finding::{Finding, Game};
use crate::vision::Quad;

/// How much two findings of one page have in common. `None` if they are not the same thing.
///
/// Diagrams are the same if they stand in one place, and games if two thirds of the old one's plies
/// are unchanged. Asking for less would mistake another game of the same opening for it.
pub(crate) fn likeness(old: &Finding, new: &Finding) -> Option<usize> {
    match (old, new) {
        (Finding::Diagram(old), Finding::Diagram(new)) => {
            let centre = Quad::from_pixels(new.corners).centre();
            Quad::from_pixels(old.corners).contains(centre).then_some(0)
        }
        (Finding::Game(old), Finding::Game(new)) if old.start == new.start => {
            let shared = shared_plies(old, new);
            (3 * shared >= 2 * old.moves.len()).then_some(shared)
        }
        _ => None,
    }
}

pub(super) fn shared_plies(one: &Game, other: &Game) -> usize {
    one.moves.iter().zip(&other.moves).filter(|(one, other)| one.san.san == other.san.san).count()
}

/// What becomes of `old` when its pages are read as `new`. Tags are laid over the new reading.
/// Anything else that a person has done makes their version stand.
pub(crate) fn transfer(old: &Record, mut new: Record) -> Record {
    new.work = old.work.clone();
    if !old.work.is_corrected {
        if let Finding::Game(game) = &mut new.current {
            for (name, value) in &old.work.tags {
                set_tag(game, name, value);
            }
            settle_pairing(game, &old.work);
            assess(game);
        }
        return Record { origin: old.origin, ..new };
    }
    // The new reading is what starting over gives, so it must count the pages as the entry does.
    let index_of = |source: usize| old.pages.iter().position(|page| *page == new.pages[source]);
    let Some(order) = (0..new.pages.len()).map(index_of).collect::<Option<Vec<usize>>>() else {
        return old.clone();
    };
    let mut record = old.clone();
    for (&index, source) in order.iter().zip(new.scanned.sources()) {
        record.current.sources_mut()[index].clone_from(source);
    }
    record.scanned = new.scanned;
    let count = order.iter().max().map_or(0, |last| last + 1);
    *record.scanned.sources_mut() = record.current.sources()[..count].to_vec();
    if let Finding::Game(game) = &mut record.scanned {
        let new_source = |source: usize| order.get(source).copied();
        for_each_ply(&mut game.moves, &mut |ply| renumber(&mut ply.places, &new_source));
    }
    record
}
