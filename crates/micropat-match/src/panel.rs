//! Rows laid out as the kernels read them.

use std::convert::identity;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch};
use ndarray::{ArrayView1, ArrayView2};

use crate::element::{Rows, with_view};
use crate::kernel::{CHUNK, TILE};

/// What a kernel needs done to each value.
#[derive(Clone, Copy, PartialEq)]
pub enum Recode {
    Keep,
    /// From `i8` to `u8`, adding 128, which leaves differences as they are.
    Shift,
    Float,
    Root,
}

/// One or more rows, end to end, each at least a [`CHUNK`] long.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    bytes: &'a [u8],
    width: usize,
    len: usize,
}

impl<'a> Panel<'a> {
    /// Borrows `rows` if they will do as they are, and otherwise copies them to `scratch`.
    pub fn new(level: Level, rows: Rows<'a>, recode: Recode, scratch: &'a mut Vec<f32>) -> Self {
        let usable = recode == Recode::Keep && rows.row_bytes() >= CHUNK;
        let bytes = match with_view!(rows, view => view.to_slice().map(cast_slice)) {
            Some(bytes) if usable => bytes,
            _ => dispatch!(level, _ => match (recode, rows) {
                (Recode::Shift, Rows::Signed(view)) => copy(view, scratch, shift),
                (Recode::Keep | Recode::Shift, _) => with_view!(rows, view => copy(view, scratch, identity)),
                (Recode::Float, _) => with_view!(rows, view => copy(view, scratch, Into::<f32>::into)),
                (Recode::Root, _) => with_view!(rows, view => copy(view, scratch, root)),
            }),
        };
        let len = rows.nrows();
        let width = bytes.len() / len;
        Self { bytes, width, len }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// The number of rows, rounded up to whole tiles.
    #[inline]
    pub fn padded_len(self) -> usize {
        self.len.next_multiple_of(TILE)
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    pub fn row(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.width..][..self.width]
    }

    /// The panel of one row.
    #[inline]
    pub fn only(self, index: usize) -> Self {
        let bytes = self.row(index);
        Self { bytes, len: 1, ..self }
    }
}

#[inline(always)]
fn shift(value: i8) -> i8 {
    value ^ i8::MIN
}

#[inline(always)]
fn root(value: impl Into<f32>) -> f32 {
    value.into().sqrt()
}

/// Pads short rows with zeros, which stay from one call to the next: `scratch` serves one width.
#[inline(always)]
fn copy<'a, T: Copy, U: Pod>(
    rows: ArrayView2<T>,
    scratch: &'a mut Vec<f32>,
    recode: impl Fn(T) -> U,
) -> &'a [u8] {
    let width = rows.ncols().max(CHUNK / size_of::<U>());
    let len = rows.nrows() * width;
    scratch.resize((len * size_of::<U>()).div_ceil(size_of::<f32>()), 0.0);
    let values = &mut cast_slice_mut::<_, U>(scratch)[..len];
    for (row, line) in rows.outer_iter().zip(values.chunks_exact_mut(width)) {
        match row.as_slice() {
            Some(row) => (line.iter_mut().zip(row)).for_each(|(to, &from)| *to = recode(from)),
            None => gather(row, line, &recode),
        }
    }
    cast_slice(values)
}

/// Vectors are no help with a strided row, so one copy of this serves every SIMD level.
#[inline(never)]
fn gather<T: Copy, U>(row: ArrayView1<T>, line: &mut [U], recode: &impl Fn(T) -> U) {
    (line.iter_mut().zip(row)).for_each(|(to, &from)| *to = recode(from));
}
