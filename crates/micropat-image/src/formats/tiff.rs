//! TIFF and BigTIFF: the first page, in strips or tiles, interleaved or planar.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::ColorType;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{PhotometricInterpretation as Photometric, Tag};

use super::directory::Directory;
use super::orientation::Orientation;
use super::raster::{Model, Raster};
use super::sniff;
use super::source::Source;
use super::tiff_samples::{explain, read_samples};
use crate::{Error, Result, Size, Warning};

pub(super) fn decode(source: &mut dyn Source) -> Result<Raster> {
    let directory = Directory::read(source)?;
    refuse_misreadable(&directory)?;
    let field = directory.field(Tag::PhotometricInterpretation);
    let photometric = field.and_then(|field| Photometric::from_u16(field.value));
    let stored_as_grey =
        matches!(photometric, Some(Photometric::RGBPalette | Photometric::WhiteIsZero));

    source.rewind()?;
    let source = AsGrey {
        source,
        position: 0,
        patch: field.filter(|_| stored_as_grey).map(|field| field.position),
    };
    // A strip can be as long as the image, whose size is checked here.
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = usize::MAX;
    let mut decoder = Decoder::new(source).map_err(explain)?.with_limits(limits);
    let size = Size::declared(decoder.dimensions().map_err(explain)?).checked()?;

    const PREMULTIPLIED: u16 = 1;
    const STRAIGHT: u16 = 2;
    let extra = numbers(&mut decoder, Tag::ExtraSamples)?.first().copied();
    let colour = decoder.colortype().map_err(explain)?;
    let bits = colour.bit_depth();
    let has_alpha = matches!(extra, Some(PREMULTIPLIED | STRAIGHT));
    let (model, channels) = match colour {
        _ if photometric == Some(Photometric::RGBPalette) => (palette(&mut decoder, bits)?, 1),
        ColorType::Gray(_) | ColorType::Multiband { .. } => {
            (if stored_as_grey { Model::Negative } else { Model::Direct }, 1 + u16::from(has_alpha))
        }
        ColorType::RGB(_) | ColorType::RGBA(_) => (Model::Direct, colour.num_samples()),
        ColorType::CMYK(_) | ColorType::CMYKA(_) => (Model::Cmyk, colour.num_samples()),
        ColorType::YCbCr(8) => (Model::YCbCr, 3),
        _ => {
            return Err(Error::Unsupported(format!("TIFF in the colour space {colour:?}")));
        }
    };
    let model = if model == Model::Direct && extra == Some(PREMULTIPLIED) {
        Model::Premultiplied
    } else {
        model
    };

    // The largest sample is often a mere statistic; one less than a power of two is a depth.
    let stated = numbers(&mut decoder, Tag::MaxSampleValue)?.into_iter().max();
    let white = match bits {
        16 if model == Model::Cmyk => Some(u16::MAX),
        16 => {
            stated.filter(|&most| (255..u16::MAX).contains(&most) && (most + 1).is_power_of_two())
        }
        ..16 => Some((1 << bits) - 1),
        _ => None,
    };
    let samples = read_samples(&mut decoder, size, colour, channels.into())?;
    Ok(Raster { white, ..Raster::new(samples, model) }
        .oriented(Orientation::from_directory(&directory))
        .warn_if(decoder.more_images(), Warning::FirstFrame)
        .warn_if(colour.num_samples() > channels, Warning::FirstChannel))
}

/// Refuses the files that would decode without complaint, but to the wrong picture.
fn refuse_misreadable(directory: &Directory) -> Result<()> {
    const DNG_VERSION: Tag = Tag::Unknown(50706);
    let is_preview =
        directory.value(Tag::NewSubfileType) == Some(1) && directory.field(Tag::SubIfd).is_some();
    if is_preview || directory.field(DNG_VERSION).is_some() {
        return Err(Error::Unsupported(sniff::RAW.to_owned()));
    }
    if directory.value(Tag::FillOrder) == Some(2) {
        return Err(Error::Unsupported("TIFF with its bits in reverse order".to_owned()));
    }
    Ok(())
}

fn numbers(decoder: &mut Decoder<AsGrey>, tag: Tag) -> Result<Vec<u16>> {
    Ok(decoder.find_tag_unsigned_vec(tag).map_err(explain)?.unwrap_or_default())
}

fn palette(decoder: &mut Decoder<AsGrey>, bits: u8) -> Result<Model> {
    if bits > 8 {
        return Err(Error::Unsupported(format!("TIFF with a {bits}-bit palette")));
    }
    let map = numbers(decoder, Tag::ColorMap)?;
    if map.is_empty() {
        return Err(Error::damaged("it has no palette"));
    }
    // Entries should have 16 bits, but some programs write 8.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let count = map.len() / 3;
    let level = |index: usize, channel: usize| (map[channel * count + index] >> shift) as u8;
    Ok(Model::Palette((0..count).map(|i| [level(i, 0), level(i, 1), level(i, 2), 255]).collect()))
}

/// The file with one byte changed to declare plain grey. The `tiff` crate refuses palettes and
/// inverts negatives; this way it gives the stored values of both, which masks need too.
struct AsGrey<'a> {
    source: &'a mut dyn Source,
    position: u64,
    patch: Option<u64>,
}

impl Read for AsGrey<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if let Some(offset) = self.patch.and_then(|patch| patch.checked_sub(self.position))
            && offset < length as u64
        {
            buffer[offset as usize] = Photometric::BlackIsZero.to_u16() as u8;
        }
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        // Strips usually follow each other, and a real seek would empty the read buffer.
        if target != SeekFrom::Start(self.position) {
            self.position = self.source.seek(target)?;
        }
        Ok(self.position)
    }
}
