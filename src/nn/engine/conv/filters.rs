//! A layer's filters as 16-bit integers, and the way back to floats.

use ndarray::{ArrayView4, Axis};

use super::integers::{FULL_SCALE, TINY, peak, rounded};
use super::kernel::{Kernel, LANES, Pairs, Sums, Windows};
use crate::nn::engine::spatial::Window;
use crate::nn::engine::tensor::Tensor;

/// A little less than 16 bits hold, and than 32 do, to leave room for rounding.
const LARGEST_WEIGHT: f32 = 32_000.0;
const LARGEST_SUM: f32 = 1.9e9;

pub(super) struct Filters {
    pub window: Window,
    pub inputs: usize,
    pub outputs: usize,
    pub panels: Vec<Panel>,
    /// The least output: zero if a `Relu` follows.
    pub floor: f32,
}

/// [`LANES`] filters, interleaved.
#[derive(Default)]
pub(super) struct Panel {
    /// In the order in which the method reads them.
    pub weights: Vec<Pairs>,
    /// What an integer weight of 1 stands for.
    units: [f32; LANES],
    biases: [f32; LANES],
}

impl Panel {
    /// Puts a `filter` into a lane, in its `arranged` form.
    fn set(&mut self, lane: usize, filter: &[f32], arranged: &[f32], bias: f32) {
        let magnitude: f32 = filter.iter().map(|weight| weight.abs()).sum();
        let unit =
            (magnitude * FULL_SCALE / LARGEST_SUM).max(peak(arranged) / LARGEST_WEIGHT).max(TINY);
        self.weights.resize(arranged.len() / 2, Pairs::default());
        for (Pairs(pairs), pair) in self.weights.iter_mut().zip(arranged.as_chunks().0) {
            pairs[lane] = pair.map(|weight: f32| rounded(weight * unit.recip()));
        }
        self.units[lane] = unit;
        self.biases[lane] = bias;
    }
}

/// Multiplies the `windows` with one or two `panels`, from the weight at `start` on.
#[inline(always)]
pub(super) fn multiply(
    kernel: impl Kernel,
    windows: &Windows,
    panels: &[Panel],
    start: usize,
    sums: &mut [Sums; 2],
) {
    let first = &panels[0].weights[start..];
    match panels.get(1) {
        Some(second) => kernel.multiply_two(windows, [first, &second.weights[start..]], sums),
        None => kernel.multiply(windows, first, &mut sums[0]),
    }
}

impl Filters {
    /// `arrange` is given a filter by row, column and channel, and answers with what the method reads.
    pub fn new(
        window: Window,
        weights: ArrayView4<f32>,
        bias: Option<&Tensor>,
        arrange: impl Fn(&[f32]) -> Vec<f32>,
    ) -> Self {
        let (outputs, inputs, ..) = weights.dim();
        let mut biases = bias.into_iter().flatten().copied();
        let mut panels = Vec::new();
        for filters in weights.axis_chunks_iter(Axis(0), LANES) {
            let mut panel = Panel::default();
            for (lane, filter) in filters.outer_iter().enumerate() {
                let filter = filter.permuted_axes([1, 2, 0]);
                let filter = filter.as_standard_layout();
                let filter = filter.as_slice().unwrap_or_default();
                panel.set(lane, filter, &arrange(filter), biases.next().unwrap_or(0.0));
            }
            panels.push(panel);
        }
        Self { window, inputs, outputs, panels, floor: f32::MIN }
    }

    /// The last step for the panel at `index`, on a picture whose values count in `unit`s.
    #[inline(always)]
    pub fn finish(&self, index: usize, unit: f32) -> Finish {
        let Panel { mut units, biases, .. } = self.panels[index];
        for own in &mut units {
            *own *= unit;
        }
        Finish { units, biases, floor: self.floor, first: index * LANES, channels: self.outputs }
    }
}

/// Turns one panel's sums into outputs.
pub(super) struct Finish {
    units: [f32; LANES],
    biases: [f32; LANES],
    floor: f32,
    /// The panel's first channel, and the count of all.
    first: usize,
    channels: usize,
}

impl Finish {
    /// Writes the panel's channels of the `pixel`th pixel of `output`.
    #[inline(always)]
    pub fn write(&self, sums: &[i32; LANES], output: &mut [f32], pixel: usize) {
        let mut results = [0.0; LANES];
        for lane in 0..LANES {
            let value = sums[lane] as f32 * self.units[lane] + self.biases[lane];
            results[lane] = if value > self.floor { value } else { self.floor };
        }
        let start = pixel * self.channels;
        let channels = &mut output[start + self.first..start + self.channels];
        // The compiler would join two plain copies into one call, which costs more than all the rest.
        match channels.first_chunk_mut() {
            Some(whole) => *whole = results,
            None => copy_part(results, channels),
        }
    }
}

#[inline(never)]
fn copy_part(results: [f32; LANES], channels: &mut [f32]) {
    channels.copy_from_slice(&results[..channels.len()]);
}
