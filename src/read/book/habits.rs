//! Learns how a book marks its main lines: bold, underlined, coloured, in tables, or not at all.

use std::ops::Range;

use super::placement::{Part, Placement};
use super::word::{Looks, Word};

const FEATURES: usize = 5;
/// Before anything is learned, what each feature adds to the log-odds of a main line.
const FIRST_GUESS: [f32; FEATURES] = [2.0, 1.5, 0.3, 0.6, -3.0];
/// What it adds that a move is plain, where at least this share of the moves around it are bold
/// or underlined. Elsewhere it says nothing, since many books mark nothing.
const PLAIN_AMONG_MARKED: f32 = -1.6;
const MARKED_SHARE: f32 = 0.1;
/// Habits are learned from this many words on each side within a file, since a magazine's differ by
/// the article.
const NEIGHBOURS: usize = 200;
/// The whole book's habits count for this many neighbours.
const WHOLE_BOOK: f32 = 12.0;
/// No feature is taken to be rarer than this in either part, since print is misread.
const RAREST: f32 = 0.03;
/// The features go together, so their sum overstates the odds. It is cut off here.
const STRONGEST: f32 = 3.5;

fn features(looks: Looks) -> [bool; FEATURES] {
    [looks.is_bold, looks.is_underlined, looks.is_coloured, looks.is_displayed, looks.is_bracketed]
}

fn first_guess_for(word: &Word) -> f32 {
    features(word.looks)
        .iter()
        .zip(FIRST_GUESS)
        .filter(|(is_set, _)| **is_set)
        .map(|(_, odds)| odds)
        .sum()
}

/// For each word, the log-odds by its looks that it is of a main line, in any book.
pub(super) fn first_guess(words: &[Word]) -> Vec<f32> {
    let is_marked = |word: &Word| word.looks.is_bold || word.looks.is_underlined;
    let guess = |(at, word): (usize, &Word)| {
        let near = || words[neighbours(words, at)].iter().filter(|word| word.is_meant());
        let marked = near().filter(|word| is_marked(word)).count();
        let is_plain_among_marked =
            !is_marked(word) && marked as f32 > MARKED_SHARE * near().count() as f32;
        first_guess_for(word) + if is_plain_among_marked { PLAIN_AMONG_MARKED } else { 0.0 }
    };
    words.iter().enumerate().map(guess).collect()
}

/// The words around the one at `at` that show its habits.
fn neighbours(words: &[Word], at: usize) -> Range<usize> {
    let near = at.saturating_sub(NEIGHBOURS)..words.len().min(at + NEIGHBOURS + 1);
    let up_to =
        |file: usize| near.start + words[near.clone()].partition_point(|word| word.file < file);
    up_to(words[at].file)..up_to(words[at].file + 1)
}

/// How many words play one part, and how many of them have each feature.
#[derive(Clone, Copy, Default)]
struct Tally {
    words: f32,
    with: [f32; FEATURES],
}

impl Tally {
    fn add(&mut self, word: &Word, weight: f32) {
        self.words += weight;
        for (count, is_set) in self.with.iter_mut().zip(features(word.looks)) {
            *count += weight * f32::from(is_set);
        }
    }

    /// The share of words with `feature`, drawn towards `usual` as if by `weight` further words.
    fn share(&self, feature: usize, usual: f32, weight: f32) -> f32 {
        (self.with[feature] + weight * usual) / (self.words + weight)
    }
}

/// The same log-odds as this book has them, by where a first assembly put its words.
pub(super) fn learned(words: &[Word], placements: &[Placement]) -> Vec<f32> {
    // For each placed word, the index of its tally: main lines first, then variations.
    let mut tally_of: Vec<Option<usize>> = vec![None; words.len()];
    let mut whole = [Tally::default(); 2];
    let mut both = Tally::default();
    for placement in placements.iter().filter(|placement| placement.part != Part::Repeat) {
        let tally = usize::from(placement.part != Part::Main);
        tally_of[placement.word] = Some(tally);
        whole[tally].add(&words[placement.word], 1.0);
        both.add(&words[placement.word], 1.0);
    }
    let mut near = [Tally::default(); 2];
    let mut counted = 0..0;
    let mut all_odds = Vec::with_capacity(words.len());
    for (at, word) in words.iter().enumerate() {
        let window = neighbours(words, at);
        let entering = (counted.end..window.end).map(|other| (other, 1.0));
        let leaving = (counted.start..window.start).map(|other| (other, -1.0));
        for (other, weight) in entering.chain(leaving) {
            if let Some(tally) = tally_of[other] {
                near[tally].add(&words[other], weight);
            }
        }
        counted = window;
        let mut odds = 0.0;
        for (feature, is_set) in features(word.looks).into_iter().enumerate() {
            let [main, variation] = [0, 1].map(|tally| {
                let in_book = whole[tally].share(feature, both.share(feature, 0.5, 1.0), 1.0);
                let share =
                    near[tally].share(feature, in_book, WHOLE_BOOK).clamp(RAREST, 1.0 - RAREST);
                if is_set { share } else { 1.0 - share }
            });
            odds += (main / variation).ln();
        }
        // A book without variations teaches nothing about brackets.
        if word.looks.is_bracketed {
            odds = odds.min(first_guess_for(word));
        }
        all_odds.push(odds.clamp(-STRONGEST, STRONGEST));
    }
    all_odds
}
