//! Convolution in 16-bit integers.
//!
//! Each picture is scaled by its own largest value, and each filter so that no sum can overflow.
//! The error is about a thousandth of a layer's range, and the same on every processor.
#![allow(unsafe_code, reason = "this is a kernel")]

mod direct;
mod kernel;
mod winograd;

use ndarray::{ArrayView4, Axis};

use self::kernel::{Kernel, LANES, Pairs, Portable};
use super::spatial::{Pictures, Window};
use super::tensor::Tensor;
use crate::nn::model::ModelResult;

/// The largest input, as an integer.
const FULL_SCALE: f32 = 4095.0;

pub(super) struct Conv {
    window: Window,
    inputs: usize,
    outputs: usize,
    is_winograd: bool,
    panels: Vec<Panel>,
    /// The least output: zero if a `Relu` follows.
    pub floor: f32,
}

/// [`LANES`] filters, interleaved.
struct Panel {
    /// In the order in which the method reads them.
    weights: Vec<Pairs>,
    /// What an integer weight of 1 stands for.
    units: [f32; LANES],
    biases: [f32; LANES],
}

/// One picture as integers, with its padding.
struct Padded {
    values: Vec<i16>,
    /// The distance between rows.
    pitch: usize,
    /// What a value of 1 stands for.
    unit: f32,
}

impl Conv {
    /// The axes of `weights` are output channel, input channel, row and column.
    pub fn new(window: Window, weights: ArrayView4<f32>, bias: Option<&Tensor>) -> Self {
        let (outputs, inputs, ..) = weights.dim();
        let is_winograd = winograd::suits(&window, inputs);
        let mut biases = bias.into_iter().flatten();
        let mut panel = |filters: ArrayView4<f32>| {
            let mut panel =
                Panel { weights: Vec::new(), units: [0.0; LANES], biases: [0.0; LANES] };
            for (lane, filter) in filters.outer_iter().enumerate() {
                let filter = filter.as_standard_layout();
                let filter = filter.as_slice().unwrap_or_default();
                let arranged = if is_winograd {
                    winograd::arranged(filter)
                } else {
                    direct::arranged(filter, window.size)
                };
                let sum: f32 = filter.iter().map(|weight| weight.abs()).sum();
                let unit = (sum * FULL_SCALE / 1.9e9).max(peak(&arranged) / 32_000.0).max(1e-30);
                panel.weights.resize(arranged.len() / 2, Pairs::default());
                for (Pairs(pairs), pair) in panel.weights.iter_mut().zip(arranged.as_chunks().0) {
                    pairs[lane] = pair.map(|weight: f32| rounded(weight * unit.recip()));
                }
                (panel.units[lane], panel.biases[lane]) = (unit, *biases.next().unwrap_or(&0.0));
            }
            panel
        };
        let panels = weights.axis_chunks_iter(Axis(0), LANES).map(&mut panel).collect();
        Self { window, inputs, outputs, is_winograd, panels, floor: f32::MIN }
    }

    pub fn apply(&self, x: &Tensor) -> ModelResult<Tensor> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = kernel::Avx2::detect() {
            #[target_feature(enable = "avx2")]
            fn apply(conv: &Conv, x: &Tensor, kernel: impl Kernel) -> ModelResult<Tensor> {
                conv.apply_with(x, kernel)
            }
            // SAFETY: the kernel exists only where the processor has AVX2.
            return unsafe { apply(self, x, kernel) };
        }
        self.apply_with(x, Portable)
    }

    /// This and all that it calls is inlined, to be compiled for the caller's instruction set.
    #[inline(always)]
    fn apply_with(&self, x: &Tensor, kernel: impl Kernel) -> ModelResult<Tensor> {
        let pictures = Pictures::of(x)?;
        let [count, height, width, channels] = pictures.size();
        if channels != self.inputs {
            return Err(format!("a layer takes {} channels, not {channels}", self.inputs).into());
        }
        let places @ [down, across] = self.window.places([height, width])?;
        let mut values = vec![0.0; count * down * across * self.outputs];
        for (picture, output) in
            pictures.iter().zip(values.chunks_mut(down * across * self.outputs))
        {
            let input = self.padded(picture, width * channels);
            if self.is_winograd {
                winograd::run(self, &input, places, output, kernel);
            } else {
                direct::run(self, &input, places, output, kernel);
            }
        }
        Pictures::tensor([count, down, across, self.outputs], values)
    }

    /// Both methods may read up to one row and one column more than the padding.
    #[inline(always)]
    fn padded(&self, picture: &[f32], row: usize) -> Padded {
        let [above, left, below, right] = self.window.pads;
        let pitch = row + (left + right + 1) * self.inputs;
        let mut values = vec![0; (above + picture.len() / row + below + 1) * pitch];
        let unit = peak(picture).max(1e-30) / FULL_SCALE;
        let targets = values[above * pitch + left * self.inputs..].chunks_mut(pitch);
        for (row, target) in picture.chunks(row).zip(targets) {
            for (value, target) in row.iter().zip(target) {
                *target = rounded(value * unit.recip());
            }
        }
        Padded { values, pitch, unit }
    }

    /// Writes the `sums` of the panel at `index` to the channels of a `pixel`.
    #[inline(always)]
    fn finish(&self, index: usize, sums: &[i32; LANES], unit: f32, pixel: &mut [f32]) {
        let (Panel { units, biases, .. }, mut results) = (&self.panels[index], [0.0; LANES]);
        for lane in 0..LANES {
            let value = sums[lane] as f32 * (units[lane] * unit) + biases[lane];
            results[lane] = if value > self.floor { value } else { self.floor };
        }
        let channels = &mut pixel[index * LANES..self.outputs];
        match channels.first_chunk_mut() {
            Some(whole) => *whole = results,
            None => channels.copy_from_slice(&results[..channels.len()]),
        }
    }
}

/// The largest magnitude. Floats without their sign sort as their bits do, which vectorises.
#[inline(always)]
fn peak(values: &[f32]) -> f32 {
    let mut largest = 0;
    for value in values {
        largest = value.abs().to_bits().max(largest);
    }
    f32::from_bits(largest)
}

/// The nearest integer. Adding 1.5 × 2²³ leaves it in the low bits; unlike `as`, this vectorises.
#[inline(always)]
fn rounded(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array4};

    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_definition() {
        let mut dice = fastrand::Rng::with_seed(1);
        for case in 0..80 {
            let [count, inputs, outputs] = [3, 6, 40].map(|most| dice.usize(1..most));
            let [rows, columns, height, width] = [1..5, 1..5, 4..14, 4..14].map(|n| dice.usize(n));
            let (inputs, rows, columns, longest) =
                if case % 4 == 0 { (32, 3, 3, 1) } else { (inputs, rows, columns, 2) };
            let window = Window {
                size: [rows, columns],
                stride: [(); 2].map(|()| dice.usize(1..=longest)),
                pads: [(); 4].map(|()| dice.usize(0..3)),
            };
            let mut noise = |shape| Array4::from_shape_simple_fn(shape, || dice.f32() - 0.5);
            let (x, weights) =
                (noise([count, inputs, height, width]), noise([outputs, inputs, rows, columns]));
            let bias: Tensor = Array1::from_shape_fn(outputs, |at| at as f32).into_dyn().into();
            let conv = Conv::new(window, weights.view(), Some(&bias));
            let input: Tensor = x.clone().into_dyn().into();
            let result = conv.apply(&input).unwrap();
            assert_eq!(result, conv.apply_with(&input, Portable).unwrap());
            for (at, value) in result.indexed_iter() {
                let source = |axis: usize, offset: usize| {
                    (at[2 + axis] * window.stride[axis] + offset).wrapping_sub(window.pads[axis])
                };
                let products = weights
                    .index_axis(Axis(0), at[1])
                    .indexed_iter()
                    .map(|(tap, w)| {
                        w * x
                            .get([at[0], tap.0, source(0, tap.1), source(1, tap.2)])
                            .unwrap_or(&0.0)
                    })
                    .sum::<f32>();
                assert!((products + bias[at[1]] - value).abs() < 5e-3);
            }
        }
    }

    #[test]
    fn the_largest_sum_does_not_overflow() {
        let window = Window { size: [3, 3], stride: [1, 1], pads: [0; 4] };
        let ones = Array4::ones([1, 512, 3, 3]);
        let sum = Conv::new(window, ones.view(), None).apply(&ones.into_dyn().into()).unwrap();
        assert!((sum.sum() / 4608.0 - 1.0).abs() < 0.01);
    }
}
