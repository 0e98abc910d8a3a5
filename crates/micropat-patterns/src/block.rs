//! Copies a piece of an image, with a margin, into floats that stay in cache.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use ndarray::{ArrayView2, Axis, Slice};

use crate::lanes::Real;
use crate::ring::Tap;
use crate::steps::map_row;
use crate::{Error, Grey, Result};

/// What a ring finds beyond the edge of the image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    /// The nearest pixel of the image.
    #[default]
    Replicate,
    /// Zero, as in scikit-image.
    Zero,
    /// Nothing: only pixels whose whole ring lies inside get a code.
    Valid,
}

/// A rectangle of pixels, and the margin that is copied with it.
///
/// Copies and codes share one flat layout, so a neighbour is at a fixed offset from its centre
/// and a kernel runs through all rows in one loop. Codes that fall in the margin are ignored.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub margin: usize,
}

impl Block {
    const MAX_WIDTH: usize = 1024;
    const MIN_HEIGHT: usize = 8;
    const PIXELS: usize = 4096;

    /// Cuts this block into ones that stay in cache, largest first.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        let width = self.columns.len().div_ceil(self.columns.len().div_ceil(Self::MAX_WIDTH));
        let height = (Self::PIXELS / width).max(4 * self.margin).max(Self::MIN_HEIGHT);
        pieces(&self.rows, height).flat_map(move |rows| {
            pieces(&self.columns, width).map(move |columns| Self {
                rows: rows.clone(),
                columns,
                margin: self.margin,
            })
        })
    }

    pub fn stride(&self) -> usize {
        self.columns.len() + 2 * self.margin
    }

    /// The length of the flat run from the first pixel to the last.
    pub fn span(&self) -> usize {
        self.rows.len() * self.stride() - 2 * self.margin
    }

    /// Where in the copy `tap` lies for the first pixel.
    #[inline(always)]
    pub fn offset(&self, row: isize, column: isize) -> usize {
        self.margin.wrapping_add_signed(row) * self.stride()
            + self.margin.wrapping_add_signed(column)
    }

    /// The length of the copy.
    pub fn padded_len(&self) -> usize {
        (self.rows.len() + 2 * self.margin) * self.stride()
    }

    /// Each image row's part of the flat `codes`.
    #[inline(always)]
    pub fn code_rows<'a>(&self, codes: &'a mut [u32]) -> impl Iterator<Item = &'a mut [u32]> {
        let width = self.columns.len();
        codes.chunks_mut(self.stride()).take(self.rows.len()).map(move |row| &mut row[..width])
    }
}

fn pieces(range: &Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let end = range.end;
    range.clone().step_by(len).map(move |start| start..end.min(start + len))
}

/// Fills `copy` with the block and its margin.
#[simd]
pub(crate) fn load<S: Simd, F: Real>(
    _: S,
    image: Grey,
    block: &Block,
    border: Border,
    copy: &mut [F],
) -> Result<()> {
    match image {
        Grey::U8(view) => convert(view, block, border, copy),
        Grey::U16(view) => convert(view, block, border, copy),
        Grey::F32(view) => {
            convert(view, block, border, copy);
            let mut finite = true;
            for &value in &copy[..block.padded_len()] {
                finite &= value.into().abs() < f64::INFINITY;
            }
            if !finite {
                return Err(Error::NotFinite);
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn convert<T: Copy, F: Real + From<T>>(
    mut image: ArrayView2<T>,
    block: &Block,
    border: Border,
    copy: &mut [F],
) {
    let (stride, copy) = (block.stride(), &mut copy[..block.padded_len()]);
    // The part of the padded block that the image covers, and where in the copy that lies.
    let covered = |range: &Range<usize>, len: usize| {
        let inside = range.start.saturating_sub(block.margin)..len.min(range.end + block.margin);
        let first = inside.start + block.margin - range.start;
        (first..first + inside.len(), Slice::from(inside))
    };
    let (rows, image_rows) = covered(&block.rows, image.nrows());
    let (columns, image_columns) = covered(&block.columns, image.ncols());
    image.slice_axis_inplace(Axis(0), image_rows);
    image.slice_axis_inplace(Axis(1), image_columns);

    let inside = &mut copy[rows.start * stride..rows.end * stride];
    for (y, out) in inside.chunks_exact_mut(stride).enumerate() {
        let (row, out) = (image.row(y), &mut out[columns.clone()]);
        match row.to_slice() {
            Some(pixels) => map_row(pixels, out, F::from),
            None => out.iter_mut().zip(row).for_each(|(out, &pixel)| *out = pixel.into()),
        }
    }
    for column in (0..columns.start).chain(columns.end..stride) {
        let edge = column.clamp(columns.start, columns.end - 1);
        for row in inside.chunks_exact_mut(stride) {
            row[column] = if border == Border::Zero { F::default() } else { row[edge] };
        }
    }
    for row in (0..rows.start).chain(rows.end..block.rows.len() + 2 * block.margin) {
        let edge = row.clamp(rows.start, rows.end - 1);
        match border {
            Border::Zero => copy[row * stride..][..stride].fill(F::default()),
            _ => copy.copy_within(edge * stride..(edge + 1) * stride, row * stride),
        }
    }
}

/// Writes the weighted sums of `taps` to `out`, for all but the outer `reach` pixels of the copy.
#[simd]
pub(crate) fn filter<S: Simd, F: Real>(
    _: S,
    taps: &[Tap],
    reach: usize,
    block: &Block,
    copy: &[F],
    out: &mut [F],
) {
    let first = reach * (block.stride() + 1);
    let out = &mut out[first..block.padded_len() - first];
    out.fill(F::default());
    for tap in taps {
        let start = first.wrapping_add_signed(tap.row * block.stride() as isize + tap.column);
        for (sum, &pixel) in out.iter_mut().zip(&copy[start..]) {
            *sum += F::of(tap.weight) * pixel;
        }
    }
    // With 24 bits again, the sampler's products are exact with or without fused multiply-add.
    for sum in out {
        *sum = F::from((*sum).into() as f32);
    }
}
