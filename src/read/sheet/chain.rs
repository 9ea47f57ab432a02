//! Puts the pages of each copy in playing order, by whether one's moves go on from another's.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::passage::{CLEAR, Passage};
use super::pile::{Outline, Pile};
use crate::finding::error::Result;

/// A continuation lies near its first page in a folder, so only this many nearest chains are tried,
/// and as many more to which its printed numbers point. Each trial is a search.
const NEAREST_CHAINS: usize = 12;
/// A printed number points to a chain if it is within this many rows of that chain's end.
const NUMBER_TOLERANCE: usize = 2;
/// A trial reads this many cells of the continuation.
const TRIAL_CELLS: usize = 20;
/// This many endings stay in memory. Each saves a search of a whole page.
const MOST_ENDINGS: usize = 64;
/// A continuation that is not clear needs these log-odds for each of its moves, within these
/// bounds. A page of two or three moves cannot earn what is asked of a longer one.
const ODDS_PER_MOVE: f32 = 3.0;
const MODEST_ODDS: RangeInclusive<f32> = 8.0..=22.0;

/// The pages of one copy in playing order, as indices into a pile. It is never empty.
pub(super) type Chain = Vec<usize>;

/// What is known of the pages that are chained.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// All are of one game, so any fit will do.
    OneGame,
    AnyGames,
}

pub(super) struct Chained {
    /// Each starts with a page that opens a game.
    pub chains: Vec<Chain>,
    /// The pages that follow none.
    pub strays: Vec<usize>,
}

/// Chains the `pages` of a pile. Clear continuations come first, so that no chance fit takes
/// their place.
pub(super) fn chain(pile: Pile, pages: &[usize], scope: Scope) -> Result<Chained> {
    let outlines = pile.outlines;
    let mut chained = Chained { chains: Vec::new(), strays: Vec::new() };
    for &page in pages {
        if outlines[page].opens_game && outlines[page].weak_opening.is_none() {
            chained.chains.push(vec![page]);
        } else {
            chained.strays.push(page);
        }
    }
    chained.strays.sort_by_key(|&page| outlines[page].first_number);

    let modest = |page: &Outline| match scope {
        Scope::OneGame => 0.0,
        Scope::AnyGames => {
            (ODDS_PER_MOVE * page.move_count as f32).clamp(*MODEST_ODDS.start(), *MODEST_ODDS.end())
        }
    };
    let mut trials = Trials { pile, endings: BTreeMap::new(), odds: FxHashMap::default() };
    trials.attach_strays(&mut chained, |_| CLEAR)?;
    trials.attach_strays(&mut chained, modest)?;
    // A weak opening that follows no other page is an opening after all.
    for first in chained.strays.extract_if(.., |page| outlines[*page].opens_game) {
        chained.chains.push(vec![first]);
    }
    chained.chains.sort();
    trials.attach_strays(&mut chained, modest)?;
    Ok(chained)
}

fn last_page(chain: &[usize]) -> usize {
    chain[chain.len() - 1]
}

/// The last moves of a chain.
struct Ending {
    passage: Passage,
    /// Their log-odds without a continuation.
    odds_alone: f32,
}

/// Tries pages as continuations, and remembers enough not to search anything twice.
struct Trials<'a> {
    pile: Pile<'a>,
    /// By a chain's last page.
    endings: BTreeMap<usize, Ending>,
    /// By a chain's last page and the continuation.
    odds: FxHashMap<(usize, usize), f32>,
}

impl Trials<'_> {
    /// Moves each stray to the chain that it continues best, with more than the `needed` log-odds.
    /// A page that is attached may let another follow, so this repeats until none is.
    fn attach_strays(
        &mut self,
        chained: &mut Chained,
        needed: impl Fn(&Outline) -> f32,
    ) -> Result<()> {
        loop {
            let waiting = std::mem::take(&mut chained.strays);
            for &page in &waiting {
                let outline = &self.pile.outlines[page];
                let needed = needed(outline).max(outline.weak_opening.unwrap_or(0.0));
                match self.best_chain(&chained.chains, page, needed)? {
                    Some(index) => chained.chains[index].push(page),
                    None => chained.strays.push(page),
                }
            }
            if chained.strays.len() == waiting.len() {
                return Ok(());
            }
        }
    }

    /// The index of the chain that `page` continues best, with more than the `needed` log-odds.
    fn best_chain(&mut self, chains: &[Chain], page: usize, needed: f32) -> Result<Option<usize>> {
        let mut best = None;
        let mut best_odds = needed;
        for index in self.worth_trying(chains, page) {
            let odds = self.odds_of_continuing(&chains[index], page)?;
            if odds > best_odds {
                best = Some(index);
                best_odds = odds;
            }
            if odds > CLEAR {
                break;
            }
        }
        Ok(best)
    }

    /// The indices of the chains that `page` may continue, nearest first.
    fn worth_trying(&self, chains: &[Chain], page: usize) -> Vec<usize> {
        let outlines = self.pile.outlines;
        let numbers_follow = |index: &usize| {
            let rows: usize = chains[*index].iter().map(|&earlier| outlines[earlier].rows).sum();
            let number = outlines[page].first_number;
            number.is_some_and(|number| number.abs_diff(rows + 1) <= NUMBER_TOLERANCE)
        };
        let mut open: Vec<usize> = (0..chains.len())
            .filter(|&index| outlines[last_page(&chains[index])].is_full)
            .collect();
        open.sort_by_key(|&index| chains[index][0].abs_diff(page));
        let farther = open.split_off(open.len().min(NEAREST_CHAINS));
        open.extend(farther.into_iter().filter(numbers_follow).take(NEAREST_CHAINS));
        open
    }

    /// How much better `page` reads after `chain` than as no part of its game.
    fn odds_of_continuing(&mut self, chain: &[usize], page: usize) -> Result<f32> {
        let last = last_page(chain);
        if let Some(&known) = self.odds.get(&(last, page)) {
            return Ok(known);
        }
        if !self.endings.contains_key(&last) {
            self.make_room_near(page);
            self.endings.insert(last, self.ending_of(chain)?);
        }
        let ending = &self.endings[&last];
        let mut cells = self.pile.page(page)?.lattices;
        cells.truncate(TRIAL_CELLS);
        let odds = ending.passage.odds_with(&cells) - ending.odds_alone;
        self.odds.insert((last, page), odds);
        Ok(odds)
    }

    fn ending_of(&self, chain: &[usize]) -> Result<Ending> {
        let mut cells = Vec::new();
        for &page in chain {
            cells.extend(self.pile.page(page)?.lattices);
        }
        let passage = Passage::opening(cells).ending();
        Ok(Ending { odds_alone: passage.odds_with(&[]), passage })
    }

    /// Forgets the ending that is farthest from `page`, if there are too many.
    fn make_room_near(&mut self, page: usize) {
        if self.endings.len() >= MOST_ENDINGS
            && let Some(&farthest) = self.endings.keys().max_by_key(|last| last.abs_diff(page))
        {
            self.endings.remove(&farthest);
        }
    }
}
