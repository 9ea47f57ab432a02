//! Runs the search on pixels as widely as the score demands, and judges its plies.

use super::evidence::{HOLDS_A_MOVE, Pixels};
use crate::chess::search::{Choice, Effort, Reading, search_by_slot};
use crate::chess::state::State;
use crate::finding::sure;

/// The widths of the beam for a first look.
pub(crate) const ROUGH: &[usize] = &[16];
/// The widths for a full reading. Time grows with the width, so each is tried only if needed.
pub(crate) const THOROUGH: &[usize] = &[48, 300];
/// The widths for print, where a flaw is rare and mostly has one exact cure.
pub(crate) const EXHAUSTIVE: &[usize] = &[48, 300, 1200];

/// Readings that cost this much more than the best are dropped. It allows about three mishaps.
const MARGIN: f32 = 24.0;
/// A beam up to this width has a smaller margin, which allows one mishap. Any flaw then widens it.
const NARROW: usize = 48;
const NARROW_MARGIN: f32 = 17.0;
/// A beam is widened from so many slots before a flaw, where its cause may lie, to so many after.
const BEFORE_A_FLAW: usize = 16;
const AFTER_A_FLAW: usize = 4;
/// The search narrows after this many steps, so that no sheet takes more than seconds.
const MOST_STEPS: usize = 2_000_000;
/// Costs that differ by less than this are the same but for rounding.
const SAME_COST: f32 = 0.01;
/// This many repairs that a wider beam could not improve on are most likely the writer's own.
const WRITERS_SLIPS: usize = 3;

/// A stretch in which more than one ply in this many is repaired could have been made of anything.
const LOST_AT_ONE_IN: usize = 5;
/// So could one whose plies cost more than this on average, for each copy. A well-read game costs
/// half as much.
const LOST_AT_COST: f32 = 6.0;
/// A stretch reaches so many plies to each side of a ply.
const LOST_REACH: usize = 12;
/// Two repairs within this many plies of a ply suggest that the search has lost the game there.
const NEARBY_PLIES: usize = 4;
/// Among such repairs, only a ply that costs less than this is still trusted.
const CLEAR_PLY_COST: f32 = 4.0;

pub(crate) fn effort(width: usize) -> Effort {
    let margin = if width <= NARROW { NARROW_MARGIN } else { MARGIN };
    Effort { width, margin, steps: MOST_STEPS }
}

/// The best reading, with the beam widened through `widths` for as long as it needs repairs.
pub(crate) fn solve(pixels: &mut Pixels, start: &State, widths: &[usize]) -> Option<Reading> {
    let mut best: Option<Reading> = None;
    let mut troubled: Vec<usize> = Vec::new();
    for (round, &width) in widths.iter().enumerate() {
        let effort_at = |slot: usize| {
            let near = slot.saturating_sub(AFTER_A_FLAW)..=slot + BEFORE_A_FLAW;
            let is_wide = best.is_none() || troubled.iter().any(|flaw| near.contains(flaw));
            effort(if is_wide { width } else { widths[0] })
        };
        let found = search_by_slot(pixels, start, effort_at);
        let mut is_no_better = false;
        match (found, &best) {
            (Some(new), Some(old)) => {
                is_no_better = new.cost > old.cost - SAME_COST;
                // At the same cost, the wider beam has seen more rivals and gives truer odds.
                if new.cost - SAME_COST <= old.cost {
                    best = Some(new);
                }
            }
            (Some(new), None) => best = Some(new),
            (None, _) => {}
        }
        let Some(reading) = &best else { continue };
        let flaws = flawed_slots(pixels, reading);
        troubled.extend(&flaws);
        troubled.extend(reading.skipped.iter().filter(|own| own.1).map(|&(slot, _)| slot));
        let flaws = flaws.len();
        if flaws == 0 || is_no_better && flaws <= WRITERS_SLIPS {
            break;
        }
        if let Some(wider) = widths.get(round + 1) {
            log::debug!("widening the beam from {width} to {wider}: {flaws} plies do not fit");
        }
    }
    best
}

/// The slot of each ply that was repaired, or left unread.
fn flawed_slots(pixels: &mut Pixels, reading: &Reading) -> Vec<usize> {
    let unread = reading.stopped_at..pixels.slots().len();
    let mut flaws: Vec<usize> =
        unread.filter(|&slot| pixels.move_like(slot) > HOLDS_A_MOVE).collect();
    let mut slot = 0;
    for choice in &reading.choices {
        slot = choice.slot.unwrap_or(slot);
        if choice.repair {
            flaws.push(slot);
        }
    }
    flaws
}

fn repair_count(choices: &[Choice]) -> usize {
    choices.iter().filter(|choice| choice.repair).count()
}

/// Whether the ply at `index` can be taken on trust, in a score that was read from so many `copies`.
pub(crate) fn is_sure(choices: &[Choice], index: usize, copies: usize) -> bool {
    let choice = &choices[index];
    if choice.repair || choice.probability < sure::PLY_IN_PIXELS {
        return false;
    }
    // Where the search has lost the game, its odds among wrong games say little.
    let within =
        |plies: usize| &choices[index.saturating_sub(plies)..choices.len().min(index + plies + 1)];
    let stretch = within(LOST_REACH);
    let repairs = repair_count(stretch);
    if repairs > WRITERS_SLIPS && LOST_AT_ONE_IN * repairs > stretch.len() {
        return false;
    }
    let cost: f32 = stretch.iter().map(|choice| choice.cost).sum();
    if cost > LOST_AT_COST * (copies * stretch.len()) as f32 {
        return false;
    }
    repair_count(within(NEARBY_PLIES)) < 2 || choice.cost < CLEAR_PLY_COST
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;
    use shakmaty::san::SanPlus;

    use super::*;

    /// Twenty plies without a rival, each at this cost.
    fn unrivalled(cost: f32) -> Vec<Choice> {
        let position = shakmaty::Chess::default();
        let played = position.legal_moves()[0];
        let choice = Choice {
            played,
            san: SanPlus::from_move(position, played),
            slot: Some(0),
            cost,
            repair: false,
            probability: 1.0,
            contested: false,
            forked: false,
            alternatives: Vec::new(),
        };
        vec![choice; 20]
    }

    #[test]
    fn no_ply_is_sure_amid_plies_that_all_fit_poorly() {
        assert!(is_sure(&unrivalled(3.0), 10, 1));
        assert!(!is_sure(&unrivalled(8.0), 10, 1));
        assert!(is_sure(&unrivalled(8.0), 10, 2));
    }
}
