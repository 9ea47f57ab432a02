//! The kernel for 64-bit ARM processors, which all have NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::operands::{Kernel, LANES, PIXELS, Pairs, Sums, Windows};

#[derive(Clone, Copy)]
pub struct Neon;

impl Kernel for Neon {
    #[inline(always)]
    fn multiply(self, windows: &Windows, weights: &[Pairs], out: &mut Sums) {
        // SAFETY: each load reads one half of a `Pairs`. The transmuted types are plain integers
        // of one size.
        unsafe {
            // The sums take 24 of the 32 registers, and the weights four.
            let mut sums = [[vdupq_n_s32(0); 4]; PIXELS];
            windows.for_each(
                weights,
                #[inline(always)]
                |values, weights| {
                    // This load parts the first weight of each pair from the second.
                    let weights = weights.0.as_ptr().cast::<i16>();
                    let halves = [vld2q_s16(weights), vld2q_s16(weights.add(LANES))];
                    for (sums, both) in sums.iter_mut().zip(values) {
                        let both = vreinterpret_s16_s32(vdup_n_s32(both));
                        for ([low, high], half) in sums.as_chunks_mut().0.iter_mut().zip(halves) {
                            *low = vmlal_lane_s16::<0>(*low, vget_low_s16(half.0), both);
                            *high = vmlal_high_lane_s16::<0>(*high, half.0, both);
                            *low = vmlal_lane_s16::<1>(*low, vget_low_s16(half.1), both);
                            *high = vmlal_high_lane_s16::<1>(*high, half.1, both);
                        }
                    }
                },
            );
            for (out, sums) in out.iter_mut().zip(sums) {
                *out = transmute::<[int32x4_t; 4], [i32; LANES]>(sums);
            }
        }
    }
}
