//! The innermost loop of a convolution: a few pixels times a few filters, held in registers.
#![allow(unsafe_code, reason = "this is a kernel")]

/// The output pixels and the filters that are computed together.
pub(super) const PIXELS: usize = 6;
pub(super) const LANES: usize = 16;

/// Two neighbouring weights of each filter.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Pairs(pub [[i16; 2]; LANES]);

pub(super) trait Kernel: Copy {
    /// For each window in `input`, its sum of products with each filter.
    ///
    /// A window begins at one of `starts` and has `rows` rows, `pitch` apart.
    fn sums(
        self,
        input: &[i16],
        starts: &[usize; PIXELS],
        rows: usize,
        pitch: usize,
        weights: &[Pairs],
    ) -> [[i32; LANES]; PIXELS];
}

/// For any processor. The compiler turns it into widening multiplications.
#[derive(Clone, Copy)]
#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), allow(dead_code))]
pub(super) struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn sums(
        self,
        input: &[i16],
        starts: &[usize; PIXELS],
        rows: usize,
        pitch: usize,
        weights: &[Pairs],
    ) -> [[i32; LANES]; PIXELS] {
        starts.map(|start| {
            let mut sums = [0_i32; LANES];
            for (row, weights) in weights.chunks(weights.len() / rows).enumerate() {
                let values = input[start + row * pitch..].as_chunks().0;
                for (&[a, b], Pairs(pairs)) in values.iter().zip(weights) {
                    for (sum, &[u, v]) in sums.iter_mut().zip(pairs) {
                        let product = |x: i16, y: i16| i32::from(x) * i32::from(y);
                        *sum = sum.wrapping_add(product(a, u).wrapping_add(product(b, v)));
                    }
                }
            }
            sums
        })
    }
}

/// Proof that the processor has AVX2.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for Avx2 {
    #[inline(always)]
    fn sums(
        self,
        input: &[i16],
        starts: &[usize; PIXELS],
        rows: usize,
        pitch: usize,
        weights: &[Pairs],
    ) -> [[i32; LANES]; PIXELS] {
        use std::arch::x86_64::*;
        use std::mem::transmute;

        let pairs = (weights.len() as u32 / rows as u32) as usize;
        let extent = (rows - 1) * pitch + 2 * pairs;
        let mut windows = [input.as_ptr(); PIXELS];
        for (window, &start) in windows.iter_mut().zip(starts) {
            *window = input[start..][..extent].as_ptr();
        }
        // SAFETY: `self` proves AVX2. Every read lies within `extent` of its window's start, which
        // the slicing above has checked. The transmuted types are plain integers of one size.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; PIXELS];
            for row in 0..rows {
                for (pair, weights) in weights[row * pairs..][..pairs].iter().enumerate() {
                    let weights: [__m256i; 2] = transmute(weights.0);
                    for (sums, window) in sums.iter_mut().zip(windows) {
                        let both = window.add(row * pitch + 2 * pair).cast::<i32>();
                        let both = _mm256_set1_epi32(both.read_unaligned());
                        for (sum, weights) in sums.iter_mut().zip(weights) {
                            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(both, weights));
                        }
                    }
                }
            }
            transmute(sums)
        }
    }
}

/// For WebAssembly with 128-bit SIMD, which a module cannot detect: it is built with it or without.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[derive(Clone, Copy)]
pub(super) struct Simd128;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Simd128 {
    /// The sums of two windows. With more at once, an x86 processor runs out of registers.
    #[inline(always)]
    fn two_sums(
        input: &[i16],
        [first, second]: [usize; 2],
        rows: usize,
        pitch: usize,
        weights: &[Pairs],
    ) -> [[i32; LANES]; 2] {
        use std::arch::wasm32::*;
        use std::mem::transmute;

        let pairs = weights.len() / rows;
        let extent = (rows - 1) * pitch + 2 * pairs;
        let windows = [input[first..][..extent].as_ptr(), input[second..][..extent].as_ptr()];
        // SAFETY: every read lies within `extent` of its window's start, which the slicing above
        // has checked. The transmuted types are plain integers of one size.
        unsafe {
            let mut sums = [[i32x4_splat(0); 4]; 2];
            for row in 0..rows {
                for (pair, weights) in weights[row * pairs..][..pairs].iter().enumerate() {
                    let weights: [v128; 4] = transmute(weights.0);
                    for (sums, window) in sums.iter_mut().zip(windows) {
                        let both = v128_load32_splat(window.add(row * pitch + 2 * pair).cast());
                        for (sum, weights) in sums.iter_mut().zip(weights) {
                            *sum = i32x4_add(*sum, i32x4_dot_i16x8(both, weights));
                        }
                    }
                }
            }
            transmute(sums)
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Kernel for Simd128 {
    #[inline(always)]
    fn sums(
        self,
        input: &[i16],
        starts: &[usize; PIXELS],
        rows: usize,
        pitch: usize,
        weights: &[Pairs],
    ) -> [[i32; LANES]; PIXELS] {
        // A loop would clear and copy the result, and a browser calls a function for each.
        let [a, b] = Self::two_sums(input, [starts[0], starts[1]], rows, pitch, weights);
        let [c, d] = Self::two_sums(input, [starts[2], starts[3]], rows, pitch, weights);
        let [e, f] = Self::two_sums(input, [starts[4], starts[5]], rows, pitch, weights);
        [a, b, c, d, e, f]
    }
}

/// The best kernel that needs no detection.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(super) const BASELINE: Simd128 = Simd128;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub(super) const BASELINE: Portable = Portable;
