//! The fused kernel: pixels to AC and DC patterns, a row of blocks at a time, a block to a lane.
//!
//! Coefficients never leave the cache. Each lane does the same IEEE operations in the same order,
//! with no fused multiply-add, so the patterns do not depend on the SIMD level.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::block::{BLOCK, MAX_LANES, columns_of, dct4};
use crate::params::MAX_PATTERN_LEN;
use crate::{AcPattern, DcDifference, DcTies, Error, Grey, Params, Quantise, Result, Rounding};

/// The names of the values in a DC pattern: the eight neighbours, then the mean of all nine blocks.
pub const DIRECTIONS: [&str; 9] = ["nw", "n", "ne", "e", "se", "s", "sw", "w", "mean"];

/// The (row, column) of each neighbour among the 3×3 blocks.
const NEIGHBOURS: [(usize, usize); 8] =
    [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];

// Coefficients are numbered row by row.
const GROUPS: [[usize; 3]; 3] = [[1, 2, 3], [4, 8, 12], [5, 10, 15]];
const ZIG_ZAG: [usize; MAX_PATTERN_LEN] = [1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15];

/// A pattern's values, padded with zeros.
pub(crate) type Key = [i16; MAX_PATTERN_LEN];

/// The two kinds of pattern. Pairs of things are indexed by kind, AC first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Ac,
    Dc,
}

/// The patterns of one row of blocks. A row of DC patterns starts at its second block.
pub(crate) struct PatternRow<'a> {
    pub kind: Kind,
    pub row: usize,
    pub len: usize,
    /// The padded length of the row.
    pub stride: usize,
    /// Every pattern's first value, then every pattern's second, and so on.
    pub planes: &'a [i32],
}

impl PatternRow<'_> {
    pub fn key(&self, index: usize) -> Key {
        let mut key = Key::default();
        let values = self.planes[index..].iter().step_by(self.stride);
        key.iter_mut().zip(values).for_each(|(out, &value)| *out = value as i16);
        key
    }
}

/// What the kernel's unscaled coefficients are divided by to normalise them: see [`unit`].
#[derive(Clone, Copy)]
pub(crate) enum Units<'a> {
    Uniform(f32),
    /// One for each block, row by row.
    PerBlock(&'a [f32]),
}

/// The size, in the kernel's unscaled coefficients, of a normalised coefficient of 1.
pub(crate) fn unit(
    image: &Grey,
    params: &Params,
    own_mean: f64,
    collection_mean: f64,
) -> Result<f32> {
    if !params.normalise_luminance || own_mean == 0.0 {
        Ok(image.dc_unit() as f32)
    } else if own_mean < 0.0 {
        Err(Error::NegativeMean(own_mean))
    } else {
        Ok((image.dc_unit() * own_mean / collection_mean) as f32)
    }
}

/// Hands `sink` the patterns that `band` completes: the AC patterns of its block rows, and the DC
/// patterns of the row above each. The image and parameters must be valid.
pub(crate) fn scan(
    level: Level,
    image: &Grey,
    params: &Params,
    units: Units,
    band: Range<usize>,
    sink: &mut dyn FnMut(&PatternRow),
) {
    match level {
        // Named, as the build leaves this level out of `dispatch!`, and SSE2 cannot round.
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(simd) => scan_band(simd, image, params, units, band, sink),
        _ => dispatch!(level, simd => scan_band(simd, image, params, units, band, sink)),
    }
}

#[simd]
fn scan_band<S: Simd>(
    simd: S,
    image: &Grey,
    params: &Params,
    units: Units,
    band: Range<usize>,
    sink: &mut dyn FnMut(&PatternRow),
) {
    let columns = image.blocks().1;
    let stride = columns.next_multiple_of(MAX_LANES);
    let mut pixels = vec![0.0; BLOCK * BLOCK * stride];
    let mut row_units = vec![if let Units::Uniform(unit) = units { unit } else { 1.0 }; stride];
    let mut ac = vec![0; params.ac_len() * stride];
    let mut directions = vec![0; params.gamma * stride];
    // The last three rows of quantised DCs, with room to read two blocks past the last vector.
    let mut dcs: [_; 3] = std::array::from_fn(|_| vec![0; stride + 2]);

    for row in band.start.saturating_sub(2)..band.end {
        for (y, line) in pixels.chunks_exact_mut(BLOCK * stride).enumerate() {
            image.read_row(row * BLOCK + y, line);
        }
        if let Units::PerBlock(units) = units {
            row_units[..columns].copy_from_slice(&units[row * columns..][..columns]);
        }
        dcs.swap(0, 1);
        dcs.swap(1, 2);
        quantise_row(simd, params, &pixels, &row_units, &mut ac, &mut dcs[2]);
        if row < band.start {
            continue;
        }
        sink(&PatternRow { kind: Kind::Ac, row, len: columns, stride, planes: &ac });
        if row >= 2 {
            rank_directions(simd, params, &dcs, stride, &mut directions);
            sink(&PatternRow {
                kind: Kind::Dc,
                row: row - 1,
                len: columns - 2,
                stride,
                planes: &directions,
            });
        }
    }
}

/// Transforms four rows of pixels into a row of AC patterns and a row of quantised DCs.
#[simd]
fn quantise_row<S: Simd>(
    simd: S,
    params: &Params,
    pixels: &[f32],
    units: &[f32],
    ac: &mut [i32],
    dc: &mut [i32],
) {
    let (lanes, stride) = (S::f32s::LEN, units.len());
    let bias = match params.rounding {
        Rounding::Nearest => 0.5,
        Rounding::Truncate => 0.0,
    };
    let bias = S::f32s::splat(simd, bias);
    for x in (0..stride).step_by(lanes) {
        let coefficients = transform(simd, &pixels[x * BLOCK..], stride * BLOCK);
        let unit = S::f32s::from_slice(simd, &units[x..][..lanes]);
        quantise::<S>(coefficients[0], unit * params.qp_dc, bias)
            .store_slice(&mut dc[x..][..lanes]);

        let step = unit * params.qp_ac;
        for index in 0..params.ac_len() {
            let value = match params.ac {
                AcPattern::LinearScan => quantise::<S>(coefficients[index + 1], step, bias),
                AcPattern::AdjacentZigZag => {
                    quantise::<S>(coefficients[ZIG_ZAG[index]], step, bias)
                }
                AcPattern::Magnitudes | AcPattern::Signed => {
                    quantise_group(simd, params, &coefficients, GROUPS[index], step, bias)
                }
            };
            value.store_slice(&mut ac[index * stride + x..][..lanes]);
        }
    }
}

#[inline(always)]
fn quantise_group<S: Simd>(
    simd: S,
    params: &Params,
    coefficients: &[S::f32s; 16],
    group: [usize; 3],
    step: S::f32s,
    bias: S::f32s,
) -> S::i32s {
    let mut sum = S::f32s::splat(simd, 0.0);
    let mut quantised_sum = S::i32s::splat(simd, 0);
    for &index in group.iter().take(params.nc) {
        let term = match params.ac {
            AcPattern::Magnitudes => coefficients[index].abs(),
            _ => coefficients[index],
        };
        match params.quantise {
            Quantise::Sums => sum += term,
            Quantise::Coefficients => quantised_sum += quantise::<S>(term, step, bias),
        }
    }
    match params.quantise {
        Quantise::Sums => quantise::<S>(sum, step, bias),
        Quantise::Coefficients => saturate::<S>(quantised_sum),
    }
}

/// Divides, because a reciprocal would push exact halves to either side.
#[inline(always)]
fn quantise<S: Simd>(value: S::f32s, step: S::f32s, bias: S::f32s) -> S::i32s {
    saturate::<S>((value / step + bias.copysign(value)).to_int_precise())
}

#[inline(always)]
fn saturate<S: Simd>(value: S::i32s) -> S::i32s {
    value.max(-i32::from(i16::MAX)).min(i32::from(i16::MAX))
}

/// Four times the orthonormal DCT of one block in each lane, row by row.
#[inline(always)]
fn transform<S: Simd>(simd: S, pixels: &[f32], width: usize) -> [S::f32s; 16] {
    let mut out = [S::f32s::splat(simd, 0.0); 16];
    for y in 0..BLOCK {
        let row = dct4::<S>(columns_of(simd, &pixels[y * width..]));
        out[y * BLOCK..][..BLOCK].copy_from_slice(&row);
    }
    for x in 0..BLOCK {
        [out[x], out[4 + x], out[8 + x], out[12 + x]] =
            dct4::<S>([out[x], out[4 + x], out[8 + x], out[12 + x]]);
    }
    out
}

/// Writes the DC patterns of the middle one of three rows of quantised DCs.
#[simd]
fn rank_directions<S: Simd>(
    simd: S,
    params: &Params,
    dcs: &[Vec<i32>; 3],
    stride: usize,
    out: &mut [i32],
) {
    let lanes = S::i32s::LEN;
    let tie_flip = match params.dc_ties {
        DcTies::Earlier => 15,
        DcTies::Later => 0,
    };
    for x in (0..stride).step_by(lanes) {
        let centre = S::i32s::from_slice(simd, &dcs[1][x + 1..][..lanes]);
        // Differences count in ninths, which makes the one to the mean whole.
        let mut keys = [S::u32s::splat(simd, 0); 9];
        let mut to_mean = S::i32s::splat(simd, 0);
        for (direction, (row, column)) in NEIGHBOURS.into_iter().enumerate() {
            let difference = S::i32s::from_slice(simd, &dcs[row][x + column..][..lanes]) - centre;
            keys[direction] =
                sort_key::<S>(params, (difference << 3) + difference, direction as u32 ^ tie_flip);
            to_mean += difference;
        }
        if params.dc_mean_direction {
            keys[8] = sort_key::<S>(params, to_mean, 8 ^ tie_flip);
        }

        // Subtracting the last winner wraps the keys below it round to the top, in their order.
        let mut winner = S::u32s::splat(simd, 0);
        for rank in 0..params.gamma {
            let mut gap = keys[0] - winner;
            for &key in &keys[1..] {
                gap = gap.max(key - winner);
            }
            winner += gap;
            let direction: S::i32s = ((winner & 15) ^ tie_flip).bitcast();
            direction.store_slice(&mut out[rank * stride + x..][..lanes]);
        }
    }
}

/// A positive number that orders by difference and then by `tag`, its low four bits.
#[inline(always)]
fn sort_key<S: Simd>(params: &Params, ninths: S::i32s, tag: u32) -> S::u32s {
    const ABOVE_ANY_DIFFERENCE: u32 = 1 << 24;
    let ninths = match params.dc_difference {
        DcDifference::Absolute => ninths.abs(),
        DcDifference::Signed => ninths,
    };
    (ninths << 4).bitcast::<S::u32s>() + (ABOVE_ANY_DIFFERENCE + tag)
}
