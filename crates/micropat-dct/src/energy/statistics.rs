//! Logarithms and moments, with a fixed order of operations at every vector width.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{Array1, Array2, ArrayView2, s};

/// Sums are kept in this many parts.
const PARTS: usize = 8;

/// Products are taken for this many channels by as many at once, so that each load serves several.
const GROUP: usize = 3;

/// This many cells of every channel fit in the first cache, and their sums lose no precision.
const CHUNK: usize = 256;

#[simd]
pub(super) fn compress<S: Simd>(_: S, values: &mut [f32], floor: f32) {
    let gain = floor.recip();
    for value in values {
        // Comparing rather than clamping lets this vectorise, and turns NaN to 0.
        let scaled = if *value > 0.0 { *value * gain } else { 0.0 };
        *value = ln(1.0 + scaled);
    }
}

/// With x = m 2ᵉ and m near 1, ln x = e ln 2 + 2 artanh((m − 1) / (m + 1)).
#[inline(always)]
fn ln(x: f32) -> f32 {
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub(exponent.cast_unsigned() << 23));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent as f32 * LN_2 + ratio * (2.0 + square * (2.0 / 3.0 + square * 0.4))
}

#[simd]
pub(super) fn moments<S: Simd>(simd: S, cells: ArrayView2<f32>) -> (Array1<f32>, Array2<f32>) {
    let (channels, count) = cells.dim();
    let cells = cells.as_standard_layout();
    let rows = Vec::from_iter(cells.as_slice().expect("the layout is standard").chunks(count));
    let mut means = Array1::zeros(channels);
    for (mean, row) in means.iter_mut().zip(&rows) {
        *mean = (sum(row) / count as f64) as f32;
    }

    let padded = channels.next_multiple_of(GROUP);
    let stride = count.min(CHUNK).next_multiple_of(PARTS);
    let (mut sums, mut centred) =
        (Array2::<f64>::zeros((padded, padded)), vec![0.0; padded * stride]);
    for start in (0..count).step_by(CHUNK) {
        for ((out, row), mean) in centred.chunks_mut(stride).zip(&rows).zip(&means) {
            let (used, rest) = out.split_at_mut(CHUNK.min(count - start));
            used.iter_mut().zip(&row[start..]).for_each(|(out, value)| *out = value - mean);
            rest.fill(0.0);
        }
        for first in (0..padded).step_by(GROUP) {
            for second in (first..padded).step_by(GROUP) {
                let (a, b) = (&centred[first * stride..], &centred[second * stride..]);
                for (at, product) in products(simd, a, b, stride).into_iter().enumerate() {
                    sums[[first + at / GROUP, second + at % GROUP]] += f64::from(product);
                }
            }
        }
    }
    let sums = sums.slice_move(s![..channels, ..channels]);
    let mean = |(a, b): (usize, usize)| -> f64 { sums[[a.min(b), a.max(b)]] / count as f64 };
    (means, Array2::from_shape_fn(sums.dim(), |at| mean(at) as f32))
}

#[inline(always)]
fn sum(values: &[f32]) -> f64 {
    let (mut parts, (chunks, rest)) = ([0.0; PARTS], values.as_chunks::<PARTS>());
    for chunk in chunks {
        parts.iter_mut().zip(chunk).for_each(|(part, &value)| *part += f64::from(value));
    }
    parts.into_iter().chain(rest.iter().map(|&value| f64::from(value))).sum()
}

/// The dot product of each of the first rows of `a` with each of those of `b`.
#[inline(always)]
fn products<S: Simd>(simd: S, a: &[f32], b: &[f32], stride: usize) -> [f32; GROUP * GROUP] {
    let mut firsts: [&[[f32; PARTS]]; GROUP] = Default::default();
    let mut seconds = firsts;
    for row in 0..GROUP {
        firsts[row] = &a[row * stride..].as_chunks().0[..stride / PARTS];
        seconds[row] = &b[row * stride..].as_chunks().0[..stride / PARTS];
    }
    let mut sums = [f32x8::splat(simd, 0.0); GROUP * GROUP];
    for x in 0..stride / PARTS {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum += f32x8::from_slice(simd, &firsts[at / GROUP][x])
                * f32x8::from_slice(simd, &seconds[at % GROUP][x]);
        }
    }
    let mut totals = [0.0; GROUP * GROUP];
    for (total, sum) in totals.iter_mut().zip(sums) {
        let [a, b, c, d, e, f, g, h]: [f32; PARTS] = sum.into();
        *total = ((a + e) + (c + g)) + ((b + f) + (d + h));
    }
    totals
}
