//! Tells a diagram from the ghost of one that is printed on the back of the page.

use image::GrayImage;
use imageproc::stats::cumulative_histogram;

use super::classify::{SQUARE, Squares};
use crate::input::Page;

/// A board with less than this share of its page's contrast is a ghost.
const FAINT: f32 = 0.2;
/// The same for a board with a dark corner, which is how a mirrored one looks.
const FAINT_AND_MIRRORED: f32 = 0.4;
/// A board with more contrast than this, of the 255 tones, is no ghost on any page.
const PLAINLY_PRINTED: f32 = 90.0;
/// The contrast of print, taken for a page that has less because nothing else is on it.
const LEAST_PRINT_CONTRAST: f32 = 130.0;
/// The share of the pixels at each end of the tones that counts as specks.
const SPECKS: f32 = 0.004;

pub(super) fn is_show_through(page: &Page, squares: &Squares) -> bool {
    let board = SQUARE / 2..SQUARE / 2 + 8 * SQUARE;
    let own = contrast(&squares.picture.part(board.clone(), board).to_image());
    if own > PLAINLY_PRINTED {
        return false;
    }
    let around = contrast(page.grey().reduced_to(1500)).max(LEAST_PRINT_CONTRAST);
    let is_mirrored = squares.has_dark_corner == Some(!page.is_inverted());
    own / around < if is_mirrored { FAINT_AND_MIRRORED } else { FAINT }
}

/// The tones from the darkest to the lightest.
fn contrast(picture: &GrayImage) -> f32 {
    let counts = cumulative_histogram(picture).channels[0];
    let tone =
        |share: f32| counts.partition_point(|&count| (count as f32) < share * picture.len() as f32);
    (tone(1.0 - SPECKS) - tone(SPECKS)) as f32
}
