//! The fields of a model file. Their names are the format; a new one needs a default that keeps
//! the meaning of files without it.

use micropat_dct as dct;
use micropat_learn::{Embedding, Projection};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{CollectionWhite, Describer, Descriptor, Extractor, Layout, Recipe, Result};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedModel {
    /// The descriptor as the user named it.
    pub name: String,
    /// Its terms in full, so that no later change of a default or a preset alters their meaning.
    pub terms: String,
    pub whites: Vec<SavedWhite>,
    pub white_by_size: bool,
    pub rough_scaling: bool,
    pub vocabularies: Vec<dct::Model>,
    /// Across and down, for each histogram.
    pub cells: Option<Vec<(usize, usize)>>,
    pub embedding: Option<SavedEmbedding>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedWhite {
    pub float: bool,
    pub size: Option<[usize; 2]>,
    pub white: f32,
}

/// Arrays are little-endian `f32`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedEmbedding {
    Roots,
    Projection { mean: ByteBuf, weights: ByteBuf },
}

impl SavedEmbedding {
    pub fn projection((mean, weights): (&[f32], &[f32])) -> Self {
        let bytes = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
        Self::Projection { mean: bytes(mean).into(), weights: bytes(weights).into() }
    }

    fn into_embedding(self) -> Result<Embedding> {
        let Self::Projection { mean, weights } = self else { return Ok(Embedding::Roots) };
        let floats =
            |bytes: ByteBuf| bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        Ok(Embedding::Projected(Projection::new(floats(mean), floats(weights))?))
    }
}

impl From<&Describer> for SavedModel {
    fn from(describer: &Describer) -> Self {
        let (descriptor, white) = (describer.descriptor(), describer.recipe().white());
        let whites =
            white.settled.iter().map(|(&(float, size), &white)| SavedWhite { float, size, white });
        Self {
            name: descriptor.to_string(),
            terms: descriptor.recipe(),
            whites: whites.collect(),
            white_by_size: white.by_size,
            rough_scaling: describer.recipe().rough_scaling,
            vocabularies: describer.vocabularies().to_vec(),
            cells: describer.layout.as_ref().map(|layout| layout.cells.clone()),
            embedding: describer.embedding.as_ref().map(|embedding| match embedding {
                Embedding::Roots => SavedEmbedding::Roots,
                Embedding::Projected(projection) => SavedEmbedding::projection(projection.parts()),
            }),
        }
    }
}

impl SavedModel {
    pub fn into_describer(self) -> Result<Describer> {
        let mut recipe = Recipe::new(self.terms.parse::<Descriptor>()?.named(self.name));
        let settled = self.whites.iter().map(|saved| ((saved.float, saved.size), saved.white));
        recipe.white = CollectionWhite { settled: settled.collect(), by_size: self.white_by_size };
        recipe.rough_scaling = self.rough_scaling;
        Ok(Describer {
            extractor: Extractor::new(recipe, self.vocabularies),
            layout: self.cells.map(|cells| Layout { cells }),
            embedding: self.embedding.map(SavedEmbedding::into_embedding).transpose()?,
        })
    }
}
