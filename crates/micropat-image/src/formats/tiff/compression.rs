//! Decompressing one strip or tile.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use hayro_ccitt::EncodingMode;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use weezl::decode::{Configuration, Decoder};
use weezl::{BitOrder, LzwStatus};

use super::fax::Fax;
use super::grid::Grid;
use super::layout::{Layout, unsupported};
use crate::formats::directory::Directory;
use crate::formats::jpeg::Stream;
use crate::formats::tag::Tag;
use crate::limits::zeros;
use crate::{Error, Result};

/// A value of the tag `Compression`.
pub(super) const JPEG: u32 = 7;

/// A method, with what all chunks of a page share.
pub(super) enum Compression {
    PackBits,
    Lzw(Decoder),
    Deflate,
    Zstandard(Box<FrameDecoder>),
    Fax(Fax),
    Jpeg { tables: Vec<u8> },
}

impl Compression {
    /// `None` if the page is not compressed.
    pub(super) fn read(directory: &mut Directory, layout: &Layout) -> Result<Option<Self>> {
        Ok(Some(match directory.number(Tag::Compression)?.unwrap_or(1) {
            1 => return Ok(None),
            2..=4 if layout.bits * layout.interleaved > 1 => {
                return Err(Error::damaged("it is a fax with more than one bit for each pixel"));
            }
            2 => Self::Fax(Fax { mode: EncodingMode::Group3_1D, byte_aligned: true }),
            3 => {
                let is_2d = directory.number(Tag::T4Options)?.unwrap_or(0) & 1 == 1;
                let mode = if is_2d { EncodingMode::Group3_2D } else { EncodingMode::Group3_1D };
                Self::Fax(Fax { mode, byte_aligned: false })
            }
            4 => Self::Fax(Fax { mode: EncodingMode::Group4, byte_aligned: false }),
            5 => {
                let settings = Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
                Self::Lzw(settings.with_yield_on_full_buffer(true).build())
            }
            JPEG if layout.bits == 8 => Self::Jpeg { tables: directory.bytes(Tag::JpegTables)? },
            JPEG => return Err(unsupported(format_args!("{}-bit JPEG", layout.bits))),
            8 | 32946 => Self::Deflate,
            32773 => Self::PackBits,
            34926 | 50000 => Self::Zstandard(Box::default()),
            other => return Err(unsupported(format_args!("{} compression", name(other)))),
        }))
    }

    /// Fills `rows` with the first rows of a chunk, and ignores any that follow.
    pub(super) fn expand(&mut self, data: &[u8], grid: &Grid, rows: &mut [u8]) -> Result<()> {
        match self {
            Self::PackBits => pack_bits(data, rows).ok_or(Error::CutOff),
            Self::Lzw(decoder) => lzw(decoder, data, rows),
            Self::Deflate => Ok(ZlibDecoder::new(data).read_exact(rows)?),
            Self::Zstandard(decoder) => zstandard(decoder, data, grid, rows),
            Self::Fax(fax) => fax.expand(data, grid.chunk.size.width, rows),
            Self::Jpeg { tables } => jpeg(tables, data, grid, rows),
        }
    }
}

fn name(compression: u32) -> String {
    match compression {
        6 => "old-style JPEG".to_owned(),
        33003..=33005 | 34712 => "JPEG 2000".to_owned(),
        34887 => "LERC".to_owned(),
        34925 => "LZMA".to_owned(),
        50001 => "WebP".to_owned(),
        50002 | 52546 => "JPEG XL".to_owned(),
        other => format!("type {other}"),
    }
}

/// `None` if the data ends too soon.
fn pack_bits(mut data: &[u8], mut rows: &mut [u8]) -> Option<()> {
    while !rows.is_empty() {
        let code = data.split_off_first()?.cast_signed();
        let length = rows.len().min(usize::from(code.unsigned_abs()) + 1);
        match code {
            0.. => rows.split_off_mut(..length)?.copy_from_slice(data.split_off(..length)?),
            -127..0 => rows.split_off_mut(..length)?.fill(*data.split_off_first()?),
            -128 => {}
        }
    }
    Some(())
}

fn lzw(decoder: &mut Decoder, mut data: &[u8], mut rows: &mut [u8]) -> Result<()> {
    decoder.reset();
    loop {
        let step = decoder.decode_bytes(data, rows);
        (data, rows) = (&data[step.consumed_in..], &mut rows[step.consumed_out..]);
        match step.status {
            _ if rows.is_empty() => return Ok(()),
            Ok(LzwStatus::Ok) => {}
            Ok(LzwStatus::Done | LzwStatus::NoProgress) => return Err(Error::CutOff),
            Err(error) => return Err(Error::damaged(error)),
        }
    }
}

/// The decoder yields nothing before its window is full or the frame ends, so the frame is bounded.
fn zstandard(
    decoder: &mut FrameDecoder,
    mut data: &[u8],
    grid: &Grid,
    rows: &mut [u8],
) -> Result<()> {
    let most = BlockDecodingStrategy::UptoBytes(grid.padded_rows() * grid.chunk.row_length() + 1);
    decoder.reset(&mut data).map_err(Error::damaged)?;
    if !decoder.decode_blocks(&mut data, most).map_err(Error::damaged)? {
        return Err(Error::damaged("a strip or tile holds more than it should"));
    }
    Ok(decoder.read_exact(rows)?)
}

/// Gives the components as they are stored, since the TIFF says what they mean.
fn jpeg(tables: &[u8], data: &[u8], grid: &Grid, rows: &mut [u8]) -> Result<()> {
    // The tables are a JPEG without pixels. Its end marker and the chunk's start marker must go.
    let joined;
    let bytes = match (tables.split_last_chunk::<2>(), data.get(2..)) {
        (Some((tables @ [_, ..], _)), Some(data)) => {
            joined = [tables, data].concat();
            &joined
        }
        _ => data,
    };
    let mut stream = Stream::open(bytes)?;
    let (size, space) = (stream.size(), stream.colour_space());
    let length = size.pixels() * space.num_components();
    if (size.width, space.num_components()) != (grid.chunk.size.width, grid.chunk.interleaved)
        || length < rows.len()
        || size.height > grid.padded_rows()
    {
        return Err(Error::damaged("a JPEG in it does not match its strip or tile"));
    }
    if length == rows.len() {
        stream.read(space, None, rows)?;
    } else {
        let mut padded = zeros(length)?;
        stream.read(space, None, &mut padded)?;
        rows.copy_from_slice(&padded[..rows.len()]);
    }
    Ok(())
}
