//! Masks and label images.

mod channels;
mod levels;
mod pairing;
mod soft;

use std::collections::HashMap;
use std::path::Path;

use ndarray::Array2;

use self::levels::{Levels, OUTSIDE, distinct};
pub use self::pairing::Masks;
use crate::formats::{self, Orientation};
use crate::{ReadOptions, Result, Size, Warning};

/// The objects in a mask. A binary mask has one, however many pieces it is in.
#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    /// For each pixel, 0 outside and otherwise the number of its object, from 1 without gaps.
    pub labels: Array2<u32>,
    /// For each object, in ascending order, its grey level, palette index or colour (`0xRRGGBB`).
    pub values: Vec<u32>,
    /// What the user should know about the file.
    pub warnings: Vec<Warning>,
}

impl Mask {
    /// The width and height.
    pub fn size(&self) -> Size {
        Size::of(self.labels.shape())
    }
}

/// Reads a binary mask or a label image. Zero, black and transparent pixels are outside.
///
/// A binary mask whose edges were smoothed or compressed is cut at half its level, with
/// [`Warning::SoftMask`].
///
/// # Errors
/// As for [`read`](crate::read), and if the file's values are not labels.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Mask> {
    Ok(read_upright(path.as_ref())?.0)
}

/// A mask, and the orientation that its file states.
pub(crate) fn read_upright(path: &Path) -> Result<(Mask, Orientation)> {
    let raster = formats::open(path, ReadOptions { colour: false, shrink_to: None })?;
    let mut warnings = raster.warnings;
    let mut levels = Levels::new(raster.samples, &raster.model)?;
    if raster.lossy || levels.fractional || soft::is_soft(&levels) {
        warnings.extend(soft::harden(&mut levels)?.then_some(Warning::SoftMask));
    }
    let (mut labels, values) = number(levels.keys);
    if raster.orientation != Orientation::UPRIGHT {
        labels = raster.orientation.apply(labels.view());
    }
    Ok((Mask { labels, values, warnings }, raster.orientation))
}

/// Replaces keys by numbers from 1, and gives the key of each number.
fn number(mut keys: Array2<u32>) -> (Array2<u32>, Vec<u32>) {
    let values = distinct(&keys);
    let numbers: HashMap<u32, u32> = values.iter().copied().zip(1..).collect();
    let mut previous = (OUTSIDE, 0);
    keys.mapv_inplace(|key| {
        if key != previous.0 {
            previous = (key, numbers.get(&key).copied().unwrap_or(0));
        }
        previous.1
    });
    (keys, values)
}
