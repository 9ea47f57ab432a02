//! The angle at which a page's rules and strokes lie.

use super::Plane;

/// The direction that most edges follow or cross squarely, from -45° to 45°, in radians.
pub(crate) fn dominant_angle(picture: &Plane) -> f32 {
    let (mut cos, mut sin) = (0.0, 0.0);
    // The outer band is left out: it holds the picture's own edges and the table under the page.
    for y in picture.height / 8..picture.height * 7 / 8 {
        for x in picture.width / 8..picture.width * 7 / 8 {
            let at = |dx: usize, dy: usize| picture.get(x + dx - 1, y + dy - 1);
            let gx = 3.0 * (at(2, 0) - at(0, 0) + at(2, 2) - at(0, 2)) + 10.0 * (at(2, 1) - at(0, 1));
            let gy = 3.0 * (at(0, 2) - at(0, 0) + at(2, 2) - at(2, 0)) + 10.0 * (at(1, 2) - at(1, 0));
            // Squaring the gradient twice, as a complex number, makes all four directions agree.
            let (re, im, weight) = (gx * gx - gy * gy, 2.0 * gx * gy, gx * gx + gy * gy + 1e-6);
            cos += (re * re - im * im) / weight;
            sin += 2.0 * re * im / weight;
        }
    }
    f32::atan2(sin, cos) / 4.0
}
