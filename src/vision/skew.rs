//! The angle at which a page's rules and strokes lie.

use super::{Plane, Pyramid, View};

/// The direction that most edges follow or cross squarely, from -45° to 45°, in radians.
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
            let (re, im, weight) = (gx * gx - gy * gy, 2.0 * gx * gy, gx * gx + gy * gy + 1e-6);
            cos += (re * re - im * im) / weight;
            sin += 2.0 * re * im / weight;
        }
    }
    f32::atan2(sin, cos) / 4.0
}

/// The angle, within a few degrees of `rough`, at which lines of print pile up most sharply.
pub(crate) fn line_angle(page: &Pyramid, rough: f32) -> f32 {
    const STEP: f32 = 0.001;
    let picture = page.view(&View::whole(page.size(), rough, 1000.0));
    let is_edge = |&at: &usize| (picture.values[at] - picture.values[at - 1]).abs() > 0.12;
    let edges: Vec<(f32, f32)> = (1..picture.values.len())
        .filter(is_edge)
        .map(|at| ((at % picture.width) as f32, (at / picture.width) as f32))
        .collect();
    let sharpness = |steps: &i32| {
        let mut rows = vec![0_i64; picture.height + 200];
        edges.iter().for_each(|(x, y)| {
            rows[(y + 100.5 - x * *steps as f32 * STEP).clamp(0.0, picture.height as f32 + 199.0)
                as usize] += 1
        });
        (rows.windows(2).map(|pair| (pair[1] - pair[0]).pow(2)).sum::<i64>(), -steps.abs())
    };
    let coarse = (-60..=60).step_by(4).max_by_key(sharpness).unwrap_or(0);
    rough + (coarse - 3..=coarse + 3).max_by_key(sharpness).unwrap_or(0) as f32 * STEP
}
