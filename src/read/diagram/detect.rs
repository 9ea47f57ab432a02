//! Finds every board on a page: roughly on a reduced page, then exactly on each board alone.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::lattice::{self, Frame};
use crate::finding::error::Result;
use crate::nn::probability::sigmoid;
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Pyramid, Quad, View};

/// The sizes at which the page is searched. The model sees squares of 8 to 42 pixels.
const SIDES: [f32; 3] = [256.0, 704.0, 1536.0];
/// Pixels of the input for each cell of the model's answer.
const STRIDE: f32 = 4.0;
/// The [`chequering`] of a board, and that of a rough frame that is worth a closer look.
const CHEQUERED: i32 = 23;
const FAINTLY_CHEQUERED: i32 = 9;
const NEARLY_ALL: usize = 47;

/// A board's frame, and how many of its 49 junctions were found.
pub(super) struct Fit {
    pub frame: Frame,
    junctions: usize,
}

/// The frames of the boards on a page, in no particular order.
pub(super) fn boards(model: &Network, page: &Pyramid) -> Result<Vec<Frame>> {
    let size = page.size();
    let longer = size.x.max(size.y);
    let mut boards: Vec<Fit> = Vec::new();
    for side in SIDES {
        let view = View::whole(size, 0.0, side);
        let junctions = junctions_in(model, page, &view)?;
        for rough in lattice::frames(&junctions) {
            let known = boards
                .iter()
                .position(|fit| fit.frame.corners().contains(rough.corners().centre()));
            // A fit with junctions missing may have gone astray there, and a closer look can do better.
            let to_beat = known.map_or(0, |at| boards[at].junctions);
            if to_beat >= NEARLY_ALL || chequering(page, &rough) < FAINTLY_CHEQUERED {
                continue;
            }
            match (refined(model, page, rough)?.filter(|fit| fit.junctions > to_beat), known) {
                (Some(better), Some(at)) => boards[at] = better,
                (new, _) => boards.extend(new),
            }
        }
        // Boards on one page are of a similar size, so a closer look pays only if these were small.
        let smallest = boards.iter().map(|fit| fit.frame.square() * side / longer).reduce(f32::min);
        // Even a board that is too small to be found leaves some junctions.
        let leaves_no_trace = side > SIDES[0] && junctions.len() < 6;
        if side >= longer
            || leaves_no_trace
            || smallest.is_some_and(|square| square > if side == SIDES[0] { 16.0 } else { 10.0 })
        {
            break;
        }
    }
    Ok(boards.into_iter().map(|fit| fit.frame).collect())
}

/// The junctions in a view, as points of the page. A large one is taken in bands, to save memory.
fn junctions_in(model: &Network, page: &Pyramid, view: &View) -> Result<Vec<Point>> {
    const MOST_PIXELS: usize = 700_000;
    const OVERLAP: usize = 32;
    let bands = (view.width * view.height).div_ceil(MOST_PIXELS);
    let share = view.height.div_ceil(bands).next_multiple_of(16);
    let mut found = Vec::new();
    for first in (0..view.height).step_by(share) {
        let top = first.saturating_sub(OVERLAP);
        let band = view.band(top, first + share + OVERLAP - top);
        let is_own = |point: &Point| (first..first + share).contains(&(point.y as usize + top));
        let points = junctions(model, &page.view(&band))?.into_iter().filter(is_own);
        found.extend(points.map(|point| band.place(point)));
    }
    Ok(found)
}

/// The points where four squares meet, strongest first.
fn junctions(model: &Network, picture: &Plane) -> Result<Vec<Point>> {
    const MOST: usize = 4000;
    let maps = model.run(picture)?.planes();
    let (heat, width) = (&maps[0], maps[0].width);
    let mut votes: Vec<(f32, Point)> = (0..heat.values.len())
        .filter(|&at| heat.values[at] > -1.5)
        .map(|at| {
            let cell = Point::new((at % width) as f32 + 0.5, (at / width) as f32 + 0.5);
            (
                sigmoid(heat.values[at]),
                (cell + Point::new(maps[1].values[at], maps[2].values[at])) * STRIDE,
            )
        })
        .collect();
    votes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut merged: Vec<(f32, Point)> = Vec::new();
    let mut by_cell: FxHashMap<[i32; 2], Vec<usize>> = FxHashMap::default();
    for (weight, point) in votes.into_iter().take(4 * MOST) {
        let [x, y] = [point.x, point.y].map(|value| (value / STRIDE).clamp(0.0, 1e6) as i32);
        let around = (0..9).filter_map(|cell| by_cell.get(&[x + cell % 3 - 1, y + cell / 3 - 1]));
        match around.flatten().copied().filter(|&at| merged[at].1.distance(point) < STRIDE).min() {
            Some(at) => {
                let (total, known) = &mut merged[at];
                *total += weight;
                *known = known.lerp(point, weight / *total);
            }
            None => {
                by_cell.entry([x, y]).or_default().push(merged.len());
                merged.push((weight, point));
            }
        }
    }
    Ok(merged.into_iter().filter(|(total, _)| *total > 0.5).map(|(_, point)| point).collect())
}

/// Fits `frame` again on the straightened board, or rejects it as no whole chessboard.
pub(super) fn refined(model: &Network, page: &Pyramid, mut frame: Frame) -> Result<Option<Fit>> {
    const SQUARE: f32 = 20.0;
    const SIDE: usize = 224;
    let on_board = |point: Point| {
        point * (1.0 / SQUARE) - Point::new(1.0, 1.0) * ((SIDE as f32 / SQUARE - 8.0) / 2.0)
    };
    for last in [false, true] {
        let picture = page.warp(SIDE, SIDE, |point| frame.place(on_board(point)));
        // Past the picture's edge its last pixels repeat, and can look like more of the board.
        let (inset, size) = (0.3 * frame.square(), page.size());
        let in_view = Quad::rectangle(inset, inset, size.x - inset, size.y - inset);
        let mut found = BTreeMap::new();
        for point in junctions(model, &picture)?.into_iter().map(on_board) {
            let whole = Point::new(point.x.round(), point.y.round());
            if whole.distance(point) < 0.3 && in_view.contains(frame.place(point)) {
                found.entry((whole.x as i32, whole.y as i32)).or_insert(frame.place(point));
            }
        }
        let window = lattice::fullest_window(&found);
        let Some(fitted) = Frame::fit(&window).filter(|_| window.len() >= 25) else { break };
        let moved = fitted
            .corners()
            .0
            .iter()
            .zip(frame.corners().0)
            .any(|(new, old)| new.distance(old) > 0.25 * frame.square());
        frame = fitted;
        if last || !moved {
            // A board half in view lacks a whole line of junctions; a draughts board has too many.
            let on_line = |axis: fn(&Point) -> f32, line: f32| {
                window.iter().filter(|(index, _)| axis(index) == line).count()
            };
            let whole = [1.0, 7.0].into_iter().all(|line| {
                on_line(|index| index.x, line) >= 2 && on_line(|index| index.y, line) >= 2
            });
            return Ok((whole
                && window.len() >= 36
                && found.len() - window.len() < 20
                && chequering(page, &frame) >= CHEQUERED)
                .then_some(Fit { frame, junctions: window.len() }));
        }
    }
    Ok(None)
}

/// How many more of the 49 junctions alternate light and dark than do not. In a table, few do.
fn chequering(page: &Pyramid, frame: &Frame) -> i32 {
    const SQUARE: usize = 12;
    let picture =
        page.warp(8 * SQUARE, 8 * SQUARE, |point| frame.place(point * (1.0 / SQUARE as f32)));
    let vote = |junction: usize| {
        let (column, row) = (junction % 7 + 1, junction / 7 + 1);
        // Close to the junction, where no piece reaches.
        let patch = |left: usize, top: usize| {
            (0..4)
                .map(|n| {
                    picture.get(column * SQUARE - 2 + left + n % 2, row * SQUARE - 2 + top + n / 2)
                })
                .sum::<f32>()
        };
        let falling_is_lighter = patch(0, 0) + patch(2, 2) > patch(2, 0) + patch(0, 2);
        if falling_is_lighter == junction.is_multiple_of(2) { 1 } else { -1 }
    };
    (0..49).map(vote).sum::<i32>().abs()
}
