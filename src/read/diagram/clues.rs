//! What a picture says besides the pieces: coordinates, a marker, the last move's highlight.

use image::GenericImageView;
use shakmaty::Color;

use super::classify::{EMPTY, piece};
use super::lattice::Frame;
use super::rules::Reading;
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::probability::softmax;
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Pyramid, median};

/// What stands beside the board.
pub(super) struct Margins {
    /// Whether the rank numbers put White at the bottom, if there are any.
    pub white_at_bottom: Option<bool>,
    pub marker: Option<Color>,
}

pub(super) fn margins(model: &Network, page: &Pyramid, frame: &Frame) -> Result<Margins> {
    const SQUARE: f32 = 48.0;
    const WIDTH: usize = 64;
    const ROWS: usize = 10;
    // Beside each rank, and beside the rows above and below the board, on the left and the right.
    let patches: Vec<Plane> = [-1.0, 9.0 - WIDTH as f32 / SQUARE]
        .into_iter()
        .flat_map(|left| {
            (0..ROWS).map(move |row| Point::new(left, row as f32 - 1.0 - 4.0 / SQUARE))
        })
        .map(|corner| page.warp(WIDTH, 56, |point| frame.place(corner + point * (1.0 / SQUARE))))
        .collect();
    let mut seen = vec![[0.0; 11]; patches.len()];
    for (seen, patch) in seen.iter_mut().zip(&patches).filter(|(_, patch)| has_detail(patch)) {
        seen.copy_from_slice(&model.run(patch)?.values);
        softmax(seen);
    }

    let agreeing = |rank: fn(usize) -> usize| {
        seen.chunks(ROWS)
            .map(|side| (1..=8).map(|row| side[row][rank(row)]).sum())
            .fold(0.0, f32::max)
    };
    let (downwards, upwards) = (agreeing(|row| 9 - row), agreeing(|row| row));
    let white_at_bottom = ((downwards - upwards).abs() > 1.5).then_some(downwards > upwards);

    let near_a_corner =
        || seen.chunks(ROWS).flat_map(|side| [0, 1, 2, 7, 8, 9].map(|row| &side[row]));
    let count = |class: usize| near_a_corner().filter(|classes| classes[class] > 0.9).count();
    let marker = match (count(9), count(10)) {
        (1 | 2, 0) => Some(Color::White),
        (0, 1 | 2) => Some(Color::Black),
        _ => None,
    };
    Ok(Margins { white_at_bottom, marker })
}

/// Whether a patch shows more than straight edges: only a shape changes along both axes at once.
fn has_detail(patch: &Plane) -> bool {
    let twist = |x: usize, y: usize| {
        (patch.get(x, y) - patch.get(x + 3, y) - patch.get(x, y + 3) + patch.get(x + 3, y + 3))
            .abs()
    };
    (8..patch.height - 11)
        .flat_map(|y| (0..patch.width - 3).map(move |x| (x, y)))
        .filter(|&(x, y)| twist(x, y) > 0.06)
        .nth(7)
        .is_some()
}

/// The side that moved last, if exactly two squares are tinted and a piece could have gone
/// from the empty one to the other.
pub(super) fn last_mover(page: &Page, frame: &Frame, reading: &Reading) -> Option<Color> {
    let grounds: Vec<[f32; 3]> = (0..64).map(|square| ground(page, frame, square)).collect();
    let shade = |square: usize| (square + square / 8) % 2;
    let usual = [0, 1].map(|wanted| {
        [0, 1, 2].map(|channel| {
            median(
                (0..64)
                    .filter(|&square| shade(square) == wanted)
                    .map(|square| grounds[square][channel]),
            )
            .unwrap_or_default()
        })
    });
    // Light and shadow move all channels together; a highlight moves them apart.
    let tint = |square: usize| {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| grounds[square][channel] - usual[shade(square)][channel]);
        red.max(green).max(blue) - red.min(green).min(blue)
    };
    let mut squares: Vec<usize> = (0..64).collect();
    squares.sort_by(|&a, &b| tint(b).total_cmp(&tint(a)));
    if tint(squares[1]) < 18.0 || tint(squares[2]) > 0.6 * tint(squares[1]) {
        return None;
    }
    let (files, ranks) =
        ((squares[0] % 8).abs_diff(squares[1] % 8), (squares[0] / 8).abs_diff(squares[1] / 8));
    let is_a_move = files * ranks == 0 || files == ranks || files * ranks == 2;
    match [squares[0], squares[1]].map(|square| usize::from(reading[square])) {
        [EMPTY, class] | [class, EMPTY] if is_a_move => piece(class).map(|piece| piece.color),
        _ => None,
    }
}

/// The colour of a square where pieces seldom cover it.
fn ground(page: &Page, frame: &Frame, square: usize) -> [f32; 3] {
    let picture = page.picture();
    let samples = [
        (0.1, 0.1),
        (0.9, 0.1),
        (0.25, 0.08),
        (0.75, 0.08),
        (0.08, 0.55),
        (0.92, 0.55),
        (0.08, 0.7),
    ]
    .map(|(x, y)| {
        let place = frame.place(Point::new((square % 8) as f32 + x, (square / 8) as f32 + y));
        picture.get_pixel(
            (place.x as u32).min(picture.width() - 1),
            (place.y as u32).min(picture.height() - 1),
        )
    });
    [0, 1, 2]
        .map(|channel| median(samples.map(|pixel| f32::from(pixel[channel]))).unwrap_or_default())
}
