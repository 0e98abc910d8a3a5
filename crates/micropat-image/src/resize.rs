//! Area averaging, linear enlargement and halving.
//!
//! Resizing libraries offer a box filter, which counts a source pixel wholly or not at all. Here
//! a pixel counts by the share of it that is covered, as in OpenCV's `INTER_AREA`.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ndarray::{Array2, ArrayView2, CowArray, Ix2};

use crate::limits::zeros;
use crate::plane::{packed, shaped, with_samples};
use crate::{Plane, Result, Sample, Size};

impl Plane<'_> {
    /// Scales to `size`: an axis that shrinks is averaged by area, one that grows is interpolated
    /// linearly. A flat plane stays exactly flat.
    ///
    /// # Errors
    /// If either size is empty or over [`MAX_PIXELS`](crate::MAX_PIXELS).
    pub fn resize(&self, size: Size) -> Result<Plane<'static>> {
        Ok(with_samples!(self, samples => resize(samples.view(), size)?.into()))
    }

    /// The mean of each 2×2 block, halves rounded up. An odd last row or column is dropped.
    pub fn halve(&self) -> Plane<'static> {
        with_samples!(self, samples => halve(samples.view()).into())
    }
}

/// The source samples behind one output sample: `first`, and those that follow it.
///
/// The output is `first + Σ weight × (next − first)`, which keeps a flat area exactly flat.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Taps {
    /// The taps of sample `index` on an axis that goes from `from` samples to `to`.
    fn new(index: usize, from: usize, to: usize) -> Self {
        if to > from {
            let centre = (index as f64 + 0.5) * from as f64 / to as f64 - 0.5;
            let centre = centre.clamp(0.0, (from - 1) as f64);
            let weights = Some(centre.fract() as f32).filter(|&weight| weight > 0.0);
            return Self { first: centre as usize, weights: Vec::from_iter(weights) };
        }
        // In units of 1/to of a source sample, every edge is a whole number.
        let [index, from, to] = [index, from, to].map(|n| n as u64);
        let (first, end) = (index * from / to, (index + 1) * from);
        let weights =
            (first + 1..end.div_ceil(to)).map(|next| to.min(end - next * to) as f32 / from as f32);
        Self { first: first as usize, weights: weights.collect() }
    }

    /// The taps of block `index` on an axis of `from` samples. The last block may be shorter.
    fn of_block(index: usize, from: usize, side: usize) -> Self {
        let length = side.min(from - index * side);
        Self { first: index * side, weights: vec![1.0 / length as f32; length - 1] }
    }
}

/// Gives the taps of an output sample, from its index and the lengths of its axis before and after.
type Filter<'a> = &'a dyn Fn(usize, usize, usize) -> Taps;

fn resize<T: Sample>(source: ArrayView2<T>, size: Size) -> Result<Array2<T>> {
    filter(source, size, &Taps::new)
}

pub(crate) fn block_means<T: Sample>(source: ArrayView2<T>, side: usize) -> Result<Array2<T>> {
    let size = Size { width: source.ncols().div_ceil(side), height: source.nrows().div_ceil(side) };
    filter(source, size, &|index, from, _| Taps::of_block(index, from, side))
}

fn filter<T: Sample>(source: ArrayView2<T>, size: Size, taps: Filter) -> Result<Array2<T>> {
    Size::of(source.shape()).checked()?;
    let mut output = zeros(size.checked()?.pixels())?;
    let source = with_plain_rows(source);
    dispatch!(Level::new(), simd => resize_rows(simd, source.view(), size, taps, &mut output));
    Ok(shaped(size, output))
}

#[simd]
fn resize_rows<S: Simd, T: Sample>(
    _: S,
    source: ArrayView2<T>,
    size: Size,
    taps: Filter,
    output: &mut [T],
) {
    let (height, width) = source.dim();
    let columns: Vec<_> = (0..size.width).map(|x| taps(x, width, size.width)).collect();
    let (pairs, fours) = (padded::<2>(&columns), padded::<4>(&columns));
    let (mut blend, mut line) = (vec![0.0_f32; width + 4], vec![0.0; size.width]);
    for (y, output) in output.chunks_exact_mut(size.width).enumerate() {
        let rows = taps(y, height, size.height);
        let first = row(source, rows.first);
        blend.fill(0.0);
        for (next, weight) in (rows.first + 1..).zip(rows.weights) {
            for ((sum, &next), &first) in blend.iter_mut().zip(row(source, next)).zip(first) {
                *sum += weight * (next.into() - first.into());
            }
        }
        for (sum, &first) in blend.iter_mut().zip(first) {
            *sum += first.into();
        }
        match (&pairs, &fours) {
            (Some(columns), _) => {
                mix(&blend, columns.iter().map(|(at, it)| (*at, &it[..])), &mut line)
            }
            (_, Some(columns)) => {
                mix(&blend, columns.iter().map(|(at, it)| (*at, &it[..])), &mut line)
            }
            _ => mix(&blend, columns.iter().map(|it| (it.first, &it.weights[..])), &mut line),
        }
        output.iter_mut().zip(&line).for_each(|(output, &value)| *output = T::nearest(value));
    }
}

/// The taps with `N` weights each, so that their loop is unrolled, unless one has more.
fn padded<const N: usize>(taps: &[Taps]) -> Option<Vec<(usize, [f32; N])>> {
    let pad = |taps: &Taps| {
        let mut weights = [0.0; N];
        weights.get_mut(..taps.weights.len())?.copy_from_slice(&taps.weights);
        Some((taps.first, weights))
    };
    taps.iter().map(pad).collect()
}

#[inline(always)]
fn mix<'w>(row: &[f32], taps: impl Iterator<Item = (usize, &'w [f32])>, output: &mut [f32]) {
    for (output, (first, weights)) in output.iter_mut().zip(taps) {
        let samples = &row[first..first + 1 + weights.len()];
        let terms = samples[1..].iter().zip(weights).map(|(next, w)| w * (next - samples[0]));
        *output = samples[0] + terms.sum::<f32>();
    }
}

fn halve<T: Sample>(source: ArrayView2<T>) -> Array2<T> {
    let size = Size { width: source.ncols() / 2, height: source.nrows() / 2 };
    let mut output = bytemuck::zeroed_vec(size.pixels());
    if !output.is_empty() {
        let source = with_plain_rows(source);
        dispatch!(Level::new(), simd => halve_rows(simd, source.view(), &mut output));
    }
    shaped(size, output)
}

#[simd]
fn halve_rows<S: Simd, T: Sample>(_: S, source: ArrayView2<T>, output: &mut [T]) {
    for (y, output) in output.chunks_exact_mut(source.ncols() / 2).enumerate() {
        let upper = row(source, 2 * y).as_chunks().0;
        let lower = row(source, 2 * y + 1).as_chunks().0;
        for ((output, &[a, b]), &[c, d]) in output.iter_mut().zip(upper).zip(lower) {
            *output = T::mean([a, b, c, d]);
        }
    }
}

/// The same samples with each row in one piece.
fn with_plain_rows<T: Sample>(view: ArrayView2<'_, T>) -> CowArray<'_, T, Ix2> {
    if view.strides()[1] == 1 { view.into() } else { packed(view).into() }
}

#[inline(always)]
fn row<T>(view: ArrayView2<'_, T>, y: usize) -> &[T] {
    view.index_axis_move(ndarray::Axis(0), y).to_slice().expect("rows are in one piece")
}
