//! The inner loop of every warp: bilinear samples in fixed point, a tile's row at a time.
//!
//! This takes 9 ms for a page, and `imageproc::geometric_transformations::warp` 39 ms.
#![allow(unsafe_code, reason = "this is a kernel")]

use image::GrayImage;
use multiversion::multiversion;

use super::plane::Plane;
use super::point::Point;

/// The side of the tiles within which a warp is taken to be bilinear.
pub(super) const TILE: usize = 8;
/// Places are whole multiples of 2⁻⁸ pixels.
const ONE: i32 = 256;

/// A plane whose tiles have their corners at `mesh`, row by row, on `picture`.
///
/// Each value is the mean of `across` times `down` samples. Past an edge, the edge repeats.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn resample(
    picture: &GrayImage,
    mesh: &[Point],
    size: [usize; 2],
    samples: [usize; 2],
) -> Plane {
    let [width, height] = size;
    let [across, down] = samples;
    let pitch = width.div_ceil(TILE) + 1;
    let unit = 1.0 / (255 * 65_536 * across * down) as f32;
    // For each of a pixel's samples in a row, the shares of the way across the tile.
    let shares: Vec<[f32; TILE]> = (0..across)
        .map(|sample| {
            std::array::from_fn(|x| ((x * across + sample) as f32 + 0.5) / (TILE * across) as f32)
        })
        .collect();
    let mut values = vec![0.0; width * height];
    for (band, rows) in values.chunks_mut(TILE * width.max(1)).enumerate() {
        for column in 0..pitch - 1 {
            let corner = |down: usize, across: usize| mesh[(band + down) * pitch + column + across];
            let [a, b, c, d] = [corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)];
            for (y, row) in rows.chunks_mut(width).enumerate() {
                let mut sums = [0; TILE];
                for line in y * down..(y + 1) * down {
                    let share = (line as f32 + 0.5) / (TILE * down) as f32;
                    for shares in &shares {
                        add_samples(
                            picture,
                            [a.lerp(d, share), b.lerp(c, share)],
                            shares,
                            &mut sums,
                        );
                    }
                }
                let means = sums.map(|sum| sum as f32 * unit);
                let row = &mut row[column * TILE..];
                match row.first_chunk_mut() {
                    Some(whole) => *whole = means,
                    None => copy_part(means, row),
                }
            }
        }
    }
    Plane { width, height, values }
}

/// Kept apart, or else the compiler makes a slow call of the whole copies too.
#[inline(never)]
fn copy_part(means: [f32; TILE], row: &mut [f32]) {
    row.copy_from_slice(&means[..row.len()]);
}

/// Adds the tones at `shares` of the way along a line, times 2¹⁶, to `sums`.
#[inline(always)]
fn add_samples(
    picture: &GrayImage,
    [from, to]: [Point; 2],
    shares: &[f32; TILE],
    sums: &mut [i32; TILE],
) {
    let (pixels, columns, rows) = (&picture.as_raw()[..], picture.width(), picture.height());
    let (xs, ys) = (places(from.x, to.x, shares, columns), places(from.y, to.y, shares, rows));
    let below = if rows > 1 { columns as usize } else { 0 };
    let (mut starts, mut upper, mut lower) = ([0; TILE], [0; TILE], [0; TILE]);
    for at in 0..TILE {
        starts[at] = (ys[at] >> 8) as u32 * columns + (xs[at] >> 8) as u32;
    }
    if columns > 1 {
        // SAFETY: `places` stay short of the last column and, if there are several, of the last row.
        let pair = |at: usize| unsafe { pixels.as_ptr().add(at).cast::<[u8; 2]>().read() };
        for at in 0..TILE {
            upper[at] = u16::from_le_bytes(pair(starts[at] as usize));
            lower[at] = u16::from_le_bytes(pair(starts[at] as usize + below));
        }
    } else {
        for at in 0..TILE {
            upper[at] = pixels[starts[at] as usize].into();
            lower[at] = pixels[starts[at] as usize + below].into();
        }
    }
    for at in 0..TILE {
        let mix = |first: i32, second: i32, place: i32| {
            first * ONE + (second - first) * (place & (ONE - 1))
        };
        let along = |pair: u16| mix(i32::from(pair & 255), i32::from(pair >> 8), xs[at]);
        sums[at] += mix(along(upper[at]), along(lower[at]), ys[at]);
    }
}

/// Places along one axis, from the first pixel's centre and short of the last one's.
#[inline(always)]
fn places(from: f32, to: f32, shares: &[f32; TILE], side: u32) -> [i32; TILE] {
    let last = (side as f32 - 1.0).next_down().clamp(0.0, 8e6);
    let mut places = [0; TILE];
    for at in 0..TILE {
        let place = from - 0.5 + (to - from) * shares[at];
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < last { place } else { last };
        // SAFETY: the comparisons leave no NaN, and nothing above 8e6 × 256, which `i32` holds.
        places[at] = unsafe { (place * ONE as f32).to_int_unchecked() };
    }
    places
}
