//! Cuts a decoded image into the pictures that its input stands for: a box, tiles, or masked objects.

use micropat_image::{self as image, Image, Mask, Point, Region, Warning};
use rayon::prelude::*;

use crate::collection::Tiling;
use crate::{Collection, Error, Picture, Result, Row};

/// The results of one image are held together, so its tiles may not give more than this.
const MAX_TILES_BYTES: usize = 1 << 31;

/// A result of some work on a picture, which knows how much memory it holds.
pub trait Footprint: Send {
    /// Its size, with what it owns.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

/// Any function of a picture and its place in the collection.
pub(crate) type Work<'w, T> = &'w (dyn Fn(Picture, Row) -> Result<T> + Sync);

/// What an input gave: a result for each of its pictures, and the warnings about its files.
pub(crate) type Outcome<T> = Result<(Vec<T>, Vec<Warning>)>;

/// Calls `work` on each picture of an input, whose file holds `whole`.
pub(crate) fn visit<T: Footprint>(
    collection: &Collection,
    input: usize,
    whole: &Image,
    warnings: &[Warning],
    work: Work<T>,
) -> Outcome<T> {
    let entry = collection.inputs()[input].entry();
    let (region, points) = entry.map_or((None, None), |entry| (entry.region, entry.points));
    let cuts = [collection.tiling.is_some(), collection.masks.is_some(), points.is_some()];
    if cuts.iter().filter(|&&cut| cut).count() > 1 {
        return Err(Error::ConflictingCuts);
    }
    let image = region.map_or(Ok(whole.view()), |region| whole.crop(region))?;
    let mask = mask(collection, input, whole, region)?;
    let warnings = [warnings, mask.as_ref().map_or(&[], |mask| &mask.warnings)].concat();
    let (left, top) = region.map_or((0, 0), |region| (region.x, region.y));
    let row = Row { input, region, object: None };

    let Some(tiling) = &collection.tiling else {
        let shift = |Point { x, y }| Point { x: x - left as f64, y: y - top as f64 };
        let (points, mask) = (points.map(|points| points.map(shift)), mask.as_ref());
        let result = work(Picture { points, mask, warnings: &warnings, ..(&image).into() }, row)?;
        return Ok((vec![result], warnings));
    };
    let on_tile = |tile: &Region| {
        let region = Some(Region { x: tile.x + left, y: tile.y + top, ..*tile });
        work(Picture::from(&image.crop(*tile)?), Row { region, ..row })
    };
    let tiles = tiles(&image, tiling)?;
    let Some((first, rest)) = tiles.split_first() else { return Ok((Vec::new(), warnings)) };
    let mut results = vec![on_tile(first)?];
    if results[0].bytes().saturating_mul(tiles.len()) > MAX_TILES_BYTES {
        return Err(Error::TooManyTiles);
    }
    results.extend(rest.par_iter().map(on_tile).collect::<Result<Vec<_>>>()?);
    Ok((results, warnings))
}

fn mask(
    collection: &Collection,
    input: usize,
    whole: &Image,
    region: Option<Region>,
) -> Result<Option<Mask>> {
    let Some(masks) = &collection.masks else { return Ok(None) };
    let entry = collection.inputs()[input].entry().ok_or(Error::MaskWithoutFile)?;
    let mut mask = image::read_mask(masks.find(entry)?).map_err(Error::Mask)?;
    if mask.size() != whole.size() {
        return Err(Error::MaskSize { mask: mask.size(), image: whole.size() });
    }
    if let Some(Region { x, y, width, height }) = region {
        mask.labels.slice_collapse(ndarray::s![y..y + height, x..x + width]);
    }
    if mask.labels.iter().all(|&label| label == 0) {
        return Err(Error::EmptyMask);
    }
    Ok(Some(mask))
}

fn tiles(image: &Image, tiling: &Tiling) -> Result<Vec<Region>> {
    let all = image.tiles(tiling.side)?.into_iter().map(|(region, _)| region);
    let wanted = all.take(tiling.range.end).skip(tiling.range.start);
    let step = wanted.len().div_ceil(tiling.most).max(1);
    Ok(wanted.step_by(step).collect())
}
