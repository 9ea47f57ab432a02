//! Finds a book's piece letters, and which figurine of its font is which piece, by legality.

use std::collections::{BTreeMap, BTreeSet};

use shakmaty::Role;

use super::assembly::{Assembler, Assembly, Beam};
use super::fits::Language;
use super::starts::Starts;
use super::volume::Volume;
use super::word::Word;
use super::{glyphs, habits};
use crate::chess::notation::{Case, Letters, Pattern, Script};

/// Letters are tried on this many words, and figurines on more, since each must come up.
const LETTER_SAMPLE: usize = 500;
const FIGURINE_SAMPLE: usize = 1500;
const MOST_TRIALS: usize = 5;
/// Letters whose assembly costs less than this above the best one's may be the book's too.
const CLOSE: f32 = 5.0;
/// Letters are tried if they read this share of the words that the best ones do.
const NEARLY_AS_MANY: f32 = 0.85;
/// A book is in descriptive notation if more than this share of its moves are.
const DESCRIPTIVE_SHARE: f32 = 0.25;
/// Figurines are solved in at most this many rounds.
const MOST_ROUNDS: usize = 8;

/// The piece behind each stand-in.
type Figurines = BTreeMap<char, Role>;

/// Assembles some of a book's words in one language after another.
struct Trials<'a> {
    volume: &'a Volume<'a>,
    starts: &'a Starts<'a>,
}

impl Trials<'_> {
    fn run(&self, language: &Language, words: &[Word]) -> Assembly {
        let assembler =
            Assembler { volume: self.volume, starts: self.starts, language, beam: Beam::TRIAL };
        assembler.assemble(words, &habits::first_guess(words))
    }

    /// The letter sets that read `words` about equally well, the best first.
    fn letters<'l>(
        &self,
        language: &Language<'l>,
        words: &[Word],
        choices: &'l [Letters],
    ) -> Vec<&'l Letters> {
        let candidates = likely_letters(words, choices);
        if candidates.len() == 1 {
            return candidates;
        }
        let cost = |letters: &'l Letters| {
            let language =
                Language { letters: vec![letters; language.letters.len()], ..language.clone() };
            (self.run(&language, sample(words, LETTER_SAMPLE)).cost, letters)
        };
        let mut costs: Vec<(f32, &Letters)> = candidates.into_iter().map(cost).collect();
        // The sort is stable, so of letters that read alike the commoner come first.
        costs.sort_by_key(|&(cost, _)| cost.round() as i64);
        let limit = costs[0].0 + CLOSE;
        costs.into_iter().filter(|&(cost, _)| cost < limit).map(|(_, letters)| letters).collect()
    }

    /// Finds the piece behind each stand-in. Most fonts put them on some language's letters; the
    /// others are solved a few at a time, since each one that is known makes the next easier.
    fn solve_figurines<'l>(&self, language: &mut Language<'l>, words: &[Word]) {
        let stand_ins: BTreeSet<char> = words
            .iter()
            .flat_map(|word| &word.text)
            .copied()
            .filter(|&symbol| glyphs::behind_stand_in(symbol).is_some())
            .collect();
        if stand_ins.is_empty() {
            return;
        }
        let words = sample(words, FIGURINE_SAMPLE);
        let mut best = self.run(language, words);
        let mut adopt_if_better =
            |language: &mut Language<'l>, base: &Language<'l>, mut guess: Figurines| {
                let mut informed = base.clone();
                informed.figurines.append(&mut guess);
                let assembly = self.run(&informed, words);
                if assembly.cost <= best.cost {
                    *language = informed;
                    best = assembly;
                }
                most_played(words, &best, &language.figurines)
            };
        let unsolved = language.clone();
        let mut guess = Figurines::new();
        for layout in font_layouts(&stand_ins) {
            guess = adopt_if_better(language, &unsolved, layout);
        }
        for _ in 0..MOST_ROUNDS {
            if guess.is_empty() {
                break;
            }
            guess = adopt_if_better(language, &language.clone(), guess);
        }
        log::debug!(
            "book: {} of {} figurines are solved",
            language.figurines.len(),
            stand_ins.len()
        );
    }
}

/// The pieces that `stand_ins` are if their font has them on the letters of a language: English,
/// and the languages that name the most of them.
fn font_layouts(stand_ins: &BTreeSet<char>) -> Vec<Figurines> {
    const MOST_LAYOUTS: usize = 3;
    let layout = |letters: &Letters| {
        let piece = |&symbol: &char| {
            let letter = glyphs::behind_stand_in(symbol)?.to_ascii_uppercase().to_string();
            let mut pieces = Role::ALL.into_iter().filter(|&role| role != Role::Pawn);
            Some((symbol, pieces.find(|&role| letters.of(role) == letter)?))
        };
        stand_ins.iter().filter_map(piece).collect::<Figurines>()
    };
    let mut others: Vec<Figurines> = Letters::distinct().iter().map(layout).collect();
    others.sort_by_key(|layout| std::cmp::Reverse(layout.len()));
    let mut layouts = vec![layout(Letters::english())];
    for other in others {
        if other.len() > layouts[0].len()
            && layouts.len() < MOST_LAYOUTS
            && !layouts.contains(&other)
        {
            layouts.push(other);
        }
    }
    layouts
}

/// At most `size` of `words`, from the first that has a number.
fn sample(words: &[Word], size: usize) -> &[Word] {
    let first = words.iter().position(|word| word.number.is_some()).unwrap_or(0);
    &words[first..words.len().min(first + size)]
}

/// The book's language, and for each file the letter sets that read it about as well, its own first.
pub(super) fn find<'a>(
    volume: &Volume,
    starts: &Starts,
    words: &[Word],
    choices: &'a [Letters],
) -> (Language<'a>, Vec<Vec<Letters>>) {
    let trials = Trials { volume, starts };
    let files = volume.file_starts.len().max(1);
    let descriptive: Vec<_> = words.iter().filter_map(|word| word.descriptive).collect();
    let is_descriptive = descriptive.len() as f32 > DESCRIPTIVE_SHARE * words.len() as f32;
    let mut language = Language {
        letters: vec![likely_letters(words, choices)[0]; files],
        has_figurines: words.iter().any(has_figurine),
        descriptive: if is_descriptive { Some(descriptive[descriptive.len() / 2]) } else { None },
        figurines: BTreeMap::new(),
    };
    trials.solve_figurines(&mut language, words);
    let of_book = trials.letters(&language, words, choices);
    log::debug!("book: the letters are {}", of_book[0].code());
    let mut close = vec![of_book.clone(); files];
    // Pictures that are read together need not be of one book.
    for own in words.chunk_by(|a, b| a.file == b.file).filter(|_| files > 1) {
        let of_file = trials.letters(&language, own, choices);
        let reads_alike = |other: &&Letters| readings(own, other).1 == readings(own, of_book[0]).1;
        if !of_file.iter().any(reads_alike) {
            close[own[0].file] = of_file;
        }
    }
    language.letters = close.iter().map(|sets| sets[0]).collect();
    (language, close.into_iter().map(|sets| sets.into_iter().cloned().collect()).collect())
}

pub(super) fn has_figurine(word: &Word) -> bool {
    word.text
        .iter()
        .any(|&symbol| ('♔'..='♟').contains(&symbol) || glyphs::behind_stand_in(symbol).is_some())
}

/// How many of a sample of `words` can be read in `letters`, and as what.
fn readings(words: &[Word], letters: &Letters) -> (usize, Vec<Pattern>) {
    let is_lettered = |word: &&Word| word.is_meant() && !word.is_square() && !has_figurine(word);
    let mut patterns = Vec::new();
    let mut readable = 0;
    for word in words.iter().filter(is_lettered).take(LETTER_SAMPLE) {
        let before = patterns.len();
        Script::Algebraic(letters).read(&word.text, Case::Strict, &mut patterns);
        readable += usize::from(patterns.len() > before);
    }
    (readable, patterns)
}

/// The sets that can read the most words, without those that read them all as an earlier one does.
fn likely_letters<'a>(words: &[Word], choices: &'a [Letters]) -> Vec<&'a Letters> {
    let mut seen: Vec<Vec<Pattern>> = Vec::new();
    let mut sets: Vec<(usize, &Letters)> = Vec::new();
    for letters in choices {
        let (readable, patterns) = readings(words, letters);
        if !seen.contains(&patterns) {
            seen.push(patterns);
            sets.push((readable, letters));
        }
    }
    sets.sort_by_key(|&(readable, _)| std::cmp::Reverse(readable));
    let fewest = NEARLY_AS_MANY * sets[0].0 as f32;
    let likely = sets.iter().take(MOST_TRIALS).filter(|&&(readable, _)| readable as f32 >= fewest);
    likely.map(|&(_, letters)| letters).collect()
}

/// The stand-ins that are not `known` yet and were most plainly played as one piece, and that piece.
fn most_played(words: &[Word], assembly: &Assembly, known: &Figurines) -> Figurines {
    /// What a move counts for if another piece could have made it too.
    const AMBIGUOUS_VOTE: f32 = 0.3;
    let mut votes: BTreeMap<char, BTreeMap<Role, f32>> = BTreeMap::new();
    for placement in assembly.placements.iter().filter(|placement| !placement.is_repair) {
        let first = words[placement.word].text[0];
        let Some(played) = placement.node.played else { continue };
        if glyphs::behind_stand_in(first).is_some() && !known.contains_key(&first) {
            let weight = if placement.is_ambiguous { AMBIGUOUS_VOTE } else { 1.0 };
            *votes.entry(first).or_default().entry(played.role()).or_default() += weight;
        }
    }
    // Each stand-in's piece, and by how many votes it leads all others together.
    let winner = |(symbol, votes): (char, BTreeMap<Role, f32>)| {
        let total: f32 = votes.values().sum();
        let (role, count) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((symbol, role, 2.0 * count - total))
    };
    let winners: Vec<(char, Role, f32)> = votes.into_iter().filter_map(winner).collect();
    let widest = winners.iter().map(|&(.., lead)| lead).fold(0.0, f32::max);
    let plain = winners.into_iter().filter(|&(.., lead)| lead >= (widest / 2.0).max(1.0));
    plain.map(|(symbol, role, _)| (symbol, role)).collect()
}
