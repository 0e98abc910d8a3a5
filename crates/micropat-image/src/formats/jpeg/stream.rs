//! The decoding that JPEG files and the JPEGs inside a TIFF share.

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::{JpegDecoder, JpegScale};

use super::segments;
use crate::{Error, Result, Size};

/// A JPEG whose headers have been read.
pub(crate) struct Stream<'a> {
    bytes: &'a [u8],
    decoder: JpegDecoder<ZCursor<Bytes<'a>>>,
    size: Size,
}

/// Gives the decoder a type of our own. With a plain slice its loops would be linked to the copies in
/// the `image` crate, which may be unoptimised and take three times as long.
struct Bytes<'a>(&'a [u8]);

impl AsRef<[u8]> for Bytes<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.0
    }
}

/// Whether a JPEG's pixels were followed by its end marker.
#[derive(PartialEq)]
pub(crate) enum Ending {
    Marked,
    Unmarked,
}

impl<'a> Stream<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self> {
        if segments::sampling(bytes).iter().any(|&[across, _]| across == 3) {
            return Err(Error::Unsupported(
                "JPEG with a horizontal sampling factor of 3".to_owned(),
            ));
        }
        // Stray bytes between headers are common and harmless, so only pixels are read strictly.
        let mut decoder =
            JpegDecoder::new_with_options(ZCursor::new(Bytes(bytes)), settings(false));
        decoder.decode_headers().map_err(explain)?;
        let (width, height) = decoder.output_dimensions().ok_or(Error::CutOff)?;
        let size = Size { width, height }.checked()?;

        // Despite its name, this field holds the bits per sample.
        if let Some(bits @ 9..) = decoder.info().map(|info| info.pixel_density) {
            return Err(Error::Unsupported(format!("{bits}-bit JPEG")));
        }
        // Each 8×8 block takes a bit or more, and the decoder would clear memory for all of them.
        if size.pixels() / 1024 > bytes.len() {
            return Err(Error::CutOff);
        }
        Ok(Self { bytes, decoder, size })
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn scaled_size(&self, scale: JpegScale) -> Option<Size> {
        self.decoder.scaled_dimensions(scale).map(|(width, height)| Size { width, height })
    }

    /// That of the stored components.
    pub(crate) fn colour_space(&self) -> ColorSpace {
        self.decoder.input_colorspace().unwrap_or(ColorSpace::RGB)
    }

    /// Whether no component is finer than the first. The decoder cannot give that alone otherwise.
    pub(super) fn has_full_luma(&self) -> bool {
        let sampling = segments::sampling(self.bytes);
        sampling.iter().all(|&[across, down]| across <= sampling[0][0] && down <= sampling[0][1])
    }

    pub(super) fn xmp(&self) -> &[u8] {
        self.decoder.xmp().map_or(&[], Vec::as_slice)
    }

    /// Fills `pixels`, or fails if the data does not reach to the last of them.
    pub(crate) fn read(
        &mut self,
        space: ColorSpace,
        scale: Option<JpegScale>,
        pixels: &mut [u8],
    ) -> Result<Ending> {
        let mut read = |stream: &mut Stream| {
            let settings = settings(true).jpeg_set_out_colorspace(space).jpeg_set_scale(scale);
            stream.decoder.set_options(settings);
            stream.decoder.decode_into(pixels).map_err(explain)
        };
        let Err(error) = read(self) else { return Ok(Ending::Marked) };
        match segments::with_end_marker(self.bytes) {
            Some(mended) if read(&mut Stream::open(&mended)?).is_ok() => Ok(Ending::Unmarked),
            _ => Err(error),
        }
    }
}

fn settings(strict: bool) -> DecoderOptions {
    let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    any_size.set_strict_mode(strict)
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
