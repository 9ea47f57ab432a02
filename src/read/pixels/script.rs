//! Finds the letter set and notation of one copy of a score.

use super::evidence::Pixels;
use super::scorer::CellScorer;
use super::slot::Slot;
use super::solve::effort;
use super::style::Style;
use crate::chess::notation::{Letters, Script};
use crate::chess::search::search;
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Lattice};

/// A trial reads this many slots, with a beam this wide. By then most pieces have moved; a longer
/// trial would cost more than the reading itself.
const TRIAL_SLOTS: usize = 44;
const TRIAL_WIDTH: usize = 12;
/// At most this many letter sets get a trial, and only those whose letters fit nearly as well as
/// the best, in log-likelihood.
const MOST_TRIALS: usize = 6;
const NEARLY_AS_WELL: f32 = 6.0;
/// Below this mean log-likelihood of a cell no letter set fits, which suggests descriptive notation.
const POOR_CELL_FIT: f32 = -1.2;
/// What a trial pays for a slot that it leaves unread and that is no move in its script. Without
/// it, a script that sees no moves at all would win.
const UNREAD_SLOT: f32 = 4.0;

/// The script in which the first `slots` of one copy read best as a game.
pub(crate) fn choose_script<'a>(
    lattices: &[Lattice],
    alphabet: &'static Alphabet,
    slots: &[Slot],
    start: &State,
    letters: Option<&'a [Letters]>,
) -> Script<'a> {
    let mut copy = CellScorer::new(lattices, alphabet, Style::default());
    let scripts = shortlist(&mut copy, lattices.len(), letters);
    let mut best = scripts[0];
    if scripts.len() == 1 {
        return best;
    }
    let mut best_cost = f32::MAX;
    for (rank, &script) in scripts.iter().enumerate() {
        copy.restyle(Style::new(script));
        let mut pixels = Pixels::new(vec![copy], slots[..slots.len().min(TRIAL_SLOTS)].to_vec());
        let cost = trial_cost(&mut pixels, start) + rarity(rank);
        if cost < best_cost {
            best = script;
            best_cost = cost;
        }
        copy = pixels.copies.remove(0);
    }
    best
}

/// The cost of a script's place in a list that has the likeliest first.
fn rarity(rank: usize) -> f32 {
    (rank as f32).ln_1p()
}

/// The scripts that are worth a trial, judging by their letters alone. There is at least one.
fn shortlist<'a>(
    copy: &mut CellScorer,
    cell_count: usize,
    letters: Option<&'a [Letters]>,
) -> Vec<Script<'a>> {
    let mut fits: Vec<(Script, f32)> = Vec::new();
    for (rank, script) in Script::all(letters).enumerate() {
        if let Script::Algebraic(letters) = script
            && let Some(fit) = copy.letter_fit(letters)
        {
            fits.push((script, fit - rarity(rank)));
        }
    }
    fits.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let best_fit = fits.first().map_or(f32::MIN, |&(_, fit)| fit);
    fits.truncate(MOST_TRIALS);
    fits.retain(|&(_, fit)| fit > best_fit - NEARLY_AS_WELL);

    let mut scripts: Vec<Script> = fits.into_iter().map(|(script, _)| script).collect();
    if best_fit < POOR_CELL_FIT * cell_count as f32 || scripts.is_empty() {
        // Without any letter set, only the descriptive scripts are left.
        scripts.extend(Script::all(Some(&[])));
    }
    scripts
}

fn trial_cost(pixels: &mut Pixels, start: &State) -> f32 {
    let Some(reading) = search(pixels, start, effort(TRIAL_WIDTH)) else { return f32::MAX };
    let unread = reading.stopped_at..pixels.slots().len();
    reading.cost + unread.map(|slot| UNREAD_SLOT * (1.0 - pixels.move_like(slot))).sum::<f32>()
}
