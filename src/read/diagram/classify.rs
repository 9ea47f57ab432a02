//! Reads the 64 squares of a straightened board.

use std::cell::LazyCell;

use shakmaty::{Color, Piece, Role};

use super::lattice::Frame;
use crate::finding::error::Result;
use crate::nn::probability::{argmax, softmax};
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Pyramid};

/// The probability of each class on one square: `KQRBNPkqrbnp`, then empty.
pub(super) type Belief = [f32; 13];
/// A belief for each square as it is seen, row by row from the top left.
pub(super) type Beliefs = [Belief; 64];
pub(super) const EMPTY: usize = 12;

const SQUARE: usize = 32;
/// The board and half a square around it.
const SIDE: usize = 9 * SQUARE;
/// A board with a square less certain than this is read again with shifted corners.
const SETTLED: f32 = 0.99;
/// The same once two or more looks agree.
const SETTLED_BY_SEVERAL: f32 = 0.95;

pub(super) fn piece(class: usize) -> Option<Piece> {
    let role =
        [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn][class % 6];
    (class != EMPTY).then(|| role.of(Color::from_white(class < 6)))
}

/// One look at a board.
struct Look {
    picture: Plane,
    logits: Beliefs,
    /// The quarter turns by which the pieces lean.
    turns: usize,
}

fn look(
    model: &Network,
    page: &Pyramid,
    frame: &Frame,
    shift: Point,
    mirrored: bool,
) -> Result<Look> {
    let picture = page.warp(SIDE, SIDE, |point| {
        let point = point * (1.0 / SQUARE as f32) - Point::new(0.5, 0.5) + shift;
        frame.place(if mirrored { Point::new(8.0 - point.x, point.y) } else { point })
    });
    let maps = model.run(&picture)?.planes();
    let logits: Beliefs = std::array::from_fn(|square| {
        std::array::from_fn(|class| maps[class].values[if mirrored { square ^ 7 } else { square }])
    });
    // Most pictures are upright, so another turn needs a clear vote.
    let mut votes = [1.0, 0.0, 0.0, 0.0];
    for square in (0..64).filter(|&square| argmax(&logits[square]) != EMPTY) {
        let mut vote: [f32; 4] = std::array::from_fn(|turns| maps[13 + turns].values[square]);
        softmax(&mut vote);
        votes.iter_mut().zip(vote).for_each(|(sum, share)| *sum += (share + 0.02).ln());
    }
    Ok(Look { picture, logits, turns: argmax(&votes) })
}

/// The frame in which the pieces stand upright, and what is on each square.
pub(super) fn squares(
    model: &Network,
    page: &Pyramid,
    mut frame: Frame,
    find_rotation: bool,
) -> Result<(Frame, Beliefs)> {
    let mut first = look(model, page, &frame, Point::default(), false)?;
    if find_rotation && first.turns != 0 {
        frame = frame.turned(first.turns);
        first = look(model, page, &frame, Point::default(), false)?;
    }
    let mut looks = vec![first.logits];
    for (x, y, mirrored) in [(0.0, 0.04, true), (0.04, -0.04, false), (-0.03, -0.02, true)] {
        let settled = if looks.len() == 1 { SETTLED } else { SETTLED_BY_SEVERAL };
        if average(&looks).iter().all(|belief| belief[argmax(belief)] >= settled) {
            break;
        }
        looks.push(look(model, page, &frame, Point::new(x, y), mirrored)?.logits);
    }
    Ok((frame, with_like_glyphs(&first.picture, &average(&looks))))
}

fn average(looks: &[Beliefs]) -> Beliefs {
    /// Training smooths the labels, which leaves the model less sure than it is right.
    const SHARPNESS: f32 = 1.25;
    std::array::from_fn(|square| {
        let mut belief: Belief = std::array::from_fn(|class| {
            looks.iter().map(|look| look[square][class]).sum::<f32>() * SHARPNESS
                / looks.len() as f32
        });
        softmax(&mut belief);
        belief
    })
}

/// Lets squares that show the same picture share what is believed of them.
fn with_like_glyphs(picture: &Plane, beliefs: &Beliefs) -> Beliefs {
    const ALIKE: f32 = 0.9;
    let glyphs: LazyCell<Vec<Vec<f32>>, _> =
        LazyCell::new(|| (0..64).map(|square| glyph(picture, square, 1, 1)).collect());
    std::array::from_fn(|square| {
        let own = beliefs[square];
        if own[argmax(&own)] > 0.999 {
            return own;
        }
        let nudged: Vec<Vec<f32>> = (0..9).map(|n| glyph(picture, square, n % 3, n / 3)).collect();
        let (mut pooled, mut total) = (own.map(|p| (p + 1e-9).ln()), 1.0);
        for other in (0..64).filter(|&other| other != square) {
            let likeness = nudged
                .iter()
                .map(|ours| ours.iter().zip(&glyphs[other]).map(|(a, b)| a * b).sum())
                .fold(0.0, f32::max);
            let weight = ((likeness - ALIKE) / (1.0 - ALIKE) * 2.0).clamp(0.0, 1.0);
            pooled
                .iter_mut()
                .zip(beliefs[other])
                .for_each(|(sum, p)| *sum += weight * (p + 1e-9).ln());
            total += weight;
        }
        pooled.iter_mut().for_each(|sum| *sum /= total);
        softmax(&mut pooled);
        pooled
    })
}

/// The inside of a square at half size, with zero mean and unit length.
fn glyph(picture: &Plane, square: usize, dx: usize, dy: usize) -> Vec<f32> {
    const SIZE: usize = SQUARE / 2 - 2;
    let (left, top) =
        (square % 8 * SQUARE + SQUARE / 2 + 2 + dx, square / 8 * SQUARE + SQUARE / 2 + 2 + dy);
    let mut values: Vec<f32> = (0..SIZE * SIZE)
        .map(|n| picture.at(Point::new((left + n % SIZE * 2) as f32, (top + n / SIZE * 2) as f32)))
        .collect();
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let length = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt() + 1e-3;
    values.iter_mut().for_each(|value| *value = (*value - mean) / length);
    values
}
