//! A page's samples, from any of their types to the three that are kept.

use bytemuck::Pod;
use half::f16;
use ndarray::{Array3, Axis, Slice};

use super::channels::Channels;
use super::chunks::Chunks;
use super::layout::{Layout, Number, unsupported};
use crate::formats::directory::Directory;
use crate::formats::raster::{Model, Samples, unpack};
use crate::formats::tag::Tag;
use crate::limits::zeros;
use crate::{Error, Result};

/// The channels that are used. Types other than unsigned integers of up to 16 bits become `f32`.
pub(super) fn read(
    directory: &mut Directory,
    layout: &Layout,
    channels: &Channels,
) -> Result<Samples> {
    let blank = blank_pixel(directory, layout, &channels.model);
    let chunks = Chunks::new(directory, layout)?;
    let page = Page { chunks, layout, used: channels.used, blank };
    macro_rules! floats {
        ($type:ty) => {
            Samples::F32(page.floats(|blank| blank as $type, |sample| sample as f32)?)
        };
    }
    Ok(match (layout.number, layout.bits) {
        (Number::Unsigned, 8) => Samples::U8(page.unchanged(|blank| blank as u8)?),
        (Number::Unsigned, 16) => Samples::U16(page.unchanged(|blank| blank as u16)?),
        (Number::Unsigned, ..8) => Samples::U8(page.unpacked()?),
        (Number::Unsigned, 9..16) => Samples::U16(page.unpacked()?),
        (Number::Unsigned, 32) => floats!(u32),
        (Number::Unsigned, 64) => floats!(u64),
        (Number::Signed, 8) => floats!(i8),
        (Number::Signed, 16) => floats!(i16),
        (Number::Signed, 32) => floats!(i32),
        (Number::Signed, 64) => floats!(i64),
        (Number::Float, 16) => {
            let narrow = |blank| f16::from_f64(blank).to_bits();
            Samples::F32(page.floats(narrow, |bits| f16::from_bits(bits).into())?)
        }
        (Number::Float, 32) => Samples::F32(page.unchanged(|blank| blank as f32)?),
        (Number::Float, 64) => floats!(f64),
        (_, bits) => return Err(unsupported(format_args!("{bits}-bit samples of this type"))),
    })
}

/// Each channel's value where a strip or tile was left out: GDAL's "no data", or else zero.
fn blank_pixel(directory: &mut Directory, layout: &Layout, model: &Model) -> Vec<f64> {
    let no_data = directory.text(Tag::GdalNoData).trim().parse().unwrap_or(0.0);
    let mut pixel = vec![no_data; layout.channels];
    if *model == Model::YCbCr {
        pixel[1..3].fill(128.0);
    }
    pixel
}

struct Page<'a, 'file> {
    chunks: Chunks<'a, 'file>,
    layout: &'a Layout,
    used: usize,
    blank: Vec<f64>,
}

impl Page<'_, '_> {
    fn unchanged<T: Pod>(mut self, narrow: fn(f64) -> T) -> Result<Array3<T>> {
        let samples = self.stored(narrow)?;
        self.shaped(samples)
    }

    fn unpacked<T: Pod + Default + TryFrom<u32>>(mut self) -> Result<Array3<T>> {
        let packed = self.stored(|_| 0)?;
        self.shaped(unpack(&packed, self.layout.bits, self.layout.row_samples())?)
    }

    fn floats<T: Pod>(
        mut self,
        narrow: fn(f64) -> T,
        convert: impl Fn(T) -> f32,
    ) -> Result<Array3<f32>> {
        let stored = self.stored(narrow)?;
        let mut floats = zeros(stored.len())?;
        floats.iter_mut().zip(stored).for_each(|(float, sample)| *float = convert(sample));
        self.shaped(floats)
    }

    /// The planes that hold the used channels, one after another. `narrow` gives the blank
    /// pixel its type.
    fn stored<T: Pod>(&mut self, narrow: fn(f64) -> T) -> Result<Vec<T>> {
        let (length, interleaved) =
            (self.layout.plane_length() / size_of::<T>(), self.layout.interleaved);
        let blank: Vec<T> = self.blank.iter().copied().map(narrow).collect();
        let mut samples = zeros(length * self.used.div_ceil(interleaved))?;
        let planes = samples.chunks_exact_mut(length).zip(blank.chunks_exact(interleaved));
        for (index, (plane, blank)) in planes.enumerate() {
            let (plane, blank) = (bytemuck::cast_slice_mut(plane), bytemuck::cast_slice(blank));
            self.chunks.read_plane(index, plane, blank)?;
        }
        Ok(samples)
    }

    fn shaped<T>(&self, samples: Vec<T>) -> Result<Array3<T>> {
        let Layout { size, interleaved, .. } = *self.layout;
        let (shape, axes) = match interleaved {
            1 => ((self.used, size.height, size.width), [1, 2, 0]),
            _ => ((size.height, size.width, interleaved), [0, 1, 2]),
        };
        let samples = Array3::from_shape_vec(shape, samples).map_err(Error::damaged)?;
        Ok(samples.permuted_axes(axes).slice_axis_move(Axis(2), Slice::from(..self.used)))
    }
}
