//! The model: fits it, and applies it to collections.

use std::borrow::Cow;

use micropat_dct as dct;
use micropat_image::{Image, Mask, Warning};
use micropat_learn::Embedding;
use micropat_match::Metric;
use ndarray::{Array2, Axis};

use crate::objects::areas;
use crate::training::shape;
use crate::{
    Cache, Collection, Descriptor, Error, Extractor, Footprint, Histograms, Layout, Notice, Object,
    Picture, Recipe, Result, Row, Runner, Stage, Training, Vectors, require_memory, views,
};

/// A descriptor, with what it has learned if it was [fitted](Self::fit).
///
/// Unfitted, it gives plain histograms. Each is divided by the number of pixels that it counts and
/// scaled by its share of the descriptor, so that a vector of micropatterns sums to 1. Once a
/// preset, `pca`, `lda` or `whiten` is fitted, it gives vectors of unit length instead.
#[derive(Clone, Debug)]
pub struct Describer {
    /// Makes the plain histograms.
    pub extractor: Extractor,
    /// That of the histograms which it was fitted on, and which all others must have.
    pub layout: Option<Layout>,
    /// Turns the histograms into vectors, if it has learned to.
    pub embedding: Option<Embedding>,
}

/// Vectors, and what each describes.
#[derive(Clone, Debug)]
pub struct Described {
    /// In input order.
    pub rows: Vec<Row>,
    /// One row for each of `rows`.
    pub vectors: Array2<f32>,
    /// What [`Describer::column_names`] needs.
    pub layout: Layout,
}

/// What a caller wants of a picture beside its vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// No more.
    Nothing,
    /// Its plain histograms.
    Histograms,
    /// Those with their nuisance: all that a later fit needs in place of the picture.
    Example {
        /// The size of the collection so far. In a small one, each example needs more nuisance.
        among: usize,
    },
}

/// A picture's vectors, with what is kept of it and what the user should know.
struct Finished(Described, Option<Histograms>, Option<Warning>);

impl Footprint for Finished {
    fn bytes(&self) -> usize {
        let Described { rows, vectors, layout } = &self.0;
        let owned = size_of_val(&rows[..])
            + size_of_val(&layout.cells[..])
            + vectors.len() * size_of::<f32>();
        size_of::<Self>() + owned + self.1.as_ref().map_or(0, Footprint::bytes)
    }
}

impl From<Extractor> for Describer {
    fn from(extractor: Extractor) -> Self {
        Self { extractor, layout: None, embedding: None }
    }
}

impl Describer {
    /// An unfitted describer.
    pub fn new(descriptor: Descriptor) -> Self {
        Extractor::new(Recipe::new(descriptor), Vec::new()).into()
    }

    /// Fits a descriptor to a collection, or to a fixed sample of a large one, so that time and
    /// memory are bounded. The same images in the same order give the same model. Only `lda` and
    /// the face presets look at labels.
    pub fn fit(descriptor: Descriptor, collection: &Collection) -> Result<Self> {
        let recipe = Recipe::new(descriptor).settled(&[collection])?;
        Ok(Self::learn(Extractor::fit(recipe, collection)?, collection)?.0)
    }

    /// The last step of [`fit`](Self::fit), with the histograms that it computed on the way.
    pub fn learn(extractor: Extractor, collection: &Collection) -> Result<(Self, Cache)> {
        let Some(reduction) = extractor.recipe().descriptor().reduction() else {
            let layout = Some(shape(&extractor, collection)?.0);
            return Ok((Self { extractor, layout, embedding: None }, Cache::default()));
        };
        let mut training = Training::default();
        training.gather(&extractor, collection)?;
        let embedding = Some(Embedding::fit(reduction, &training.examples)?);
        Ok((Self { extractor, layout: training.layout, embedding }, training.cache))
    }

    /// Every choice that affects its histograms.
    pub fn recipe(&self) -> &Recipe {
        self.extractor.recipe()
    }

    /// The descriptor that it applies.
    pub fn descriptor(&self) -> &Descriptor {
        self.recipe().descriptor()
    }

    /// The distance that suits its vectors.
    pub fn metric(&self) -> Metric {
        if self.embedding.is_some() { Metric::Cosine } else { self.descriptor().metric() }
    }

    /// The fitted model of each `dct` term.
    pub fn vocabularies(&self) -> &[dct::Model] {
        &self.extractor.vocabularies
    }

    /// Whether its vectors can be compared with those of another.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.recipe().agrees_with(other.descriptor())
            && self.recipe().white().agrees_with(other.recipe().white())
            && (self.vocabularies(), &self.embedding) == (other.vocabularies(), &other.embedding)
    }

    /// The describer with one white for all these images, where its own is still open.
    pub fn settled(&self, collections: &[&Collection]) -> Result<Cow<'_, Self>> {
        let (white, mut settled) = (self.recipe().white_for(collections)?, Cow::Borrowed(self));
        if white != *self.recipe().white() {
            settled.to_mut().extractor.recipe.white = white;
        }
        Ok(settled)
    }

    /// The vector of one image.
    pub fn describe_image(&self, image: &Image) -> Result<Vec<f32>> {
        let Histograms { values, layout, .. } = self.extractor.histograms(&Picture::from(image))?;
        Ok(self.embed(values, &layout)?.into_raw_vec_and_offset().0)
    }

    /// One vector for each image, tile or object that can be read.
    pub fn describe(&self, collection: &Collection) -> Result<Described> {
        self.settled_for(collection)?.describe_cached(collection, &Cache::default())
    }

    /// As [`describe`](Self::describe), but hands over the vectors as they come, in order, so that
    /// memory does not grow with the collection.
    pub fn describe_each<E: From<Error>>(
        &self,
        collection: &Collection,
        mut sink: impl FnMut(Described) -> Result<(), E>,
    ) -> Result<(), E> {
        self.settled_for(collection)?.batches(
            collection,
            &Cache::default(),
            &|_| Keep::Nothing,
            |batch| batch.into_iter().try_for_each(|(described, _)| sink(described)),
        )
    }

    /// As [`describe`](Self::describe), for a describer that is [settled](Self::settled) already.
    pub fn describe_cached(&self, collection: &Collection, cache: &Cache) -> Result<Described> {
        let (mut rows, mut values, mut layout) = (Vec::new(), Vec::new(), Layout::default());
        self.batches(collection, cache, &|_| Keep::Nothing, |batch| {
            let more: usize = batch.iter().map(|(described, _)| described.vectors.len()).sum();
            let least = batch[0].0.vectors.ncols().saturating_mul(collection.chosen().len());
            if values.len() + more > values.capacity() {
                let wanted = least.max(values.len() + more).max(2 * values.len());
                require_memory(wanted.saturating_mul(size_of::<f32>()))?;
                values.reserve_exact(wanted - values.len());
            }
            for (described, _) in batch {
                rows.extend(described.rows);
                values
                    .extend_from_slice(described.vectors.as_slice().expect("rows are contiguous"));
                layout = described.layout;
            }
            Ok::<_, Error>(())
        })?;
        let shape = (rows.len(), values.len() / rows.len().max(1));
        let vectors = Array2::from_shape_vec(shape, values).expect("one layout has one width");
        Ok(Described { rows, vectors, layout })
    }

    /// Hands over batches of pictures, each with what `keep` asks for its input. Unless the
    /// describer is [settled](Self::settled), a deep image takes a white of its own.
    pub fn batches<E: From<Error>>(
        &self,
        collection: &Collection,
        cache: &Cache,
        keep: &(dyn Fn(usize) -> Keep + Sync),
        mut sink: impl FnMut(Vec<(Described, Option<Histograms>)>) -> Result<(), E>,
    ) -> Result<(), E> {
        let finish = |row: Row, histograms: Histograms, mask: Option<&Mask>| {
            let kept = (keep(row.input) != Keep::Nothing).then(|| histograms.clone());
            let Histograms { values, layout, flat, warning, .. } = histograms;
            let (rows, vectors) = rows_of(Row { flat, ..row }, self.embed(values, &layout)?, mask);
            Ok(Finished(Described { rows, vectors, layout }, kept, warning))
        };
        let describe = |picture: Picture, row: Row| {
            let mut all = self.extractor.histograms(&picture)?;
            if let Keep::Example { among } = keep(row.input) {
                let objects = Vec::from_iter(0..all.values.nrows());
                all.nuisance = views::nuisance(
                    &self.extractor,
                    &picture,
                    &objects,
                    &all.values,
                    among * picture.among,
                )?;
            }
            finish(row, all, picture.mask)
        };
        let recall = |input| {
            let known = (!matches!(keep(input), Keep::Example { .. }))
                .then(|| cache.take(&collection.inputs()[input]));
            Some(finish(Row { input, region: None, object: None, flat: false }, known??, None))
        };
        let runner = Runner::new(collection, Stage::Describing, self.recipe());
        let runner = runner.expecting(self.extractor.least_width()? * size_of::<f32>());
        let mut expected = self.layout.clone();
        runner.recalling(&recall).run(describe, |batch| {
            let mut warned = None;
            for Finished(Described { rows, layout, .. }, _, warning) in &batch {
                let (input, expected) =
                    (rows[0].input, expected.get_or_insert_with(|| layout.clone()));
                expected.require(layout, || collection.name(input))?;
                if let Some(warning) = warning.filter(|_| warned != Some(input)) {
                    collection.observer().notice(
                        input,
                        &collection.name(input),
                        Notice::Warning(&warning),
                    );
                    warned = Some(input);
                }
            }
            sink(batch.into_iter().map(|Finished(described, kept, _)| (described, kept)).collect())
        })
    }

    /// A name for each column of vectors with this layout. Names are unique, and valid in R.
    pub fn column_names(&self, layout: &Layout) -> Result<Vec<String>> {
        self.extractor.least_width()?;
        match self.embedding.as_ref().and_then(Embedding::projection) {
            Some(projection) => {
                Ok((0..projection.outputs()).map(|at| format!("dim_{at}")).collect())
            }
            None => self.extractor.column_names(layout),
        }
    }

    /// Its vectors in the form in which they are stored and compared.
    pub fn pack(&self, vectors: Array2<f32>) -> Vectors {
        match self.embedding {
            Some(_) => Vectors::quantised(vectors.view()),
            None => Vectors::Plain(vectors, self.metric()),
        }
    }

    /// A lone image is its own collection, and need not be read twice.
    fn settled_for(&self, collection: &Collection) -> Result<Cow<'_, Self>> {
        match collection.chosen() {
            [_] => Ok(Cow::Borrowed(self)),
            _ => self.settled(&[collection]),
        }
    }

    fn embed(&self, histograms: Array2<f32>, layout: &Layout) -> Result<Array2<f32>> {
        let Some(embedding) = &self.embedding else { return Ok(histograms) };
        self.layout.iter().try_for_each(|own| own.require(layout, || "the image".into()))?;
        Ok(embedding.apply(histograms)?)
    }
}

/// A picture's rows. Of a mask's objects, those that lie outside the picture are dropped.
fn rows_of(row: Row, vectors: Array2<f32>, mask: Option<&Mask>) -> (Vec<Row>, Array2<f32>) {
    let Some(mask) = mask else { return (vec![row], vectors) };
    let objects =
        mask.values.iter().zip(areas(mask)).map(|(&value, pixels)| Object { value, pixels });
    let (present, rows): (Vec<_>, _) = (objects.enumerate())
        .filter(|(_, object)| object.pixels > 0)
        .map(|(at, object)| (at, Row { object: Some(object), ..row }))
        .unzip();
    (rows, vectors.select(Axis(0), &present))
}
