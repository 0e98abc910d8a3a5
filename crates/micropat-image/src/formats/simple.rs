//! PNM and BMP, for which the `image` crate's decoders give all that is needed.

use image::codecs::{bmp::BmpDecoder, pnm::PnmDecoder};
use image::{ImageDecoder, ImageError};
use ndarray::Array3;

use super::raster::{Model, Raster, Samples, interleaved, palette};
use super::source::Source;
use crate::limits::zeros;
use crate::{Error, Result, Sample, Size, Warning};

pub(super) fn pnm(source: &mut dyn Source) -> Result<Raster> {
    let decoder = PnmDecoder::new(&mut *source).map_err(explain)?;
    let white = u16::try_from(decoder.header().maximal_sample()).map_err(Error::damaged)?;
    let samples = match white {
        ..=255 => pixels(decoder).map(|samples| Samples::U8(unstretch(samples, 255, white))),
        _ => pixels(decoder).map(|samples| Samples::U16(unstretch(samples, u16::MAX, white))),
    };
    let rest = source.fill_buf()?.trim_ascii_start();
    let more = matches!(rest, [b'P', b'1'..=b'7', ..]);
    // Most programs write 65535 for any deep data, so that says nothing about white.
    let white = (white < u16::MAX).then_some(white);
    Ok(Raster { white, ..Raster::new(samples?, Model::Direct) }.warn_if(more, Warning::FirstFrame))
}

/// Restores the file's own values, which the decoder stretches to fill their type.
fn unstretch<T: Sample>(mut samples: Array3<T>, full: u16, white: u16) -> Array3<T> {
    if white != full {
        let gain = f64::from(white) / f64::from(full);
        samples.mapv_inplace(|sample| T::nearest((f64::from(sample.into()) * gain) as f32));
    }
    samples
}

pub(super) fn bmp(source: &mut dyn Source) -> Result<Raster> {
    let decoder = BmpDecoder::new(source).map_err(explain)?;
    let colours = decoder.get_palette().map(<[_]>::to_vec);
    let samples = pixels(decoder)?;
    Ok(match colours.and_then(|colours| Some((indices(&samples, &colours)?, colours))) {
        Some((indices, colours)) => {
            Raster::new(Samples::U8(indices), palette(colours.as_flattened(), |_| 255))
        }
        None => Raster::new(Samples::U8(samples), Model::Direct),
    })
}

/// Finds colours in their palette again: the decoder's own indexed mode mishandles packed and
/// run-length coded rows.
fn indices(rgb: &Array3<u8>, colours: &[[u8; 3]]) -> Option<Array3<u8>> {
    let mut recent = [0; 3 * 255 + 1];
    let find = |pixel: &[u8; 3]| {
        let index = &mut recent[pixel.iter().map(|&level| usize::from(level)).sum::<usize>()];
        if colours.get(*index) != Some(pixel) {
            *index = colours.iter().position(|colour| colour == pixel)?;
        }
        u8::try_from(*index).ok()
    };
    let pixels = rgb.as_slice().filter(|_| rgb.dim().2 == 3)?.as_chunks().0;
    interleaved(Size::of(rgb.shape()), pixels.iter().map(find).collect::<Option<_>>()?).ok()
}

fn pixels<T: Sample>(decoder: impl ImageDecoder) -> Result<Array3<T>> {
    let size = Size::declared(decoder.dimensions()).checked()?;
    let mut samples = zeros(decoder.total_bytes() as usize / size_of::<T>())?;
    decoder.read_image(bytemuck::cast_slice_mut(&mut samples)).map_err(explain)?;
    interleaved(size, samples)
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(error) => {
            Error::Unsupported(format!("a feature of this file ({error})"))
        }
        _ => Error::damaged(error),
    }
}
