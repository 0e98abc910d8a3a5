//! GIF, with palette indices kept.

use gif::{DecodeOptions, DecodingError};
use ndarray::Axis;

use super::raster::{Raster, Samples, interleaved, palette};
use super::source::Source;
use crate::limits::zeros;
use crate::{Error, Result, Size, Warning};

pub(super) fn decode(source: &mut dyn Source) -> Result<Raster> {
    let mut decoder = DecodeOptions::new().read_info(source).map_err(explain)?;
    let frame = decoder.next_frame_info().map_err(explain)?.ok_or(Error::CutOff)?.clone();
    let [left, top, width, height] =
        [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let size = Size { width, height }.checked()?;
    let screen = Size {
        width: (left + width).max(decoder.width().into()),
        height: (top + height).max(decoder.height().into()),
    }
    .checked()?;

    let alpha = |index| {
        if frame.transparent.map(usize::from) == Some(index) { 0 } else { 255 }
    };
    let model = palette(decoder.palette().map_err(explain)?, alpha);
    let mut indices = zeros(size.pixels())?;
    decoder.read_into_buffer(&mut indices).map_err(explain)?;
    let mut indices = interleaved(size, indices)?;
    if size != screen {
        let mut whole = interleaved(screen, zeros(screen.pixels())?)?;
        whole.fill(frame.transparent.unwrap_or(0));
        let mut rows = whole.slice_axis_mut(Axis(0), (top..top + height).into());
        rows.slice_axis_mut(Axis(1), (left..left + width).into()).assign(&indices);
        indices = whole;
    }
    let animated = matches!(decoder.next_frame_info(), Ok(Some(_)));
    Ok(Raster::new(Samples::U8(indices), model).warn_if(animated, Warning::FirstFrame))
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::Io(error) => error.into(),
        DecodingError::UnexpectedEof => Error::CutOff,
        _ => Error::damaged(error),
    }
}
