//! The ways to learn a projection.

use crate::{Examples, Fit, Projection, Result};

/// What is learned from the square roots of histograms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    /// The directions in which the examples vary most.
    Pca {
        /// How many are kept.
        dimensions: usize,
    },
    /// The same, relative to the differences within each label.
    Lda {
        /// The size and caution of the fit.
        fit: Fit,
        /// Whether it is a [robust](Projection::robust_lda) one, which also takes the nuisance.
        robust: bool,
    },
    /// The same, relative to the examples' nuisance and to the differences between close neighbours.
    Whiten {
        /// The size and caution of the fit.
        fit: Fit,
        /// How many of an example's nearest may count as views of the same thing.
        neighbours: usize,
        /// Whether it is a [robust](Projection::robust_whitening) one.
        robust: bool,
    },
}

impl Reduction {
    /// Whether it learns from labels.
    pub fn is_supervised(self) -> bool {
        matches!(self, Self::Lda { .. })
    }

    pub(crate) fn project(self, examples: &Examples) -> Result<Projection> {
        let roots = examples.roots.view();
        match self {
            Self::Pca { dimensions } => Projection::pca(roots, dimensions),
            Self::Lda { fit, robust: false } => Projection::lda(roots, &examples.classes, fit),
            Self::Lda { fit, robust: true } => {
                Projection::robust_lda(roots, &examples.classes, examples.nuisance.view(), fit)
            }
            Self::Whiten { fit, neighbours, robust } => {
                let whitening =
                    if robust { Projection::robust_whitening } else { Projection::whitening };
                whitening(roots, examples.nuisance.view(), neighbours, fit)
            }
        }
    }

    /// The same for `some` of `all` examples. Dimensions that examples leave over count against
    /// strangers, so a fold must not have more to spare than the whole gallery has. A robust
    /// LDA weighs its spare dimensions alike however many there are.
    pub(crate) fn for_share(mut self, some: usize, all: usize) -> Self {
        let (Self::Pca { dimensions }
        | Self::Lda { fit: Fit { dimensions, .. }, robust: false }
        | Self::Whiten { fit: Fit { dimensions, .. }, .. }) = &mut self
        else {
            return self;
        };
        let share = |count: usize| (count as f64 * (some as f64 / all as f64)) as usize;
        *dimensions = share(*dimensions).max(share(all).min(*dimensions)).max(1);
        self
    }
}
