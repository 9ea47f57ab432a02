//! Any convolution, straight from its definition. Each row of a window is one run of values.

use super::filters::{Filters, multiply};
use super::kernel::{Kernel, PIXELS, Sums, Windows};
use super::padded::Padded;

/// The output pixels whose input stays in the cache while every panel passes over it.
const BLOCK: usize = 16 * PIXELS;

/// A `filter` of so many `rows`, each filled up with a zero if its length is odd.
pub(super) fn arranged(filter: &[f32], rows: usize) -> Vec<f32> {
    let mut arranged = Vec::new();
    for row in filter.chunks(filter.len() / rows) {
        arranged.extend(row);
        arranged.resize(arranged.len().next_multiple_of(2), 0.0);
    }
    arranged
}

#[inline(always)]
pub(super) fn run(
    filters: &Filters,
    input: &Padded,
    across: usize,
    output: &mut [f32],
    kernel: impl Kernel,
) {
    let [rows, _] = filters.window.size;
    let [down_by, across_by] = filters.window.stride;
    let size = [rows, filters.panels[0].weights.len() / rows];
    let mut sums = [Sums::default(); 2];
    let mut y = 0;
    let mut x = 0;
    for block in output.chunks_mut(BLOCK * filters.outputs) {
        let mut starts = [0; BLOCK];
        for start in &mut starts[..block.len() / filters.outputs] {
            *start = y * down_by * input.pitch + x * across_by * filters.inputs;
            x += 1;
            if x == across {
                x = 0;
                y += 1;
            }
        }
        for (pair, panels) in filters.panels.chunks(2).enumerate() {
            for (starts, pixels) in
                starts.as_chunks().0.iter().zip(block.chunks_mut(PIXELS * filters.outputs))
            {
                let windows = Windows::new(&input.values, starts, size, input.pitch);
                multiply(kernel, &windows, panels, 0, &mut sums);
                for (panel, sums) in sums[..panels.len()].iter().enumerate() {
                    let finish = filters.finish(2 * pair + panel, input.unit);
                    for (at, sums) in sums.iter().enumerate() {
                        if at * filters.outputs < pixels.len() {
                            finish.write(sums, pixels, at);
                        }
                    }
                }
            }
        }
    }
}
