//! Where a board lies on its page.

use image::GenericImageView;

use crate::input::Page;
use crate::vision::{Homography, Plane, Point, Pyramid, Quad, least_squares};

/// A flat frame that misses its junctions by more than this share of a square is bent to them.
/// Less would follow the detector's noise.
const FLAT_ENOUGH: f32 = 0.025;
/// How strongly the bend is pulled towards none, which tames it where junctions are missing.
const STIFFNESS: f64 = 0.1;

/// A shaded board has at least so many junctions where both light squares outshine both dark ones.
const FEWEST_CROSSWISE: usize = 8;

/// Takes board coordinates, 0 to 8 from the top left corner, to the page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    perspective: Homography,
    /// What a curved page adds in x and in y, as weights of [`cubic_terms`].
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
        let board = Quad::rectangle(0.0, 0.0, 8.0, 8.0);
        Self::flat(&board.0.into_iter().zip(corners.0).collect::<Vec<_>>())
    }

    /// The frame of a flat page through pairs of board and page points.
    pub fn flat(pairs: &[(Point, Point)]) -> Option<Self> {
        Some(Self { perspective: Homography::fit(pairs)?, bend: [[0.0; 10]; 2], turns: 0 })
    }

    /// The same, but bent if a flat one misses the points.
    pub fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let mut frame = Self::flat(pairs)?;
        let misses: Vec<(Point, Point)> =
            pairs.iter().map(|&(from, to)| (from, to - frame.place(from))).collect();
        let total_miss: f32 = misses.iter().map(|(_, miss)| miss.length()).sum();
        if total_miss / pairs.len() as f32 > FLAT_ENOUGH * frame.square() {
            let bend = |axis: fn(&Point) -> f32| {
                let equations =
                    misses.iter().map(|(at, miss)| (cubic_terms(*at), axis(miss).into()));
                least_squares(equations, STIFFNESS)
            };
            frame.bend = [bend(|miss| miss.x)?, bend(|miss| miss.y)?];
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
    pub fn turned(self, turns: usize) -> Self {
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

    /// The board alone, straightened, with squares of `square` pixels.
    pub fn cut(&self, page: &Pyramid, square: usize) -> Plane {
        page.warp(8 * square, 8 * square, |point| self.place(point * (1.0 / square as f32)))
    }

    /// Red, green and blue at a point of the board, from 0 to 255.
    pub fn colour(&self, page: &Page, point: Point) -> [f32; 3] {
        let (picture, place) = (page.picture(), self.place(point));
        let x = (place.x as u32).min(picture.width() - 1);
        let y = (place.y as u32).min(picture.height() - 1);
        let pixel = picture.get_pixel(x, y);
        [0, 1, 2].map(|channel| f32::from(pixel[channel]))
    }

    /// How many more of the 49 junctions are shaded as on a chessboard than the other way round.
    ///
    /// It is near 49 if the top left square is light, near -49 if it is dark, and near 0 in a table.
    pub fn chequering(&self, page: &Pyramid) -> i32 {
        const SQUARE: usize = 12;
        let picture = self.cut(page, SQUARE);
        let tones = |junction: usize| {
            let x = (junction % 7 + 1) * SQUARE;
            let y = (junction / 7 + 1) * SQUARE;
            // Two by two pixels that touch the junction, where no piece reaches.
            let tone = |left: usize, top: usize| {
                (0..4).map(|at| picture.get(left + at % 2, top + at / 2)).sum::<f32>()
            };
            [tone(x - 2, y - 2), tone(x, y), tone(x, y - 2), tone(x - 2, y)]
        };
        let junctions: [[f32; 4]; 49] = std::array::from_fn(tones);
        // Ruled lines that fall between pixels can tip every vote, but leave no two squares darker.
        let is_crosswise = |&&[a, b, c, d]: &&[f32; 4]| a.min(b) > c.max(d) || c.min(d) > a.max(b);
        if junctions.iter().filter(is_crosswise).count() < FEWEST_CROSSWISE {
            return 0;
        }
        let vote = |(junction, [a, b, c, d]): (usize, [f32; 4])| {
            if (a + b > c + d) == junction.is_multiple_of(2) { 1 } else { -1 }
        };
        junctions.into_iter().enumerate().map(vote).sum()
    }
}

/// The least [`Frame::chequering`] of a shaded board. It allows 13 junctions to be hidden.
pub(super) const CHEQUERED: i32 = 23;
