//! The terms that learn to shorten the joined histograms: `pca`, `lda` and `whiten`.

use micropat_learn::{Fit, Reduction};

use super::keys::Keys;
use crate::Result;

pub(super) const NAMES: [&str; 3] = ["pca", "lda", "whiten"];

#[derive(Clone, Debug)]
pub(crate) struct LearnedTerm {
    pub reduction: Reduction,
    /// Whether a turned copy of an image is among the views that whitening learns from.
    pub turn: bool,
    /// The term in full.
    pub(super) printed: String,
}

impl LearnedTerm {
    /// The term's name must be one of [`NAMES`].
    pub(super) fn parse(mut keys: Keys) -> Result<Self> {
        let whitens = keys.name == "whiten";
        let dimensions = keys.within("dims", if whitens { 64 } else { 128 }, 1..=1024)?;
        let name = keys.name;
        let mut fit = |ridge| {
            keys.within("ridge", ridge, 0.001..=1000.0).map(|ridge| Fit { dimensions, ridge })
        };
        let reduction = match name {
            "pca" => Reduction::Pca { dimensions },
            "lda" => Reduction::Lda(fit(1.0)?),
            _ => Reduction::Whiten {
                fit: fit(0.015)?,
                neighbours: keys.within("neighbors", 8, 0..=64)?,
            },
        };
        Ok(Self { reduction, turn: whitens && keys.get("turn", false)?, printed: keys.finish()? })
    }
}
