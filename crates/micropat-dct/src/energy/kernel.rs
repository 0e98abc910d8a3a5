//! Pixels to energies, a row of cells at a time, a cell to a lane.
//!
//! Each lane does the same IEEE operations in the same order, with no fused multiply-add.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use ndarray::Array3;

use crate::Grey;
use crate::block::{BLOCK, MAX_LANES, columns_of, dct4};

/// How many values a cell has.
pub const CHANNELS: usize = 18;

/// The channel that holds a cell's mean level. All others are energies.
pub const MEAN: usize = 0;

const BRIGHT: usize = 16;
const DARK: usize = 17;

/// The blocks of a cell cover this many rows and columns of pixels.
const REACH: usize = 2 * BLOCK - 1;

/// Fills a map from blocks that are `STEP` pixels apart.
#[simd]
pub(super) fn fill<S: Simd, const STEP: usize>(simd: S, image: &Grey, map: &mut Array3<f32>) {
    let (_, rows, columns) = map.dim();
    let map = map.as_slice_mut().expect("a new array is contiguous");
    // The blocks of the last cell reach into one more.
    let stride = (columns + 1).next_multiple_of(MAX_LANES) + MAX_LANES;
    let mut line = vec![0.0; BLOCK * stride];
    let mut lines = vec![0.0; REACH * BLOCK * stride];
    let mut last = [0.0; MAX_LANES];

    for row in 0..rows {
        // The last three lines of one row of cells are the first three of the next.
        lines.copy_within(BLOCK * BLOCK * stride.., 0);
        for y in if row == 0 { 0 } else { REACH - BLOCK }..REACH {
            read_mirrored(image, BLOCK * row + y, &mut line[..BLOCK * columns + BLOCK - 1]);
            split_columns(simd, &line, &mut lines[y * BLOCK * stride..][..BLOCK * stride]);
        }
        let lanes = S::f32s::LEN;
        for x in (0..columns).step_by(lanes) {
            let cells = cells::<S, STEP>(simd, &lines[x..], stride);
            for (channel, values) in cells.into_iter().enumerate() {
                let out = &mut map[(channel * rows + row) * columns..][x..columns];
                if out.len() >= lanes {
                    values.store_slice(&mut out[..lanes]);
                } else {
                    values.store_slice(&mut last[..lanes]);
                    out.copy_from_slice(&last[..out.len()]);
                }
            }
        }
    }
}

/// A line of the image, in 8-bit levels, once a row and a column are added before it and as many as
/// are needed after it.
#[inline(always)]
fn read_mirrored(image: &Grey, y: usize, line: &mut [f32]) {
    let (height, width) = image.dim();
    let source = |padded: usize, len: usize| match padded.saturating_sub(1) {
        at if at < len => at,
        at => (2 * len).saturating_sub(at + 1),
    };
    image.read_row(source(y, height), &mut line[1..]);
    for x in std::iter::once(0).chain(width + 1..line.len()) {
        line[x] = line[1 + source(x, width)];
    }
    let gain = image.gain();
    if gain != 1.0 {
        line.iter_mut().for_each(|value| *value *= gain);
    }
}

/// Gives each cell's first pixel, then each cell's second, and so on.
#[inline(always)]
fn split_columns<S: Simd>(simd: S, line: &[f32], out: &mut [f32]) {
    let (lanes, stride) = (S::f32s::LEN, out.len() / BLOCK);
    for x in (0..stride - MAX_LANES).step_by(lanes) {
        for (column, values) in columns_of(simd, &line[BLOCK * x..]).into_iter().enumerate() {
            values.store_slice(&mut out[column * stride + x..][..lanes]);
        }
    }
}

/// The channels of the first cells in some split lines.
#[inline(always)]
fn cells<S: Simd, const STEP: usize>(simd: S, lines: &[f32], stride: usize) -> [S::f32s; CHANNELS] {
    let zero = S::f32s::splat(simd, 0.0);
    let mut sums = [zero; CHANNELS];
    for top in (0..BLOCK).step_by(STEP) {
        // Blocks that lie side by side share the transforms of their columns.
        let mut down = [[zero; BLOCK]; REACH];
        for (x, down) in down.iter_mut().enumerate().take(2 * BLOCK - STEP) {
            for (y, pixels) in down.iter_mut().enumerate() {
                let at = ((top + y) * BLOCK + x % BLOCK) * stride + x / BLOCK;
                *pixels = S::f32s::from_slice(simd, &lines[at..][..S::f32s::LEN]);
            }
            *down = dct4::<S>(*down);
        }
        for left in (0..BLOCK).step_by(STEP) {
            add_block::<S>(&down[left..][..BLOCK], &mut sums, zero);
        }
    }
    // Coefficients are four times the orthonormal ones, and the spot lacks its 1 / √3 as well.
    let scale = (STEP * STEP) as f32 / 256.0;
    for (channel, sum) in sums.iter_mut().enumerate() {
        *sum *= if channel < BRIGHT { scale } else { scale / 3.0 };
    }
    sums
}

#[inline(always)]
fn add_block<S: Simd>(down: &[[S::f32s; BLOCK]], sums: &mut [S::f32s; CHANNELS], zero: S::f32s) {
    let mut block = [zero; BLOCK * BLOCK];
    for v in 0..BLOCK {
        let row = dct4::<S>([down[0][v], down[1][v], down[2][v], down[3][v]]);
        block[BLOCK * v..][..BLOCK].copy_from_slice(&row);
    }
    sums[MEAN] += block[0];
    for index in 1..BLOCK * BLOCK {
        sums[index] += block[index] * block[index];
    }
    let spot = block[10] - block[2] - block[8];
    let (bright, dark) = (spot.max(zero), spot.min(zero));
    sums[BRIGHT] += bright * bright;
    sums[DARK] += dark * dark;
}
