//! The kernels for x86 processors.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::operands::{Kernel, LANES, PIXELS, Pairs, Sums, Windows};

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn multiply(self, windows: &Windows, weights: &[Pairs], out: &mut Sums) {
        // SAFETY: `self` proves AVX2. The transmuted types are plain integers of one size.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; PIXELS];
            windows.for_each(
                weights,
                #[inline(always)]
                |values, weights| {
                    let weights: [__m256i; 2] = transmute(weights.0);
                    for (sums, both) in sums.iter_mut().zip(values) {
                        let both = _mm256_set1_epi32(both);
                        for (sum, weights) in sums.iter_mut().zip(weights) {
                            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(both, weights));
                        }
                    }
                },
            );
            for (out, sums) in out.iter_mut().zip(sums) {
                *out = transmute::<[__m256i; 2], [i32; LANES]>(sums);
            }
        }
    }
}

/// Proof that the processor has AVX-512 with VNNI, which multiplies and adds in one instruction.
#[derive(Clone, Copy)]
pub struct Vnni(());

impl Vnni {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        has_all.then_some(Self(()))
    }
}

impl Kernel for Vnni {
    #[inline(always)]
    fn multiply(self, windows: &Windows, weights: &[Pairs], out: &mut Sums) {
        // SAFETY: `self` proves the instructions. The transmuted types are plain integers of one size.
        unsafe {
            let mut sums = [_mm512_setzero_si512(); PIXELS];
            windows.for_each(
                weights,
                #[inline(always)]
                |values, weights| {
                    let weights: __m512i = transmute(weights.0);
                    for (sum, both) in sums.iter_mut().zip(values) {
                        *sum = _mm512_dpwssd_epi32(*sum, weights, _mm512_set1_epi32(both));
                    }
                },
            );
            for (out, sums) in out.iter_mut().zip(sums) {
                *out = transmute::<__m512i, [i32; LANES]>(sums);
            }
        }
    }

    /// One panel alone keeps the processor waiting for its loads.
    #[inline(always)]
    fn multiply_two(self, windows: &Windows, weights: [&[Pairs]; 2], out: &mut [Sums; 2]) {
        // SAFETY: as in `multiply`.
        unsafe {
            let mut sums = [[_mm512_setzero_si512(); PIXELS]; 2];
            windows.for_each_of_two(
                weights,
                #[inline(always)]
                |values, weights| {
                    for (sums, weights) in sums.iter_mut().zip(weights) {
                        let weights: __m512i = transmute(weights.0);
                        for (sum, both) in sums.iter_mut().zip(values) {
                            *sum = _mm512_dpwssd_epi32(*sum, weights, _mm512_set1_epi32(both));
                        }
                    }
                },
            );
            *out = transmute::<[[__m512i; PIXELS]; 2], [Sums; 2]>(sums);
        }
    }
}
