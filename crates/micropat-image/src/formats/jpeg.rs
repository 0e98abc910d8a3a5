//! JPEG, decoded to the luma and chroma that it stores.

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::{JpegDecoder, JpegScale};

use super::raster::{Model, Raster, Samples, interleaved};
use super::source::Source;
use crate::limits::zeros;
use crate::{Error, ReadOptions, Result, Size};

pub(super) fn decode(source: &mut dyn Source, options: ReadOptions) -> Result<Raster> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;

    // Stray bytes between headers are common and harmless, so only the pixels are read strictly.
    let settings = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(&bytes), settings.set_strict_mode(false));
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.output_dimensions().ok_or(Error::CutOff)?;
    let full = Size { width, height }.checked()?;

    // Despite its name, this field holds the bits per sample.
    if let Some(bits @ 9..) = decoder.info().map(|info| info.pixel_density) {
        return Err(Error::Unsupported(format!("{bits}-bit JPEG")));
    }

    let (space, model) = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) if options.colour => (ColorSpace::YCbCr, Model::YCbCr),
        Some(ColorSpace::YCbCr | ColorSpace::Luma) => (ColorSpace::Luma, Model::Direct),
        _ => (ColorSpace::RGB, Model::Direct),
    };
    let reduced = options.shrink_to.and_then(|side| {
        [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half].into_iter().find_map(|scale| {
            let (width, height) = decoder.scaled_dimensions(scale)?;
            (width.min(height) >= side).then_some((Some(scale), Size { width, height }))
        })
    });
    let (scale, size) = reduced.unwrap_or((None, full));
    decoder.set_options(
        settings.set_strict_mode(true).jpeg_set_out_colorspace(space).jpeg_set_scale(scale),
    );

    let mut samples = zeros(size.pixels() * space.num_components())?;
    decoder.decode_into(&mut samples).map_err(explain)?;
    let raster =
        Raster { lossy: true, ..Raster::new(Samples::U8(interleaved(size, samples)?), model) };
    Ok(raster.with_exif(decoder.exif().map(Vec::as_slice)))
}

fn explain(error: DecodeErrors) -> Error {
    match error {
        _ if error.is_recoverable_eof() => Error::CutOff,
        DecodeErrors::Unsupported(_) => {
            Error::Unsupported("arithmetic-coded or lossless JPEG".to_owned())
        }
        _ => Error::damaged(error),
    }
}
