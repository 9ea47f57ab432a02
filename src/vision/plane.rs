//! A grid of numbers: a small grey picture from 0 to 1, or one map of a model's answer.

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};

use super::{Bounds, Point};

#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn get(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    /// The value between the grid's points; past an edge, the edge's.
    pub fn at(&self, point: Point) -> f32 {
        bilinear(point, self.width, self.height, |index| self.values[index])
    }

    pub fn mean(&self) -> f32 {
        self.values.iter().sum::<f32>() / self.values.len() as f32
    }

    /// The same picture, filled up on the right with its mean tone.
    pub fn padded(&self, width: usize) -> Self {
        let fill = vec![self.mean(); width - self.width];
        let values = self
            .values
            .chunks(self.width)
            .flat_map(|row| row.iter().chain(&fill))
            .copied()
            .collect();
        Self { width, height: self.height, values }
    }

    pub fn to_image(&self) -> GrayImage {
        self.image_of(|value| (value * 255.0).round() as u8)
    }

    fn image_of(&self, tone: impl Fn(f32) -> u8) -> GrayImage {
        GrayImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            Luma([tone(self.get(x as usize, y as usize))])
        })
    }

    /// The connected regions whose values are above `level`.
    pub fn blobs(&self, level: f32) -> Vec<Blob> {
        let mut blobs: Vec<Blob> = Vec::new();
        if self.width < 2 || self.height < 2 {
            return blobs;
        }
        let labels = connected_components(
            &self.image_of(|value| u8::from(value > level)),
            Connectivity::Four,
            Luma([0]),
        );
        for (x, y, &Luma([label])) in labels.enumerate_pixels().filter(|(.., label)| label[0] > 0) {
            let (x, y, index) = (x as usize, y as usize, label as usize - 1);
            if index >= blobs.len() {
                blobs.resize_with(index + 1, || Blob {
                    left: x,
                    top: y,
                    right: x,
                    bottom: y,
                    area: 0,
                });
            }
            let blob = &mut blobs[index];
            *blob = Blob {
                left: blob.left.min(x),
                right: blob.right.max(x + 1),
                bottom: y + 1,
                area: blob.area + 1,
                ..*blob
            };
        }
        blobs
    }
}

/// The bounds of a connected region; `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blob {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
    pub area: usize,
}

impl Blob {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            left: self.left as f32,
            top: self.top as f32,
            right: self.right as f32,
            bottom: self.bottom as f32,
        }
    }
}

#[inline]
pub(super) fn bilinear(
    point: Point,
    width: usize,
    height: usize,
    value: impl Fn(usize) -> f32,
) -> f32 {
    // `max` and `min`, unlike `clamp`, also take a NaN into the picture.
    let x = (point.x - 0.5).max(0.0).min((width - 1) as f32);
    let y = (point.y - 0.5).max(0.0).min((height - 1) as f32);
    let (column, row) = (x as u32 as usize, y as u32 as usize);
    let (right, below) =
        (usize::from(column + 1 < width), if row + 1 < height { width } else { 0 });
    let along =
        |index: usize| value(index) + (value(index + right) - value(index)) * (x - column as f32);
    let (upper, lower) = (along(row * width + column), along(row * width + column + below));
    upper + (lower - upper) * (y - row as f32)
}
