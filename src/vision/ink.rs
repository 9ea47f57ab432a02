//! Tells ink from paper, however the light falls.
//!
//! Thresholding and gathering blots take 3 ms for a page, a band at a time. In `imageproc` the
//! adaptive threshold alone takes 10 ms, and needs the whole page in memory.

use super::blobs::{Blob, Blobs};
use super::plane::Plane;
use super::point::Point;
use super::pyramid::Pyramid;
use super::view::View;

/// The paper's tone is taken over squares of this side.
const NEIGHBOURHOOD: usize = 32;
/// Ink is darker than this share of the paper's tone. More finds fainter print, and more grain.
const INK: f32 = 0.8;
/// Added to the paper's tone, which the ink within the neighbourhood has lowered.
const ALLOWANCE: f32 = 0.02;

/// The blots in a view that are clearly darker than the paper around them.
pub(crate) fn blots(page: &Pyramid, view: &View) -> Vec<Blob> {
    let side = NEIGHBOURHOOD as f32;
    let paper = page.warp(view.width / NEIGHBOURHOOD, view.height / NEIGHBOURHOOD, |point| {
        view.place(point * side)
    });
    let mut blobs = Blobs::default();
    for top in (0..view.height).step_by(NEIGHBOURHOOD) {
        let band = page.view(&view.band(top, NEIGHBOURHOOD));
        for (row, y) in band.values.chunks(band.width).zip(top..) {
            blobs.add_row(
                row.iter().zip(limits(&paper, view.width, y)).map(|(&tone, limit)| tone < limit),
            );
        }
    }
    blobs.finish()
}

/// The lightest tone that is still ink, along the row `y` of a view.
fn limits(paper: &Plane, width: usize, y: usize) -> Vec<f32> {
    const STEP: usize = NEIGHBOURHOOD / 2;
    let limit = |x: usize| {
        INK * (paper.at(Point::new(x as f32, y as f32) * (1.0 / NEIGHBOURHOOD as f32)) + ALLOWANCE)
    };
    let mut limits = Vec::with_capacity(width);
    for x in (0..width).step_by(STEP) {
        let first = limit(x);
        let slope = (limit(x + STEP) - first) / STEP as f32;
        limits.extend((0..STEP as i32).map(|step| first + slope * step as f32));
    }
    limits
}
