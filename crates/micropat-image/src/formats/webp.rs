//! WebP, lossy or lossless.

use std::io::Cursor;

use image_webp::{DecodingError, WebPDecoder};

use super::orientation::Orientation;
use super::raster::{Model, Raster, Samples, interleaved};
use super::source::Source;
use crate::limits::zeros;
use crate::{Error, Result, Size, Warning};

pub(super) fn decode(source: &mut dyn Source) -> Result<Raster> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    // The decoder takes a short file for a corrupt one, so compare it with the length it declares.
    let declared = bytes.get(4..).and_then(<[u8]>::first_chunk).copied();
    if bytes.len() < declared.map_or(0, u32::from_le_bytes) as usize {
        return Err(Error::CutOff);
    }
    clear_metadata_flags(&mut bytes);

    let mut decoder = WebPDecoder::new(Cursor::new(&bytes)).map_err(explain)?;
    let size = Size::declared(decoder.dimensions()).checked()?;
    let mut samples = zeros(decoder.output_buffer_size().ok_or(Error::TooLarge(size))?)?;
    decoder.read_image(&mut samples).map_err(explain)?;

    decoder.set_memory_limit(bytes.len());
    let xmp = decoder.xmp_metadata().ok().flatten().unwrap_or_default();
    let exif = decoder.exif_metadata().ok();
    Ok(Raster::new(Samples::U8(interleaved(size, samples)?), Model::Direct)
        .oriented(exif.and_then(|exif| Orientation::of_metadata(exif.as_deref(), &xmp)))
        .warn_if(decoder.is_animated(), Warning::FirstFrame))
}

/// Programs that strip EXIF or XMP often leave its flag set, which the decoder takes for damage.
/// It finds those chunks without their flags.
fn clear_metadata_flags(file: &mut [u8]) {
    const EXIF_AND_XMP: u8 = 0b1100;
    if let Some([b'V', b'P', b'8', b'X', _, _, _, _, flags]) = file.get_mut(12..21) {
        *flags &= !EXIF_AND_XMP;
    }
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        _ => Error::damaged(error),
    }
}
