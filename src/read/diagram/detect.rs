//! Finds every board on a page: roughly on a reduced page, then exactly on each board alone.

use std::collections::BTreeSet;

use log::debug;

use super::frame::{CHEQUERED, Frame};
use super::junctions;
use super::lattice::{self, Guess, Index, Lattice, NEARLY_ALL};
use crate::finding::error::Result;
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Pyramid, Quad, View};

/// One size at which the page is searched. The model sees squares of 8 to 42 pixels.
struct Pass {
    /// The page's longer side, in pixels.
    side: f32,
    /// Boards on one page are of a similar size, so if all have larger squares, the search ends.
    large_square: f32,
    /// Even a board too small to be found leaves some junctions, so with fewer the search ends.
    fewest_traces: usize,
}

const PASSES: [Pass; 3] = [
    Pass { side: 256.0, large_square: 16.0, fewest_traces: 0 },
    Pass { side: 704.0, large_square: 10.0, fewest_traces: 6 },
    Pass { side: 1536.0, large_square: 10.0, fewest_traces: 6 },
];

/// A guess is worth a closer look if it has this [`Frame::chequering`], or [`FEWEST`] junctions.
const FAINTLY_CHEQUERED: i32 = 9;
/// Of the 49 junctions: enough to fit a frame, to accept a shaded board, and to accept an
/// unshaded one.
const FEWEST_TO_FIT: usize = 25;
const FEWEST: usize = 36;
const FEWEST_UNSHADED: usize = 42;
/// So many junctions around the seven by seven mean a larger board: draughts has 32 more.
const TOO_MANY_OUTSIDE: usize = 20;
/// The same for a ruled grid: a sudoku has 15 more, and a table with another row 7.
const TOO_MANY_OUTSIDE_UNSHADED: usize = 6;
/// Where so many of the seven junctions along an edge are chequered, more squares follow.
const CHEQUERED_EDGE: usize = 6;
/// How far from its place a junction may lie on the straightened board, as a share of a square.
const TOLERANCE: f32 = 0.3;
/// By so much, from 0 to 1, both light squares at a chequered junction outshine both dark ones.
const LEAST_SHADING: f32 = 0.03;
/// A frame whose corners moved by more than this share of a square is fitted once more.
const SETTLED: f32 = 0.25;
/// A guess that is several squares off shows only a part of its board, and needs more than two fits.
const MOST_FITS: usize = 4;

/// The side of a square, in pixels, from which its junctions are placed exactly, and in a closer look.
const CLEAR_SQUARE: f32 = 16.0;
const CLOSE_SQUARE: f32 = 20.0;

/// The frames of the boards on a page, in no particular order.
pub(super) fn boards(model: &Network, page: &Pyramid) -> Result<Vec<Frame>> {
    let size = page.size();
    let mut boards: Vec<Guess> = Vec::new();
    for pass in PASSES {
        let found = junctions::in_view(model, page, &View::whole(size, 0.0, pass.side))?;
        let zoom = pass.side / size.x.max(size.y);
        for guess in lattice::guesses(&found, size) {
            if known_at(&boards, &guess).is_none() && is_plain(page, &guess, &found, zoom) {
                boards.push(guess);
            } else {
                consider(model, page, guess, &mut boards)?;
            }
        }
        let is_large = |board: &Guess| board.frame.square() * zoom > pass.large_square;
        let all_are_large = !boards.is_empty() && boards.iter().all(is_large);
        if zoom >= 1.0 || all_are_large || found.len() < pass.fewest_traces {
            break;
        }
    }
    Ok(boards.into_iter().map(|board| board.frame).collect())
}

/// Whether a guess is a whole, shaded board that was seen too well to need a closer look.
fn is_plain(page: &Pyramid, guess: &Guess, found: &[Point], zoom: f32) -> bool {
    let around = Quad::rectangle(-1.5, -1.5, 9.5, 9.5).map(|at| guess.frame.place(at));
    let in_view = lattice::within_rim(page.size(), guess.frame.square());
    let nearby = found.iter().filter(|&&at| around.contains(at) && in_view.contains(at)).count();
    guess.junctions >= NEARLY_ALL
        && nearby < guess.junctions + TOO_MANY_OUTSIDE_UNSHADED
        && guess.frame.square() * zoom >= CLEAR_SQUARE
        && guess.frame.chequering(page).abs() >= CHEQUERED
}

/// Adds a guess to `boards` if it holds up, or lets it replace a worse fit of the same board.
fn consider(model: &Network, page: &Pyramid, guess: Guess, boards: &mut Vec<Guess>) -> Result<()> {
    // A fit with junctions missing may have gone astray there, and a closer look can do better.
    if known_at(boards, &guess).is_some_and(|at| boards[at].junctions >= NEARLY_ALL)
        || (guess.junctions < FEWEST && guess.frame.chequering(page).abs() < FAINTLY_CHEQUERED)
    {
        return Ok(());
    }
    let Some(fit) = refined(model, page, guess.frame)? else { return Ok(()) };
    // The fit may have moved onto a board that the guess lay beside.
    match known_at(boards, &fit) {
        Some(at) if fit.junctions > boards[at].junctions => boards[at] = fit,
        Some(_) => {}
        None => boards.push(fit),
    }
    Ok(())
}

/// Which of `boards` lies where `guess` does.
fn known_at(boards: &[Guess], guess: &Guess) -> Option<usize> {
    let centre = guess.frame.corners().centre();
    boards.iter().position(|board| board.frame.corners().contains(centre))
}

/// Fits `frame` again on the straightened board, or rejects it as no whole board.
pub(super) fn refined(model: &Network, page: &Pyramid, mut frame: Frame) -> Result<Option<Guess>> {
    for fit in 1..=MOST_FITS {
        let (found, chequered) = junctions_around(model, page, &frame)?;
        // A board's edge, with print beside it, can pass for one more line of junctions.
        let weight = |index: &Index| if chequered.contains(index) { 2 } else { 1 };
        let window = lattice::fullest_window(&found, weight);
        let Some(fitted) = Frame::fit(&window).filter(|_| window.len() >= FEWEST_TO_FIT) else {
            break;
        };
        let mut corners = fitted.corners().0.into_iter().zip(frame.corners().0);
        let is_settled = corners.all(|(new, old)| new.distance(old) <= SETTLED * frame.square());
        frame = fitted;
        if is_settled || fit == MOST_FITS {
            let is_shaded = frame.chequering(page).abs() >= CHEQUERED;
            let outside = found.len() - window.len();
            let is_board = is_whole_board(&window, outside, is_shaded) && !goes_on(&chequered);
            if !is_board {
                debug!(
                    "a grid of {} junctions, and {outside} around it, is no board",
                    window.len()
                );
            }
            return Ok(is_board.then_some(Guess { frame, junctions: window.len() }));
        }
    }
    Ok(None)
}

/// The junctions on the straightened board and a square and a half around it, and those of them
/// where light and dark squares meet.
fn junctions_around(
    model: &Network,
    page: &Pyramid,
    frame: &Frame,
) -> Result<(Lattice, BTreeSet<Index>)> {
    const SIDE: usize = 224;
    const MARGIN: f32 = (SIDE as f32 / CLOSE_SQUARE - 8.0) / 2.0;
    let on_board = |point: Point| point * (1.0 / CLOSE_SQUARE) - Point::new(MARGIN, MARGIN);
    let picture = page.warp(SIDE, SIDE, |point| frame.place(on_board(point)));
    let in_view = lattice::within_rim(page.size(), frame.square());
    let mut found = Lattice::new();
    let mut chequered = BTreeSet::new();
    for seen in junctions::in_picture(model, &picture)? {
        let point = on_board(seen);
        let whole = Point::new(point.x.round(), point.y.round());
        if whole.distance(point) < TOLERANCE && in_view.contains(frame.place(point)) {
            let index = (whole.x as i32, whole.y as i32);
            found.entry(index).or_insert(frame.place(point));
            if is_chequered(&picture, seen) {
                chequered.insert(index);
            }
        }
    }
    Ok((found, chequered))
}

/// Whether two light and two dark squares meet at `junction`.
fn is_chequered(picture: &Plane, junction: Point) -> bool {
    let tone = |(right, down): (f32, f32)| {
        let near = [(2.0, 2.0), (3.5, 2.0), (2.0, 3.5)];
        let tones = near.map(|(x, y)| picture.at(junction + Point::new(x * right, y * down)));
        tones.iter().sum::<f32>() / tones.len() as f32
    };
    let [a, b, c, d] = [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)].map(tone);
    (a.min(b) - c.max(d)).max(c.min(d) - a.max(b)) > LEAST_SHADING
}

/// Whether the `chequered` junctions show a further file or rank, as on a board of ten by eight.
fn goes_on(chequered: &BTreeSet<Index>) -> bool {
    let is_chequered_along = |junction: &dyn Fn(i32) -> Index| {
        (1..8).filter(|&at| chequered.contains(&junction(at))).count() >= CHEQUERED_EDGE
    };
    [0, 8]
        .into_iter()
        .any(|edge| is_chequered_along(&|at| (edge, at)) || is_chequered_along(&|at| (at, edge)))
}

/// `outside` counts the junctions that continue the lattice beyond `window`.
fn is_whole_board(window: &[(Point, Point)], outside: usize, is_shaded: bool) -> bool {
    // A board half in view lacks a whole line of junctions.
    let has_line = |axis: fn(&Point) -> f32, line: f32| {
        window.iter().filter(|(index, _)| axis(index) == line).count() >= 2
    };
    let has_outer_lines =
        [1.0, 7.0].into_iter().all(|line| has_line(|at| at.x, line) && has_line(|at| at.y, line));
    let has_its_junctions = if is_shaded {
        window.len() >= FEWEST && outside < TOO_MANY_OUTSIDE
    } else {
        window.len() >= FEWEST_UNSHADED && outside < TOO_MANY_OUTSIDE_UNSHADED
    };
    has_outer_lines && has_its_junctions
}
