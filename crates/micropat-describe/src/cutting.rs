//! Cuts a decoded image into the pictures that its input stands for: a box, tiles, or masked objects.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use micropat_image::{self as image, Mask, Point, Region, Size, Warning, WholeImage};
use rayon::prelude::*;

use crate::collection::Tiling;
use crate::{Collection, Error, Picture, Result, Row, require_memory};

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

/// The bytes that the results of a batch may still take.
pub(crate) struct Budget(pub AtomicUsize);

/// Calls `work` on each picture of an input, whose file holds `whole`. `None` if the results would
/// be over the budget.
pub(crate) fn visit<T: Footprint>(
    collection: &Collection,
    input: usize,
    whole: &WholeImage,
    work: Work<T>,
    budget: &Budget,
) -> Result<Option<(Vec<T>, Vec<Warning>)>> {
    let entry = collection.inputs()[input].entry();
    let (region, points) = entry.map_or((None, None), |entry| (entry.region, entry.points));
    let image = region.map_or(Ok(whole.image.view()), |region| whole.image.crop(region))?;
    let mask = mask(collection, input, whole, region)?;
    let cuts = [collection.tiling.is_some(), mask.is_some(), points.is_some()];
    if cuts.iter().filter(|&&cut| cut).count() > 1 {
        return Err(Error::ConflictingCuts);
    }
    whole.require_finite(region, mask.as_ref())?;
    let warnings =
        [&whole.warnings[..], mask.as_ref().map_or(&[][..], |mask| &mask.warnings)].concat();

    let (left, top) = region.map_or((0, 0), |region| (region.x, region.y));
    let row = Row { input, region, object: None, flat: false };
    let tiles = collection.tiling.as_ref().map(|tiling| tiles(image.size(), tiling)).transpose()?;
    let on_picture = |at: usize| match &tiles {
        &Some((among, ref tile)) => {
            let tile = tile(at);
            let region = Some(Region { x: tile.x + left, y: tile.y + top, ..tile });
            work(Picture { among, ..Picture::from(&image.crop(tile)?) }, Row { region, ..row })
        }
        None => {
            let shift = |Point { x, y }| Point { x: x - left as f64, y: y - top as f64 };
            let (points, mask) = (points.map(|points| points.map(shift)), mask.as_ref());
            work(Picture { points, mask, warnings: &warnings, ..(&image).into() }, row)
        }
    };
    let count = tiles.as_ref().map_or(1, |(count, _)| *count);
    if count == 0 {
        return Ok(Some((Vec::new(), warnings)));
    }
    let mut results = vec![on_picture(0)?];
    let bytes = results[0].bytes().saturating_mul(count);
    if count > 1 && bytes > MAX_TILES_BYTES {
        return Err(Error::TooManyTiles);
    }
    if budget.0.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_err() {
        return Ok(None);
    }
    if count > 1 {
        require_memory(bytes)?;
        results.reserve_exact(count - 1);
        // In parts, since a parallel collection holds its items twice.
        for first in (1..count).step_by(1 << 14) {
            let part = (first..count.min(first + (1 << 14))).into_par_iter().map(on_picture);
            results.extend(part.collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(Some((results, warnings)))
}

fn mask(
    collection: &Collection,
    input: usize,
    whole: &WholeImage,
    region: Option<Region>,
) -> Result<Option<Mask>> {
    let path = match (collection.inputs()[input].entry(), &collection.masks) {
        (Some(image::Entry { mask: Some(path), .. }), _) => path.clone(),
        (Some(entry), Some(masks)) => masks.find(entry)?,
        (None, Some(_)) => return Err(Error::MaskWithoutFile),
        (_, None) => return Ok(None),
    };
    let mut mask = whole.read_mask(&path).map_err(Error::Mask)?;
    if mask.size() != whole.image.size() {
        return Err(Error::MaskSize { mask: mask.size(), image: whole.image.size() });
    }
    if let Some(Region { x, y, width, height }) = region {
        mask.labels.slice_collapse(ndarray::s![y..y + height, x..x + width]);
    }
    if mask.labels.iter().all(|&label| label == 0) {
        return Err(Error::EmptyMask);
    }
    Ok(Some(mask))
}

/// How many tiles take part, and where each lies. They are numbered row by row.
fn tiles(size: Size, tiling: &Tiling) -> Result<(usize, impl Fn(usize) -> Region + use<>)> {
    let side = tiling.side;
    let [across, down] =
        [size.width, size.height].map(|length| length.checked_div(side).unwrap_or(0));
    if across * down == 0 {
        return Err(image::Error::NoTile { side, size }.into());
    }
    let wanted = tiling.range.start..tiling.range.end.min(across * down);
    let (first, step) = (wanted.start, wanted.len().div_ceil(tiling.most.max(1)).max(1));
    let tile = move |at| {
        let number: usize = first + at * step;
        Region { x: number % across * side, y: number / across * side, width: side, height: side }
    };
    Ok((wanted.len().div_ceil(step), tile))
}
