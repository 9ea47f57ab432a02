//! Carries edits over to a new reading of the same page.

use super::history::History;
use crate::finding::Finding;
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
            let pairs = old.moves.iter().zip(&new.moves);
            let shared = pairs.filter(|(old, new)| old.san.san == new.san.san).count();
            (3 * shared >= 2 * old.moves.len()).then_some(shared)
        }
        _ => None,
    }
}

/// The newly `scanned` finding with the edits of `old`. `None` if they do not fit it.
pub(crate) fn transfer_edits(old: &History, scanned: &Finding) -> Option<History> {
    let current = old.latest().apply(scanned).ok()?.finding;
    Some(History { scanned: scanned.clone(), current, steps: old.steps.clone() })
}
