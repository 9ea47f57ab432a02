//! The innermost loop of a convolution: a few pixels times a few filters, held in registers.
//!
//! Every kernel adds up the same integers, so all give the same result to the last bit.
#![allow(unsafe_code, reason = "this is a kernel")]

#[cfg(target_arch = "aarch64")]
mod neon;
mod operands;
pub(super) mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

pub(super) use self::operands::{Kernel, LANES, PIXELS, Pairs, Sums, Windows};

// The best kernel that needs no detection.
#[cfg(target_arch = "aarch64")]
pub(super) use self::neon::Neon as Baseline;
#[cfg(not(any(target_arch = "aarch64", target_feature = "simd128")))]
pub(super) use self::portable::Portable as Baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(super) use self::simd128::Simd128 as Baseline;
