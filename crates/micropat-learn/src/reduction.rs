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
    Lda(Fit),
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
    pub(crate) fn project(self, examples: &Examples) -> Result<Projection> {
        let roots = examples.roots.view();
        match self {
            Self::Pca { dimensions } => Projection::pca(roots, dimensions),
            Self::Lda(fit) => Projection::lda(roots, &examples.classes, fit),
            Self::Whiten { fit, neighbours, robust } => {
                let whitening =
                    if robust { Projection::robust_whitening } else { Projection::whitening };
                whitening(roots, examples.nuisance.view(), neighbours, fit)
            }
        }
    }

    /// The same for `some` of `all` examples. Dimensions that examples leave over count against
    /// strangers, so a fold must not have more to spare than the whole gallery has.
    pub(crate) fn for_share(mut self, some: usize, all: usize) -> Self {
        let (Self::Pca { dimensions }
        | Self::Lda(Fit { dimensions, .. })
        | Self::Whiten { fit: Fit { dimensions, .. }, .. }) = &mut self;
        let share = |count: usize| (count as f64 * (some as f64 / all as f64)) as usize;
        *dimensions = share(*dimensions).max(share(all).min(*dimensions)).max(1);
        self
    }
}
