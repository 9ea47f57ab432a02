//! Lines up two copies of a score cell by cell, by the squares that they name in any language.

use crate::nn::ctc::{Alphabet, Lattice};

/// The letters of each file, in Latin, Greek and Cyrillic, as far as the model tells them apart.
const FILE_LETTERS: [&str; 8] = ["aαA", "bβб", "cγ", "dδг", "eεд", "fζ", "gηж", "hθ"];
/// The index of castling, after the 64 squares.
const CASTLING: usize = 64;
/// A file that is less likely than this is not followed up.
const FAINTEST_FILE: f64 = 1e-3;

/// How often two legible cells of one ply name the same square. The rest are slips and misreadings.
const COPIES_AGREE: f32 = 0.9;
/// Two unrelated moves share their square about once in this many times.
const CHANCE_ONE_IN: f32 = 40.0;
/// The log-odds of a cell that one copy lacks. Less negative would pair up chance agreements.
const GAP: f32 = -4.0;
/// The cost of pairing a cell of White's column with one of Black's.
const OTHER_COLUMN: f32 = 0.3;
/// Copies drift apart by no more cells than this. The time grows with it.
const BAND: usize = 16;

/// What a cell says that is the same in every language: the probability of each target square,
/// and of castling.
#[derive(Clone)]
pub(super) struct SquareHistogram([f32; CASTLING + 1]);

impl SquareHistogram {
    pub fn of(lattice: &Lattice) -> Self {
        let alphabet = Alphabet::ink();
        let anywhere = lattice.start(1.0);
        let ranks = alphabet.encode("12345678");
        let mut targets = [0.0; CASTLING + 1];
        for (file, letters) in FILE_LETTERS.into_iter().enumerate() {
            for letter in alphabet.encode(letters) {
                let prefix = lattice.extend(&anywhere, letter);
                if prefix.as_beginning() <= FAINTEST_FILE {
                    continue;
                }
                for (rank, &digit) in ranks.iter().enumerate() {
                    targets[rank * 8 + file] += lattice.beginning_after(&prefix, digit) as f32;
                }
            }
        }
        targets[CASTLING] = lattice.prefix("0-0", alphabet).as_beginning() as f32;
        let total = targets.iter().sum::<f32>().max(1.0);
        Self(targets.map(|probability| probability / total))
    }

    pub fn of_all(cells: &[Lattice]) -> Vec<Self> {
        cells.iter().map(Self::of).collect()
    }

    /// The target, if one is likelier than all others together.
    pub fn likeliest(&self) -> Option<u8> {
        self.0.iter().position(|&probability| probability > 0.5).map(|target| target as u8)
    }

    /// The log-odds that two cells are the same ply, against two unrelated ones.
    pub fn agreement(&self, other: &Self) -> f32 {
        let same: f32 = self.0.iter().zip(other.0).map(|(a, b)| a * b).sum();
        let legible = self.0.iter().sum::<f32>() * other.0.iter().sum::<f32>();
        (1.0 - COPIES_AGREE * legible + COPIES_AGREE * CHANCE_ONE_IN * same).ln()
    }
}

/// A cell of the first copy, of the second, or of both.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    pub first: Option<usize>,
    pub second: Option<usize>,
}

pub(super) struct Alignment {
    pub pairs: Vec<Pair>,
    /// The log-odds that the two are copies of one score.
    pub odds: f32,
}

/// The best alignment of two beginnings: its log-odds, and its last pair.
#[derive(Clone, Copy)]
struct Partial {
    odds: f32,
    last: Pair,
}

/// The best alignment, as in Needleman–Wunsch. Both copies start together; either may end first.
pub(super) fn align(first: &[SquareHistogram], second: &[SquareHistogram]) -> Alignment {
    // `table[a][b]` aligns `a` cells of the first copy with `b` of the second.
    let unreached = Partial { odds: f32::MIN, last: Pair::default() };
    let mut table = vec![vec![unreached; second.len() + 1]; first.len() + 1];
    table[0][0].odds = 0.0;
    for a in 0..=first.len() {
        for b in 0..=second.len() {
            let first_has_ended = a == first.len();
            let second_has_ended = b == second.len();
            if a.abs_diff(b) > BAND && !first_has_ended && !second_has_ended {
                continue;
            }
            let mut best = table[a][b];
            let mut offer = |odds: f32, first: Option<usize>, second: Option<usize>| {
                if odds >= best.odds {
                    best = Partial { odds, last: Pair { first, second } };
                }
            };
            if a > 0 && b > 0 {
                let shift = if a % 2 == b % 2 { 0.0 } else { OTHER_COLUMN };
                let agreement = first[a - 1].agreement(&second[b - 1]) - shift;
                offer(table[a - 1][b - 1].odds + agreement, Some(a - 1), Some(b - 1));
            }
            if a > 0 {
                let gap = if second_has_ended { 0.0 } else { GAP };
                offer(table[a - 1][b].odds + gap, Some(a - 1), None);
            }
            if b > 0 {
                let gap = if first_has_ended { 0.0 } else { GAP };
                offer(table[a][b - 1].odds + gap, None, Some(b - 1));
            }
            table[a][b] = best;
        }
    }
    Alignment { pairs: backtrack(&table), odds: table[first.len()][second.len()].odds }
}

fn backtrack(table: &[Vec<Partial>]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut a = table.len() - 1;
    let mut b = table[0].len() - 1;
    while a + b > 0 {
        let pair = table[a][b].last;
        a = pair.first.unwrap_or(a);
        b = pair.second.unwrap_or(b);
        pairs.push(pair);
    }
    pairs.reverse();
    pairs
}
