//! The innermost loop of a convolution: a few pixels times a few filters, held in registers.
//!
//! Every kernel adds up the same integers, so all give the same result to the last bit.
#![allow(unsafe_code, reason = "this is a kernel")]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

/// The best kernel that needs no detection.
#[cfg(target_arch = "aarch64")]
pub(super) use self::neon::Neon as Baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(super) use self::simd128::Simd128 as Baseline;
#[cfg(not(any(target_arch = "aarch64", target_feature = "simd128")))]
pub(super) use Portable as Baseline;

/// The output pixels and the filters that are computed together.
pub(super) const PIXELS: usize = 6;
pub(super) const LANES: usize = 16;

/// Two neighbouring weights of each filter.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Pairs(pub [[i16; 2]; LANES]);

/// For each window, its sum of products with each filter.
pub(super) type Sums = [[i32; LANES]; PIXELS];

/// The inputs of [`PIXELS`] output pixels. A window has `rows` rows of `pairs` pairs, `pitch` apart.
pub(super) struct Windows<'a> {
    /// Each reaches from its window's first value to its last.
    values: [&'a [i16]; PIXELS],
    rows: usize,
    pairs: usize,
    pitch: usize,
}

impl<'a> Windows<'a> {
    /// The windows that begin at `starts`.
    #[inline(always)]
    pub fn new(
        input: &'a [i16],
        starts: &[usize; PIXELS],
        [rows, pairs]: [usize; 2],
        pitch: usize,
    ) -> Self {
        let extent = (rows - 1) * pitch + 2 * pairs;
        let mut values = [input; PIXELS];
        for (window, &start) in values.iter_mut().zip(starts) {
            *window = &input[start..][..extent];
        }
        Self { values, rows, pairs, pitch }
    }

    /// Calls `multiply` for each of the `weights`, with the two values of each window that they meet.
    #[inline(always)]
    fn for_each(&self, weights: &[Pairs], mut multiply: impl FnMut([i32; PIXELS], &Pairs)) {
        for row in 0..self.rows {
            for (pair, weights) in weights[row * self.pairs..][..self.pairs].iter().enumerate() {
                let at = row * self.pitch + 2 * pair;
                let mut values = [0; PIXELS];
                for (both, window) in values.iter_mut().zip(self.values) {
                    // SAFETY: `new` has checked that a window holds every pair of every row.
                    *both = unsafe { window.as_ptr().add(at).cast::<i32>().read_unaligned() };
                }
                multiply(values, weights);
            }
        }
    }
}

pub(super) trait Kernel: Copy {
    /// Multiplies the `windows` with one panel's `weights`.
    fn multiply(self, windows: &Windows, weights: &[Pairs], sums: &mut Sums);
}

/// For any processor. The compiler turns it into widening multiplications.
#[derive(Clone, Copy)]
#[cfg_attr(any(target_arch = "aarch64", target_feature = "simd128"), allow(dead_code))]
pub(super) struct Portable;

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
