//! A grid of numbers: a small grey picture from 0 to 1, or one map of a model's answer.

use image::GrayImage;

use super::blobs::{Blob, Blobs};
use super::point::Point;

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
        // `max` and `min`, unlike `clamp`, also take a NaN into the picture.
        let x = (point.x - 0.5).max(0.0).min((self.width - 1) as f32);
        let y = (point.y - 0.5).max(0.0).min((self.height - 1) as f32);
        let (column, row) = (x as u32 as usize, y as u32 as usize);
        let along = |row: usize| {
            let (left, right) =
                (self.get(column, row), self.get((column + 1).min(self.width - 1), row));
            left + (right - left) * (x - column as f32)
        };
        let (upper, lower) = (along(row), along((row + 1).min(self.height - 1)));
        upper + (lower - upper) * (y - row as f32)
    }

    pub fn mean(&self) -> f32 {
        self.values.iter().sum::<f32>() / self.values.len() as f32
    }

    /// The negative of a picture.
    pub fn inverted(mut self) -> Self {
        for value in &mut self.values {
            *value = 1.0 - *value;
        }
        self
    }

    /// The same picture, filled up on the right with its mean tone.
    pub fn padded(&self, width: usize) -> Self {
        let mut values = vec![self.mean(); width * self.height];
        for (row, padded) in self.values.chunks(self.width).zip(values.chunks_mut(width)) {
            padded[..self.width].copy_from_slice(row);
        }
        Self { width, height: self.height, values }
    }

    pub fn to_image(&self) -> GrayImage {
        let tones = self.values.iter().map(|value| (value * 255.0 + 0.5) as u8).collect();
        GrayImage::from_raw(self.width as u32, self.height as u32, tones).expect("one tone a value")
    }

    /// The connected regions whose values are above `level`.
    pub fn blobs(&self, level: f32) -> Vec<Blob> {
        let mut blobs = Blobs::default();
        for row in self.values.chunks(self.width) {
            blobs.add_row(row.iter().map(|&value| value > level));
        }
        blobs.finish()
    }
}
