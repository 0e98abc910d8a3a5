//! One decoder per format, each giving the samples as the file stores them.

mod directory;
mod gif;
pub(crate) mod header;
mod jpeg;
mod orientation;
mod png;
mod png_text;
mod raster;
mod simple;
pub(crate) mod sniff;
mod source;
mod tag;
mod tiff;
mod webp;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub(crate) use self::orientation::Orientation;
pub(crate) use self::raster::{Model, Raster, Samples, interleaved};
use self::sniff::Format;
use self::source::Source;
use crate::{Error, ReadOptions, Result};

pub(crate) fn open(path: &Path, options: ReadOptions) -> Result<Raster> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    // Many raw files are TIFFs whose first page is a preview, and only their name tells.
    if matches!(Format::of(file.fill_buf()?), Some(Format::Tiff) | None)
        && let Some(name) = sniff::unsupported_extension(path)
    {
        return Err(Error::Unsupported(name.to_owned()));
    }
    decode(&mut file, options)
}

pub(crate) fn decode(source: &mut dyn Source, options: ReadOptions) -> Result<Raster> {
    let start = source.fill_buf()?;
    if start.is_empty() {
        return Err(Error::EmptyFile);
    }
    let format = Format::of(start).ok_or(Error::NotAnImage)?;
    // Decoders assert things about their input, and one odd file must not end a whole run.
    catch_unwind(AssertUnwindSafe(|| decode_as(format, source, options)))
        .unwrap_or_else(|_| Err(Error::damaged("the decoder gave up")))
}

fn decode_as(format: Format, source: &mut dyn Source, options: ReadOptions) -> Result<Raster> {
    match format {
        Format::Jpeg => jpeg::decode(source, options),
        Format::Png => png::decode(source),
        Format::Tiff => tiff::decode(source),
        Format::Gif => gif::decode(source),
        Format::Pnm => simple::pnm(source),
        Format::Bmp => simple::bmp(source),
        Format::WebP => webp::decode(source),
        Format::Unsupported(name) => Err(Error::Unsupported(name.to_owned())),
    }
}
