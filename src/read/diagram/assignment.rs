//! Chooses a piece for each glyph of a board: the assignment that is likeliest as chess.

use super::classes::{Belief, Beliefs, CLASSES, EMPTY, ROLES, Reading, certainty};
use super::familiarity::{humbled, trust};
use super::glyphs::Probe;
use super::rules;
use crate::finding::Glyph;

/// How many assignments are followed at once. What is dropped counts against the confidence.
const BEAM: usize = 256;
/// A class with less than this share of the likeliest one's weight is not tried.
const LEAST_PROBABILITY: f32 = 2e-4;
/// The cost, as a natural log, of taking two plainly different glyphs for the same piece.
/// It is lower for a glyph on one square only, which an arrow or a blot may have changed.
const CLASH: f32 = 5.0;
const CLASH_OF_SINGLE: f32 = 3.0;
/// The cost of giving different roles to one shape, as it shows on a light and on a dark square.
const SPLIT: f32 = 2.0;

/// What it costs to give a glyph the class of an earlier one, and to give it another role.
#[derive(Clone, Copy)]
struct Relation {
    clash: f32,
    split: f32,
}

/// The best reading of a board.
pub(super) struct Assignment {
    pub reading: Reading,
    /// The probability that all of it is right.
    pub confidence: f32,
    /// What is believed of each square, now that the set and the rules have had their say.
    pub beliefs: Beliefs,
}

#[derive(Clone)]
struct Candidate {
    /// The class of each glyph so far.
    classes: Vec<usize>,
    weight: f64,
}

impl Candidate {
    fn reading(&self, glyphs: &[Glyph]) -> Reading {
        let mut reading = [EMPTY; 64];
        for (glyph, &class) in glyphs.iter().zip(&self.classes) {
            for &square in &glyph.squares {
                reading[square] = class;
            }
        }
        reading
    }

    /// The belief in the next glyph, less what each class costs. `relations` are those to the
    /// earlier glyphs.
    fn weights(&self, belief: &Belief, relations: &[Relation]) -> Belief {
        let mut costs = [0.0_f32; CLASSES];
        for (&class, relation) in self.classes.iter().zip(relations) {
            costs[class] = costs[class].max(relation.clash);
            if relation.split > 0.0 && class != EMPTY {
                for other in (0..EMPTY).filter(|other| other % ROLES != class % ROLES) {
                    costs[other] = costs[other].max(relation.split);
                }
            }
        }
        std::array::from_fn(|class| belief[class] * (-costs[class]).exp())
    }

    /// This candidate with each class that the next glyph may have.
    fn continuations(&self, weights: Belief) -> impl Iterator<Item = Self> {
        let least = LEAST_PROBABILITY * certainty(&weights);
        let with = move |class: usize| Self {
            classes: [&self.classes[..], &[class]].concat(),
            weight: self.weight * f64::from(weights[class]),
        };
        (0..CLASSES).filter(move |&class| weights[class] >= least).map(with)
    }
}

/// The candidates of `beam`, each continued with a class for one more glyph.
fn extended(beam: &[Candidate], belief: &Belief, relations: &[Relation]) -> Vec<Candidate> {
    // A clash says which piece stands there, and not whether one does: a piece that is hidden in
    // part differs from its fellows too. So an empty square pays what the pieces pay on average.
    let of_pieces = |weights: &Belief| weights[..EMPTY].iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let kept = beam
        .first()
        .map_or(1.0, |best| of_pieces(&best.weights(belief, relations)) / of_pieces(belief));
    let mut longer = Vec::new();
    for candidate in beam {
        let mut weights = candidate.weights(belief, relations);
        weights[EMPTY] = belief[EMPTY] * kept;
        longer.extend(candidate.continuations(weights));
    }
    longer
}

fn total_weight(candidates: &[Candidate]) -> f64 {
    candidates.iter().map(|candidate| candidate.weight).sum::<f64>().max(f64::MIN_POSITIVE)
}

/// The candidates that the pixels favour, and their share of the weight of all.
fn search(glyphs: &[Glyph]) -> (Vec<Candidate>, f64) {
    let probes: Vec<Probe> = glyphs.iter().map(Probe::new).collect();
    let mut beam = vec![Candidate { classes: Vec::new(), weight: 1.0 }];
    let mut covered = 1.0;
    let trust = trust(glyphs);
    for (at, glyph) in glyphs.iter().enumerate() {
        let clash = if glyph.squares.len() == 1 { CLASH_OF_SINGLE } else { CLASH };
        let relation = |earlier: &Probe| Relation {
            clash: clash * earlier.difference(&probes[at]),
            split: if earlier.is_twin_of(&probes[at]) { SPLIT } else { 0.0 },
        };
        let relations: Vec<Relation> = probes[..at].iter().map(relation).collect();
        beam = extended(&beam, &humbled(&glyph.belief, trust), &relations);
        beam.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let all = total_weight(&beam);
        beam.truncate(BEAM);
        covered *= total_weight(&beam) / all;
    }
    (beam, covered)
}

/// `glyphs` come the most certain first.
pub(super) fn assign(glyphs: &[Glyph]) -> Assignment {
    let (mut candidates, covered) = search(glyphs);
    let tail = candidates.len() / 2;
    let (by_pixels, tail_by_pixels) =
        (total_weight(&candidates), total_weight(&candidates[tail..]));
    for candidate in &mut candidates {
        candidate.weight *= rules::plausibility(&candidate.reading(glyphs));
    }
    let total = total_weight(&candidates);
    // What the search dropped is taken to be as plausible as the weaker half of what it kept.
    let tail_plausibility = total_weight(&candidates[tail..]) / tail_by_pixels;
    let dropped = by_pixels * (1.0 / covered - 1.0) * tail_plausibility;
    let mut best =
        Assignment { reading: [EMPTY; 64], confidence: 0.0, beliefs: [[0.0; CLASSES]; 64] };
    for candidate in &candidates {
        let (reading, share) = (candidate.reading(glyphs), candidate.weight / total);
        for (belief, class) in best.beliefs.iter_mut().zip(reading) {
            belief[class] += share as f32;
        }
        let confidence = (candidate.weight / (total + dropped)) as f32;
        if confidence > best.confidence {
            best.reading = reading;
            best.confidence = confidence;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::diagram::classes::board;

    /// A glyph that is a dark bar at the height `row`, and the classes that a model sees in it.
    fn glyph(squares: &[usize], row: usize, classes: &[(char, f32)]) -> Glyph {
        let is_ink =
            |at: usize| (row..row + 4).contains(&(at / 16 * 2)) && (4..12).contains(&(at % 16));
        let mut belief = [0.0; CLASSES];
        for &(letter, probability) in classes {
            belief["KQRBNPkqrbnp".find(letter).unwrap()] = probability;
        }
        let pixels = (0..16 * 16).map(|at| if is_ink(at) { 0 } else { 255 }).collect();
        Glyph { squares: squares.to_vec(), pixels, belief, noise: 0.0 }
    }

    fn placement(glyphs: &[Glyph]) -> String {
        board(&assign(glyphs).reading, true).to_string()
    }

    #[test]
    fn a_doubtful_queen_becomes_the_missing_king() {
        let glyphs = [glyph(&[4], 4, &[('k', 1.0)]), glyph(&[60], 12, &[('K', 0.3), ('Q', 0.7)])];
        assert_eq!(placement(&glyphs), "4k3/8/8/8/8/8/8/4K3");
    }

    #[test]
    fn a_clear_teaching_diagram_stays_as_drawn() {
        let glyphs = [glyph(&[27], 4, &[('N', 1.0)])];
        assert_eq!(placement(&glyphs), "8/8/8/3N4/8/8/8/8");
        assert!(assign(&glyphs).confidence > 0.99);
    }

    #[test]
    fn a_second_shape_of_knight_is_another_piece() {
        let with_second_at = |row: usize| {
            placement(&[
                glyph(&[35], 4, &[('N', 1.0)]),
                glyph(&[36], row, &[('N', 0.9), ('B', 0.1)]),
            ])
        };
        assert_eq!(with_second_at(4), "8/8/8/8/3NN3/8/8/8");
        assert_eq!(with_second_at(20), "8/8/8/8/3NB3/8/8/8");
    }
}
