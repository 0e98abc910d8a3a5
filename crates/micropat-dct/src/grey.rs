//! The input image: any pixel type and strides behind one type, and its mean.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::block::BLOCK;
use crate::{Error, MIN_SIDE, Result};
use sealed::{Sample, View};

/// A band is at least this many block rows, so that the two it shares with the next cost little...
const BAND_ROWS: usize = 64;
/// ...and at least this many blocks, so that it is worth a thread.
const BAND_BLOCKS: usize = 1 << 14;

/// A borrowed grey image of any [`Pixel`] type and any strides, indexed by (row, column).
///
/// `Grey::from(view)` takes white to be 255 for `u8`, 65,535 for `u16` and 1 for `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Grey<'a> {
    view: View<'a>,
    white: f32,
}

/// The pixel types: `u8`, `u16` and `f32`.
pub trait Pixel: Sample {}

impl Pixel for u8 {}
impl Pixel for u16 {}
impl Pixel for f32 {}

/// Evaluates one generic expression on whichever view the image holds.
macro_rules! with_view {
    ($image:expr, $view:ident => $body:expr) => {
        match &$image.view {
            View::U8($view) => $body,
            View::U16($view) => $body,
            View::F32($view) => $body,
        }
    };
}

impl<'a> Grey<'a> {
    /// Wraps `view`, whose values will be scaled so that `white` is 255. Nothing is clipped.
    ///
    /// Whatever reads the image reports a `white` that is not positive, a pixel that is not finite
    /// and a side shorter than [`MIN_SIDE`].
    pub fn new<T: Pixel>(view: ArrayView2<'a, T>, white: f32) -> Self {
        Self { view: T::wrap(view), white }
    }

    /// The height and width in pixels.
    pub(crate) fn dim(&self) -> (usize, usize) {
        with_view!(self, view => view.dim())
    }

    /// The rows and columns of whole blocks.
    pub(crate) fn blocks(&self) -> (usize, usize) {
        let (height, width) = self.dim();
        (height / BLOCK, width / BLOCK)
    }

    /// The sum of a block's pixels when its DC is 1.
    pub(crate) fn dc_unit(&self) -> f64 {
        BLOCK as f64 * f64::from(self.white) / 255.0
    }

    /// What takes a pixel to 8-bit grey levels.
    pub(crate) fn gain(&self) -> f32 {
        255.0 / self.white
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.validate_from(MIN_SIDE)
    }

    /// The same for work that needs no side longer than `min`.
    pub(crate) fn validate_from(&self, min: usize) -> Result<()> {
        let (height, width) = self.dim();
        if !(self.white > 0.0 && self.white.is_finite()) {
            return Err(Error::parameter("white", self.white, "positive and finite"));
        }
        if height.min(width) < min {
            return Err(Error::TooSmall { width, height, min });
        }
        // The fold has no early exit, so it vectorises; only a bad image pays for the search.
        if let View::F32(view) = self.view
            && !view.fold(true, |finite, value| finite & value.is_finite())
            && let Some(((row, column), &value)) =
                view.indexed_iter().find(|(_, value)| !value.is_finite())
        {
            return Err(Error::NotFinite { row, column, value });
        }
        Ok(())
    }

    /// Validates the image and returns the mean DC of its whole blocks.
    pub(crate) fn mean_dc(&self, level: Level) -> Result<f64> {
        self.validate()?;
        let (rows, columns) = self.blocks();
        let sums = self.map_bands(|band| dispatch!(level, simd => band_sum(simd, self, band)));
        Ok(sums.iter().sum::<f64>() / (rows * columns) as f64 / self.dc_unit())
    }

    /// Copies pixel row `y`, unscaled, into as much of `out` as it fills.
    #[inline(always)]
    pub(crate) fn read_row(&self, y: usize, out: &mut [f32]) {
        with_view!(self, view => {
            for (out, &pixel) in out.iter_mut().zip(row(view, y).iter()) {
                *out = Sample::to_f32(pixel);
            }
        })
    }

    /// Runs `work` on each band of block rows, in parallel when there are several.
    ///
    /// The bands depend on the image's size alone, so sums over them do not depend on the threads.
    pub(crate) fn map_bands<T: Send>(&self, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let (rows, columns) = self.blocks();
        let count = (rows / BAND_ROWS.max(BAND_BLOCKS / columns)).max(1);
        let band = |index| work(index * rows / count..(index + 1) * rows / count);
        if count > 1 && rayon::current_num_threads() > 1 {
            (0..count).into_par_iter().map(band).collect()
        } else {
            (0..count).map(band).collect()
        }
    }
}

impl<'a, T: Pixel> From<ArrayView2<'a, T>> for Grey<'a> {
    fn from(view: ArrayView2<'a, T>) -> Self {
        Self::new(view, T::WHITE)
    }
}

/// The mean DC of an image's whole blocks: four times their mean grey level, with white at 255.
///
/// A collection's mean DC is the mean of this over its images.
pub fn mean_dc(image: Grey) -> Result<f64> {
    image.mean_dc(Level::new())
}

#[simd]
fn band_sum<S: Simd>(_: S, image: &Grey, band: Range<usize>) -> f64 {
    let width = image.blocks().1 * BLOCK;
    let mut sum = 0.0;
    for y in band.start * BLOCK..band.end * BLOCK {
        sum += with_view!(image, view => Sample::sum(&row(view, y)[..width]));
    }
    sum
}

#[inline(always)]
fn row<'a, T: Copy>(view: &'a ArrayView2<T>, y: usize) -> Cow<'a, [T]> {
    let row = view.row(y);
    match row.to_slice() {
        Some(slice) => Cow::Borrowed(slice),
        None => Cow::Owned(row.to_vec()),
    }
}

mod sealed {
    use ndarray::ArrayView2;

    #[derive(Clone, Copy, Debug)]
    pub enum View<'a> {
        U8(ArrayView2<'a, u8>),
        U16(ArrayView2<'a, u16>),
        F32(ArrayView2<'a, f32>),
    }

    pub trait Sample: Copy + Into<f32> {
        const WHITE: f32;

        fn wrap(view: ArrayView2<'_, Self>) -> View<'_>;

        fn sum(row: &[Self]) -> f64;

        #[inline(always)]
        fn to_f32(self) -> f32 {
            self.into()
        }
    }

    macro_rules! sample {
        ($type:ty, $variant:ident, $white:literal, $sum:ident) => {
            impl Sample for $type {
                const WHITE: f32 = $white;

                fn wrap(view: ArrayView2<'_, Self>) -> View<'_> {
                    View::$variant(view)
                }

                #[inline(always)]
                fn sum(row: &[Self]) -> f64 {
                    $sum(row)
                }
            }
        };
    }

    sample!(u8, U8, 255.0, sum_integers);
    sample!(u16, U16, 65_535.0, sum_integers);
    sample!(f32, F32, 1.0, sum_floats);

    /// Exact: 2¹⁶ values of 16 bits cannot overflow 32.
    #[inline(always)]
    fn sum_integers<T: Copy + Into<u32>>(row: &[T]) -> f64 {
        let mut sum = 0.0;
        for chunk in row.chunks(1 << 16) {
            sum += f64::from(chunk.iter().map(|&pixel| pixel.into()).sum::<u32>());
        }
        sum
    }

    /// A fixed number of partial sums fixes the order of additions at every vector width.
    #[inline(always)]
    fn sum_floats(row: &[f32]) -> f64 {
        let mut sums = [0.0; 16];
        let (chunks, rest) = row.as_chunks::<16>();
        for chunk in chunks {
            for (sum, &pixel) in sums.iter_mut().zip(chunk) {
                *sum += f64::from(pixel);
            }
        }
        sums.into_iter().chain(rest.iter().map(|&pixel| f64::from(pixel))).sum()
    }
}
