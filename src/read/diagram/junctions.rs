//! Runs the detector, which marks the points where four squares meet.

use rustc_hash::FxHashMap;

use crate::finding::error::Result;
use crate::nn::probability::sigmoid;
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Pyramid, View};

/// Pixels of the input for each cell of the model's answer.
const STRIDE: f32 = 4.0;
/// A cell with a lower logit has no vote.
const LEAST_LOGIT: f32 = -1.5;
/// The votes for a junction must weigh this much together.
const LEAST_WEIGHT: f32 = 0.5;
/// Four votes each for 80 boards. More come only from a pattern, and would cost time.
const MOST_VOTES: usize = 16_000;
/// A larger view is taken in bands, which bounds the memory that the model needs.
const MOST_PIXELS: usize = 700_000;
/// The rows that a band shares with each neighbour.
const OVERLAP: usize = 32;

/// A place where one cell, or several together, see a junction.
#[derive(Clone, Copy)]
struct Vote {
    place: Point,
    weight: f32,
}

/// The junctions in a view, as points of the page.
pub(super) fn in_view(model: &Network, page: &Pyramid, view: &View) -> Result<Vec<Point>> {
    let bands = (view.width * view.height).div_ceil(MOST_PIXELS);
    let rows = view.height.div_ceil(bands).next_multiple_of(16);
    let mut found = Vec::new();
    for first in (0..view.height).step_by(rows) {
        let top = first.saturating_sub(OVERLAP);
        let band = view.band(top, first + rows + OVERLAP - top);
        for point in in_picture(model, &page.view(&band))? {
            if (first..first + rows).contains(&(point.y as usize + top)) {
                found.push(band.place(point));
            }
        }
    }
    Ok(found)
}

/// The junctions in a picture, strongest first.
pub(super) fn in_picture(model: &Network, picture: &Plane) -> Result<Vec<Point>> {
    let maps = model.run(picture)?.planes();
    let (logits, width) = (&maps[0].values, maps[0].width);
    let vote = |at: usize| {
        let cell = Point::new((at % width) as f32 + 0.5, (at / width) as f32 + 0.5);
        let offset = Point::new(maps[1].values[at], maps[2].values[at]);
        Vote { place: (cell + offset) * STRIDE, weight: sigmoid(logits[at]) }
    };
    let mut votes: Vec<Vote> =
        (0..logits.len()).filter(|&at| logits[at] > LEAST_LOGIT).map(vote).collect();
    votes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    votes.truncate(MOST_VOTES);
    let junctions = merged(&votes).into_iter().filter(|vote| vote.weight > LEAST_WEIGHT);
    Ok(junctions.map(|vote| vote.place).collect())
}

/// Merges each vote into the first within a cell's width of it.
fn merged(votes: &[Vote]) -> Vec<Vote> {
    let mut merged: Vec<Vote> = Vec::new();
    let mut by_cell: FxHashMap<[i32; 2], Vec<usize>> = FxHashMap::default();
    for &vote in votes {
        let [x, y] = [vote.place.x, vote.place.y].map(|at| (at / STRIDE).clamp(0.0, 1e6) as i32);
        let around = (0..9).filter_map(|cell| by_cell.get(&[x + cell % 3 - 1, y + cell / 3 - 1]));
        let is_near = |&at: &usize| merged[at].place.distance(vote.place) < STRIDE;
        if let Some(at) = around.flatten().copied().filter(is_near).min() {
            let known = &mut merged[at];
            known.weight += vote.weight;
            known.place = known.place.lerp(vote.place, vote.weight / known.weight);
        } else {
            by_cell.entry([x, y]).or_default().push(merged.len());
            merged.push(vote);
        }
    }
    merged
}
