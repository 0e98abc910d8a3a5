//! An image of which only a part may be used: a box, tiles, or what a mask covers.

use std::io::Cursor;
use std::path::Path;

use ndarray::{Array2, ArrayViewMut1, Axis, s};

use crate::formats::{self, Orientation, Raster, Samples};
use crate::read::develop;
use crate::{Decoded, Error, Image, Mask, ReadOptions, Region, Result, Warning, mask};

/// An image with what must be known to cut it. Unlike [`read`](crate::read), it allows pixels that
/// are not finite, as long as they lie outside the part that is used.
#[derive(Debug, Clone)]
pub struct WholeImage<'a> {
    /// Upright and opaque. A pixel that is not finite has the value of one nearby.
    pub image: Image<'a>,
    /// What the user should know about its file.
    pub warnings: Vec<Warning>,
    /// If any pixel is not finite: its value there, and 0 elsewhere.
    gaps: Option<Array2<f32>>,
    orientation: Orientation,
}

impl<'a> From<Image<'a>> for WholeImage<'a> {
    fn from(image: Image<'a>) -> Self {
        Self { image, warnings: Vec::new(), gaps: None, orientation: Orientation::UPRIGHT }
    }
}

impl WholeImage<'_> {
    /// # Errors
    /// As for [`read`](crate::read).
    pub fn read(path: &Path, options: ReadOptions) -> Result<Self> {
        Self::develop(formats::open(path, options)?, options)
    }

    /// # Errors
    /// As for [`read`](crate::read).
    pub fn decode(bytes: &[u8], options: ReadOptions) -> Result<Self> {
        Self::develop(formats::decode(&mut Cursor::new(bytes), options)?, options)
    }

    /// Reads a mask, and lays it the way that this image lies.
    ///
    /// # Errors
    /// As for [`read_mask`](crate::read_mask), and if the image was turned upright and the mask
    /// would fit it both before and after.
    pub fn read_mask(&self, path: &Path) -> Result<Mask> {
        let (mask, own) = mask::read_upright(path)?;
        if own != Orientation::UPRIGHT || self.orientation == Orientation::UPRIGHT {
            return Ok(mask);
        }
        let turned = Mask { labels: self.orientation.apply(mask.labels.view()), ..mask.clone() };
        match [&mask, &turned].map(|mask| mask.size() == self.image.size()) {
            [true, true] if mask != turned => Err(Error::MaskOrientation),
            [false, true] => Ok(turned),
            _ => Ok(mask),
        }
    }

    /// Fails unless the pixels of a region are finite, or those of them that a mask of the region's
    /// size covers.
    ///
    /// # Errors
    /// With the first pixel that is not.
    pub fn require_finite(&self, region: Option<Region>, mask: Option<&Mask>) -> Result<()> {
        let Some(gaps) = &self.gaps else { return Ok(()) };
        let all = Region { x: 0, y: 0, width: gaps.ncols(), height: gaps.nrows() };
        let Region { x, y, width, height } =
            region.filter(|it| it.fits(self.image.size())).unwrap_or(all);
        let is_used = |at| mask.is_none_or(|mask| mask.labels.get(at) != Some(&0));
        let part = gaps.slice(s![y..y + height, x..x + width]);
        match part.indexed_iter().find(|&(at, value)| !value.is_finite() && is_used(at)) {
            Some(((row, column), &value)) => {
                Err(Error::NotFinite { x: x + column, y: y + row, value })
            }
            None => Ok(()),
        }
    }

    fn develop(mut raster: Raster, options: ReadOptions) -> Result<Self> {
        let (orientation, mut gaps) = (raster.orientation, None);
        if let Samples::F32(samples) = &mut raster.samples
            && samples.fold(false, |any, sample| any | !sample.is_finite())
        {
            let first_gap =
                |pixel: ndarray::ArrayView1<f32>| pixel.iter().copied().find(|it| !it.is_finite());
            let stored = samples.map_axis(Axis(2), |pixel| first_gap(pixel).unwrap_or(0.0));
            gaps = Some(orientation.apply(stored.view()));
            for axis in [Axis(1), Axis(0)] {
                samples.lanes_mut(axis).into_iter().for_each(fill);
            }
        }
        let Decoded { image, warnings } = develop(raster, options.colour)?;
        Ok(Self { image, warnings, gaps, orientation })
    }
}

/// Gives each sample that is not finite the value of the nearest one in its line that is.
fn fill(mut line: ArrayViewMut1<f32>) {
    let mut before = None;
    for at in 0..line.len() {
        let value = line[at];
        if value.is_finite() {
            let start = before.map_or(0, |before| (before + at) / 2 + 1);
            if let Some(before) = before.filter(|before| before + 1 < start) {
                let earlier = line[before];
                line.slice_mut(s![before..start]).fill(earlier);
            }
            (start..at).for_each(|gap| line[gap] = value);
            before = Some(at);
        }
    }
    if let Some((last, value)) = before.map(|last| (last, line[last])) {
        line.slice_mut(s![last..]).fill(value);
    }
}
