//! Groups the squares of a board by the picture on them, and measures how much two pictures differ.
//!
//! This needs no model, so it holds for a set of pieces that no model has seen.

use std::array::from_fn;

use image::GrayImage;
use shakmaty::Color;

use super::classes::{Belief, Beliefs, EMPTY, certainty};
use super::classify::SQUARE;
use crate::finding::Glyph;
use crate::nn::probability::{argmax, softmax};
use crate::vision::{Plane, median};

/// A square that is empty with this probability takes no further part.
const PLAINLY_EMPTY: f32 = 0.9999;
/// Two squares on like ground that are nearer than this show the same piece. A little further
/// apart are the white and the black queen of a blurred photo.
const ALIKE: f32 = 0.12;
/// The same on any grounds. It is stricter, since unlike grounds explain some differences away.
const TWINS: f32 = 0.08;
/// Grounds are alike if they differ by less than this share of the pictures' own spread.
const LIKE_GROUND: f32 = 0.3;
/// Two pictures begin to differ plainly at this distance, plus [`NOISE_MARGIN`] times the usual
/// distance between like pieces on their board. They fully do [`PLAINLY_DIFFERENT`] further on.
const SOMEWHAT_DIFFERENT: f32 = 0.15;
const NOISE_MARGIN: f32 = 2.0;
const PLAINLY_DIFFERENT: f32 = 0.2;
/// The margin between a light and a dark square, where print draws a piece differently.
const NOISE_MARGIN_ACROSS_GROUNDS: f32 = 3.5;
/// The noise of a board that shows no piece twice on like ground.
const USUAL_NOISE: f32 = 0.08;
/// How many pixels one picture is shifted each way, to fit it to the other.
const REACH: usize = 2;
/// Every second pixel of a square's middle is compared.
const COLUMNS: usize = 13;
const ROWS: usize = 14;
const SAMPLED: usize = COLUMNS * ROWS;

/// Zeros fill it up to whole vectors.
type Sample = [i16; SAMPLED.next_multiple_of(16)];

/// A glyph, sampled for comparing.
pub(super) struct Probe {
    /// One sample for each shift; the middle one is unshifted.
    shifted: Vec<Sample>,
    ground: i16,
    variance: f32,
    noise: f32,
}

impl Probe {
    pub fn new(glyph: &Glyph) -> Self {
        let pixels = doubled(&glyph.pixels);
        let span = 2 * REACH + 1;
        let sample = |shift: usize| -> Sample {
            let (left, top) = (2 + shift % span, 1 + shift / span);
            let mut sample = [0; _];
            for (y, row) in sample[..SAMPLED].as_chunks_mut::<COLUMNS>().0.iter_mut().enumerate() {
                let source = &pixels[(top + 2 * y) * SQUARE + left..][..2 * COLUMNS];
                for (tone, &[first, _]) in row.iter_mut().zip(source.as_chunks().0) {
                    *tone = first.into();
                }
            }
            sample
        };
        let shifted: Vec<Sample> = (0..span * span).map(sample).collect();
        let tones: [f32; SAMPLED] = from_fn(|at| shifted[shifted.len() / 2][at].into());
        let mean = tones.iter().sum::<f32>() / tones.len() as f32;
        let squares: f32 = tones.iter().map(|tone| (tone - mean).powi(2)).sum();
        let variance = squares / tones.len() as f32 + 1.0;
        Self { shifted, ground: ground(&pixels), variance, noise: glyph.noise }
    }

    fn spread_with(&self, other: &Self) -> f32 {
        (self.variance + other.variance).sqrt()
    }

    fn has_ground_of(&self, other: &Self) -> bool {
        f32::from((self.ground - other.ground).abs()) < LIKE_GROUND * self.spread_with(other)
    }

    /// The difference that the grounds cannot explain, as a share of the pictures' spread.
    fn distance(&self, other: &Self) -> f32 {
        // Where the ground shows, wholly or in part, the same piece differs by up to this much.
        let step = self.ground - other.ground;
        let ours = &self.shifted[self.shifted.len() / 2];
        let best = least_squared_error(ours, &other.shifted, step);
        (best as f32 / SAMPLED as f32).sqrt() / self.spread_with(other)
    }

    /// The distance, if the two show the same piece on like ground.
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        let distance = self.has_ground_of(other).then(|| self.distance(other));
        distance.filter(|&distance| distance < ALIKE)
    }

    /// Whether the two show one shape, though their grounds may differ.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.distance(other) < TWINS
    }

    /// From 0 if the two may be the same piece, to 1 if they plainly are not.
    pub fn difference(&self, other: &Self) -> f32 {
        let margin =
            if self.has_ground_of(other) { NOISE_MARGIN } else { NOISE_MARGIN_ACROSS_GROUNDS };
        let threshold = SOMEWHAT_DIFFERENT + margin * self.noise.max(other.noise);
        ((self.distance(other) - threshold) / PLAINLY_DIFFERENT).clamp(0.0, 1.0)
    }
}

/// The error of the best of the `shifted` samples. Differences between zero and `step` are none.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn least_squared_error(ours: &Sample, shifted: &[Sample], step: i16) -> i32 {
    let (least, most) = (step.min(0), step.max(0));
    let mut best = i32::MAX;
    for theirs in shifted {
        let mut error = 0;
        for (ours, theirs) in ours.iter().zip(theirs) {
            let difference = ours - theirs;
            error += i32::from(difference - difference.max(least).min(most)).pow(2);
        }
        best = best.min(error);
    }
    best
}

/// A glyph's pixels at the classifier's resolution again. They are blurred, so little was lost.
fn doubled(pixels: &[u8]) -> [u8; SQUARE * SQUARE] {
    const HALF: usize = SQUARE / 2;
    let nearest = |at: usize| (at / 2, at.div_ceil(2).min(HALF - 1));
    let mut doubled = [0; SQUARE * SQUARE];
    for (y, row) in doubled.as_chunks_mut::<SQUARE>().0.iter_mut().enumerate() {
        let (above, below) = nearest(y);
        let sums: [u16; HALF] =
            from_fn(|x| u16::from(pixels[above * HALF + x]) + u16::from(pixels[below * HALF + x]));
        for (x, tone) in row.iter_mut().enumerate() {
            let (left, right) = nearest(x);
            *tone = ((sums[left] + sums[right]) / 4) as u8;
        }
    }
    doubled
}

/// The tone of a square beside and above its piece.
fn ground(pixels: &[u8]) -> i16 {
    let sides = (3..20).flat_map(|y| [(3, y), (SQUARE - 4, y)]);
    let top = (3..9).flat_map(|x| [(x, 3), (SQUARE - 1 - x, 3)]);
    let tones = sides.chain(top).map(|(x, y)| f32::from(pixels[y * SQUARE + x]));
    median(tones).unwrap_or_default() as i16
}

/// Two passes of a box of three by three, but for a border of two pixels. `imageproc` is
/// several times slower.
fn blurred(picture: &Plane) -> Plane {
    let smoothed = |old: &[f32], step: usize| {
        let threes = old.iter().zip(&old[step..]).zip(&old[2 * step..]);
        let mut new = Vec::with_capacity(old.len());
        new.extend(&old[..step]);
        new.extend(threes.map(|((before, own), after)| (before + own + after) * (1.0 / 3.0)));
        new.extend(&old[old.len() - step..]);
        new
    };
    let boxed = |values: &[f32]| smoothed(&smoothed(values, 1), picture.width);
    Plane { values: boxed(&boxed(&picture.values)), ..*picture }
}

/// One square of the classifier's picture.
fn cut(picture: &GrayImage, square: usize, belief: Belief) -> Glyph {
    let left = square % 8 * SQUARE + SQUARE / 2;
    let top = square / 8 * SQUARE + SQUARE / 2;
    let rows = picture.chunks(picture.width() as usize).skip(top).take(SQUARE).step_by(2);
    let pixels = rows.flat_map(|row| row[left..left + SQUARE].iter().step_by(2)).copied().collect();
    Glyph { squares: vec![square], pixels, belief, noise: 0.0 }
}

/// The distinct pictures on a board, the most certain first. Plainly empty squares are left out.
/// Pieces whose hues show different `sides` stay apart, however alike they are in grey.
pub(super) fn group(picture: &Plane, beliefs: &Beliefs, sides: &[Option<Color>; 64]) -> Vec<Glyph> {
    // Blurring hides hatching, grain and shifts of less than a pixel.
    let blurred = blurred(picture).to_image();
    let mut squares: Vec<usize> =
        (0..64).filter(|&at| beliefs[at][EMPTY] < PLAINLY_EMPTY).collect();
    squares.sort_by(|&a, &b| certainty(&beliefs[b]).total_cmp(&certainty(&beliefs[a])));
    let singles: Vec<Glyph> = squares.iter().map(|&at| cut(&blurred, at, beliefs[at])).collect();
    let probes: Vec<Probe> = singles.iter().map(Probe::new).collect();
    let noise = noise(&singles, &probes);

    let mut groups: Vec<(Glyph, &Probe)> = Vec::new();
    for (single, probe) in singles.into_iter().zip(&probes) {
        let side = sides[single.squares[0]];
        let alike = groups
            .iter_mut()
            .filter(|(group, _)| sides[group.squares[0]] == side)
            .filter_map(|(group, first)| Some((first.likeness(probe)?, group)));
        match alike.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, group)) => group.squares.extend(single.squares),
            None => groups.push((single, probe)),
        }
    }
    let finished = |glyph: Glyph| Glyph { belief: pooled(&glyph.squares, beliefs), noise, ..glyph };
    groups.into_iter().map(|(glyph, _)| finished(glyph)).collect()
}

/// The usual distance from a piece to the nearest of its class on like ground.
fn noise(singles: &[Glyph], probes: &[Probe]) -> f32 {
    let classes: Vec<usize> = singles.iter().map(|single| argmax(&single.belief)).collect();
    let nearest = |own: usize| {
        let peers = (0..probes.len()).filter(|&other| {
            other != own
                && classes[other] == classes[own]
                && probes[own].has_ground_of(&probes[other])
        });
        peers.map(|other| probes[own].distance(&probes[other])).reduce(f32::min)
    };
    let distances: Vec<f32> =
        (0..probes.len()).filter(|&own| classes[own] != EMPTY).filter_map(nearest).collect();
    // One or two pairs may well be different pieces that the model takes for the same.
    let ceiling = if distances.len() <= 4 { USUAL_NOISE } else { f32::INFINITY };
    median(distances).unwrap_or(USUAL_NOISE).min(ceiling)
}

/// The geometric mean of some squares' beliefs. The model errs alike on like pictures, so several
/// of them are no more evidence than one.
fn pooled(squares: &[usize], beliefs: &Beliefs) -> Belief {
    let log_sum = |class: usize| -> f32 {
        squares.iter().map(|&square| beliefs[square][class].max(1e-9).ln()).sum()
    };
    let mut belief: Belief = from_fn(|class| log_sum(class) / squares.len() as f32);
    softmax(&mut belief);
    belief
}
