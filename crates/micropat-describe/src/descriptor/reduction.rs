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
        let (name, whitens) = (keys.name, keys.name == "whiten");
        let robust = name != "pca" && keys.optional("robust")?.unwrap_or(false);
        let dimensions =
            keys.within("dims", if whitens && !robust { 64 } else { 128 }, 1..=1024)?;
        let mut fit = |ridge| {
            keys.within("ridge", ridge, 0.001..=1000.0).map(|ridge| Fit { dimensions, ridge })
        };
        let reduction = match name {
            "pca" => Reduction::Pca { dimensions },
            "lda" => Reduction::Lda { fit: fit(if robust { 0.5 } else { 1.0 })?, robust },
            _ => Reduction::Whiten {
                fit: fit(if robust { 0.01 } else { 0.015 })?,
                neighbours: keys.within("neighbors", if robust { 14 } else { 8 }, 0..=64)?,
                robust,
            },
        };
        Ok(Self { reduction, turn: whitens && keys.get("turn", false)?, printed: keys.finish()? })
    }
}
