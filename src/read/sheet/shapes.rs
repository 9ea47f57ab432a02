//! Compares each character with the same writer's other characters (nearest neighbours).
//!
//! The model knows how people write a `b`. A first reading shows how this writer does, and a
//! doubtful character that looks like those is a `b` too. A character's shape is all that the model
//! answers for its frame: even the odds of the unlikely classes differ from one shape to another.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::nn::ctc::{Class, Lattice};

/// With fewer known characters than this, the spread of their shapes cannot be told.
const FEWEST_EXEMPLARS: usize = 20;
/// Log-probabilities below this are all alike.
const FAINTEST_CLASS: f32 = -20.0;
/// So much of its class's mean is taken from a shape, to leave how shapes vary by chance. All of it
/// would leave nothing of a class that has one exemplar.
const CLASS_SHARE: f32 = 0.85;
/// An exemplar's vote falls by the factor e for each such step of cosine similarity.
const BANDWIDTH: f32 = 0.1;
/// Every class has this vote. A higher one gives the exemplars less say against the model.
const FREE_VOTE: f32 = 0.005;

/// A character of which a first reading is sure.
pub(super) struct Exemplar {
    pub cell: usize,
    pub frame: usize,
    pub class: Class,
}

/// One writer's characters.
pub(super) struct Shapes {
    exemplars: Vec<Exemplar>,
    /// How many of them each class has. A class gets their mean vote, or common ones would win.
    counts: [f32; 256],
    mean: DVector<f32>,
    /// Shrinks the directions in which shapes of one class differ.
    whitening: DMatrix<f32>,
    /// Each exemplar's whitened shape, as a column of length 1.
    directions: DMatrix<f32>,
}

impl Shapes {
    /// `None` if the `exemplars` in these `cells` are too few, or all alike.
    pub fn learn(cells: &[Lattice], exemplars: Vec<Exemplar>) -> Option<Self> {
        if exemplars.len() < FEWEST_EXEMPLARS {
            return None;
        }
        let columns = exemplars.iter().map(|own| shape(&cells[own.cell], own.frame));
        let mut shapes = DMatrix::from_columns(&Vec::from_iter(columns));
        let mean = shapes.column_mean();
        for mut column in shapes.column_iter_mut() {
            column -= &mean;
        }
        let whitening = whitening(&shapes, &exemplars)?;
        let mut directions = &whitening * shapes;
        for mut column in directions.column_iter_mut() {
            column.normalize_mut();
        }
        let mut counts = [0.0; 256];
        for exemplar in &exemplars {
            counts[usize::from(exemplar.class)] += 1.0;
        }
        Some(Self { counts, exemplars, mean, whitening, directions })
    }

    /// The `lattice` of a `cell`, with the votes of the exemplars in the other cells.
    pub fn reweigh(&self, cell: usize, lattice: &Lattice) -> Lattice {
        lattice.reweighed(|frame, weights| {
            let direction = (&self.whitening * (shape(lattice, frame) - &self.mean)).normalize();
            let similarities = self.directions.tr_mul(&direction);
            for (exemplar, similarity) in self.exemplars.iter().zip(&similarities) {
                if exemplar.cell != cell {
                    let vote = ((similarity - 1.0) / BANDWIDTH).exp();
                    let class = usize::from(exemplar.class);
                    weights[class] += vote / (self.counts[class] * FREE_VOTE);
                }
            }
        })
    }
}

/// The log-probabilities of a frame's characters, less their mean.
fn shape(lattice: &Lattice, frame: usize) -> DVector<f32> {
    let characters = lattice.log_probabilities(frame).skip(1);
    let shape = DVector::from_vec(characters.map(|own| own.max(FAINTEST_CLASS)).collect());
    shape.add_scalar(-shape.mean())
}

/// The inverse square root of the covariance within classes, which is first made rounder.
fn whitening(shapes: &DMatrix<f32>, exemplars: &[Exemplar]) -> Option<DMatrix<f32>> {
    let mut members: BTreeMap<Class, Vec<usize>> = BTreeMap::new();
    for (column, exemplar) in exemplars.iter().enumerate() {
        members.entry(exemplar.class).or_default().push(column);
    }
    let mut deviations = shapes.clone();
    for columns in members.values() {
        let centre = shapes.select_columns(columns).column_mean() * CLASS_SHARE;
        for &column in columns {
            deviations.set_column(column, &(shapes.column(column) - &centre));
        }
    }
    let covariance = &deviations * deviations.transpose();
    let identity = DMatrix::identity(shapes.nrows(), shapes.nrows());
    let rounder = &identity * covariance.diagonal().mean() + covariance;
    rounder.cholesky()?.l().solve_lower_triangular(&identity)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::ctc::Alphabet;

    /// One character between blanks, with these logits, and noise in those of the other classes.
    fn character(dice: &mut fastrand::Rng, logits: &[(char, f32)]) -> Lattice {
        let classes = Alphabet::ink().table().lines().count() + 1;
        let mut frames: Vec<f32> = (0..3 * classes).map(|_| 0.1 * dice.f32()).collect();
        frames[0] = 20.0;
        frames[2 * classes] = 20.0;
        for &(symbol, logit) in logits {
            frames[classes + usize::from(Alphabet::ink().class(symbol).unwrap())] = logit;
        }
        Lattice::from_logits(&frames, classes)
    }

    #[test]
    fn a_doubtful_character_is_read_as_those_that_look_like_it() {
        let mut dice = fastrand::Rng::with_seed(1);
        // This writer's `a` is a little like a `9`, and the `d` a little like a `J`.
        let ways = [[('a', 12.1), ('d', 11.9), ('9', 9.0)], [('d', 12.1), ('a', 11.9), ('J', 9.0)]];
        let cells: Vec<_> = (0..30).map(|cell| character(&mut dice, &ways[cell % 2])).collect();
        let exemplars = |count: usize| {
            let exemplar =
                |cell: usize| Exemplar { cell, frame: 1, class: cells[cell].peaks()[0].class };
            (0..count).map(exemplar).collect()
        };
        assert!(Shapes::learn(&cells, exemplars(5)).is_none());

        let shapes = Shapes::learn(&cells, exemplars(cells.len())).unwrap();
        for (trace, meant) in [('9', "a"), ('J', "d")] {
            let doubtful = character(&mut dice, &[('a', 12.0), ('d', 12.0), (trace, 9.0)]);
            let adapted = shapes.reweigh(cells.len(), &doubtful);
            assert!(adapted.probability(meant, Alphabet::ink()) > 0.8, "{meant}");
            assert_eq!(adapted.blank_probability(), doubtful.blank_probability());
        }
    }
}
