//! A layer's input as 16-bit integers, one band of rows at a time.

use super::integers::{FULL_SCALE, TINY, peak, rounded};
use crate::nn::engine::spatial::Window;

/// A band has about so many values, which stay in the cache between being written and read.
const BAND_VALUES: usize = 1 << 16;
/// Neighbouring bands share rows, which would cost too much in lower bands.
const FEWEST_PLACES: usize = 4;

/// A band of one picture, with its padding. It reaches one stride further down and across than
/// the windows do, since a tile may lack its second row or column.
pub(super) struct Padded<'a> {
    picture: &'a [f32],
    /// The length of a row of the picture, and where it begins in a row of the band.
    row: usize,
    indent: usize,
    window: Window,
    pub values: Vec<i16>,
    /// The distance between rows.
    pub pitch: usize,
    /// What a value of 1 stands for.
    pub unit: f32,
}

impl<'a> Padded<'a> {
    #[inline(always)]
    pub fn new(picture: &'a [f32], width: usize, channels: usize, window: Window) -> Self {
        let [_, left, _, right] = window.pads;
        Self {
            picture,
            row: width * channels,
            indent: left * channels,
            window,
            values: Vec::new(),
            pitch: (left + width + right + window.stride[1]) * channels,
            unit: 0.0,
        }
    }

    /// How many rows of the output a band should serve. It is even, as a tile's height may be.
    pub fn places_in_a_band(&self) -> usize {
        (BAND_VALUES / (self.pitch * self.window.stride[0])).max(FEWEST_PLACES).next_multiple_of(2)
    }

    /// Takes in what `count` rows of the output need, from the row `first` on.
    #[inline(always)]
    pub fn move_to(&mut self, first: usize, count: usize) {
        let Window { size: [height, _], stride: [down_by, _], pads: [above, ..] } = self.window;
        self.values.resize((count * down_by + height) * self.pitch, 0);
        let start_of = |y: usize| (y.saturating_sub(above) * self.row).min(self.picture.len());
        let needed = start_of(first * down_by)..start_of((first + count) * down_by + height);
        self.unit = peak(&self.picture[needed]).max(TINY) / FULL_SCALE;
        let scale = self.unit.recip();
        for (y, targets) in (first * down_by..).zip(self.values.chunks_mut(self.pitch)) {
            let targets = &mut targets[self.indent..][..self.row];
            match y.checked_sub(above).and_then(|y| self.picture.chunks(self.row).nth(y)) {
                Some(row) => {
                    for (value, target) in row.iter().zip(targets) {
                        *target = rounded(value * scale);
                    }
                }
                None => targets.fill(0),
            }
        }
    }
}
