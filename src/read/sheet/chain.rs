//! Puts the pages of each copy in playing order, by whether one's moves go on from another's.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::page::SheetPage;
use super::pile::{Outline, Pile};
use crate::chess::notation::Script;
use crate::chess::search::{Constraints, Reading};
use crate::chess::state::State;
use crate::finding::error::Result;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Pixels, Slot, Style};

/// The log-odds of a game that cells do not reach by chance.
const CLEAR: f32 = 50.0;

/// Cells to be read from a position.
struct Passage {
    script: Script<'static>,
    start: State,
    cells: Vec<Lattice>,
    /// The place of the first cell in its copy, which tells the columns.
    offset: usize,
}

impl Passage {
    fn opening(cells: Vec<Lattice>) -> Self {
        let (start, slots) = (State::new(Default::default()), slots(cells.len(), 0));
        let script = pixels::choose_script(&cells, Alphabet::ink(), &slots, &start, None);
        Self { script, start, cells, offset: 0 }
    }

    /// The best reading of these cells and `more`, and its log-odds against no game.
    fn read(&self, more: &[Lattice]) -> (Reading, f32) {
        let cells = [&self.cells, more].concat();
        let copy = CellScorer::new(&cells, Alphabet::ink(), Style::new(self.script));
        let mut pixels = Pixels::new(vec![copy], slots(cells.len(), self.offset));
        match pixels::solve(&mut pixels, &self.start, &Constraints::default(), pixels::ROUGH) {
            Some(reading @ Reading { cost, .. }) => (reading, pixels.cost_of_no_game() - cost),
            None => (Reading::empty(&self.start), 0.0),
        }
    }

    /// Only the last moves, which the next page may still put right.
    fn ending(mut self) -> Self {
        const OPEN_PLIES: usize = 16;
        let (Reading { choices, .. }, _) = self.read(&[]);
        let settled = &choices[..choices.len().saturating_sub(OPEN_PLIES)];
        let passed = settled.iter().filter_map(|choice| choice.slot).max().map_or(0, |at| at + 1);
        Self {
            start: settled.iter().fold(self.start, |state, choice| state.after(choice.played)),
            cells: self.cells.split_off(passed),
            offset: self.offset + passed,
            script: self.script,
        }
    }
}

fn slots(count: usize, offset: usize) -> Vec<Slot> {
    (0..count)
        .map(|at| Slot { cells: vec![(0, at, Some(SheetPage::column(offset + at)))] })
        .collect()
}

/// Finds out whether `page` starts a game. Its printed numbers alone cannot tell: a second form
/// restarts at 1.
pub(super) fn try_as_opening(page: &mut SheetPage) {
    /// The log-odds that even a faint first page reaches.
    const POSSIBLE: f32 = 6.0;
    let (_, odds) = Passage::opening(page.lattices.iter().take(16).cloned().collect()).read(&[]);
    page.opens_game = odds > if page.later_number().is_some() { CLEAR } else { POSSIBLE };
    page.weak_opening = (page.opens_game && odds < CLEAR).then_some(odds);
}

/// Tries pages as continuations, and remembers enough not to search anything twice.
struct Trials<'a> {
    pile: &'a Pile,
    /// By a chain's last page: its ending, and the log-odds of that alone.
    endings: BTreeMap<usize, (Passage, f32)>,
    odds: FxHashMap<(usize, usize), f32>,
}

impl Trials<'_> {
    /// Moves each page of `rest` to the chain that it continues best, by more than `least` odds.
    fn attach(
        &mut self,
        chains: &mut [Vec<usize>],
        rest: &mut Vec<usize>,
        least: impl Fn(&Outline) -> f32,
    ) -> Result<()> {
        /// Continuations lie near their first pages in a folder, so only the nearest are tried, and
        /// as many more to which the printed numbers point.
        const MOST_TRIALS: usize = 12;
        let outlines = &self.pile.outlines;
        loop {
            let waiting = std::mem::take(rest);
            for &next in &waiting {
                let mut open: Vec<&mut Vec<usize>> = chains
                    .iter_mut()
                    .filter(|chain| outlines[chain[chain.len() - 1]].is_full)
                    .collect();
                open.sort_by_key(|chain| chain[0].abs_diff(next));
                let page = &outlines[next];
                let mut best = (least(page).max(page.weak_opening.unwrap_or(0.0)), None);
                let numbers_follow = |chain: &[usize]| {
                    let rows: usize = chain.iter().map(|&at| outlines[at].rows).sum();
                    page.first_number.is_some_and(|number| number.abs_diff(rows + 1) <= 2)
                };
                let likely = open
                    .into_iter()
                    .enumerate()
                    .filter(|(rank, chain)| *rank < MOST_TRIALS || numbers_follow(chain));
                for (_, chain) in likely.take(2 * MOST_TRIALS) {
                    let odds = self.continues(chain, next)?;
                    if odds > best.0 {
                        best = (odds, Some(chain));
                    }
                    if odds > CLEAR {
                        break;
                    }
                }
                best.1.unwrap_or(rest).push(next);
            }
            if rest.len() == waiting.len() {
                return Ok(());
            }
        }
    }

    /// How much better `next` reads after `chain` than as no part of its game.
    fn continues(&mut self, chain: &[usize], next: usize) -> Result<f32> {
        const TRIAL_CELLS: usize = 20;
        const MOST_ENDINGS: usize = 64;
        let last = chain[chain.len() - 1];
        let unknown = match self.odds.entry((last, next)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(unknown) => unknown,
        };
        if !self.endings.contains_key(&last) {
            let mut cells = Vec::new();
            for &page in chain {
                cells.extend(self.pile.page(page)?.lattices);
            }
            let ending = Passage::opening(cells).ending();
            let (_, alone) = ending.read(&[]);
            if self.endings.len() == MOST_ENDINGS {
                let farthest = self.endings.keys().copied().max_by_key(|page| page.abs_diff(next));
                self.endings.retain(|&page, _| Some(page) != farthest);
            }
            self.endings.insert(last, (ending, alone));
        }
        let ((ending, alone), cells) = (&self.endings[&last], self.pile.page(next)?.lattices);
        Ok(*unknown.insert(ending.read(&cells[..cells.len().min(TRIAL_CELLS)]).1 - alone))
    }
}

/// Among `pages`, the chains that start with one that opens a game; and the pages that follow none.
///
/// Clear continuations are placed first, so that no chance fit takes their place. Where all pages
/// are known to be of `one_game`, any fit will then do.
pub(super) fn chains(
    pile: &Pile,
    pages: &[usize],
    one_game: bool,
) -> Result<(Vec<Vec<usize>>, Vec<usize>)> {
    let is_first =
        |&&at: &&usize| pile.outlines[at].opens_game && pile.outlines[at].weak_opening.is_none();
    let (firsts, mut rest): (Vec<usize>, Vec<usize>) = pages.iter().partition(is_first);
    let mut chains: Vec<Vec<usize>> = firsts.into_iter().map(|first| vec![first]).collect();
    let mut trials = Trials { pile, endings: BTreeMap::new(), odds: FxHashMap::default() };
    rest.sort_by_key(|&at| pile.outlines[at].first_number);
    // A page of two or three moves cannot earn the odds that are asked of a longer one.
    let modest = |page: &Outline| {
        if one_game { 0.0 } else { (3.0 * page.move_count as f32).clamp(8.0, 22.0) }
    };
    trials.attach(&mut chains, &mut rest, |_| CLEAR)?;
    trials.attach(&mut chains, &mut rest, modest)?;
    // A weak opening that follows no other page is an opening after all.
    chains.extend(rest.extract_if(.., |at| pile.outlines[*at].opens_game).map(|first| vec![first]));
    chains.sort();
    trials.attach(&mut chains, &mut rest, modest)?;
    Ok((chains, rest))
}
