//! Any convolution, straight from its definition. Each row of a window is one run of values.

use super::filters::{Filters, Padded, multiply};
use super::kernel::{Kernel, PIXELS, Sums, Windows};

/// The output pixels whose input stays in the cache while every panel passes over it.
const BLOCK: usize = 16 * PIXELS;

/// A filter by row, column and channel. A row of odd length is filled up with a zero.
pub(super) fn arranged(filter: &[f32], [rows, columns]: [usize; 2]) -> Vec<f32> {
    let inputs = filter.len() / (rows * columns);
    let length = (columns * inputs).next_multiple_of(2);
    let mut arranged = vec![0.0; rows * length];
    for tap in 0..rows * columns {
        let targets = &mut arranged[tap / columns * length + tap % columns * inputs..];
        for (target, weight) in targets.iter_mut().zip(filter[tap..].iter().step_by(rows * columns))
        {
            *target = *weight;
        }
    }
    arranged
}

#[inline(always)]
pub(super) fn run(
    filters: &Filters,
    input: &Padded,
    [_, across]: [usize; 2],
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
                    for (at, sums) in sums.iter().enumerate() {
                        if let Some(pixel) =
                            pixels.get_mut(at * filters.outputs..(at + 1) * filters.outputs)
                        {
                            filters.finish(2 * pair + panel, sums, input.unit, pixel);
                        }
                    }
                }
            }
        }
    }
}
