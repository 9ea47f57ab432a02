//! The prior's two networks together, and their file. `models/train_prior.rs` shares this file.

use shakmaty::{Chess, Move};

use super::features::{HIDDEN, Network, Scene, VECTORS, WEIGHTS};
use super::tactics::{ROWS, Refiner, Tactics, WIDTH};

/// Weights are stored as 16-bit multiples of this. Finer steps would only make the file pack worse.
pub const QUANTUM: f32 = 1.0 / 128.0;

pub struct Networks {
    /// Quick enough for every node of a search.
    pub first: Network,
    /// Five times slower.
    pub second: Refiner,
}

impl Networks {
    /// Reads the start of `prior.bin`, and returns the rest too. The file has little-endian words:
    /// each network's vectors and then its weights.
    pub fn read(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        let mut values = |count: usize| -> Option<Vec<f32>> {
            let words = bytes.split_off(..2 * count)?.as_chunks().0;
            Some(words.iter().map(|&word| f32::from(i16::from_le_bytes(word)) * QUANTUM).collect())
        };
        let first = Network {
            vectors: values(VECTORS * HIDDEN)?.as_chunks().0.to_vec(),
            weights: values(WEIGHTS)?,
        };
        let second = Refiner {
            vectors: values(ROWS * WIDTH)?.as_chunks().0.to_vec(),
            weights: values(ROWS)?,
        };
        Some((Self { first, second }, bytes))
    }

    /// The probability of each of the `legal` moves. The second network is asked if it `is_careful`.
    #[inline(always)]
    pub fn policy(
        &self,
        position: &Chess,
        last: Option<Move>,
        legal: &[Move],
        is_careful: bool,
    ) -> Vec<f32> {
        let scene = Scene::new(position, last);
        let mut scores = self.first.scores(&scene, &self.first.hidden(&scene), legal);
        if is_careful {
            let tactics = Tactics::new(position, last);
            let context = self.second.add([0.0; WIDTH], scene.inputs());
            for (score, &played) in scores.iter_mut().zip(legal) {
                let rows = tactics.rows(&scene, played);
                *score += self.second.score(&rows, &self.second.add(context, rows));
            }
        }
        softmax(scores)
    }
}

/// Turns scores into probabilities.
#[inline(always)]
pub fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for score in &mut scores {
        *score = (*score - highest).exp();
        total += *score;
    }
    for share in &mut scores {
        *share /= total;
    }
    scores
}
