//! How floats become 16-bit integers.

/// The largest input, as an integer.
pub(super) const FULL_SCALE: f32 = 4095.0;
/// Keeps the scale of a filter or a picture of zeros from being zero.
pub(super) const TINY: f32 = 1e-30;

/// The largest magnitude. Floats without their sign sort as their bits do, which vectorises.
#[inline(always)]
pub(super) fn peak(values: &[f32]) -> f32 {
    let mut largest = 0;
    for value in values {
        largest = value.abs().to_bits().max(largest);
    }
    f32::from_bits(largest)
}

/// The nearest integer. Adding 1.5 × 2²³ leaves it in the low bits; unlike `as`, this vectorises.
#[inline(always)]
pub(super) fn rounded(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
