//! Pictures with the channels of each pixel side by side, and how they are pooled and resized.

use ndarray::{Array4, CowArray, Ix4};

use super::tensor::Tensor;
use crate::nn::model::ModelResult;

/// A batch of pictures, stored pixel by pixel.
pub(super) struct Pictures<'a>(CowArray<'a, f32, Ix4>);

impl<'a> Pictures<'a> {
    /// Copies only if `x`, whose axes are batch, channel, row and column, is not stored that way.
    pub fn of(x: &'a Tensor) -> ModelResult<Self> {
        let view = x.view().into_dimensionality::<Ix4>().ok().filter(|view| !view.is_empty());
        let view = view.ok_or_else(|| format!("shape {:?} is no batch of pictures", x.shape()))?;
        let view = view.permuted_axes([0, 2, 3, 1]);
        Ok(Self(if view.is_standard_layout() {
            view.into()
        } else {
            view.as_standard_layout().into_owned().into()
        }))
    }

    /// The count, height, width and channels.
    pub fn size(&self) -> [usize; 4] {
        self.0.dim().into()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f32]> {
        self.0.as_slice().unwrap_or_default().chunks(self.0.len() / self.size()[0])
    }

    /// The reverse of [`Self::of`], without a copy.
    pub fn tensor(size: [usize; 4], values: Vec<f32>) -> ModelResult<Tensor> {
        Ok(Array4::from_shape_vec(size, values)?.permuted_axes([0, 3, 1, 2]).into_dyn().into())
    }
}

/// What slides over a picture. Each pair is for rows, then columns.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    /// Above, left, below and right.
    pub pads: [usize; 4],
}

impl Window {
    /// How many places it takes, down and across.
    pub fn places(&self, sides: [usize; 2]) -> ModelResult<[usize; 2]> {
        let count = |axis: usize| {
            let padded = sides[axis] + self.pads[axis] + self.pads[axis + 2];
            let room = padded.checked_sub(self.size[axis]).ok_or("the picture is too small");
            room.map(|room| room / self.stride[axis] + 1)
        };
        Ok([count(0)?, count(1)?])
    }

    /// What it covers of a picture's `side` at its `place`th stop along `axis`.
    fn span(&self, axis: usize, place: usize, side: usize) -> std::ops::Range<usize> {
        let edge = |offset: usize| {
            (place * self.stride[axis] + offset).saturating_sub(self.pads[axis]).min(side)
        };
        edge(0)..edge(self.size[axis])
    }
}

#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Max,
    Mean,
    MeanWithPads,
}

pub(super) fn pool(x: &Tensor, window: &Window, pooling: Pooling) -> ModelResult<Tensor> {
    let pictures = Pictures::of(x)?;
    let [count, height, width, channels] = pictures.size();
    let [down, across] = window.places([height, width])?;
    let nothing = if let Pooling::Max = pooling { f32::MIN } else { 0.0 };
    let join = |a: f32, b: f32| if let Pooling::Max = pooling { a.max(b) } else { a + b };
    let mut values = Vec::with_capacity(count * down * across * channels);
    for (picture, y) in pictures.iter().flat_map(|picture| (0..down).map(move |y| (picture, y))) {
        let rows = window.span(0, y, height);
        // The window's rows are pooled first, and then its columns.
        let mut band = vec![nothing; width * channels];
        for row in rows.clone() {
            let row = &picture[row * band.len()..];
            for (all, &value) in band.iter_mut().zip(row) {
                *all = join(*all, value);
            }
        }
        for columns in (0..across).map(|x| window.span(1, x, width)) {
            let share = match pooling {
                Pooling::Max => 1,
                Pooling::Mean => rows.len() * columns.len(),
                Pooling::MeanWithPads => window.size[0] * window.size[1],
            };
            values.extend((0..channels).map(|channel| {
                let covered = columns.clone().map(|column| band[column * channels + channel]);
                covered.fold(nothing, join) / share as f32
            }));
        }
    }
    Pictures::tensor([count, down, across, channels], values)
}

#[derive(Clone, Copy)]
pub(super) enum Sampling {
    Nearest,
    Linear,
}

/// The two old rows or columns that a new one is mixed from.
struct Tap {
    first: usize,
    second: usize,
    share_of_second: f32,
}

/// Appends a mix of two runs of `length` values for each of the `taps`.
fn mix(values: &[f32], length: usize, taps: &[Tap], out: &mut Vec<f32>) {
    let mixed = |first: f32, second: f32, tap: &Tap| first + (second - first) * tap.share_of_second;
    if length == 1 {
        out.extend(taps.iter().map(|tap| mixed(values[tap.first], values[tap.second], tap)));
        return;
    }
    for tap in taps {
        let pairs =
            values[tap.first * length..][..length].iter().zip(&values[tap.second * length..]);
        out.extend(pairs.map(|(&first, &second)| mixed(first, second, tap)));
    }
}

impl Sampling {
    fn taps(self, side: usize, scale: f32) -> Vec<Tap> {
        let tap = |new: usize| {
            let old = match self {
                Self::Nearest => (new as f32 / scale).floor(),
                Self::Linear => (new as f32 + 0.5) / scale - 0.5,
            };
            let old = old.clamp(0.0, (side - 1) as f32);
            Tap {
                first: old as usize,
                second: (old as usize + 1).min(side - 1),
                share_of_second: old.fract(),
            }
        };
        (0..(side as f32 * scale) as usize).map(tap).collect()
    }
}

pub(super) fn resize(x: &Tensor, scales: &Tensor, sampling: Sampling) -> ModelResult<Tensor> {
    let pictures = Pictures::of(x)?;
    let [count, height, width, channels] = pictures.size();
    let Some(&[1.0, 1.0, down @ 0.0..=64.0, across @ 0.0..=64.0]) = scales.as_slice() else {
        return Err("only a picture's height and width can be resized".into());
    };
    let rows = sampling.taps(height, down);
    let columns = sampling.taps(width, across);
    let mut values = Vec::with_capacity(count * rows.len() * columns.len() * channels);
    for picture in pictures.iter() {
        let mut widened = Vec::with_capacity(height * columns.len() * channels);
        for row in picture.chunks(width * channels) {
            mix(row, channels, &columns, &mut widened);
        }
        mix(&widened, columns.len() * channels, &rows, &mut values);
    }
    Pictures::tensor([count, rows.len(), columns.len(), channels], values)
}
