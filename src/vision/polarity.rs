//! Tells a page of light print on a dark ground, as in dark mode, from a dark photo of paper.

use imageproc::filter::box_filter;
use imageproc::stats::percentile;

use super::pyramid::Pyramid;

/// A page whose median tone is lighter than this has light paper, and needs no closer look.
const DARK: u8 = 120;
/// The longest side at which strokes are looked at, and the reach of the ground around them.
const SIDE: u32 = 1000;
const REACH: u32 = 6;
/// How much more the light strokes must weigh than the dark ones. An edge weighs the same both ways.
const MOSTLY_LIGHT: f32 = 1.4;

/// Whether the page is dark, and its thin strokes are lighter than the ground around them.
pub(crate) fn is_light_on_dark(page: &Pyramid) -> bool {
    if percentile(page.reduced_to(0), 50) > DARK {
        return false;
    }
    let picture = page.reduced_to(SIDE);
    let ground = box_filter(picture, REACH, REACH);
    let (mut light, mut dark) = (0_i64, 0_i64);
    for (&tone, &around) in picture.iter().zip(ground.iter()) {
        // Cubing lets the few pixels of a stroke outweigh the many beside it.
        let weight = (i64::from(tone) - i64::from(around)).pow(3);
        light += weight.max(0);
        dark -= weight.min(0);
    }
    light as f32 > MOSTLY_LIGHT * dark as f32
}

#[cfg(test)]
mod tests {
    use image::GrayImage;

    use super::*;

    fn ruled(paper: u8, ink: u8) -> Pyramid {
        let tone = |x: u32| if x.is_multiple_of(12) { ink } else { paper };
        Pyramid::new(GrayImage::from_fn(300, 200, |x, _| [tone(x)].into()))
    }

    #[test]
    fn the_strokes_decide_and_not_the_darkness() {
        assert!(is_light_on_dark(&ruled(30, 220)));
        assert!(!is_light_on_dark(&ruled(70, 10)));
        assert!(!is_light_on_dark(&ruled(230, 20)));
        assert!(!is_light_on_dark(&ruled(0, 0)));
    }
}
