//! Works out which pages belong together: continuations, the two copies, the same sheet shot twice.

use rustc_hash::FxHashMap;

use super::align::{SquareHistogram, align};
use super::chain::chains;
use super::page::SheetPage;
use super::pile::Pile;
use crate::finding::error::Result;

/// Two games may share this many plies of opening, so agreement there proves little.
const OPENING: usize = 20;

fn histograms(page: &SheetPage) -> Vec<SquareHistogram> {
    page.lattices.iter().map(SquareHistogram::of).collect()
}

/// The pages of one game as its copies, each in playing order, the longest first.
pub(super) fn into_copies(pages: Vec<SheetPage>) -> Result<Vec<Vec<SheetPage>>> {
    if pages.len() == 1 {
        return Ok(vec![pages]);
    }
    let mut pile = Pile::default();
    pages.iter().for_each(|page| pile.push(page.clone()));
    let (mut chains, rest) = chains(&pile, &Vec::from_iter(0..pages.len()), true)?;
    // All pages are known to be this game's, so one that follows none is a poor copy or an end.
    for stray in rest {
        let is_a_copy = chains
            .iter()
            .any(|chain| align(&histograms(&pages[chain[0]]), &histograms(&pages[stray])).0 > 0.0);
        match chains.iter_mut().filter(|_| !is_a_copy).min_by_key(|chain| chain.len()) {
            Some(chain) => chain.push(stray),
            None => chains.push(vec![stray]),
        }
    }
    let mut copies: Vec<Vec<SheetPage>> =
        chains.iter().map(|chain| chain.iter().map(|&at| pages[at].clone()).collect()).collect();
    copies.sort_by_key(|copy| {
        std::cmp::Reverse(copy.iter().map(SheetPage::move_count).sum::<usize>())
    });
    Ok(copies)
}

/// Whether two first pages show the same game: they agree to the end, and not just in the opening.
fn same_game(a: &[SquareHistogram], b: &[SquareHistogram]) -> bool {
    let shared: Vec<f32> =
        align(a, b).1.into_iter().filter_map(|(x, y)| Some(a[x?].agreement(&b[y?]))).collect();
    let mean = |scores: &[f32]| scores.iter().sum::<f32>() / scores.len().max(1) as f32;
    let is_whole = shared.len() > OPENING + 6 || a.len().abs_diff(b.len()) <= 4;
    let past_the_opening = &shared[OPENING.min(shared.len() * 2 / 3)..];
    is_whole
        && mean(&shared) > 0.8
        && mean(past_the_opening) > 0.5
        && mean(&past_the_opening[past_the_opening.len() / 3..]) > 0.0
}

/// Sorts `pages` of the pile into games, in the order of their first pages.
pub(crate) fn into_games(pile: &Pile, pages: &[usize]) -> Result<Vec<Vec<usize>>> {
    let (chains, rest) = chains(pile, pages, false)?;
    let mut games: Vec<Vec<usize>> = Vec::new();
    // Runs of three target squares lead to the few earlier pages that are worth aligning.
    let mut index: FxHashMap<[u8; 3], Vec<usize>> = FxHashMap::default();
    let mut seen: Vec<(usize, usize)> = Vec::new();
    for chain in chains.into_iter().chain(rest.into_iter().map(|page| vec![page])) {
        const MOST_TRIALS: usize = 6;
        const COMMON: usize = 40;
        let own = histograms(&pile.page(chain[0])?);
        let keys: Vec<[u8; 3]> = own
            .windows(3)
            .filter_map(|run| Some([run[0].likeliest()?, run[1].likeliest()?, run[2].likeliest()?]))
            .collect();
        let mut votes: Vec<usize> = keys
            .iter()
            .filter_map(|key| index.get(key))
            .filter(|entries| entries.len() < COMMON)
            .flatten()
            .copied()
            .collect();
        votes.sort_unstable();
        let mut candidates: Vec<&[usize]> = votes.chunk_by(|a, b| a == b).collect();
        candidates.sort_by_key(|same| std::cmp::Reverse(same.len()));
        // In a large batch one shared run is mostly chance, so only the best such page is tried.
        candidates.truncate(candidates.partition_point(|same| same.len() > 1).max(1));
        let mut game = games.len();
        for (page, its_game) in candidates.iter().take(MOST_TRIALS).map(|same| seen[same[0]]) {
            if same_game(&histograms(&pile.page(page)?), &own) {
                game = its_game;
                break;
            }
        }
        games.resize(games.len().max(game + 1), Vec::new());
        for key in keys {
            let entries = index.entry(key).or_default();
            entries.extend((entries.len() < COMMON).then_some(seen.len()));
        }
        seen.push((chain[0], game));
        games[game].extend(chain);
    }
    games.iter_mut().for_each(|game| game.sort_unstable());
    games.sort();
    Ok(games)
}
