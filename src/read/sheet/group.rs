//! Works out which pages belong together: continuations, the two copies, the same sheet shot twice.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::align::{SquareHistogram, align};
use super::chain::{Chained, Scope, chain};
use super::page::SheetPage;
use super::pile::{self, Pile};
use crate::finding::error::Result;

/// Two games may share this many plies of opening, so agreement there proves little.
const OPENING: usize = 20;
/// Copies share this many plies after the opening, or else differ in length by at most that many.
const PAST_THE_OPENING: usize = 6;
const LENGTH_TOLERANCE: usize = 4;
/// The least mean log-odds of two copies' cells, overall and after the opening. Lower values would
/// join more faint copies, and also two games of the same opening.
const OVERALL_AGREEMENT: f32 = 0.8;
const LATER_AGREEMENT: f32 = 0.5;
/// A page is aligned with at most this many earlier ones, which keeps a large batch linear.
const MOST_TRIALS: usize = 6;
/// A run of squares that this many pages have is opening theory, and points to none of them.
const COMMON_RUN: usize = 40;

fn histograms(page: &SheetPage) -> Vec<SquareHistogram> {
    SquareHistogram::of_all(&page.lattices)
}

/// The indices of one game's pages as its copies, each in playing order, the longest first.
pub(super) fn into_copies(pages: &[SheetPage]) -> Vec<Vec<usize>> {
    if pages.len() == 1 {
        return vec![vec![0]];
    }
    let all: Vec<usize> = (0..pages.len()).collect();
    let Chained { mut chains, strays } =
        pile::in_memory(pages, |pile| chain(pile, &all, Scope::OneGame));
    // All pages are known to be this game's, so one that follows none is a poor copy or an end.
    for stray in strays {
        let own = histograms(&pages[stray]);
        let is_a_copy =
            chains.iter().any(|chain| align(&histograms(&pages[chain[0]]), &own).odds > 0.0);
        match chains.iter_mut().min_by_key(|chain| chain.len()) {
            Some(shortest) if !is_a_copy => shortest.push(stray),
            _ => chains.push(vec![stray]),
        }
    }
    chains
        .sort_by_key(|copy| Reverse(copy.iter().map(|&at| pages[at].move_count()).sum::<usize>()));
    chains
}

/// Sorts `pages` of the pile into games, in the order of their first pages.
pub(crate) fn into_games(pile: Pile, pages: &[usize]) -> Result<Vec<Vec<usize>>> {
    let Chained { mut chains, strays } = chain(pile, pages, Scope::AnyGames)?;
    chains.extend(strays.into_iter().map(|page| vec![page]));

    let mut games: Vec<Vec<usize>> = Vec::new();
    let mut index = RunIndex::default();
    for chain in chains {
        let own = histograms(&pile.page(chain[0])?);
        let runs = runs_of(&own);
        let mut game = games.len();
        for earlier in index.candidates(&runs) {
            if is_same_game(&histograms(&pile.page(earlier.page)?), &own) {
                game = earlier.game;
                break;
            }
        }
        if game == games.len() {
            games.push(Vec::new());
        }
        index.insert(FirstPage { page: chain[0], game }, runs);
        games[game].extend(chain);
    }
    for game in &mut games {
        game.sort_unstable();
    }
    games.sort();
    Ok(games)
}

/// The sheet that lies beside `page` in its picture, if that is the other copy of its game.
pub(super) fn copy_beside(page: &SheetPage) -> Option<&SheetPage> {
    page.beside.as_deref().filter(|other| is_same_game(&histograms(page), &histograms(other)))
}

/// Whether two first pages show the same game: they agree to the end, and not just in the opening.
fn is_same_game(a: &[SquareHistogram], b: &[SquareHistogram]) -> bool {
    let pairs = align(a, b).pairs.into_iter();
    let agreements: Vec<f32> =
        pairs.filter_map(|pair| Some(a[pair.first?].agreement(&b[pair.second?]))).collect();
    let mean = |scores: &[f32]| scores.iter().sum::<f32>() / scores.len().max(1) as f32;
    let is_whole = agreements.len() > OPENING + PAST_THE_OPENING
        || a.len().abs_diff(b.len()) <= LENGTH_TOLERANCE;
    // In a short game, the last third stands in for what follows the opening.
    let later = &agreements[OPENING.min(agreements.len() * 2 / 3)..];
    let latest = &later[later.len() / 3..];
    is_whole
        && mean(&agreements) > OVERALL_AGREEMENT
        && mean(later) > LATER_AGREEMENT
        && mean(latest) > 0.0
}

/// The target squares of three plies in a row.
type Run = [u8; 3];

fn runs_of(cells: &[SquareHistogram]) -> Vec<Run> {
    let run = |cells: &[SquareHistogram]| {
        Some([cells[0].likeliest()?, cells[1].likeliest()?, cells[2].likeliest()?])
    };
    cells.windows(3).filter_map(run).collect()
}

/// The first page of a copy, and the index of its game.
#[derive(Clone, Copy)]
struct FirstPage {
    page: usize,
    game: usize,
}

/// Leads from a page's runs to the few earlier pages that are worth aligning with it.
#[derive(Default)]
struct RunIndex {
    pages: Vec<FirstPage>,
    /// Indices into `pages`.
    holders: FxHashMap<Run, Vec<usize>>,
}

impl RunIndex {
    fn insert(&mut self, page: FirstPage, runs: Vec<Run>) {
        for run in runs {
            let holders = self.holders.entry(run).or_default();
            if holders.len() < COMMON_RUN {
                holders.push(self.pages.len());
            }
        }
        self.pages.push(page);
    }

    /// The pages that share the most of `runs`, best first.
    fn candidates(&self, runs: &[Run]) -> Vec<FirstPage> {
        let mut votes: Vec<usize> = Vec::new();
        for holders in runs.iter().filter_map(|run| self.holders.get(run)) {
            if holders.len() < COMMON_RUN {
                votes.extend(holders);
            }
        }
        votes.sort_unstable();
        let mut by_page: Vec<&[usize]> = votes.chunk_by(|a, b| a == b).collect();
        by_page.sort_by_key(|votes| Reverse(votes.len()));
        // In a large batch one shared run is mostly chance, so only the best such page is tried.
        let with_several = by_page.partition_point(|votes| votes.len() > 1);
        by_page.truncate(with_several.clamp(1, MOST_TRIALS));
        by_page.into_iter().map(|votes| self.pages[votes[0]]).collect()
    }
}
