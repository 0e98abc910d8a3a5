//! JPEG, decoded to the luma and chroma that it stores.

mod segments;
mod stream;

use zune_jpeg::JpegScale;
use zune_jpeg::zune_core::colorspace::ColorSpace;

use self::stream::Ending;
pub(super) use self::stream::Stream;
use super::orientation::Orientation;
use super::raster::{Model, Raster, Samples, interleaved};
use super::source::Source;
use crate::limits::zeros;
use crate::{ReadOptions, Result, Warning};

pub(super) fn decode(source: &mut dyn Source, options: ReadOptions) -> Result<Raster> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let mut stream = Stream::open(&bytes)?;
    let orientation = Orientation::of_metadata(segments::exif(&bytes).as_deref(), stream.xmp());

    let (space, model) = match stream.colour_space() {
        ColorSpace::YCbCr if options.colour || !stream.has_full_luma() => {
            (ColorSpace::YCbCr, Model::YCbCr)
        }
        ColorSpace::YCbCr | ColorSpace::Luma => (ColorSpace::Luma, Model::Direct),
        _ => (ColorSpace::RGB, Model::Direct),
    };
    let reduced = options.shrink_to.and_then(|side| {
        [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half].into_iter().find_map(|scale| {
            let size = stream.scaled_size(scale)?;
            (size.width.min(size.height) >= side).then_some((Some(scale), size))
        })
    });
    let (scale, size) = reduced.unwrap_or((None, stream.size()));

    let mut samples = zeros(size.pixels() * space.num_components())?;
    let ending = stream.read(space, scale, &mut samples)?;
    Ok(Raster { lossy: true, ..Raster::new(Samples::U8(interleaved(size, samples)?), model) }
        .oriented(orientation)
        .warn_if(ending == Ending::Unmarked, Warning::NoEndMarker))
}
