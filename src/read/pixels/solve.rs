//! Runs the search on pixels: first to find the script, then as widely as the score demands.

use super::{CellScorer, Pixels, Slot, Style};
use crate::chess::notation::{Letters, Script};
use crate::chess::search::{Choice, Constrained, Constraints, Effort, Reading, search};
use crate::chess::state::State;
use crate::finding::sure;
use crate::nn::ctc::{Alphabet, Lattice};

/// The widths of the beam for a first look, and for a full reading.
pub(crate) const ROUGH: &[usize] = &[32];
pub(crate) const THOROUGH: &[usize] = &[48, 300, 1200];
/// This many repairs that a wider beam could not improve on are most likely the writer's own.
const SLIPS: usize = 3;

fn effort(width: usize) -> Effort {
    Effort { width, margin: 24.0, steps: 2_000_000 }
}

/// The script in which the first `slots` of one copy read best as a game.
pub(crate) fn choose_script<'a>(
    lattices: &[Lattice],
    alphabet: &'static Alphabet,
    slots: &[Slot],
    start: &State,
    letters: Option<&'a [Letters]>,
) -> Script<'a> {
    const TRIAL_SLOTS: usize = 44;
    const MOST_TRIALS: usize = 6;
    let mut copy = CellScorer::new(lattices, alphabet, Style::default());
    let mut fits: Vec<(Script, f32)> = Vec::new();
    let rarity = |rank: usize| (rank as f32).ln_1p();
    for (rank, script) in Script::all(letters).enumerate() {
        if let Script::Algebraic(letters) = script {
            fits.extend(copy.letter_fit(letters).map(|fit| (script, fit - rarity(rank))));
        }
    }
    fits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = fits.first().map_or(f32::MIN, |&(_, fit)| fit);
    let mut trials: Vec<Script> = fits
        .iter()
        .take(MOST_TRIALS)
        .filter(|(_, fit)| *fit > best - 6.0)
        .map(|&(script, _)| script)
        .collect();
    // Descriptive moves fit no letter set: a rank or a dash follows the piece.
    if best < -1.2 * copy.len() as f32 || trials.is_empty() {
        trials.extend(Script::all(Some(&[])));
    }
    let mut chosen = (f32::MAX, trials[0]);
    for (rank, &script) in trials.iter().enumerate().filter(|_| trials.len() > 1) {
        copy.restyle(Style::new(script));
        let mut pixels = Pixels::new(vec![copy], slots[..slots.len().min(TRIAL_SLOTS)].to_vec());
        // What counts is how much better the cells are explained as a game than as no game.
        let gain = search(&mut pixels, start, effort(12)).map(|reading| {
            reading.cost
                + (reading.stopped_at..pixels.slots.len())
                    .map(|slot| 4.0 * (1.0 - pixels.move_like(slot)))
                    .sum::<f32>()
        });
        chosen = [chosen, (gain.unwrap_or(f32::MAX) + rarity(rank), script)]
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or(chosen);
        copy = pixels.copies.remove(0);
    }
    chosen.1
}

/// The best reading, with the beam widened through `widths` for as long as it needs repairs.
pub(crate) fn solve(
    pixels: &mut Pixels,
    start: &State,
    constraints: &Constraints,
    widths: &[usize],
) -> Option<Reading> {
    let mut best: Option<Reading> = None;
    for &width in widths {
        let found = Constrained { evidence: pixels, constraints, first_ply: start.ply() }
            .search(start, effort(width));
        let is_no_better =
            found.as_ref().zip(best.as_ref()).is_some_and(|(new, old)| new.cost > old.cost - 0.01);
        best =
            [found, best].into_iter().flatten().min_by(|a, b| (a.cost - 0.01).total_cmp(&b.cost));
        let Some(reading) = &best else { continue };
        let unread = (reading.stopped_at..pixels.slots.len())
            .filter(|&slot| pixels.move_like(slot) > 0.5)
            .count();
        let flaws = unread + reading.choices.iter().filter(|choice| choice.repair).count();
        if flaws == 0 || is_no_better && flaws <= SLIPS {
            break;
        }
    }
    best
}

/// Whether the ply at `index` can be taken on trust.
pub(crate) fn is_sure(choices: &[Choice], index: usize) -> bool {
    // Where repairs crowd, the search has lost the game, and its odds among wrong games say little.
    let near = &choices[index.saturating_sub(4)..choices.len().min(index + 5)];
    let repairs = near.iter().filter(|choice| choice.repair).count();
    let all_repairs = choices.iter().filter(|choice| choice.repair).count();
    // So many repairs could make a game of anything.
    let is_lost = all_repairs > SLIPS && 5 * all_repairs > choices.len();
    let choice = &choices[index];
    !is_lost
        && !choice.repair
        && choice.probability >= sure::PLY_IN_PIXELS
        && (repairs < 2 || choice.cost < 4.0)
}
