//! The kernel for WebAssembly with 128-bit SIMD. A module cannot detect that: it is built with it
//! or without.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::operands::{Kernel, LANES, Pairs, Sums, Windows};

#[derive(Clone, Copy)]
pub struct Simd128;

/// The sums of the window `FIRST` and the next. With more at once, an x86 processor runs out of
/// registers.
#[inline(always)]
fn multiply_two<const FIRST: usize>(windows: &Windows, weights: &[Pairs], out: &mut Sums) {
    let mut sums = [[i32x4_splat(0); 4]; 2];
    windows.for_each(
        weights,
        #[inline(always)]
        |values, weights| {
            // SAFETY: both types are plain integers of one size.
            let weights: [v128; 4] = unsafe { transmute(weights.0) };
            for (sums, both) in sums.iter_mut().zip([values[FIRST], values[FIRST + 1]]) {
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(both), weights));
                }
            }
        },
    );
    // SAFETY: both types are plain integers of one size.
    [out[FIRST], out[FIRST + 1]] = unsafe { transmute::<[[v128; 4]; 2], [[i32; LANES]; 2]>(sums) };
}

impl Kernel for Simd128 {
    #[inline(always)]
    fn multiply(self, windows: &Windows, weights: &[Pairs], out: &mut Sums) {
        multiply_two::<0>(windows, weights, out);
        multiply_two::<2>(windows, weights, out);
        multiply_two::<4>(windows, weights, out);
    }
}
