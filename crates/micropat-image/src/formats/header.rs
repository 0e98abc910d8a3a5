//! The type of a file's samples, from its header alone.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use image::codecs::pnm::PnmDecoder;

use super::sniff::Format;
use super::source::Source;
use super::tiff;

/// The type that an image's samples are read as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Up to 8 bits.
    U8,
    /// 9 to 16 bits.
    U16,
    /// Floats, and integers that are signed or wider.
    F32,
}

impl Depth {
    /// That of a file, at the cost of opening it. `None` if its header cannot be read.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        of(&mut BufReader::with_capacity(1 << 10, File::open(path).ok()?))
    }

    /// That of the bytes of a file.
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        of(&mut Cursor::new(bytes))
    }
}

fn of(source: &mut dyn Source) -> Option<Depth> {
    const PNG_BITS: usize = 24;
    let start = source.fill_buf().ok()?;
    let bits = match Format::of(start)? {
        Format::Png => u16::from(*start.get(PNG_BITS)?),
        Format::Pnm if PnmDecoder::new(&mut *source).ok()?.header().maximal_sample() > 255 => 16,
        Format::Tiff => tiff::bits(source).ok()?,
        _ => 8,
    };
    Some(match bits {
        ..=8 => Depth::U8,
        9..=16 => Depth::U16,
        _ => Depth::F32,
    })
}
