//! Other views of a picture that should be described alike: the nuisance for whitening.

use micropat_image::{Image, Mask, Region, Size};
use micropat_learn::Reduction;
use ndarray::{Array2, Axis};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

use crate::copies::{ALTERATIONS, Alteration, scaled, turned};
use crate::descriptor::LearnedTerm;
use crate::frame::White;
use crate::{Extractor, Picture, Result};

/// A fit wants about this many copies in all, and no fewer than this of each example.
const COPIES: usize = 3000;
const FEWEST_COPIES: usize = 3;

/// A quarter with a shorter side of this length stands in for the picture where it can.
const LARGE_QUARTER: usize = 96;

/// Unless the whitening is robust: how much more white the dimmed view has, and the scale of the shrunken one.
const DIMMED: f32 = 1.25;
const SHRUNK: f64 = 0.75;

/// The weight of each of those and of a turned view, where the four quarters have 1 together.
const VIEW_WEIGHT: f32 = 0.3;

/// The most rows of nuisance that one example gives.
pub(crate) fn most(reduction: Option<Reduction>) -> usize {
    match reduction {
        Some(Reduction::Whiten { robust, .. }) => {
            4 + if robust { ALTERATIONS.len() } else { 2 } + 1
        }
        _ => 0,
    }
}

/// The differences among the square roots of the quarters of each `kept` object, and from those of
/// its `histograms` to those of altered copies. The more `examples` a fit has, the fewer copies each
/// needs. A view too small to be described is left out. There are none unless the descriptor whitens.
pub(crate) fn nuisance(
    extractor: &Extractor,
    picture: &Picture,
    kept: &[usize],
    histograms: &Array2<f32>,
    examples: usize,
) -> Result<Array2<f32>> {
    let descriptor = extractor.recipe().descriptor();
    let mut nuisance = Array2::zeros((0, histograms.ncols()));
    let Some(LearnedTerm { reduction: Reduction::Whiten { robust, .. }, turn, .. }) =
        descriptor.learned
    else {
        return Ok(nuisance);
    };

    // Views are cut from the picture at its working size, or they would each be scaled anew.
    let (parts, picture) = (&descriptor.parts, &extractor.recipe().expose(picture)?);
    let frame = parts[0].preparation.apply(picture)?;
    let has_one_size =
        parts.iter().all(|part| part.preparation.scale == parts[0].preparation.scale);
    let image = if has_one_size { frame.image() } else { picture.image.view() };
    // Copies are altered in 8-bit levels, so the image must know a white that the terms state.
    let image = match parts[0].preparation.white {
        White::Given(white) if robust => image.with_white(white)?,
        _ => image,
    };
    let views = Views { extractor, image, mask: picture.mask, kept, own: histograms.sqrt() };

    let (quarters, mut differences) = (views.quarters(), Vec::new());
    if let Some(quarters) = &quarters {
        let mean = (&quarters[0] + &quarters[1] + &quarters[2] + &quarters[3]) / 4.0;
        differences.extend(quarters.iter().map(|quarter| (quarter - &mean) / 2.0));
    }
    let mut whole = Vec::new();
    if robust {
        let count = (COPIES / examples.max(1)).clamp(FEWEST_COPIES, ALTERATIONS.len());
        differences.extend(views.copies(count, quarters.as_deref()));
    } else {
        whole.push(views.roots(&views.image, views.mask, 1.0 / DIMMED));
        whole.push(scaled(&views.image, SHRUNK).and_then(|it| views.roots(&it, views.mask, 1.0)));
    }
    if turn && picture.mask.is_none() {
        whole.push(turned(&views.image).and_then(|it| views.roots(&it, None, 1.0)));
    }
    let weighted = |view: Array2<f32>| (view - &views.own) * VIEW_WEIGHT.sqrt();
    for rows in differences.into_iter().chain(whole.into_iter().flatten().map(weighted)) {
        nuisance.append(Axis(0), rows.view()).expect("views of other widths were left out");
    }
    Ok(nuisance)
}

/// A picture at its working size.
struct Views<'a> {
    extractor: &'a Extractor,
    image: Image<'a>,
    mask: Option<&'a Mask>,
    kept: &'a [usize],
    /// The square roots of its histograms.
    own: Array2<f32>,
}

impl Views<'_> {
    fn roots(&self, image: &Image, mask: Option<&Mask>, exposure: f32) -> Option<Array2<f32>> {
        let picture = Picture { mask, exposure, ..Picture::from(image) };
        let values = self.extractor.histograms(&picture).ok()?.values;
        (values.ncols() == self.own.ncols()).then(|| values.select(Axis(0), self.kept).sqrt())
    }

    fn quarters(&self) -> Option<Vec<Array2<f32>>> {
        let quarter = |index| match self.mask {
            Some(mask) => self.roots(&self.image, Some(&quarter_of_objects(mask, index)), 1.0),
            None => self.roots(&self.quarter(index)?, None, 1.0),
        };
        (0..4).map(quarter).collect()
    }

    fn quarter(&self, index: usize) -> Option<Image<'_>> {
        self.image.crop(Region::quarter(self.image.size(), index)).ok()
    }

    /// The weighted differences that `count` copies make. Chance is seeded by the picture, so they
    /// do not depend on its place in the collection.
    fn copies(&self, count: usize, quarters: Option<&[Array2<f32>]>) -> Vec<Array2<f32>> {
        let seed = Vec::from_iter(self.own.iter().flat_map(|value| value.to_le_bytes()));
        let rng = &mut ChaCha8Rng::seed_from_u64(xxh3_64(&seed));
        let Size { width, height } = self.image.size();
        let quarters =
            quarters.filter(|_| self.mask.is_none() && width.min(height) >= 2 * LARGE_QUARTER);
        let first = rng.random_range(0..ALTERATIONS.len());
        let kinds = ALTERATIONS.iter().cycle().skip(first).take(count);
        let difference = |kind: &Alteration| {
            let index = rng.random_range(0..4);
            let (image, own) = match quarters.filter(|_| kind.is_local) {
                Some(quarters) => (self.quarter(index)?, &quarters[index]),
                None => (self.image.view(), &self.own),
            };
            let weight = kind.weight * ALTERATIONS.len() as f32 / count as f32;
            Some(
                (self.roots(&kind.apply(&image, rng.random())?, self.mask, 1.0)? - own)
                    * weight.sqrt(),
            )
        };
        kinds
            .filter(|kind| kind.keeps_framing || self.mask.is_none())
            .filter_map(difference)
            .collect()
    }
}

/// The mask with only one quarter left of each object, cut at the object's centroid.
fn quarter_of_objects(mask: &Mask, index: usize) -> Mask {
    let mut sums = vec![[0; 3]; mask.values.len() + 1];
    for ((y, x), &label) in mask.labels.indexed_iter() {
        let [across, down, pixels] = sums[label as usize];
        sums[label as usize] = [across + x, down + y, pixels + 1];
    }
    let labels = Array2::from_shape_fn(mask.labels.dim(), |(y, x)| {
        let label = mask.labels[[y, x]];
        let [across, down, pixels] = sums[label as usize];
        if usize::from(x * pixels > across) + 2 * usize::from(y * pixels > down) == index {
            label
        } else {
            0
        }
    });
    Mask { labels, values: mask.values.clone(), warnings: Vec::new() }
}
