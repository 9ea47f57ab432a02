//! The kernels for x86 processors.

use std::arch::asm;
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
        // SAFETY: `self` proves AVX2, and a window holds every pair of every row. The transmuted
        // types are plain integers of one size.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; PIXELS];
            for row in 0..windows.rows {
                let mut ends = [std::ptr::null(); PIXELS];
                for (end, window) in ends.iter_mut().zip(windows.values) {
                    *end = window.as_ptr().add(row * windows.pitch + 2 * windows.pairs);
                }
                add_row(&mut sums, ends, &weights[row * windows.pairs..][..windows.pairs]);
            }
            for (out, sums) in out.iter_mut().zip(sums) {
                *out = transmute::<[__m256i; 2], [i32; LANES]>(sums);
            }
        }
    }
}

/// The instructions for one window: its pair of values times both halves of the weights.
macro_rules! one_window {
    ($end:literal, $low:literal, $high:literal) => {
        concat!(
            "vpbroadcastd {values}, [{",
            $end,
            "} + 4 * {at}]\n",
            "vpmaddwd {products}, {values}, {low}\n",
            "vpaddd {",
            $low,
            "}, {",
            $low,
            "}, {products}\n",
            "vpmaddwd {products}, {values}, {high}\n",
            "vpaddd {",
            $high,
            "}, {",
            $high,
            "}, {products}\n",
        )
    };
}

/// Adds the products of one row of each window with the `weights` to its `sums`.
///
/// This needs all 16 registers. Given intrinsics, the compiler keeps some sums in memory.
///
/// # Safety
///
/// Before each of the `ends` lie two values for each of the `weights`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn add_row(
    sums: &mut [[__m256i; 2]; PIXELS],
    ends: [*const i16; PIXELS],
    weights: &[Pairs],
) {
    if weights.is_empty() {
        return;
    }
    // SAFETY: it reads the `weights` and those values, and writes only the registers that it names.
    unsafe {
        asm!(
            "2:",
            "vmovdqa {low}, [{weights}]",
            "vmovdqa {high}, [{weights} + 32]",
            one_window!("a", "a_low", "a_high"),
            one_window!("b", "b_low", "b_high"),
            one_window!("c", "c_low", "c_high"),
            one_window!("d", "d_low", "d_high"),
            one_window!("e", "e_low", "e_high"),
            one_window!("f", "f_low", "f_high"),
            "add {weights}, 64",
            "inc {at}",
            "jnz 2b",
            a = in(reg) ends[0],
            a_low = inout(ymm_reg) sums[0][0],
            a_high = inout(ymm_reg) sums[0][1],
            b = in(reg) ends[1],
            b_low = inout(ymm_reg) sums[1][0],
            b_high = inout(ymm_reg) sums[1][1],
            c = in(reg) ends[2],
            c_low = inout(ymm_reg) sums[2][0],
            c_high = inout(ymm_reg) sums[2][1],
            d = in(reg) ends[3],
            d_low = inout(ymm_reg) sums[3][0],
            d_high = inout(ymm_reg) sums[3][1],
            e = in(reg) ends[4],
            e_low = inout(ymm_reg) sums[4][0],
            e_high = inout(ymm_reg) sums[4][1],
            f = in(reg) ends[5],
            f_low = inout(ymm_reg) sums[5][0],
            f_high = inout(ymm_reg) sums[5][1],
            weights = inout(reg) weights.as_ptr() => _,
            at = inout(reg) weights.len().wrapping_neg() => _,
            low = out(ymm_reg) _,
            high = out(ymm_reg) _,
            values = out(ymm_reg) _,
            products = out(ymm_reg) _,
            options(readonly, nostack),
        );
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
