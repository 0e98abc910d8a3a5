//! Files and encoded bytes to upright images.

use std::{io::Cursor, path::Path};

use ndarray::{Array3, Axis, Zip};

use crate::formats::{self, Model, Orientation, Raster, Samples};
use crate::limits::zeros;
use crate::planar::Encoding;
use crate::plane::with_samples;
use crate::{Image, Plane, ReadOptions, Result, Sample, Warning, depth, transparency};

/// An image from a file.
#[derive(Debug, Clone)]
pub struct Decoded {
    /// The first frame, upright and opaque.
    pub image: Image<'static>,
    /// What the user should know about it.
    pub warnings: Vec<Warning>,
}

/// Reads an image file, in the format that its content shows.
///
/// # Errors
/// If the file is missing, empty, cut off, damaged, unsupported or too large, each with its reason.
pub fn read(path: impl AsRef<Path>, options: ReadOptions) -> Result<Decoded> {
    develop(formats::open(path.as_ref(), options)?, options.colour)
}

/// Decodes the bytes of an image file.
///
/// # Errors
/// As for [`read`].
pub fn decode(bytes: &[u8], options: ReadOptions) -> Result<Decoded> {
    develop(formats::decode(&mut Cursor::new(bytes), options)?, options.colour)
}

pub(crate) fn develop(raster: Raster, colour: bool) -> Result<Decoded> {
    let Raster { samples, model, white, orientation, mut warnings, .. } = raster;
    warnings.extend((model == Model::FalseColour).then_some(Warning::LookupTable));
    warnings.extend(
        transparency::hides_picture(&samples, &model, white).then_some(Warning::HiddenByAlpha),
    );
    let mut image = match (samples, &model, white) {
        (Samples::U8(indices), Model::Palette(palette), _) => {
            from_model(look_up(&indices, palette)?, &Model::Direct, None, colour)
        }
        (Samples::U8(mut bytes), _, Some(white @ ..255)) => {
            let gain = 255.0 / f32::from(white);
            bytes.mapv_inplace(|level| (f32::from(level) * gain + 0.5) as u8);
            from_model(bytes, &model, None, colour)
        }
        (Samples::U8(samples), ..) => from_model(samples, &model, None, colour),
        (Samples::U16(samples), ..) => from_model(samples, &model, white, colour),
        (Samples::F32(samples), ..) => from_model(samples, &model, white, colour),
    }?;
    if orientation != Orientation::UPRIGHT {
        image = image
            .map(|plane| with_samples!(plane, samples => orientation.apply(samples.view()).into()));
    }
    Ok(Decoded { image, warnings })
}

fn from_model<T: Sample>(
    mut samples: Array3<T>,
    model: &Model,
    white: Option<u16>,
    colour: bool,
) -> Result<Image<'static>> {
    match model {
        Model::Negative => {
            let mut grey = samples.slice_axis_mut(Axis(2), (..1).into());
            // Integers are inverted about the most that their bits can hold, however dark they are.
            let is_u16 = size_of::<T>() == 2;
            let white = depth::white(grey.view(), white.or(is_u16.then_some(u16::MAX)))?;
            grey.mapv_inplace(|level| T::nearest(white - level.into()));
        }
        Model::Cmyk => samples = remove_black(samples, white)?,
        _ => {}
    }
    let encoding = Encoding {
        white,
        premultiplied: *model == Model::Premultiplied,
        ycbcr: *model == Model::YCbCr,
    };
    Image::from_encoded(samples.into(), encoding, colour)
}

/// CMYK to RGB without a colour profile, keeping alpha if there is any.
fn remove_black<T: Sample>(mut inks: Array3<T>, full: Option<u16>) -> Result<Array3<T>> {
    let full = depth::white(inks.view(), full)?;
    let (mut colours, rest) = inks.view_mut().split_at(Axis(2), 3);
    let black = rest.index_axis(Axis(2), 0);
    for colour in colours.axis_iter_mut(Axis(2)) {
        Zip::from(colour).and(&black).for_each(|ink, &black| {
            *ink = T::nearest((full - (*ink).into()) * (full - black.into()) / full);
        });
    }
    inks.remove_index(Axis(2), 3);
    Ok(inks)
}

/// Indices to colours laid on white: one channel if the palette is grey, else three.
fn look_up(indices: &Array3<u8>, palette: &[[u8; 4]]) -> Result<Array3<u8>> {
    let entries = ndarray::aview2(palette).insert_axis(Axis(0));
    let (opaque, _) = depth::on_white(entries, None, false)?;
    let mut colours = [[0; 3]; 256];
    for (colour, entry) in colours.iter_mut().zip(opaque.rows()) {
        *colour = [entry[0], entry[1], entry[2]];
    }
    if colours.iter().all(|&[r, g, b]| r == g && g == b) {
        return Ok(indices.mapv(|index| colours[usize::from(index)][0]));
    }
    let mut pixels = zeros::<[u8; 3]>(indices.len())?;
    for (pixel, &index) in pixels.iter_mut().zip(indices) {
        *pixel = colours[usize::from(index)];
    }
    formats::interleaved(crate::Size::of(indices.shape()), pixels.into_flattened())
}
