//! Finds boards among junctions, the points where four squares meet. A board has seven by seven.

use std::collections::BTreeMap;

use super::frame::Frame;
use crate::vision::{Homography, Point, Quad};

/// With so many of its 49 junctions, a board needs no closer look.
pub(super) const NEARLY_ALL: usize = 47;
/// A lattice with fewer of the 49 junctions is not worth a closer look.
const FEWEST_JUNCTIONS: usize = 20;
/// After so many seeds have grown no board, the rest are taken to be noise.
const MOST_FAILURES: usize = 300;
/// How many of a seed's neighbours may join its lattice: enough for the eight boards around it.
const NEIGHBOURS: usize = 400;
/// A square's second side is at most this much longer than its first, even in perspective.
const MOST_OBLONG: f32 = 1.7;
/// The least sine of the angle between a square's sides, which keeps out the diagonal at 0.71.
const LEAST_SINE: f32 = 0.8;
/// How far from its expected place a junction may lie, as a share of a square.
const TOLERANCE: f32 = 0.22;
/// Fewer junctions than this cannot show perspective.
const FEWEST_FOR_PERSPECTIVE: usize = 12;
/// No junction counts that is nearer to the picture's edge than this share of a square.
const RIM: f32 = 0.3;

/// A junction's column and row.
pub(super) type Index = (i32, i32);
/// Where each junction lies on the page.
pub(super) type Lattice = BTreeMap<Index, Point>;

/// A first guess at a board.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub frame: Frame,
    /// How many of its 49 junctions were found.
    pub junctions: usize,
}

fn point((column, row): Index) -> Point {
    Point::new(column as f32, row as f32)
}

/// Where junctions count on a picture of this `size`. Past its edge the last pixels repeat, and
/// can look like more of a board whose squares have the side `square`.
pub(super) fn within_rim(size: Point, square: f32) -> Quad {
    let inset = RIM * square;
    Quad::rectangle(inset, inset, size.x - inset, size.y - inset)
}

/// The seven by seven window whose junctions have most `weight`, as pairs of board and page points.
pub(super) fn fullest_window(
    lattice: &Lattice,
    weight: impl Fn(&Index) -> usize,
) -> Vec<(Point, Point)> {
    let is_inside = |(column, row): Index, (left, top): Index| {
        (1..8).contains(&(column - left)) && (1..8).contains(&(row - top))
    };
    let origins = (-8..3).flat_map(|left| (-8..3).map(move |top| (left, top)));
    let weights: Vec<(Index, usize)> =
        lattice.keys().map(|index| (*index, weight(index))).collect();
    let total = |origin: Index| -> usize {
        weights.iter().filter(|(index, _)| is_inside(*index, origin)).map(|(_, own)| own).sum()
    };
    let origin =
        origins.max_by_key(|&origin| (total(origin), origin == (0, 0))).unwrap_or_default();
    let inside = lattice.iter().filter(|(index, _)| is_inside(**index, origin));
    inside.map(|(&index, &place)| (point(index) - point(origin), place)).collect()
}

/// A guess at every board on a picture of this `size`. `junctions` come strongest first.
pub(super) fn guesses(junctions: &[Point], size: Point) -> Vec<Guess> {
    let mut free = junctions.to_vec();
    let mut guesses = Vec::new();
    let mut failures = 0;
    for &seed in junctions {
        if failures > MOST_FAILURES || !free.contains(&seed) {
            continue;
        }
        let window = grow(seed, &free, size)
            .map(|lattice| fullest_window(&lattice, |_| 1))
            .unwrap_or_default();
        let frame =
            if window.len() >= NEARLY_ALL { Frame::fit(&window) } else { Frame::flat(&window) };
        match frame {
            Some(frame) if window.len() >= FEWEST_JUNCTIONS => {
                let corners = frame.corners();
                free.retain(|&junction| !corners.contains(junction));
                guesses.push(Guess { frame, junctions: window.len() });
            }
            _ => failures += 1,
        }
    }
    guesses
}

/// The steps from `seed` to its neighbours, shortest first.
fn steps_from(seed: Point, junctions: &[Point]) -> Vec<Point> {
    let others = junctions.iter().filter(|&&other| other != seed);
    let mut steps: Vec<Point> = others.map(|&other| other - seed).collect();
    // Floats above zero sort as their bits do.
    let remoteness = |step: &Point| step.dot(*step).to_bits();
    if steps.len() > NEIGHBOURS {
        steps.select_nth_unstable_by_key(NEIGHBOURS, remoteness);
        steps.truncate(NEIGHBOURS);
    }
    steps.sort_by_cached_key(remoteness);
    steps
}

/// The two sides of a square at the seed: the more level one, and the more upright one.
fn sides(steps: &[Point]) -> Option<(Point, Point)> {
    let first = *steps.first()?;
    let second = *steps.iter().take(5).find(|&&step| {
        first.cross(step).abs() > LEAST_SINE * first.length() * step.length()
            && step.length() < MOST_OBLONG * first.length()
    })?;
    Some(if first.x.abs() > second.x.abs() { (first, second) } else { (second, first) })
}

/// The lattice around `seed`: from its two nearest neighbours, outwards a ring at a time.
fn grow(seed: Point, junctions: &[Point], size: Point) -> Option<Lattice> {
    let steps = steps_from(seed, junctions);
    let (across, down) = sides(&steps)?;
    let column = across.x.signum();
    let row = (across * column).cross(down).signum();
    let mut lattice = Lattice::from([
        ((0, 0), seed),
        ((column as i32, 0), seed + across),
        ((0, row as i32), seed + down),
    ]);
    // The lattice reaches seven steps each way.
    let reach = 14.0 * across.length().max(down.length());
    let near: Vec<Point> =
        steps.into_iter().filter(|step| step.length() < reach).map(|step| seed + step).collect();
    loop {
        let known = lattice.len();
        add_ring(&mut lattice, &near)?;
        if lattice.len() == known {
            let in_view = within_rim(size, across.length().min(down.length()));
            lattice.retain(|_, place| in_view.contains(*place));
            return Some(lattice);
        }
    }
}

/// Adds those of `junctions` that lie next to the lattice. Fails if it lies on one line.
fn add_ring(lattice: &mut Lattice, junctions: &[Point]) -> Option<()> {
    const AROUND: [Index; 8] =
        [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let pairs: Vec<_> = lattice.iter().map(|(&index, &place)| (point(index), place)).collect();
    let map = Homography::fit(&pairs)
        .filter(|_| pairs.len() >= FEWEST_FOR_PERSPECTIVE)
        .or_else(|| Homography::fit_affine(&pairs))?;
    for (from, place) in lattice.clone() {
        for step in AROUND {
            let to = (from.0 + step.0, from.1 + step.1);
            if to.0.abs().max(to.1.abs()) > 7 || lattice.contains_key(&to) {
                continue;
            }
            let stride = map.apply(point(to)) - map.apply(point(from));
            let tolerance = TOLERANCE * stride.length() / point(step).length();
            let is_there = |junction: &&Point| {
                let miss = **junction - place - stride;
                miss.dot(miss) < tolerance * tolerance
            };
            if let Some(&found) = junctions.iter().find(is_there) {
                lattice.insert(to, found);
            }
        }
    }
    Some(())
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
        let [Guess { frame, .. }] = guesses(&junctions, Point::new(600.0, 600.0))[..] else {
            panic!("not one board")
        };
        assert!(
            frame
                .corners()
                .0
                .iter()
                .zip(corners.0)
                .all(|(found, true_corner)| found.distance(true_corner) < 0.5)
        );
    }

    #[test]
    fn the_rim_of_a_tight_crop_is_no_part_of_its_board() {
        let place = |n: i32| point((n % 9, n / 9)) * 30.0 + Point::new(4.0, 4.0);
        let junctions: Vec<Point> = (0..81).map(|n| place((n + 20) % 81)).collect();
        let found = guesses(&junctions, Point::new(248.0, 248.0));
        assert_eq!((found.len(), found[0].junctions), (1, 49));
        assert!(found[0].frame.corners().0[0].distance(place(0)) < 0.5);
    }
}
