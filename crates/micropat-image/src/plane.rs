//! One channel of an image.

use ndarray::{Array2, ArrayBase, ArrayView2, Axis, CowRepr, Ix2};

use crate::{Region, Size};

/// `CowArray<'a, T, Ix2>`, spelled out so that an owned plane can stand in for a borrowed one:
/// ndarray's alias makes the lifetime invariant.
type Samples<'a, T> = ArrayBase<CowRepr<'a, T>, Ix2, T>;

/// One channel of an image, rows first, owned or borrowed, with any strides.
#[derive(Debug, Clone, PartialEq)]
pub enum Plane<'a> {
    /// 8-bit samples.
    U8(Samples<'a, u8>),
    /// 16-bit samples.
    U16(Samples<'a, u16>),
    /// Floating-point samples.
    F32(Samples<'a, f32>),
}

/// Evaluates one expression on a plane's array, whatever its sample type.
macro_rules! with_samples {
    ($plane:expr, $samples:ident => $body:expr) => {
        match $plane {
            Plane::U8($samples) => $body,
            Plane::U16($samples) => $body,
            Plane::F32($samples) => $body,
        }
    };
}
pub(crate) use with_samples;

/// The same for an expression that gives an array, which becomes a plane of the same type.
macro_rules! map_samples {
    ($plane:expr, $samples:ident => $body:expr) => {
        match $plane {
            Plane::U8($samples) => Plane::U8($body.into()),
            Plane::U16($samples) => Plane::U16($body.into()),
            Plane::F32($samples) => Plane::F32($body.into()),
        }
    };
}

impl Plane<'_> {
    /// The width and height.
    pub fn size(&self) -> Size {
        with_samples!(self, samples => Size::of(samples.shape()))
    }

    /// Borrows the samples.
    pub fn view(&self) -> Plane<'_> {
        map_samples!(self, samples => samples.view())
    }

    /// Copies the samples if they are borrowed.
    pub fn into_owned(self) -> Plane<'static> {
        map_samples!(self, samples => samples.into_owned())
    }

    /// A copy of the samples as floats.
    pub fn to_floats(&self) -> Array2<f32> {
        with_samples!(self, samples => samples.mapv(widen))
    }

    /// Borrows a region, which must fit.
    pub(crate) fn crop(&self, Region { x, y, width, height }: Region) -> Plane<'_> {
        map_samples!(self, samples => {
            let rows = samples.slice_axis(Axis(0), (y..y + height).into());
            rows.slice_axis_move(Axis(1), (x..x + width).into())
        })
    }

    pub(crate) fn at(&self, position: (usize, usize)) -> f32 {
        with_samples!(self, samples => widen(samples[position]))
    }
}

fn widen(sample: impl Into<f32>) -> f32 {
    sample.into()
}

/// Gives row-major samples their shape.
pub(crate) fn shaped<T>(size: Size, samples: Vec<T>) -> Array2<T> {
    Array2::from_shape_vec((size.height, size.width), samples).expect("one sample per pixel")
}

/// A row-major copy, made in blocks so that a transposed view stays in the cache.
pub(crate) fn packed<T: bytemuck::Pod>(view: ArrayView2<T>) -> Array2<T> {
    const BLOCK: usize = 64;
    let size = Size::of(view.shape());
    let mut copy = shaped(size, bytemuck::zeroed_vec(size.pixels()));
    let bands = view.axis_chunks_iter(Axis(0), BLOCK);
    for (mut to, from) in copy.axis_chunks_iter_mut(Axis(0), BLOCK).zip(bands) {
        let blocks = from.axis_chunks_iter(Axis(1), BLOCK);
        for (mut to, from) in to.axis_chunks_iter_mut(Axis(1), BLOCK).zip(blocks) {
            to.assign(&from);
        }
    }
    copy
}
