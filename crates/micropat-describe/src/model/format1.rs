//! Reads the models of format 1, whose fields are in postcard encoding, by position.

use micropat_dct as dct;
use serde::Deserialize;

use super::saved::{SavedEmbedding, SavedModel, SavedWhite};
use crate::{Describer, Result};

pub(super) const VERSION: u8 = 1;

#[derive(Deserialize)]
struct Model {
    name: String,
    terms: String,
    vocabularies: Vec<dct::Model>,
    learned: Option<Learned>,
}

#[derive(Deserialize)]
struct Learned {
    layout: Layout,
    /// The mean and the weights.
    projection: Option<(Vec<f32>, Vec<f32>)>,
}

/// The cells of the histograms, and a white for each size and type of deep image. An index of
/// format 1 keeps one beside its model.
#[derive(Deserialize)]
pub struct Layout {
    cells: Vec<(usize, usize)>,
    whites: Vec<((usize, usize, bool), f32)>,
}

impl Layout {
    /// The describer with these cells and whites.
    pub fn added_to(self, describer: &Describer) -> Result<Describer> {
        let mut saved = SavedModel::from(describer);
        self.add_to(&mut saved);
        // An index that has seen no deep image has no whites by size to keep to.
        saved.white_by_size = !saved.whites.is_empty();
        saved.into_describer()
    }

    fn add_to(self, saved: &mut SavedModel) {
        let white = |((width, height, float), white)| SavedWhite {
            float,
            size: Some([width, height]),
            white,
        };
        saved.whites.extend(self.whites.into_iter().map(white));
        saved.cells = Some(self.cells);
    }
}

pub(super) fn decode(fields: &[u8]) -> Option<SavedModel> {
    let Model { name, terms, vocabularies, learned } = postcard::from_bytes(fields).ok()?;
    let mut saved = SavedModel {
        name,
        terms,
        whites: Vec::new(),
        white_by_size: true,
        rough_scaling: true,
        vocabularies,
        cells: None,
        embedding: None,
    };
    if let Some(Learned { layout, projection }) = learned {
        layout.add_to(&mut saved);
        saved.embedding = Some(match projection {
            Some((mean, weights)) => SavedEmbedding::projection((&mean, &weights)),
            None => SavedEmbedding::Roots,
        });
    }
    Some(saved)
}
