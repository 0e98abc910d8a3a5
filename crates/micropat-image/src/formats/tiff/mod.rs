//! TIFF and BigTIFF: the first full page, in strips or tiles, interleaved or planar.
//!
//! The structure is walked here, and a library decompresses each strip or tile. The `tiff` crate
//! hides its chunks, and loses or scrambles padded LZW tiles, empty tiles, extra channels and JPEG.

mod channels;
mod chunks;
mod compression;
mod fax;
mod grid;
mod layout;
mod pages;
mod predictor;
mod samples;

use self::channels::Channels;
use self::layout::{Layout, Number};
use super::directory::Directory;
use super::orientation::Orientation;
use super::raster::{Model, Raster};
use super::source::Source;
use crate::{Result, Warning};

pub(super) fn decode(source: &mut dyn Source) -> Result<Raster> {
    let mut directory = Directory::first(source)?;
    let has_more = pages::go_to_picture(&mut directory)?;
    let layout = Layout::read(&mut directory)?;
    let channels = Channels::read(&mut directory, &layout)?;
    let samples = samples::read(&mut directory, &layout, &channels)?;

    let Channels { model, used, white } = channels;
    let left_out = if used < 3 { Warning::FirstChannel } else { Warning::ExtraChannels };
    let is_indexed = matches!(model, Model::Palette(_)) && channels::is_from_imagej(&mut directory);
    Ok(Raster { white, ..Raster::new(samples, model) }
        .oriented(Orientation::of_tiff(&mut directory))
        .warn_if(is_indexed, Warning::IndexedColours)
        .warn_if(has_more, Warning::FirstFrame)
        .warn_if(used < layout.channels, left_out))
}

/// The bits in each sample that [`decode`] would give, counting all that become floats as 32.
pub(super) fn bits(source: &mut dyn Source) -> Result<u16> {
    let mut directory = Directory::first(source)?;
    pages::go_to_picture(&mut directory)?;
    let layout = Layout::read(&mut directory)?;
    Ok(if layout.number == Number::Unsigned { layout.bits as u16 } else { 32 })
}
