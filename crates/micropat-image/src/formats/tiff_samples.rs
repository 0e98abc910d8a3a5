//! A TIFF page's samples, in any of their types and arrangements.

use std::io::{Read, Seek};

use ndarray::{Array3, Axis, Slice};
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use super::raster::{Samples, unpack};
use crate::limits::zeros;
use crate::{Error, Result, Size};

/// The first `channels` channels. Types other than `u8` and `u16` become `f32`.
pub(super) fn read_samples(
    decoder: &mut Decoder<impl Read + Seek>,
    size: Size,
    colour: ColorType,
    channels: usize,
) -> Result<Samples> {
    let layout = decoder.image_buffer_layout().map_err(explain)?;
    let bits = usize::from(colour.bit_depth());
    let shape = Shape { size, planar: layout.planes > 1, channels };
    let per_row = size.width * if shape.planar { 1 } else { usize::from(colour.num_samples()) };

    macro_rules! stored {
        ($type:ty) => {{
            let mut samples = zeros::<$type>(layout.complete_len / size_of::<$type>())?;
            read_bytes(decoder, &shape, bits, bytemuck::cast_slice_mut(&mut samples))?;
            samples
        }};
    }
    macro_rules! floats {
        ($type:ty) => {
            Samples::F32(
                shape.of(stored!($type).into_iter().map(|sample| sample as f32).collect())?,
            )
        };
    }
    Ok(match (layout.sample_format, bits) {
        (SampleFormat::Uint, 8) => Samples::U8(shape.of(stored!(u8))?),
        (SampleFormat::Uint, 16) => Samples::U16(shape.of(stored!(u16))?),
        (SampleFormat::Uint, 1..8) => {
            Samples::U8(shape.of(unpack(&stored!(u8), bits, per_row)?)?)
        }
        (SampleFormat::Uint, 9..16) => {
            Samples::U16(shape.of(unpack(&stored!(u8), bits, per_row)?)?)
        }
        (SampleFormat::Uint, 32) => floats!(u32),
        (SampleFormat::Uint, 64) => floats!(u64),
        (SampleFormat::Int, 8) => floats!(i8),
        (SampleFormat::Int, 16) => floats!(i16),
        (SampleFormat::Int, 32) => floats!(i32),
        (SampleFormat::Int, 64) => floats!(i64),
        (SampleFormat::IEEEFP, 16) => {
            Samples::F32(shape.of(stored!(u16))?.mapv(|bits| half::f16::from_bits(bits).into()))
        }
        (SampleFormat::IEEEFP, 32) => Samples::F32(shape.of(stored!(f32))?),
        (SampleFormat::IEEEFP, 64) => floats!(f64),
        (format, _) => {
            return Err(Error::Unsupported(format!("TIFF with {bits}-bit {format:?} samples")));
        }
    })
}

struct Shape {
    size: Size,
    planar: bool,
    channels: usize,
}

impl Shape {
    fn of<T>(&self, samples: Vec<T>) -> Result<Array3<T>> {
        let Size { width, height } = self.size;
        let stored = samples.len() / self.size.pixels();
        if stored < self.channels {
            return Err(Error::damaged("channels are missing"));
        }
        let (shape, axes) = if self.planar {
            ((stored, height, width), [1, 2, 0])
        } else {
            ((height, width, stored), [0, 1, 2])
        };
        let samples = Array3::from_shape_vec(shape, samples).map_err(Error::damaged)?;
        Ok(samples.permuted_axes(axes).slice_axis_move(Axis(2), Slice::from(..self.channels)))
    }
}

/// Fills `bytes` with the page's rows, plane after plane.
fn read_bytes(
    decoder: &mut Decoder<impl Read + Seek>,
    shape: &Shape,
    bits: usize,
    bytes: &mut [u8],
) -> Result<()> {
    let compression = decoder.find_tag_unsigned::<u16>(Tag::Compression).map_err(explain)?;
    match decoder.get_chunk_type() {
        ChunkType::Tile if shape.planar && bits >= 8 => {
            read_planar_tiles(decoder, shape.size, bits / 8, bytes)
        }
        ChunkType::Strip
            if !shape.planar
                && (9..16).contains(&bits)
                && matches!(compression, None | Some(1)) =>
        {
            read_plain_strips(decoder, shape.size, bytes)
        }
        _ => decoder.read_image_bytes(bytes).map_err(explain),
    }
}

/// The `tiff` crate lets the padding of one plane's last tiles spill into the next plane.
fn read_planar_tiles(
    decoder: &mut Decoder<impl Read + Seek>,
    size: Size,
    depth: usize,
    bytes: &mut [u8],
) -> Result<()> {
    let tile = Size::declared(decoder.chunk_dimensions()).checked()?;
    let mut buffer = zeros(tile.pixels() * depth)?;
    let (row_length, mut index) = (size.width * depth, 0);
    for plane in bytes.chunks_exact_mut(size.pixels() * depth) {
        for band in plane.chunks_mut(row_length * tile.height) {
            for x in (0..size.width).step_by(tile.width) {
                decoder.read_chunk_bytes(index, &mut buffer).map_err(explain)?;
                index += 1;
                let length = tile.width.min(size.width - x) * depth;
                for (row, piece) in
                    band.chunks_exact_mut(row_length).zip(buffer.chunks_exact(length))
                {
                    row[x * depth..][..length].copy_from_slice(piece);
                }
            }
        }
    }
    Ok(())
}

/// The `tiff` crate refuses packed 10, 12 and 14 bits, which cameras write without compression.
fn read_plain_strips(
    decoder: &mut Decoder<impl Read + Seek>,
    size: Size,
    bytes: &mut [u8],
) -> Result<()> {
    let rows = (decoder.chunk_dimensions().1 as usize).clamp(1, size.height);
    let strip_length = bytes.len() / size.height * rows;
    let offsets = decoder.get_tag_u64_vec(Tag::StripOffsets).map_err(explain)?;
    for (index, strip) in bytes.chunks_mut(strip_length).enumerate() {
        decoder.goto_offset_u64(*offsets.get(index).ok_or(Error::CutOff)?)?;
        decoder.inner().read_exact(strip)?;
    }
    Ok(())
}

pub(super) fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) => error.into(),
        TiffError::UnsupportedError(feature) => Error::Unsupported(format!(
            "TIFF with {}",
            feature.to_string().replace(" is unsupported", "")
        )),
        _ => Error::damaged(error),
    }
}
