//! PNG, with palette indices kept.

use png::{BitDepth, ColorType, Decoder, DecodingError, Limits, Transformations};

use super::png_text;
use super::raster::{Model, Raster, Samples, interleaved, palette, unpack};
use super::source::Source;
use crate::limits::zeros;
use crate::{Error, Result, Size, Warning};

pub(super) fn decode(source: &mut dyn Source) -> Result<Raster> {
    // Text counts towards the limit, and Photoshop's XMP can run to tens of megabytes.
    let mut decoder = Decoder::new_with_limits(source, Limits { bytes: 1 << 28 });
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let size = Size::declared(header.size()).checked()?;
    let (indexed, depth) = (header.color_type == ColorType::Indexed, header.bit_depth);
    decoder.set_transformations(if indexed {
        Transformations::IDENTITY
    } else {
        Transformations::EXPAND
    });

    let mut reader = decoder.read_info().map_err(explain)?;
    let length = reader.output_buffer_size().ok_or(Error::TooLarge(size))?;
    let mut white = None;
    let samples = if depth == BitDepth::Sixteen {
        let mut samples = zeros::<u16>(length / 2)?;
        reader.next_frame(bytemuck::cast_slice_mut(&mut samples)).map_err(explain)?;
        samples.iter_mut().for_each(|sample| *sample = u16::from_be(*sample));
        let bits = reader.info().sbit.as_deref().and_then(<[u8]>::first);
        white = bits.and_then(|&bits| white_of(bits, &samples));
        Samples::U16(interleaved(size, samples)?)
    } else {
        let mut samples = zeros(length)?;
        reader.next_frame(&mut samples).map_err(explain)?;
        if indexed && depth != BitDepth::Eight {
            samples = unpack(&samples, depth as usize, size.width)?;
        }
        Samples::U8(interleaved(size, samples)?)
    };
    // Metadata may follow the pixels. They are whole by now, so a damaged ending does no harm.
    let _ = reader.finish();

    let info = reader.info();
    let model = if indexed {
        let colours = info.palette.as_deref().ok_or_else(|| Error::damaged("it has no palette"))?;
        let alphas = info.trns.as_deref().unwrap_or_default();
        palette(colours, |index| alphas.get(index).copied().unwrap_or(255))
    } else {
        Model::Direct
    };
    let animated = info.animation_control.is_some_and(|animation| animation.num_frames > 1);
    Ok(Raster { white, ..Raster::new(samples, model) }
        .oriented(png_text::orientation(info))
        .warn_if(animated, Warning::FirstFrame))
}

/// White when only some of 16 bits are significant. PNG asks for such samples to be scaled up to
/// the full range, but cameras' programs often leave them as they are.
fn white_of(bits: u8, samples: &[u16]) -> Option<u16> {
    let unscaled = (1..16).contains(&bits).then(|| (1 << bits) - 1)?;
    Some(if samples.iter().all(|&sample| sample <= unscaled) { unscaled } else { u16::MAX })
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        _ => Error::damaged(error),
    }
}
