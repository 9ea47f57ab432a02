//! Convolution in 16-bit integers.
//!
//! Each band of a picture is scaled by its own largest value, and each filter so that no sum can overflow.
//! The error is about a thousandth of a layer's range, and the same on every processor.
#![allow(unsafe_code, reason = "this is a kernel")]

mod direct;
mod filters;
mod integers;
mod kernel;
mod padded;
mod scheme;
mod winograd;

use ndarray::ArrayView4;

use self::filters::Filters;
use self::kernel::Kernel;
use self::padded::Padded;
use self::winograd::Winograd;
use super::spatial::{Pictures, Window};
use super::tensor::Tensor;
use crate::nn::model::ModelResult;

pub(super) struct Conv {
    filters: Filters,
    winograd: Option<Winograd>,
}

impl Conv {
    /// The axes of `weights` are output channel, input channel, row and column.
    pub fn new(window: Window, weights: ArrayView4<f32>, bias: Option<&Tensor>) -> Self {
        let (_, inputs, ..) = weights.dim();
        let winograd = Winograd::new(&window, inputs);
        let filters = Filters::new(window, weights, bias, |filter| match &winograd {
            Some(winograd) => winograd.arranged(filter, inputs),
            None => direct::arranged(filter, window.size[0]),
        });
        Self { filters, winograd }
    }

    /// Does the work of a `Relu` that follows, which saves a pass over the output.
    pub fn absorb_relu(&mut self) {
        self.filters.floor = 0.0;
    }

    /// Runs the fastest kernel that the processor has.
    pub fn apply(&self, x: &Tensor) -> ModelResult<Tensor> {
        #[cfg(target_arch = "x86_64")]
        if let Some(result) = self.apply_vnni(x).or_else(|| self.apply_avx2(x)) {
            return result;
        }
        self.apply_with(x, kernel::Baseline)
    }

    #[cfg(target_arch = "x86_64")]
    fn apply_vnni(&self, x: &Tensor) -> Option<ModelResult<Tensor>> {
        #[target_feature(enable = "avx512vnni,avx512bw,avx512vl")]
        fn apply(conv: &Conv, x: &Tensor, kernel: impl Kernel) -> ModelResult<Tensor> {
            conv.apply_with(x, kernel)
        }
        // SAFETY: the kernel exists only where the processor has these instructions.
        kernel::x86::Vnni::detect().map(|kernel| unsafe { apply(self, x, kernel) })
    }

    #[cfg(target_arch = "x86_64")]
    fn apply_avx2(&self, x: &Tensor) -> Option<ModelResult<Tensor>> {
        #[target_feature(enable = "avx2")]
        fn apply(conv: &Conv, x: &Tensor, kernel: impl Kernel) -> ModelResult<Tensor> {
            conv.apply_with(x, kernel)
        }
        // SAFETY: the kernel exists only where the processor has AVX2.
        kernel::x86::Avx2::detect().map(|kernel| unsafe { apply(self, x, kernel) })
    }

    /// This and all that it calls is inlined, to be compiled for the caller's instruction set.
    #[inline(always)]
    fn apply_with(&self, x: &Tensor, kernel: impl Kernel) -> ModelResult<Tensor> {
        let filters = &self.filters;
        let pictures = Pictures::of(x)?;
        let [count, height, width, channels] = pictures.size();
        if channels != filters.inputs {
            return Err(format!("a layer takes {} channels, not {channels}", filters.inputs).into());
        }
        let [down, across] = filters.window.places([height, width])?;
        let mut values = Vec::with_capacity(count * down * across * filters.outputs);
        for picture in pictures.iter() {
            let mut input = Padded::new(picture, width, channels, filters.window);
            let band = input.places_in_a_band();
            for top in (0..down).step_by(band) {
                let rows = band.min(down - top);
                input.move_to(top, rows);
                let done = values.len();
                values.resize(done + rows * across * filters.outputs, 0.0);
                let output = &mut values[done..];
                match &self.winograd {
                    Some(winograd) => winograd.run(filters, &input, [rows, across], output, kernel),
                    None => direct::run(filters, &input, across, output, kernel),
                }
            }
        }
        Pictures::tensor([count, down, across, filters.outputs], values)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array4, Axis};

    use super::kernel::portable::Portable;
    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_definition() {
        let mut dice = fastrand::Rng::with_seed(1);
        for case in 0..160 {
            let [count, inputs, outputs] = [3, 6, 40].map(|most| dice.usize(1..most));
            let [rows, columns, height, width] = [1..7, 1..7, 6..14, 6..14].map(|n| dice.usize(n));
            // A wide picture is taken in several bands.
            let (width, outputs) = if case % 20 == 0 { (700, 1) } else { (width, outputs) };
            // Only whole vectors of channels go Winograd's way.
            let inputs = if case % 2 == 0 { 16 * (1 + inputs % 2) } else { inputs };
            let window = Window {
                size: [rows, columns],
                stride: [(); 2].map(|()| dice.usize(1..4)),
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
            #[cfg(target_arch = "x86_64")]
            if let Some(by_avx2) = conv.apply_avx2(&input) {
                assert_eq!(result, by_avx2.unwrap());
            }
            // Rounding errors add up over a filter.
            let tolerance = 5e-4 + 1.5e-5 * (inputs * rows * columns) as f32;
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
                assert!((products + bias[at[1]] - value).abs() < tolerance);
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
