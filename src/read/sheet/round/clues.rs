//! How well each pairing explains a game's header, its files' names and its given tags.
//!
//! Each clue gives odds against "no pairing". Any clue may be wrong, so none can rule a pairing out.

use rustc_hash::FxHashMap;

use super::file_name::{FileName, plain};
use crate::chess::notation::words;
use crate::finding::{Source, Tags};
use crate::read::players::{IDENTIFYING, Players, identifying};
use crate::read::sheet::page::{Field, RESULTS, SheetPage};
use crate::read::sheet::{names, tags};

/// How often a clue says nothing about the game: it is miswritten, misread, or another field's.
const WRONG_NAME: f64 = 0.15;
const WRONG_NUMBER: f64 = 0.05;
const WRONG_RESULT: f64 = 0.1;
const WRONG_FILE_NAME: f64 = 0.02;
const WRONG_GIVEN_TAG: f64 = 1e-6;
const NUMBER_IS_A_COUNT: f64 = 0.8;
/// How often a name stands in the other side's field, and how often one without a known label is
/// a given side's.
const SWAPPED_NAME: f64 = 0.02;
const UNLABELLED_NAME: f64 = 0.1;
/// The most that one name counts, since namesakes may play.
const STRONGEST_NAME: f64 = 1e5;
/// The odds for a pairing from each of its players that a file or a given tag names.
const NAMED: f64 = 50.0;
const SHORTEST_NAME_IN_A_FILE: usize = 4;
/// The model is too sure of the digits that it reads, so their odds are raised to this power.
const TRUST_IN_DIGITS: f64 = 0.7;
/// Ink that spells no number or result as well as this is something else.
const SOMETHING_ELSE: f64 = 2e-3;
/// A stray sheet has one of at least so many rounds, and boards. Most strays are of the same round.
const FEWEST_ROUNDS: usize = 2;
const FEWEST_BOARDS: usize = 10;
/// The name of a file of more pages than this is about several games.
const MOST_PAGES_OF_A_GAME: usize = 2;

/// For each pairing, the log-odds that the game on `pages` is that one. `given` tags are a person's.
pub(crate) fn log_odds(players: &Players, pages: &[&SheetPage], given: &Tags) -> Vec<f32> {
    let mut odds = Odds { pairings: players.pairings(), logs: vec![0.0; players.pairings().len()] };
    if !odds.logs.is_empty() {
        for page in pages {
            odds.add_header(&page.header);
            odds.add_file_name(&page.source, 1.0 / pages.len() as f64);
        }
        odds.add_given(given);
    }
    odds.logs
}

struct Odds<'a> {
    pairings: &'a [Tags],
    logs: Vec<f32>,
}

/// The odds of a clue that is `wrong` so often, and otherwise has these `odds`.
fn unless_wrong(wrong: f64, odds: f64) -> f64 {
    wrong + (1.0 - wrong) * odds
}

fn number(pairing: &Tags, name: &str) -> Option<u32> {
    identifying(pairing, name)?.parse().ok()
}

impl Odds<'_> {
    /// `odds` gives `None` for a pairing that lacks what the clue is about.
    fn add(&mut self, mut odds: impl FnMut(&Tags) -> Option<f64>) {
        for (log, pairing) in self.logs.iter_mut().zip(self.pairings) {
            *log += odds(pairing).map_or(0.0, |odds| odds.ln() as f32);
        }
    }

    /// How many values a round or a board may have, and so the odds from a sure one that agrees.
    fn choices(&self, name: &str) -> f64 {
        let mut values: Vec<_> = self.pairings.iter().map(|own| identifying(own, name)).collect();
        values.sort_unstable();
        values.dedup();
        values.len().max(if name == "Round" { FEWEST_ROUNDS } else { FEWEST_BOARDS }) as f64
    }

    fn add_header(&mut self, header: &[Field]) {
        for field in header {
            if matches!(field.tag.as_str(), "Round" | "Board") {
                self.add_number(field);
            }
        }
        self.add_result(header);
        self.add_names(header);
    }

    fn add_number(&mut self, field: &Field) {
        let name = &field.tag;
        let probabilities = tags::probabilities_of_numbers(field).into_iter();
        let weights: Vec<f64> = probabilities.map(|own| own.powf(TRUST_IN_DIGITS)).collect();
        let other = SOMETHING_ELSE.powf(TRUST_IN_DIGITS);
        let (total, choices) = (other + weights.iter().sum::<f64>(), self.choices(name));
        self.add(|pairing| {
            let weight = weights.get(number(pairing, name)? as usize)?;
            Some(unless_wrong(WRONG_NUMBER, (other + choices * weight) / total))
        });
    }

    /// Several cells may hold a result, so they count as one clue.
    fn add_result(&mut self, header: &[Field]) {
        let weights = RESULTS.map(|(result, spellings)| {
            let fields = header.iter().filter(|field| field.tag == "Result");
            (result, fields.map(|field| field.probability(spellings)).sum::<f64>())
        });
        let total = SOMETHING_ELSE + weights.iter().map(|(_, weight)| weight).sum::<f64>();
        self.add(|pairing| {
            let result = pairing.get("Result")?;
            let (_, weight) = weights.iter().find(|(own, _)| own == result)?;
            let odds = (SOMETHING_ELSE + weights.len() as f64 * weight) / total;
            Some(unless_wrong(WRONG_RESULT, odds))
        });
    }

    /// Each name may be in its side's field, in the other's, or in one whose label is not known.
    fn add_names(&mut self, header: &[Field]) {
        for (side, other_side) in [("White", "Black"), ("Black", "White")] {
            let has_field = header.iter().any(|field| field.tag == side);
            let absent = if has_field { WRONG_NAME } else { 1.0 };
            let odds_of = |name: &str| {
                let in_field = |field: &Field| {
                    let share = match field.tag.as_str() {
                        tag if tag == side => 1.0 - WRONG_NAME,
                        tag if tag == other_side => SWAPPED_NAME,
                        Field::UNLABELLED => UNLABELLED_NAME,
                        _ => return 0.0,
                    };
                    share * names::log_odds(field, name).exp().min(STRONGEST_NAME)
                };
                absent + header.iter().map(in_field).sum::<f64>()
            };
            let mut known: FxHashMap<String, f64> = FxHashMap::default();
            self.add(|pairing| {
                let name = pairing.get(side)?;
                Some(*known.entry(name.clone()).or_insert_with(|| odds_of(name)))
            });
        }
    }

    /// A game's files are named by one person, so each counts for its `share` only.
    fn add_file_name(&mut self, source: &Source, share: f64) {
        let mut name = FileName::read(&source.file);
        if source.page.is_some_and(|page| page > MOST_PAGES_OF_A_GAME) {
            name = FileName { round: name.round, ..FileName::default() };
        }
        let (rounds, boards) = (self.choices("Round"), self.choices("Board"));
        self.add(|pairing| {
            let (round, board) = (number(pairing, "Round"), number(pairing, "Board"));
            let mut odds = 1.0;
            for (named, listed, choices) in
                [(name.round, round, rounds), (name.board, board, boards)]
            {
                if named.is_some() && listed.is_some() {
                    odds *= unless_wrong(WRONG_FILE_NAME, choices * f64::from(named == listed));
                }
            }
            if let (Some(&first), Some(_)) = (name.bare_numbers.first(), board) {
                let is_round_and_board =
                    Some(first) == round && name.bare_numbers.get(1).copied() == board;
                let agrees = Some(first) == board || is_round_and_board;
                odds *= unless_wrong(NUMBER_IS_A_COUNT, boards * f64::from(agrees));
            }
            for player in ["White", "Black"].into_iter().filter_map(|side| pairing.get(side)) {
                let mut parts = words::of(player).map(|part| plain(&part));
                if parts
                    .any(|part| part.len() >= SHORTEST_NAME_IN_A_FILE && name.words.contains(&part))
                {
                    odds *= NAMED;
                }
            }
            Some(odds.powf(share))
        });
    }

    fn add_given(&mut self, given: &Tags) {
        for name in IDENTIFYING {
            let Some(value) = identifying(given, name).filter(|value| !value.is_empty()) else {
                continue;
            };
            let is_player = matches!(name, "White" | "Black");
            let if_agreeing = if is_player { STRONGEST_NAME } else { self.choices(name) };
            self.add(|pairing| {
                let listed = identifying(pairing, name)?;
                let parts = |text: &str| names::parts(text).iter().map(|own| plain(own)).collect();
                let (typed, listed): (Vec<String>, Vec<String>) = (parts(value), parts(listed));
                let agrees = typed.iter().all(|part| listed.contains(part));
                Some(if agrees { if_agreeing } else { WRONG_GIVEN_TAG })
            });
        }
    }
}
