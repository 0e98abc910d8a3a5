//! What a page's channels mean.

use super::compression::JPEG;
use super::layout::{Layout, Number, unsupported};
use crate::formats::directory::Directory;
use crate::formats::raster::Model;
use crate::formats::sniff;
use crate::formats::tag::Tag;
use crate::{Error, Result};

// Values of `PhotometricInterpretation`.
const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const CMYK: u32 = 5;
const YCBCR: u32 = 6;
const SENSOR_MOSAIC: u32 = 32803;
const LINEAR_RAW: u32 = 34892;

// Values of `ExtraSamples`.
const PREMULTIPLIED_ALPHA: u32 = 1;
const STRAIGHT_ALPHA: u32 = 2;

pub(super) struct Channels {
    pub model: Model,
    /// How many of the first channels make the picture, alpha included.
    pub used: usize,
    /// The largest possible sample, if the file says.
    pub white: Option<u16>,
}

impl Channels {
    pub(super) fn read(directory: &mut Directory, layout: &Layout) -> Result<Self> {
        let (mut model, colours) = model(directory, layout)?;
        let Some(extra) = layout.channels.checked_sub(colours) else {
            return Err(Error::damaged("channels are missing"));
        };
        let first_extra = directory.number(Tag::ExtraSamples)?;
        let has_alpha = match (&model, first_extra) {
            (Model::Palette(_) | Model::YCbCr, _) => false,
            (_, Some(kind)) => extra > 0 && matches!(kind, PREMULTIPLIED_ALPHA | STRAIGHT_ALPHA),
            // Old programs wrote RGBA without saying so.
            (_, None) => extra == 1 && colours > 1,
        };
        if has_alpha && model == Model::Direct && first_extra == Some(PREMULTIPLIED_ALPHA) {
            model = Model::Premultiplied;
        }
        let white = white(directory, layout.bits, &model)?;
        Ok(Self { model, used: colours + usize::from(has_alpha), white })
    }
}

/// The model, and how many channels it takes without alpha.
fn model(directory: &mut Directory, layout: &Layout) -> Result<(Model, usize)> {
    Ok(match directory.required(Tag::PhotometricInterpretation)? {
        // ImageJ saves its lookup table as a palette, or as a negative if it only inverts.
        WHITE_IS_ZERO if is_from_imagej(directory) => (Model::FalseColour, 1),
        PALETTE if is_from_imagej(directory) => match palette(directory, layout) {
            Ok(Model::Palette(colours)) if !is_ramp(&colours) => (Model::Palette(colours), 1),
            _ => (Model::FalseColour, 1),
        },
        WHITE_IS_ZERO => (Model::Negative, 1),
        BLACK_IS_ZERO => (Model::Direct, 1),
        RGB => (Model::Direct, 3),
        PALETTE => (palette(directory, layout)?, 1),
        CMYK => (Model::Cmyk, 4),
        YCBCR => (ycbcr(directory, layout)?, 3),
        SENSOR_MOSAIC | LINEAR_RAW => return Err(Error::Unsupported(sniff::RAW.to_owned())),
        8..=10 => return Err(unsupported("Lab colour")),
        other => return Err(unsupported(format_args!("colour space {other}"))),
    })
}

pub(super) fn is_from_imagej(directory: &mut Directory) -> bool {
    directory.text(Tag::ImageDescription).starts_with("ImageJ=")
}

/// Whether nearly all colours are like the next, as in a table for display. Those of a picture that
/// was reduced to 256 colours have no order.
fn is_ramp(colours: &[[u8; 4]]) -> bool {
    let step = |pair: &[[u8; 4]]| (0..3).map(|at| pair[0][at].abs_diff(pair[1][at])).max();
    let used = colours.iter().rposition(|colour| colour[..3] != [0; 3]).map_or(0, |last| last + 1);
    4 * colours[..used].windows(2).filter(|pair| step(pair) > Some(16)).count() <= used
}

fn palette(directory: &mut Directory, layout: &Layout) -> Result<Model> {
    if layout.bits > 8 || layout.number != Number::Unsigned {
        return Err(unsupported(format_args!("a {}-bit palette", layout.bits)));
    }
    let map = directory.numbers(Tag::ColorMap)?;
    let count = map.len() / 3;
    if count == 0 {
        return Err(Error::damaged("it has no palette"));
    }
    // Entries should have 16 bits, but some programs write 8.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let level = |index: usize, channel: usize| (map[channel * count + index] >> shift) as u8;
    let entry = |index| [level(index, 0), level(index, 1), level(index, 2), 255];
    Ok(Model::Palette((0..count.min(256)).map(entry).collect()))
}

fn ycbcr(directory: &mut Directory, layout: &Layout) -> Result<Model> {
    if (layout.number, layout.bits) != (Number::Unsigned, 8) {
        return Err(unsupported(format_args!("{}-bit YCbCr", layout.bits)));
    }
    // A JPEG decoder enlarges the chroma itself.
    if directory.number(Tag::Compression)? != Some(JPEG)
        && directory.numbers(Tag::YCbCrSubsampling)? != [1, 1]
    {
        return Err(unsupported("subsampled YCbCr outside JPEG"));
    }
    Ok(Model::YCbCr)
}

fn white(directory: &mut Directory, bits: usize, model: &Model) -> Result<Option<u16>> {
    Ok(match (bits, model) {
        (..16, _) => Some((1 << bits) - 1),
        (16, Model::Cmyk) => Some(u16::MAX),
        (16, Model::Negative) | (17.., _) => None,
        // The largest sample is often a mere statistic; one less than a power of two is a depth.
        (16, _) => {
            let stated = directory.numbers(Tag::MaxSampleValue)?.into_iter().max();
            let is_depth = |most: &u64| (255..65535).contains(most) && (most + 1).is_power_of_two();
            stated.filter(is_depth).map(|most| most as u16)
        }
    })
}
