//! A grid of numbers: a small grey picture from 0 to 1, or one map of a model's answer.

use std::ops::Range;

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

    pub fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let (width, height) = (columns.len(), rows.len());
        let mut values = Vec::with_capacity(width * height);
        for y in rows {
            values.extend_from_slice(&self.values[y * self.width..][columns.clone()]);
        }
        Self { width, height, values }
    }

    pub fn to_image(&self) -> GrayImage {
        // Adding 2²³ leaves the nearest integer in the low bits; unlike `as`, this vectorises.
        let tone = |value: &f32| (value.clamp(0.0, 1.0) * 255.0 + 8_388_608.0).to_bits() as u8;
        let tones = self.values.iter().map(tone).collect();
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
