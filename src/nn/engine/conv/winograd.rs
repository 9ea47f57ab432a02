//! 3×3 convolution by Winograd's F(2×2, 3×3), as Lavin and Gray (2016) describe it.
//!
//! A tile of 2×2 outputs takes 16 products for each channel instead of 36: its 4×4 inputs and the
//! filter are each transformed, multiplied place by place, and transformed back.

use super::filters::{Filters, Padded, multiply};
use super::kernel::{Kernel, LANES, PIXELS, Sums, Windows};
use crate::nn::engine::spatial::Window;

const PLACES: usize = 16;
/// The tiles that stay in the cache while every panel passes over them.
const BLOCK: usize = 6 * PIXELS;
/// The channels that are transformed together.
const RUN: usize = 16;

/// With few channels, the transforms cost more than they save.
pub(super) fn suits(window: &Window, inputs: usize) -> bool {
    (window.size, window.stride) == ([3, 3], [1, 1]) && inputs >= 32 && inputs.is_multiple_of(RUN)
}

/// A transformed filter, by place and channel.
pub(super) fn arranged(filter: &[f32]) -> Vec<f32> {
    let spread = |[a, b, c]: [f32; 3]| [a, (a + b + c) / 2.0, (a - b + c) / 2.0, c];
    let inputs = filter.len() / 9;
    let mut arranged = vec![0.0; PLACES * inputs];
    for (input, &[top, middle, bottom]) in filter.as_chunks().0.as_chunks().0.iter().enumerate() {
        let (top, middle, bottom) = (spread(top), spread(middle), spread(bottom));
        for column in 0..4 {
            for (row, weight) in
                spread([top[column], middle[column], bottom[column]]).into_iter().enumerate()
            {
                arranged[(4 * row + column) * inputs + input] = weight;
            }
        }
    }
    arranged
}

#[inline(always)]
pub(super) fn run(
    filters: &Filters,
    input: &Padded,
    [down, across]: [usize; 2],
    output: &mut [f32],
    kernel: impl Kernel,
) {
    let channels = filters.inputs;
    let size = PLACES * channels;
    let tiles: Vec<[usize; 2]> =
        (0..down).step_by(2).flat_map(|y| (0..across).step_by(2).map(move |x| [y, x])).collect();
    let mut transformed = vec![0; BLOCK.min(tiles.len().next_multiple_of(PIXELS)) * size];
    let mut products = [[Sums::default(); 2]; PLACES];
    let mut corners = [Sums::default(); 4];
    for block in tiles.chunks(BLOCK) {
        for (&[y, x], target) in block.iter().zip(transformed.chunks_mut(size)) {
            transform(
                &input.values[y * input.pitch + x * channels..],
                input.pitch,
                channels,
                target,
            );
        }
        for (pair, panels) in filters.panels.chunks(2).enumerate() {
            for (tiles, values) in block.chunks(PIXELS).zip(transformed.chunks(PIXELS * size)) {
                let starts = std::array::from_fn(|tile| tile * size);
                for (place, products) in products.iter_mut().enumerate() {
                    let windows =
                        Windows::new(&values[place * channels..], &starts, [1, channels / 2], 0);
                    multiply(kernel, &windows, panels, place * channels / 2, products);
                }
                for panel in 0..panels.len() {
                    transform_back(&products, panel, &mut corners);
                    for (tile, &[top, left]) in tiles.iter().enumerate() {
                        for (corner, sums) in corners.iter().enumerate() {
                            let (y, x) = (top + corner / 2, left + corner % 2);
                            if y < down && x < across {
                                let pixel = &mut output[(y * across + x) * filters.outputs..];
                                filters.finish(2 * pair + panel, &sums[tile], input.unit, pixel);
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Each result is a sum of four inputs, which 16 bits still hold.
#[inline(always)]
fn transform(tile: &[i16], pitch: usize, channels: usize, target: &mut [i16]) {
    #[inline(always)]
    fn mixed([a, b, c, d]: [[i16; RUN]; 4]) -> [[i16; RUN]; 4] {
        let mut out = [[0; RUN]; 4];
        for at in 0..RUN {
            out[0][at] = a[at].wrapping_sub(c[at]);
            out[1][at] = b[at].wrapping_add(c[at]);
            out[2][at] = c[at].wrapping_sub(b[at]);
            out[3][at] = b[at].wrapping_sub(d[at]);
        }
        out
    }
    for first in (0..channels).step_by(RUN) {
        let mut rows = [[[0; RUN]; 4]; 4];
        for (y, row) in rows.iter_mut().enumerate() {
            for (x, run) in row.iter_mut().enumerate() {
                run.copy_from_slice(&tile[y * pitch + x * channels + first..][..RUN]);
            }
            *row = mixed(*row);
        }
        for x in 0..4 {
            for (y, run) in
                mixed([rows[0][x], rows[1][x], rows[2][x], rows[3][x]]).iter().enumerate()
            {
                target[(4 * y + x) * channels + first..][..RUN].copy_from_slice(run);
            }
        }
    }
}

/// For each corner of a tile, one panel's sums of the pixels there. What overflows on the way
/// cancels out again.
#[inline(always)]
fn transform_back(products: &[[Sums; 2]; PLACES], panel: usize, corners: &mut [Sums; 4]) {
    #[inline(always)]
    fn folded([a, b, c, d]: [i32; 4]) -> [i32; 2] {
        [a.wrapping_add(b).wrapping_add(c), b.wrapping_sub(c).wrapping_sub(d)]
    }
    // One flat loop over tiles and lanes, which every compiler target vectorises the plain way.
    for at in 0..PIXELS * LANES {
        let mut rows = [[0; 2]; 4];
        for (row, [a, b, c, d]) in rows.iter_mut().zip(products.as_chunks().0) {
            let product = |place: &[Sums; 2]| place[panel].as_flattened()[at];
            *row = folded([product(a), product(b), product(c), product(d)]);
        }
        for x in 0..2 {
            let [top, bottom] = folded([rows[0][x], rows[1][x], rows[2][x], rows[3][x]]);
            corners[x].as_flattened_mut()[at] = top;
            corners[2 + x].as_flattened_mut()[at] = bottom;
        }
    }
}
