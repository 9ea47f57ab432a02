//! The angle at which a page's rules and strokes lie.

use super::plane::Plane;
use super::point::Point;
use super::pyramid::Pyramid;
use super::view::View;

/// Lines of print are looked for at this size, at angles of whole steps, up to so many each way.
const SIDE: f32 = 1000.0;
const STEP: f32 = 0.001;
const MOST_STEPS: i32 = 60;
/// A first search tries every so many steps, which is less than the height of a line.
const COARSE: i32 = 4;
/// The difference between neighbouring pixels that counts as the edge of a letter.
const EDGE: f32 = 0.12;

/// The direction that most edges follow or cross squarely, from -45° to 45°, in radians.
///
/// At 512 pixels this takes 0.5 ms, and the two Scharr filters of `imageproc` alone take 4.7 ms.
pub(crate) fn dominant_angle(picture: &Plane) -> f32 {
    let (mut cos, mut sin) = (0.0, 0.0);
    // The outer band is left out: it holds the picture's own edges and the table under the page.
    for y in picture.height / 8..picture.height * 7 / 8 {
        for x in picture.width / 8..picture.width * 7 / 8 {
            let at = |dx: usize, dy: usize| picture.get(x + dx - 1, y + dy - 1);
            let gx =
                3.0 * (at(2, 0) - at(0, 0) + at(2, 2) - at(0, 2)) + 10.0 * (at(2, 1) - at(0, 1));
            let gy =
                3.0 * (at(0, 2) - at(0, 0) + at(2, 2) - at(2, 0)) + 10.0 * (at(1, 2) - at(1, 0));
            // Squaring the gradient twice, as a complex number, makes all four directions agree.
            let (re, im) = (gx * gx - gy * gy, 2.0 * gx * gy);
            let weight = gx * gx + gy * gy + 1e-6;
            cos += (re * re - im * im) / weight;
            sin += 2.0 * re * im / weight;
        }
    }
    f32::atan2(sin, cos) / 4.0
}

/// The angle, within a few degrees of `rough`, at which lines of print pile up most sharply.
pub(crate) fn line_angle(page: &Pyramid, rough: f32) -> f32 {
    let picture = page.view(&View::whole(page.size(), rough, SIDE));
    let is_edge = |&at: &usize| (picture.values[at] - picture.values[at - 1]).abs() > EDGE;
    let place = |at: usize| Point::new((at % picture.width) as f32, (at / picture.width) as f32);
    let edges: Vec<Point> = (1..picture.values.len()).filter(is_edge).map(place).collect();
    let merit =
        |&steps: &i32| (sharpness(&edges, picture.height, steps as f32 * STEP), -steps.abs());
    let coarse = (-MOST_STEPS..=MOST_STEPS).step_by(COARSE as usize).max_by_key(merit).unwrap_or(0);
    let fine = (coarse - COARSE + 1..coarse + COARSE).max_by_key(merit).unwrap_or(0);
    rough + fine as f32 * STEP
}

/// How abruptly the count of edges changes from row to row, for rows of the given slope.
fn sharpness(edges: &[Point], height: usize, slope: f32) -> i64 {
    const MARGIN: usize = 100;
    let mut rows = vec![0_i64; height + 2 * MARGIN];
    let last = rows.len() - 1;
    for edge in edges {
        let row = edge.y + MARGIN as f32 + 0.5 - edge.x * slope;
        rows[(row as usize).min(last)] += 1;
    }
    rows.windows(2).map(|pair| (pair[1] - pair[0]).pow(2)).sum()
}
