//! Reads the two tinted squares with which a screen shows the last move.

use shakmaty::Color;

use super::classes::{EMPTY, Reading, piece};
use super::frame::Frame;
use crate::input::Page;
use crate::vision::{Point, median};

/// The least tint of a highlight, of 255. JPEG and grain give less.
const LEAST_TINT: f32 = 18.0;
/// A third square with more than this share of their tint makes the two no pair.
const THIRD_TINT: f32 = 0.6;
/// The places in a square that pieces seldom cover.
const BARE: [(f32, f32); 7] =
    [(0.1, 0.1), (0.9, 0.1), (0.25, 0.08), (0.75, 0.08), (0.08, 0.55), (0.92, 0.55), (0.08, 0.7)];

type Colour = [f32; 3];

/// The side that moved last, if exactly two squares are tinted and a piece could have gone
/// from the empty one to the other.
pub(super) fn last_mover(page: &Page, frame: &Frame, reading: &Reading) -> Option<Color> {
    let tints = tints(page, frame);
    let mut squares: Vec<usize> = (0..64).collect();
    squares.sort_by(|&a, &b| tints[b].total_cmp(&tints[a]));
    let [first, second, third] = [squares[0], squares[1], squares[2]];
    if tints[second] < LEAST_TINT || tints[third] > THIRD_TINT * tints[second] {
        return None;
    }
    let files = (first % 8).abs_diff(second % 8);
    let ranks = (first / 8).abs_diff(second / 8);
    let is_a_move = files * ranks == 0 || files == ranks || files * ranks == 2;
    match [reading[first], reading[second]] {
        [EMPTY, class] | [class, EMPTY] if is_a_move => piece(class).map(|piece| piece.color),
        _ => None,
    }
}

/// How far each square's hue is from that of the others of its shade.
fn tints(page: &Page, frame: &Frame) -> [f32; 64] {
    let grounds: [Colour; 64] = std::array::from_fn(|square| ground(page, frame, square));
    let shade = |square: usize| (square + square / 8) % 2;
    let usual = [0, 1].map(|wanted| {
        let squares = (0..64).filter(|&square| shade(square) == wanted);
        median_colour(&squares.map(|square| grounds[square]).collect::<Vec<_>>())
    });
    // Light and shadow move all channels together; a highlight moves them apart.
    std::array::from_fn(|square| {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| grounds[square][channel] - usual[shade(square)][channel]);
        red.max(green).max(blue) - red.min(green).min(blue)
    })
}

/// The colour of a square beside its piece.
pub(super) fn ground(page: &Page, frame: &Frame, square: usize) -> Colour {
    let corner = Point::new((square % 8) as f32, (square / 8) as f32);
    median_colour(&BARE.map(|(x, y)| frame.colour(page, corner + Point::new(x, y))))
}

fn median_colour(colours: &[Colour]) -> Colour {
    [0, 1, 2]
        .map(|channel| median(colours.iter().map(|colour| colour[channel])).unwrap_or_default())
}
