//! Finds boards among junctions, the points where four squares meet. A board has seven by seven.

use std::collections::BTreeMap;

use crate::vision::{Homography, Point, Quad, least_squares};

/// A junction's column and row.
pub(super) type Index = (i32, i32);

/// Takes board coordinates, 0 to 8 from the top left corner, to the page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    perspective: Homography,
    /// What a curved page adds, in x and in y.
    bend: [[f64; 10]; 2],
    /// Quarter turns between the coordinates that were fitted and those that are asked for.
    turns: usize,
}

fn cubic_terms(point: Point) -> [f64; 10] {
    // Far outside the junctions a cubic runs wild, so the bend is held at its value on the edge.
    let [u, v] = [point.x, point.y].map(|value| f64::from(value.clamp(0.0, 8.0) / 4.0 - 1.0));
    [1.0, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v]
}

impl Frame {
    pub fn from_corners(corners: &Quad) -> Option<Self> {
        let pairs: Vec<_> =
            Quad::rectangle(0.0, 0.0, 8.0, 8.0).0.into_iter().zip(corners.0).collect();
        Self::flat(&pairs)
    }

    fn flat(pairs: &[(Point, Point)]) -> Option<Self> {
        Some(Self { perspective: Homography::fit(pairs)?, bend: [[0.0; 10]; 2], turns: 0 })
    }

    /// The frame through pairs of board and page points, bent if a flat one misses them.
    pub(super) fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let mut frame = Self::flat(pairs)?;
        let misses: Vec<Point> = pairs.iter().map(|&(from, to)| to - frame.place(from)).collect();
        let mean_miss = misses.iter().map(|miss| miss.length()).sum::<f32>() / pairs.len() as f32;
        if mean_miss > 0.025 * frame.square() {
            let fit = |axis: fn(&Point) -> f32| {
                least_squares(
                    pairs
                        .iter()
                        .zip(&misses)
                        .map(|(pair, miss)| (cubic_terms(pair.0), axis(miss).into())),
                    0.1,
                )
            };
            frame.bend = [fit(|miss| miss.x)?, fit(|miss| miss.y)?];
        }
        Some(frame)
    }

    pub fn place(&self, point: Point) -> Point {
        let point = (0..self.turns).fold(point, |point, _| Point::new(point.y, 8.0 - point.x));
        let terms = cubic_terms(point);
        let [x, y] = self.bend.map(|weights| {
            weights.iter().zip(terms).map(|(weight, term)| weight * term).sum::<f64>() as f32
        });
        self.perspective.apply(point) + Point::new(x, y)
    }

    /// The upright frame of a board that this one shows `turns` quarter turns anticlockwise.
    pub(super) fn turned(self, turns: usize) -> Self {
        Self { turns: (self.turns + turns) % 4, ..self }
    }

    pub fn corners(&self) -> Quad {
        Quad::rectangle(0.0, 0.0, 8.0, 8.0).map(|corner| self.place(corner))
    }

    /// The side of a square, in pixels.
    pub fn square(&self) -> f32 {
        let corners = self.corners();
        (corners.width() + corners.height()) / 16.0
    }
}

fn point((column, row): Index) -> Point {
    Point::new(column as f32, row as f32)
}

/// The seven by seven window that holds most junctions, as pairs of board and page points.
pub(super) fn fullest_window(junctions: &BTreeMap<Index, Point>) -> Vec<(Point, Point)> {
    let inside = |(left, top): Index| {
        junctions.iter().filter(move |((column, row), _)| {
            (1..8).contains(&(column - left)) && (1..8).contains(&(row - top))
        })
    };
    let origins = (-8..3).flat_map(|left| (-8..3).map(move |top| (left, top)));
    let origin = origins
        .max_by_key(|&origin| (inside(origin).count(), origin == (0, 0)))
        .unwrap_or_default();
    inside(origin).map(|(&index, &place)| (point(index) - point(origin), place)).collect()
}

/// A first guess at the frame of every board. `junctions` come strongest first.
pub(super) fn frames(junctions: &[Point]) -> Vec<Frame> {
    const FEWEST: usize = 20;
    const MOST_SEEDS: usize = 300;
    let mut free = junctions.to_vec();
    let mut frames = Vec::new();
    let mut failures = 0;
    for &seed in junctions {
        if failures > MOST_SEEDS || !free.contains(&seed) {
            continue;
        }
        let window = grow(seed, &free).map(|lattice| fullest_window(&lattice)).unwrap_or_default();
        match Frame::flat(&window) {
            Some(frame) if window.len() >= FEWEST => {
                let corners = frame.corners();
                free.retain(|&junction| !corners.contains(junction));
                frames.push(frame);
            }
            _ => failures += 1,
        }
    }
    frames
}

/// The lattice around `seed`: from its two nearest neighbours, outwards a ring at a time.
fn grow(seed: Point, junctions: &[Point]) -> Option<BTreeMap<Index, Point>> {
    const NEAREST: usize = 400;
    let mut near: Vec<Point> = junctions
        .iter()
        .map(|&other| other - seed)
        .filter(|&step| step != Point::default())
        .collect();
    // Floats above zero sort as their bits do.
    let remoteness = |step: &Point| step.dot(*step).to_bits();
    if near.len() > NEAREST {
        near.select_nth_unstable_by_key(NEAREST, remoteness);
        near.truncate(NEAREST);
    }
    near.sort_by_cached_key(remoteness);
    let first = *near.first()?;
    let second = *near.iter().take(5).find(|step| {
        first.cross(**step).abs() > 0.8 * first.length() * step.length()
            && step.length() < 1.7 * first.length()
    })?;
    let (across, down) =
        if first.x.abs() > second.x.abs() { (first, second) } else { (second, first) };
    let column = across.x.signum();
    let row = (across * column).cross(down).signum();
    let mut lattice = BTreeMap::from([
        ((0, 0), seed),
        ((column as i32, 0), seed + across),
        ((0, row as i32), seed + down),
    ]);
    // The lattice reaches seven steps each way.
    near.retain(|step| step.length() < 14.0 * second.length());

    loop {
        let pairs: Vec<_> = lattice.iter().map(|(&index, &place)| (point(index), place)).collect();
        let map = Homography::fit(&pairs)
            .filter(|_| pairs.len() >= 12)
            .or_else(|| Homography::fit_affine(&pairs))?;
        let known: Vec<(Index, Point)> = lattice.clone().into_iter().collect();
        for &(from, place) in &known {
            for step in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let to = (from.0 + step.0, from.1 + step.1);
                if to.0.abs().max(to.1.abs()) > 7 || lattice.contains_key(&to) {
                    continue;
                }
                let stride = map.apply(point(to)) - map.apply(point(from));
                let reach = 0.22 * stride.length() / point(step).length();
                let wanted = place + stride - seed;
                if let Some(&found) = near
                    .iter()
                    .find(|&&offset| (offset - wanted).dot(offset - wanted) < reach * reach)
                {
                    lattice.insert(to, seed + found);
                }
            }
        }
        if lattice.len() == known.len() {
            return Some(lattice);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_found_in_perspective_with_junctions_missing() {
        let corners = Quad(
            [(30.0, 40.0), (300.0, 20.0), (340.0, 330.0), (10.0, 280.0)]
                .map(|(x, y)| Point::new(x, y)),
        );
        let truth = Frame::from_corners(&corners).unwrap();
        let mut junctions: Vec<Point> = (0..49)
            .filter(|n| n % 5 != 2)
            .map(|n| truth.place(point((n % 7 + 1, n / 7 + 1))))
            .collect();
        junctions.insert(0, Point::new(500.0, 500.0));
        let [frame] = frames(&junctions)[..] else { panic!("not one board") };
        assert!(
            frame
                .corners()
                .0
                .iter()
                .zip(corners.0)
                .all(|(found, true_corner)| found.distance(true_corner) < 0.5)
        );
    }
}
