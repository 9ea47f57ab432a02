//! Convolution in tiles of up to 2×2 outputs, with one [`Scheme`] down and another across.
//!
//! A tile's inputs and the filter are each transformed, multiplied place by place, and folded into
//! the outputs. A 3×3 filter then takes 16 products for each channel instead of 36, as Lavin and
//! Gray (2016) describe; with a stride of two it takes 25.

use std::cell::Cell;
use std::ops::Range;

use super::filters::{Filters, Finish, multiply};
use super::kernel::{Kernel, LANES, PIXELS, Sums, Windows};
use super::padded::Padded;
use super::scheme::{Product, Scheme, fold};
use crate::nn::engine::spatial::Window;

/// Each axis has at most four groups of products.
const MOST_GROUPS: usize = 16;
/// The tiles that stay in the cache while every panel passes over them.
const BLOCK: usize = 4 * PIXELS;
/// The channels that are transformed together.
const RUN: usize = 16;

thread_local! {
    /// Room for the transformed inputs of a block, kept since clearing it takes time.
    static SCRATCH: Cell<Vec<i16>> = const { Cell::new(Vec::new()) };
}

/// One product down times one across.
struct Place {
    /// The row and column of each input, and its sign. There are one, two or four.
    inputs: Vec<([usize; 2], i16)>,
    /// The index of each tap, and its factor.
    taps: Vec<(usize, f32)>,
}

impl Place {
    fn new(down: &Product, across: &Product, columns: usize) -> Self {
        let mut place = Self { inputs: Vec::new(), taps: Vec::new() };
        for &(y, sign) in &down.inputs {
            place.inputs.extend(across.inputs.iter().map(|&(x, own)| ([y, x], sign * own)));
        }
        for &(y, factor) in &down.taps {
            place.taps.extend(across.taps.iter().map(|&(x, own)| (y * columns + x, factor * own)));
        }
        place
    }
}

pub(super) struct Winograd {
    /// A tile's outputs, down and across.
    tile: [usize; 2],
    /// The count of groups, down and across.
    shape: [usize; 2],
    places: Vec<Place>,
    /// The places that share a sum, row by row.
    groups: Vec<Range<usize>>,
}

/// The first output of a tile.
#[derive(Clone, Copy)]
struct Tile {
    top: usize,
    left: usize,
}

impl Winograd {
    /// `None` if it would save nothing, or if the channels do not fill whole vectors.
    pub fn new(window: &Window, channels: usize) -> Option<Self> {
        let [down, across] = [0, 1].map(|axis| Scheme::new(window.size[axis], window.stride[axis]));
        let tile = [down.outputs, across.outputs];
        if tile == [1, 1] || !channels.is_multiple_of(RUN) {
            return None;
        }
        let mut places = Vec::new();
        let mut groups = Vec::new();
        for rows in &down.groups {
            for columns in &across.groups {
                let first = places.len();
                for row in rows {
                    places.extend(columns.iter().map(|own| Place::new(row, own, window.size[1])));
                }
                groups.push(first..places.len());
            }
        }
        Some(Self { tile, shape: [down.groups.len(), across.groups.len()], places, groups })
    }

    /// A transformed filter, by place and channel. `filter` goes by tap and channel.
    pub fn arranged(&self, filter: &[f32], channels: usize) -> Vec<f32> {
        let mut arranged = vec![0.0; self.places.len() * channels];
        for (place, targets) in self.places.iter().zip(arranged.chunks_mut(channels)) {
            for &(tap, factor) in &place.taps {
                for (target, weight) in targets.iter_mut().zip(&filter[tap * channels..]) {
                    *target += factor * weight;
                }
            }
        }
        arranged
    }

    #[inline(always)]
    pub fn run(
        &self,
        filters: &Filters,
        input: &Padded,
        [down, across]: [usize; 2],
        output: &mut [f32],
        kernel: impl Kernel,
    ) {
        let channels = filters.inputs;
        let size = self.places.len() * channels;
        let mut tiles = Vec::new();
        for top in (0..down).step_by(self.tile[0]) {
            tiles.extend((0..across).step_by(self.tile[1]).map(|left| Tile { top, left }));
        }
        let mut transformed = SCRATCH.take();
        transformed.resize(transformed.len().max(BLOCK * size), 0);
        let mut sums = [[Sums::default(); 2]; MOST_GROUPS];
        let mut corners = [Sums::default(); 4];
        for block in tiles.chunks(BLOCK) {
            self.transform(filters, input, block, &mut transformed);
            for (pair, panels) in filters.panels.chunks(2).enumerate() {
                for (tiles, values) in block.chunks(PIXELS).zip(transformed.chunks(PIXELS * size)) {
                    let starts = std::array::from_fn(|tile| tile * size);
                    let lacks_second_row = tiles[0].top + 1 == down;
                    for (at, (group, sums)) in self.groups.iter().zip(&mut sums).enumerate() {
                        if lacks_second_row && self.for_second_row().contains(&at) {
                            continue;
                        }
                        let first = group.start * channels;
                        let pairs = group.len() * channels / 2;
                        let windows = Windows::new(&values[first..], &starts, [1, pairs], 0);
                        multiply(kernel, &windows, panels, first / 2, sums);
                    }
                    for panel in 0..panels.len() {
                        self.fold(&sums, panel, &mut corners);
                        let finish = filters.finish(2 * pair + panel, input.unit);
                        self.write(tiles, &corners, &finish, [down, across], output);
                    }
                }
            }
        }
        SCRATCH.set(transformed);
    }

    /// Writes those `corners` of the `tiles` that lie within the output.
    #[inline(always)]
    fn write(
        &self,
        tiles: &[Tile],
        corners: &[Sums; 4],
        finish: &Finish,
        [down, across]: [usize; 2],
        output: &mut [f32],
    ) {
        for (at, Tile { top, left }) in tiles.iter().enumerate() {
            for (corner, sums) in corners.iter().enumerate() {
                let (y, x) = (corner / 2, corner % 2);
                let is_in_tile = y < self.tile[0] && x < self.tile[1];
                if is_in_tile && top + y < down && left + x < across {
                    finish.write(&sums[at], output, (top + y) * across + left + x);
                }
            }
        }
    }

    /// The groups that count only for a tile's second row.
    fn for_second_row(&self) -> Range<usize> {
        self.shape[1]..2 * self.shape[1]
    }

    /// Writes the inputs of the `tiles` to `out`, by tile, place and channel.
    #[inline(always)]
    fn transform(&self, filters: &Filters, input: &Padded, tiles: &[Tile], out: &mut [i16]) {
        let runs = filters.inputs / RUN;
        let offset = |[y, x]: [usize; 2]| y * input.pitch / RUN + x * runs;
        let [down_by, across_by] = filters.window.stride;
        let mut starts = [0; BLOCK];
        for (start, tile) in starts.iter_mut().zip(tiles) {
            *start = offset([tile.top * down_by, tile.left * across_by]);
        }
        let starts = &starts[..tiles.len()];
        let values = input.values.as_chunks().0;
        let pitch = self.places.len() * runs;
        for (index, place) in self.places.iter().enumerate() {
            for run in 0..runs {
                let term = |(at, sign)| (&values[offset(at) + run..], sign);
                let out = &mut out.as_chunks_mut().0[index * runs + run..];
                match place.inputs[..] {
                    [a] => add_up([term(a)], starts, out, pitch),
                    [a, b] => add_up([term(a), term(b)], starts, out, pitch),
                    [a, b, c, d] => {
                        add_up([term(a), term(b), term(c), term(d)], starts, out, pitch)
                    }
                    _ => unreachable!("a product has one or two inputs along each axis"),
                }
            }
        }
    }

    /// For each corner of a tile, one panel's sums of the pixels there.
    #[inline(always)]
    fn fold(&self, sums: &[[Sums; 2]; MOST_GROUPS], panel: usize, corners: &mut [Sums; 4]) {
        match self.shape {
            [1, 3] => fold_both_ways::<1, 3>(sums, panel, corners),
            [1, 4] => fold_both_ways::<1, 4>(sums, panel, corners),
            [3, 1] => fold_both_ways::<3, 1>(sums, panel, corners),
            [3, 3] => fold_both_ways::<3, 3>(sums, panel, corners),
            [3, 4] => fold_both_ways::<3, 4>(sums, panel, corners),
            [4, 1] => fold_both_ways::<4, 1>(sums, panel, corners),
            [4, 3] => fold_both_ways::<4, 3>(sums, panel, corners),
            [4, 4] => fold_both_ways::<4, 4>(sums, panel, corners),
            _ => unreachable!("an axis has one, three or four groups"),
        }
    }
}

/// For each of the `starts`, writes the signed sum of the `terms` there. The first sign is plus.
/// 16 bits still hold a sum of four inputs.
#[inline(always)]
fn add_up<const TERMS: usize>(
    terms: [(&[[i16; RUN]], i16); TERMS],
    starts: &[usize],
    out: &mut [[i16; RUN]],
    pitch: usize,
) {
    for (tile, &start) in starts.iter().enumerate() {
        let mut sums = terms[0].0[start];
        for &(values, sign) in &terms[1..] {
            for (sum, value) in sums.iter_mut().zip(&values[start]) {
                *sum += sign * value;
            }
        }
        out[tile * pitch] = sums;
    }
}

#[inline(always)]
fn fold_both_ways<const DOWN: usize, const ACROSS: usize>(
    sums: &[[Sums; 2]; MOST_GROUPS],
    panel: usize,
    corners: &mut [Sums; 4],
) {
    // One flat loop over tiles and lanes, which every compiler target vectorises the plain way.
    for at in 0..PIXELS * LANES {
        let mut columns = [[0; DOWN]; 2];
        for y in 0..DOWN {
            let mut row = [0; ACROSS];
            for (x, sum) in row.iter_mut().enumerate() {
                *sum = sums[y * ACROSS + x][panel].as_flattened()[at];
            }
            [columns[0][y], columns[1][y]] = fold(row);
        }
        for (x, column) in columns.into_iter().enumerate() {
            let [top, bottom] = fold(column);
            corners[x].as_flattened_mut()[at] = top;
            corners[2 + x].as_flattened_mut()[at] = bottom;
        }
    }
}
