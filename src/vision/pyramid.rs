//! Resamples any part of a page, at any size and angle, without aliasing.

use image::GrayImage;

use super::plane::Plane;
use super::point::{Point, Quad};
use super::resample::{TILE, resample};
use super::view::View;

/// A level with a shorter side than this is not halved again.
const SMALLEST_HALVED: u32 = 64;
/// A warp takes the next smaller level a little early, which saves samples and blurs slightly.
const EARLY: f32 = 1.1;
/// A pixel that covers this much more than a whole number of source pixels gets another sample,
/// up to the most. Fewer are faster, and alias.
const SPARE_COVER: f32 = 0.3;
const MOST_SAMPLES: usize = 4;

/// A grey picture and its successive halvings.
pub(crate) struct Pyramid {
    levels: Vec<GrayImage>,
}

impl Pyramid {
    pub fn new(picture: GrayImage) -> Self {
        let levels = std::iter::successors(Some(picture), |level| {
            (level.width().min(level.height()) >= SMALLEST_HALVED).then(|| halved(level))
        });
        Self { levels: levels.collect() }
    }

    pub fn size(&self) -> Point {
        Point::new(self.levels[0].width() as f32, self.levels[0].height() as f32)
    }

    /// The largest level with no side over `side` pixels, or else the smallest.
    pub fn reduced_to(&self, side: u32) -> &GrayImage {
        let fits = |level: &&GrayImage| level.width().max(level.height()) <= side;
        self.levels.iter().find(fits).unwrap_or(&self.levels[self.levels.len() - 1])
    }

    /// Makes the picture its negative.
    pub fn invert(&mut self) {
        for level in &mut self.levels {
            image::imageops::invert(level);
        }
    }

    /// A picture whose every point shows the place that `source` gives for it.
    ///
    /// `source` must be smooth: it is evaluated every few pixels and interpolated between.
    pub fn warp(&self, width: usize, height: usize, source: impl Fn(Point) -> Point) -> Plane {
        let centre = Point::new(width as f32, height as f32) * 0.5;
        let steps = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
            .map(|step| source(centre + step).distance(source(centre)));
        let level = ((steps[0].min(steps[1]) * EARLY).log2() as usize).min(self.levels.len() - 1);
        let shrink = 0.5_f32.powi(level as i32);
        let samples =
            steps.map(|step| ((step * shrink + 1.0 - SPARE_COVER) as usize).clamp(1, MOST_SAMPLES));
        let edges = |side: usize| (0..=side.div_ceil(TILE)).map(|tile| (tile * TILE) as f32);
        let mesh: Vec<Point> = edges(height)
            .flat_map(|y| edges(width).map(move |x| Point::new(x, y)))
            .map(|point| source(point) * shrink)
            .collect();
        resample(&self.levels[level], &mesh, [width, height], samples)
    }

    /// The content of `quad`, made upright.
    pub fn cut(&self, quad: &Quad, width: usize, height: usize) -> Plane {
        self.warp(width, height, |point| quad.at(point.x / width as f32, point.y / height as f32))
    }

    pub fn view(&self, view: &View) -> Plane {
        self.warp(view.width, view.height, |point| view.place(point))
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn halved(picture: &GrayImage) -> GrayImage {
    let width = picture.width() as usize;
    let mut pixels = vec![0; width / 2 * (picture.height() as usize / 2)];
    for (rows, halved) in picture.chunks_exact(2 * width).zip(pixels.chunks_exact_mut(width / 2)) {
        let (upper, lower) = (rows[..width].as_chunks().0, rows[width..].as_chunks().0);
        for ((pixel, &[a, b]), &[c, d]) in halved.iter_mut().zip(upper).zip(lower) {
            *pixel = ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8;
        }
    }
    GrayImage::from_raw(picture.width() / 2, picture.height() / 2, pixels)
        .expect("one pixel for each four")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_sampling_in_floats_inside_and_outside_the_picture() {
        let mut dice = fastrand::Rng::with_seed(2);
        for (width, height) in [(1, 1), (1, 9), (9, 1), (23, 17)] {
            let picture = GrayImage::from_fn(width, height, |_, _| [dice.u8(..)].into());
            let values = picture.iter().map(|&tone| f32::from(tone) / 255.0).collect();
            let exact = Plane { width: width as usize, height: height as usize, values };
            let source =
                |at: Point| Point::new(0.7 * at.x - 0.4 * at.y, 0.4 * at.x + 0.7 * at.y - 3.0);
            let pyramid = Pyramid::new(picture);
            for (at, value) in pyramid.warp(43, 30, source).values.into_iter().enumerate() {
                let centre = Point::new((at % 43) as f32 + 0.5, (at / 43) as f32 + 0.5);
                assert!((value - exact.at(source(centre))).abs() < 0.015);
            }
            assert_eq!(pyramid.warp(3, 3, |at| at * f32::NAN).values.len(), 9);
        }
    }
}
