//! Learns the vocabulary of each `dct` term.

use micropat_dct::{self as dct, PatternCounts};

use crate::frame::{Component, Preparation, for_dct};
use crate::{Collection, Error, Extractor, Footprint, Picture, Recipe, Result, Runner, Stage};

/// A vocabulary is learned from at most this many images or tiles.
const MAX_SAMPLE: usize = 4096;

impl Footprint for f64 {}

impl Footprint for PatternCounts {
    /// A generous guess, which keeps batches short.
    fn bytes(&self) -> usize {
        1 << 18
    }
}

impl Extractor {
    /// Learns no more than it takes to give plain histograms. Without `dct`, no image is read.
    pub fn fit(recipe: Recipe, collection: &Collection) -> Result<Self> {
        let fit = |(preparation, params)| {
            vocabulary(&collection.sample(MAX_SAMPLE), &recipe, preparation, params)
        };
        let vocabularies = recipe.descriptor().dct_parts().map(fit).collect::<Result<_>>()?;
        Ok(Self::new(recipe, vocabularies))
    }
}

/// Two passes: patterns are counted after scaling to the collection's mean luminance.
fn vocabulary(
    sample: &Collection,
    recipe: &Recipe,
    preparation: &Preparation,
    params: dct::Params,
) -> Result<dct::Model> {
    let means = Runner::new(sample, Stage::Fitting, recipe)
        .collect(|picture, _| on_luma(&recipe.expose(&picture)?, preparation, dct::mean_dc))?;
    let mean = means.iter().sum::<f64>() / means.len() as f64;

    let mut total = PatternCounts::default();
    let counts_of = |picture: Picture, _| {
        on_luma(&recipe.expose(&picture)?, preparation, |grey| {
            PatternCounts::of(grey, &params, mean)
        })
    };
    Runner::new(sample, Stage::Fitting, recipe).run(counts_of, |batch| {
        total = batch.into_iter().try_fold(std::mem::take(&mut total), PatternCounts::merge)?;
        Ok::<_, Error>(())
    })?;
    Ok(dct::Model::from_counts(params, mean, &total)?)
}

fn on_luma<T>(
    picture: &Picture,
    preparation: &Preparation,
    work: impl FnOnce(dct::Grey) -> dct::Result<T>,
) -> Result<T> {
    let frame = preparation.apply(picture)?;
    Ok(work(for_dct(&frame.plane(Component::Y, 0), frame.white(Component::Y)))?)
}
