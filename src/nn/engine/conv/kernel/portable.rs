//! The kernel for any processor. The compiler turns it into widening multiplications.

use super::operands::{Kernel, LANES, Pairs, Sums, Windows};

#[derive(Clone, Copy)]
#[cfg_attr(any(target_arch = "aarch64", target_feature = "simd128"), allow(dead_code))]
pub struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn multiply(self, windows: &Windows, weights: &[Pairs], sums: &mut Sums) {
        for (window, target) in windows.values.iter().zip(sums) {
            let mut sums = [0_i32; LANES];
            for (row, weights) in weights.chunks(windows.pairs).take(windows.rows).enumerate() {
                let values = window[row * windows.pitch..].as_chunks().0;
                for (&[a, b], Pairs(pairs)) in values.iter().zip(weights) {
                    for (sum, &[u, v]) in sums.iter_mut().zip(pairs) {
                        let product = |x: i16, y: i16| i32::from(x) * i32::from(y);
                        *sum = sum.wrapping_add(product(a, u).wrapping_add(product(b, v)));
                    }
                }
            }
            *target = sums;
        }
    }
}
