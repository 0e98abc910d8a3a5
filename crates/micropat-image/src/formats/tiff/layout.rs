//! The size of a page, and the type and order of its samples.

use crate::formats::directory::Directory;
use crate::formats::tag::Tag;
use crate::{Error, Result, Size};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Number {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: Size,
    pub number: Number,
    /// Of each sample, 1 to 64.
    pub bits: usize,
    pub channels: usize,
    /// How many channels share a plane: all of them, or one.
    pub interleaved: usize,
}

impl Layout {
    pub(super) fn read(directory: &mut Directory) -> Result<Self> {
        const PLANAR: u32 = 2;
        let sides = (directory.required(Tag::ImageWidth)?, directory.required(Tag::ImageLength)?);
        let size = Size::declared(sides).checked()?;
        let number = match shared(directory, Tag::SampleFormat)? {
            1 => Number::Unsigned,
            2 => Number::Signed,
            3 => Number::Float,
            _ => return Err(unsupported("complex or undefined samples")),
        };
        let bits = match shared(directory, Tag::BitsPerSample)? {
            bits @ 1..=64 => bits as usize,
            bits => return Err(unsupported(format_args!("{bits}-bit samples"))),
        };
        let channels = match directory.number(Tag::SamplesPerPixel)?.unwrap_or(1) {
            channels @ 1..=65535 => channels as usize,
            channels => return Err(Error::damaged(format_args!("it has {channels} channels"))),
        };
        let planar = directory.number(Tag::PlanarConfiguration)? == Some(PLANAR);
        let interleaved = if planar { 1 } else { channels };
        let layout = Self { size, number, bits, channels, interleaved };
        // Channels that are not used are unpacked all the same.
        if interleaved > 5 && layout.plane_length() > 1 << 30 {
            return Err(unsupported(format_args!("{channels} interleaved channels of over 1 GB")));
        }
        Ok(layout)
    }

    /// The samples in a row of one plane.
    pub(super) fn row_samples(&self) -> usize {
        self.size.width * self.interleaved
    }

    /// The bytes in a row of one plane. Packed samples start each row on a new byte.
    pub(super) fn row_length(&self) -> usize {
        (self.row_samples() * self.bits).div_ceil(8)
    }

    /// The bytes in one plane.
    pub(super) fn plane_length(&self) -> usize {
        self.row_length() * self.size.height
    }
}

/// The value, 1 by default, of a tag that has one for each channel.
fn shared(directory: &mut Directory, tag: Tag) -> Result<u64> {
    match directory.numbers(tag)?.as_slice() {
        [] => Ok(1),
        [first, rest @ ..] if rest.iter().all(|other| other == first) => Ok(*first),
        _ => Err(unsupported("channels of different types")),
    }
}

pub(super) fn unsupported(feature: impl std::fmt::Display) -> Error {
    Error::Unsupported(format!("TIFF with {feature}"))
}
