//! Why a picture may have given nothing.

use super::plane::Plane;
use super::pyramid::Pyramid;
use super::view::View;

/// A shorter side, in pixels, cannot hold a legible board.
const SMALLEST: f32 = 100.0;
/// The mean tone of a picture that is too dark, and the steepest edge of a blank one.
const DARK: f32 = 0.12;
const BLANK: f32 = 0.02;
/// The longer sides at which the steepness is compared, and the least that can show a blur.
const FINE: f32 = 768.0;
const COARSE: f32 = 192.0;
const LARGE: f32 = 700.0;
/// The edges of a sharp picture are as steep, pixel for pixel, at any size. Those of a blurred one
/// keep less than this share at the finer size.
const BLURRED: f32 = 0.5;

/// What is wrong with the picture itself, if anything plainly is.
pub(crate) fn advice(page: &Pyramid) -> Option<&'static str> {
    let size = page.size();
    let [fine, coarse] = [FINE, COARSE].map(|side| page.view(&View::whole(size, 0.0, side)));
    if size.x.min(size.y) < SMALLEST {
        Some("the picture is too small")
    } else if coarse.mean() < DARK {
        Some("the picture is too dark")
    } else if steepness(&coarse) < BLANK {
        Some("the picture is blank")
    } else if size.x.max(size.y) > LARGE && steepness(&fine) < BLURRED * steepness(&coarse) {
        Some("the picture is blurred; hold still and let the camera focus")
    } else {
        None
    }
}

/// The step between neighbouring pixels that only one in 200 exceeds.
fn steepness(picture: &Plane) -> f32 {
    let mut steps: Vec<f32> =
        picture.values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let rank = steps.len() * 199 / 200;
    *steps.select_nth_unstable_by(rank, f32::total_cmp).1
}
