//! The types that rows are made of.

use std::ops::Range;

use ndarray::{ArrayView2, Axis};

/// A type that rows can hold: `f32`, `u8` or `i8`.
///
/// On bytes, all metrics but chi-square and Hellinger sum in exact integers, for rows of up to
/// 32,768 values (8 million for L1 and intersection). Longer rows sum as floats.
pub trait Element: Sealed {}

pub trait Sealed: bytemuck::Pod + Into<f32> + Send + Sync {
    fn rows<'a>(view: &'a ArrayView2<Self>) -> Rows<'a>;
}

/// A matrix of any element. Code that takes this is not generic, so it is compiled once, here.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Float(ArrayView2<'a, f32>),
    Unsigned(ArrayView2<'a, u8>),
    Signed(ArrayView2<'a, i8>),
}

macro_rules! elements {
    ($($type:ty: $variant:ident),*) => {$(
        impl Element for $type {}

        impl Sealed for $type {
            fn rows<'a>(view: &'a ArrayView2<Self>) -> Rows<'a> {
                Rows::$variant(view.view())
            }
        }
    )*};
}

elements!(f32: Float, u8: Unsigned, i8: Signed);

/// Evaluates one expression on whichever view the rows are.
macro_rules! with_view {
    ($rows:expr, $view:ident => $body:expr) => {
        match $rows {
            Rows::Float($view) => $body,
            Rows::Unsigned($view) => $body,
            Rows::Signed($view) => $body,
        }
    };
}
pub(crate) use with_view;

impl Rows<'_> {
    pub(crate) fn nrows(&self) -> usize {
        with_view!(self, view => view.nrows())
    }

    pub(crate) fn ncols(&self) -> usize {
        with_view!(self, view => view.ncols())
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub(crate) fn row_bytes(&self) -> usize {
        self.ncols() * if self.is_float() { size_of::<f32>() } else { 1 }
    }

    /// The same rows for a shorter time, which ndarray's views do not allow by themselves.
    pub(crate) fn reborrow(&self) -> Rows<'_> {
        with_view!(self, view => Sealed::rows(view))
    }

    /// Runs of `len` rows, the last perhaps shorter.
    pub(crate) fn chunks(self, len: usize) -> impl Iterator<Item = Self> {
        let end = self.nrows();
        (0..end).step_by(len).map(move |first| self.slice(first..end.min(first + len)))
    }

    fn slice(mut self, range: Range<usize>) -> Self {
        with_view!(&mut self, view => view.slice_axis_inplace(Axis(0), range.into()));
        self
    }
}
