//! Gathers the bounded sample that a reduction learns from.

use micropat_learn::{Examples, Reduction};
use ndarray::Axis;

use crate::{
    Cache, Collection, Error, Extractor, Footprint, Histograms, Layout, Picture, Result, Row,
    Runner, Stage, views,
};

/// A fit reads at most this many images, tiles or objects.
pub const MAX_EXAMPLES: usize = 2048;

/// Long descriptors get fewer examples, so that these stay within 256 MB.
const MAX_VALUES: usize = 1 << 26;

/// The longest descriptor that can be reduced; its projection to 128 dimensions takes 128 MB.
const MAX_WIDTH: usize = 1 << 18;

/// The examples of a fit.
#[derive(Debug, Default)]
pub struct Training {
    /// Their histograms and labels.
    pub examples: Examples,
    /// The layout that they all have, once it is known.
    pub layout: Option<Layout>,
    /// Saves describing their files again.
    pub cache: Cache,
}

impl Footprint for (Row, Histograms) {
    fn bytes(&self) -> usize {
        self.1.bytes()
    }
}

impl Training {
    /// How many examples of this width a fit takes.
    pub fn capacity(reduction: Option<Reduction>, width: usize) -> usize {
        let rows_each = 1 + views::most(reduction);
        (MAX_VALUES / width.max(1) / rows_each).clamp(1, MAX_EXAMPLES)
    }

    /// Adds a fixed sample of the collection.
    pub fn gather(&mut self, extractor: &Extractor, collection: &Collection) -> Result<()> {
        let (recipe, (_, width)) = (extractor.recipe(), shape(extractor, collection)?);
        if width > MAX_WIDTH {
            return Err(Error::TooLongToReduce);
        }
        let wanted = Self::capacity(recipe.descriptor().reduction(), width);
        let sample = match recipe.descriptor().is_supervised() {
            true => collection.sample_labels(wanted),
            false => collection.sample(wanted),
        };
        let objects_each = (wanted / sample.chosen().len().max(1)).max(1);

        let example = |picture: Picture, row: Row| {
            let all = extractor.histograms(&picture)?;
            // A file with a warning is read again when it is described, so that the warning is given.
            if !collection.is_cut(row.input) && picture.warnings.is_empty() {
                self.cache.put(&collection.inputs()[row.input], &all);
            }
            let is_present = |&at: &usize| picture.mask.is_none() || all.values.row(at).sum() > 0.0;
            let present = Vec::from_iter((0..all.values.nrows()).filter(is_present));
            let step = present.len().div_ceil(objects_each).max(1);
            let kept = Vec::from_iter(present.into_iter().step_by(step));
            let values = all.values.select(Axis(0), &kept);
            let examples = sample.chosen().len() * picture.among * kept.len();
            let nuisance = views::nuisance(extractor, &picture, &kept, &values, examples)?;
            Ok((row, Histograms { values, nuisance, ..all }))
        };
        Runner::new(&sample, Stage::Fitting, recipe).run(example, |batch| {
            batch.into_iter().try_for_each(|(row, Histograms { values, nuisance, layout, .. })| {
                let expected = self.layout.get_or_insert_with(|| layout.clone());
                expected.require(&layout, || collection.name(row.input))?;
                let label = &collection.inputs()[row.input].label;
                Ok(self.examples.push(label, values.view(), nuisance.view())?)
            })
        })
    }
}

impl Footprint for (Layout, usize) {}

/// The layout and the length of the collection's histograms. An image is read only with `cell=`.
pub(crate) fn shape(extractor: &Extractor, collection: &Collection) -> Result<(Layout, usize)> {
    let least = extractor.least_width()?;
    if let Some(layout) = extractor.fixed_layout() {
        return Ok((layout, least));
    }
    let widest = |sample: Collection| {
        let runner = Runner::new(&sample, Stage::Fitting, extractor.recipe());
        let shapes = runner.collect(|picture, _| {
            extractor.histograms(&picture).map(|all| (all.layout, all.values.ncols()))
        });
        shapes?.into_iter().max_by_key(|&(_, width)| width).ok_or(Error::NoImages)
    };
    widest(collection.sample(1)).or_else(|_| widest(collection.sample(MAX_EXAMPLES)))
}
