//! Lines up two copies of a score cell by cell, by the squares that they name in any language.

use crate::nn::ctc::{Alphabet, Lattice};

/// What a cell says that is the same in every language: the probability of each target square,
/// and of castling.
#[derive(Clone)]
pub(super) struct SquareHistogram([f32; 65]);

impl SquareHistogram {
    pub fn of(lattice: &Lattice) -> Self {
        let alphabet = Alphabet::ink();
        let (anywhere, ranks) = (lattice.start(1.0), alphabet.encode("12345678"));
        let mut squares = [0.0; 65];
        for (file, letters) in
            ["aαA", "bβб", "cγ", "dδг", "eεд", "fζ", "gηж", "hθ"].into_iter().enumerate()
        {
            for prefix in alphabet
                .encode(letters)
                .into_iter()
                .map(|class| lattice.extend(&anywhere, class))
                .filter(|prefix| prefix.as_beginning() > 1e-3)
            {
                ranks.iter().enumerate().for_each(|(rank, &class)| {
                    squares[rank * 8 + file] += lattice.extend(&prefix, class).as_beginning() as f32
                });
            }
        }
        squares[64] = alphabet
            .encode("0-0")
            .into_iter()
            .fold(lattice.start(0.0), |prefix, class| lattice.extend(&prefix, class))
            .as_beginning() as f32;
        let total = squares.iter().sum::<f32>().max(1.0);
        Self(squares.map(|probability| probability / total))
    }

    /// The target, if one is likelier than all others together.
    pub fn likeliest(&self) -> Option<u8> {
        self.0.iter().position(|&probability| probability > 0.5).map(|target| target as u8)
    }

    /// The log-odds that two cells are the same ply, against two unrelated ones.
    pub fn agreement(&self, other: &Self) -> f32 {
        let same: f32 = self.0.iter().zip(other.0).map(|(a, b)| a * b).sum();
        let legible = self.0.iter().sum::<f32>() * other.0.iter().sum::<f32>();
        (1.0 - 0.9 * legible + 0.9 * 40.0 * same).ln()
    }
}

/// A cell of the first copy, of the second, or of both.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// The best alignment, and its log-odds. Both copies start together; either may end first.
pub(super) fn align(first: &[SquareHistogram], second: &[SquareHistogram]) -> (f32, Vec<Pair>) {
    const GAP: f32 = -4.0;
    /// Copies drift apart by no more cells than this.
    const BAND: usize = 16;
    let width = second.len() + 1;
    let mut table = vec![(f32::MIN, (0, 0)); (first.len() + 1) * width];
    table[0].0 = 0.0;
    for a in 0..=first.len() {
        for b in (0..width).filter(|&b| {
            a + b > 0 && (a.abs_diff(b) <= BAND || a == first.len() || b == second.len())
        }) {
            let steps = [
                (a > 0 && b > 0).then(|| {
                    ((1, 1), first[a - 1].agreement(&second[b - 1]) - 0.3 * ((a + b) % 2) as f32)
                }),
                (a > 0).then_some(((1, 0), if b == second.len() { 0.0 } else { GAP })),
                (b > 0).then_some(((0, 1), if a == first.len() { 0.0 } else { GAP })),
            ];
            let totals = steps
                .into_iter()
                .flatten()
                .map(|(step, score)| (table[(a - step.0) * width + b - step.1].0 + score, step));
            table[a * width + b] =
                totals.max_by(|x, y| x.0.total_cmp(&y.0)).unwrap_or((f32::MIN, (0, 0)));
        }
    }
    let (mut a, mut b, mut pairs) = (first.len(), second.len(), Vec::new());
    while a + b > 0 {
        let (_, (down, across)) = table[a * width + b];
        (a, b) = (a - down, b - across);
        pairs.push(((down == 1).then_some(a), (across == 1).then_some(b)));
    }
    pairs.reverse();
    (table[table.len() - 1].0, pairs)
}
