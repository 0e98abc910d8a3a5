//! Other views of a picture that should be described alike: the nuisance of a reduction.

use micropat_image::{Image, Mask, Region, Size};
use micropat_learn::Reduction;
use ndarray::{Array2, Axis};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

use crate::copies::{ALTERATIONS, Alteration, REFRAMINGS, reframed, scaled, turned};
use crate::descriptor::LearnedTerm;
use crate::frame::{Preparation, White};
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

/// A robust LDA wants every reframed copy of about this many examples, or as many copies in all.
const REFRAMED_EXAMPLES: usize = 120;

/// The most rows of nuisance that an example gives, on average, where there are many.
pub(crate) fn most(reduction: Option<Reduction>) -> usize {
    match reduction {
        Some(Reduction::Whiten { robust, .. }) => {
            4 + if robust { ALTERATIONS.len() } else { 2 } + 1
        }
        Some(Reduction::Lda { robust: true, .. }) => 1,
        _ => 0,
    }
}

/// Differences between the square roots of each `kept` object's `histograms` and of other views of
/// it. The more `examples` a fit has, the fewer each needs. A view too small to be described is
/// left out, and some reductions need none.
pub(crate) fn nuisance(
    extractor: &Extractor,
    picture: &Picture,
    kept: &[usize],
    histograms: &Array2<f32>,
    examples: usize,
) -> Result<Array2<f32>> {
    let descriptor = extractor.recipe().descriptor();
    let mut nuisance = Array2::zeros((0, histograms.ncols()));
    let Some(LearnedTerm { reduction, turn, .. }) = descriptor.learned else { return Ok(nuisance) };
    let (Reduction::Whiten { robust, .. } | Reduction::Lda { robust: robust @ true, .. }) =
        reduction
    else {
        return Ok(nuisance);
    };

    // Views are cut from the picture at its working size, or they would each be scaled anew.
    let (parts, picture) = (&descriptor.parts, &extractor.recipe().expose(picture)?);
    let frame = Preparation { tan_triggs: false, ..parts[0].preparation }.apply(picture)?;
    let has_one_size =
        parts.iter().all(|part| part.preparation.scale == parts[0].preparation.scale);
    let image = if has_one_size { frame.image() } else { picture.image.view() };
    // Copies are altered in 8-bit levels, so the image must know a white that the terms state.
    let image = match parts[0].preparation.white {
        White::Given(white) if robust => image.with_white(white)?,
        _ => image,
    };
    let views = Views { extractor, image, mask: picture.mask, kept, own: histograms.sqrt() };

    let differences = match reduction {
        Reduction::Lda { .. } => views.reframings(examples),
        _ => views.for_whitening(robust, turn, examples),
    };
    for rows in differences {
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
    /// The differences among the quarters, and those that altered copies make.
    fn for_whitening(&self, robust: bool, turn: bool, examples: usize) -> Vec<Array2<f32>> {
        let (quarters, mut differences) = (self.quarters(), Vec::new());
        if let Some(quarters) = &quarters {
            let mean = (&quarters[0] + &quarters[1] + &quarters[2] + &quarters[3]) / 4.0;
            differences.extend(quarters.iter().map(|quarter| (quarter - &mean) / 2.0));
        }
        let mut whole = Vec::new();
        if robust {
            let count = (COPIES / examples.max(1)).clamp(FEWEST_COPIES, ALTERATIONS.len());
            differences.extend(self.copies(count, quarters.as_deref()));
        } else {
            whole.push(self.roots(&self.image, self.mask, 1.0 / DIMMED));
            whole.push(scaled(&self.image, SHRUNK).and_then(|it| self.roots(&it, self.mask, 1.0)));
        }
        if turn && self.mask.is_none() {
            whole.push(turned(&self.image).and_then(|it| self.roots(&it, None, 1.0)));
        }
        let weighted = |view: Array2<f32>| (view - &self.own) * VIEW_WEIGHT.sqrt();
        differences.into_iter().chain(whole.into_iter().flatten().map(weighted)).collect()
    }

    /// The weighted differences that other framings make. A mask would not fit them.
    fn reframings(&self, examples: usize) -> Vec<Array2<f32>> {
        let mut rng = self.chance();
        let is_drawn = |_: &_| rng.random_range(0..examples.max(1)) < REFRAMED_EXAMPLES;
        let drawn = REFRAMINGS.into_iter().filter(|_| self.mask.is_none()).filter(is_drawn);
        let difference = |(framing, weight): (_, f32)| {
            let roots = self.roots(&reframed(&self.image, framing)?, None, 1.0)?;
            Some((roots - &self.own) * weight.sqrt())
        };
        drawn.filter_map(difference).collect()
    }

    /// Seeded by the picture, so that its views do not depend on its place in the collection.
    fn chance(&self) -> ChaCha8Rng {
        let seed = Vec::from_iter(self.own.iter().flat_map(|value| value.to_le_bytes()));
        ChaCha8Rng::seed_from_u64(xxh3_64(&seed))
    }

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

    /// The weighted differences that `count` copies make.
    fn copies(&self, count: usize, quarters: Option<&[Array2<f32>]>) -> Vec<Array2<f32>> {
        let rng = &mut self.chance();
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
