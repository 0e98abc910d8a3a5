//! NumPy arrays as pixels.

use micropat::describe::{Error, Pixels, Result};
use micropat::image::{Depth, Image};
use ndarray::{Array3, ArrayView3, Axis};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;

/// Doubles that differ by less than this share of their size differ only by their own rounding.
const DOUBLE_NOISE: f64 = 64.0 * f64::EPSILON;

/// Narrowing may make one pair of adjacent pixels in this many equal.
const PAIRS_PER_MERGE: usize = 100;

/// A borrowed array of two or three axes.
pub enum Array<'py> {
    U8(PyReadonlyArrayDyn<'py, u8>),
    U16(PyReadonlyArrayDyn<'py, u16>),
    F32(PyReadonlyArrayDyn<'py, f32>),
    F64(PyReadonlyArrayDyn<'py, f64>),
}

/// Rows × columns × channels, usable without the interpreter.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    U8(ArrayView3<'a, u8>),
    U16(ArrayView3<'a, u16>),
    F32(ArrayView3<'a, f32>),
    F64(ArrayView3<'a, f64>),
}

impl<'py> FromPyObject<'_, 'py> for Array<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = object.cast::<PyUntypedArray>()?;
        Ok(if let Ok(array) = array.cast::<PyArrayDyn<u8>>() {
            Self::U8(array.try_readonly()?)
        } else if let Ok(array) = array.cast::<PyArrayDyn<u16>>() {
            Self::U16(array.try_readonly()?)
        } else if let Ok(array) = array.cast::<PyArrayDyn<f32>>() {
            Self::F32(array.try_readonly()?)
        } else {
            Self::F64(array.cast::<PyArrayDyn<f64>>()?.try_readonly()?)
        })
    }
}

impl Array<'_> {
    pub fn view(&self) -> View<'_> {
        fn channels<'a, T: Element>(array: &'a PyReadonlyArrayDyn<T>) -> ArrayView3<'a, T> {
            let view = array.as_array();
            let view = if view.ndim() == 2 { view.insert_axis(Axis(2)) } else { view };
            view.into_dimensionality().expect("the Python half checks the axes")
        }
        match self {
            Self::U8(array) => View::U8(channels(array)),
            Self::U16(array) => View::U16(channels(array)),
            Self::F32(array) => View::F32(channels(array)),
            Self::F64(array) => View::F64(channels(array)),
        }
    }
}

impl View<'_> {
    pub fn pixels(&self) -> usize {
        let (rows, columns, _) = match self {
            Self::U8(view) => view.dim(),
            Self::U16(view) => view.dim(),
            Self::F32(view) => view.dim(),
            Self::F64(view) => view.dim(),
        };
        rows * columns
    }
}

impl Pixels for View<'_> {
    fn image(&self, colour: bool) -> Result<Image<'_>> {
        Ok(match self {
            Self::U8(view) => Image::from_channels(view.view(), colour)?,
            Self::U16(view) => Image::from_channels(view.view(), colour)?,
            Self::F32(view) => Image::from_channels(view.view(), colour)?,
            Self::F64(view) => Image::from_channels(narrow(*view)?.view(), colour)?.into_owned(),
        })
    }

    fn depth(&self) -> Option<Depth> {
        Some(match self {
            Self::U8(_) => Depth::U8,
            Self::U16(_) => Depth::U16,
            Self::F32(_) | Self::F64(_) => Depth::F32,
        })
    }
}

/// Doubles as the singles that the kernels take, unless that would flatten the texture.
pub fn narrow(doubles: ArrayView3<f64>) -> Result<Array3<f32>> {
    let (_, columns, channels) = doubles.dim();
    let doubles = doubles.as_standard_layout();
    let values = doubles.as_slice().expect("the layout is standard");
    let merges = |step: usize| {
        let pairs = values.iter().zip(values.iter().skip(step));
        let merged = |(&a, &b): (&f64, &f64)| {
            usize::from((a as f32 == b as f32) & ((a - b).abs() > a.abs() * DOUBLE_NOISE))
        };
        pairs.map(merged).sum::<usize>()
    };
    if merges(channels) + merges(columns * channels) > 2 * values.len() / PAIRS_PER_MERGE {
        return Err(Error::LostPrecision);
    }
    Ok(doubles.mapv(|value| value as f32))
}
