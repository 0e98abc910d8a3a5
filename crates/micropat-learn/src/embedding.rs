//! From histograms to vectors of unit length.

use ndarray::Array2;

use crate::examples::MIN_MEMBERS;
use crate::{Examples, Projection, Reduction, Result, discriminant};

/// Fewer examples than this teach nothing that holds for others. A robust reduction still
/// learns from their nuisance.
pub const MIN_EXAMPLES: usize = 8;

/// A fitted [`Reduction`]. Its vectors are compared by cosine.
#[derive(Clone, Debug, PartialEq)]
pub enum Embedding {
    /// Nothing could be learned. The square roots are kept as they are, and their cosine ranks as
    /// the Hellinger distance does.
    Roots,
    /// The square roots are projected.
    Projected(Projection),
}

impl Embedding {
    /// Learns a projection if there are enough examples; for plain LDA, only if held-out labels
    /// show that it helps.
    pub fn fit(reduction: Reduction, examples: &Examples) -> Result<Self> {
        let helps = match reduction {
            Reduction::Whiten { fit, robust: true, .. }
                if (2..MIN_EXAMPLES).contains(&examples.len()) =>
            {
                let (roots, nuisance) = (examples.roots.view(), examples.nuisance.view());
                return Projection::gentle_whitening(roots, nuisance, fit).map(Self::Projected);
            }
            Reduction::Lda { robust: true, .. } if examples.labels() > 1 => {
                let distinct = examples.without_copies()?;
                // Without one of two labels there is no model, so only members can calibrate theirs.
                let has_members = distinct.by_class().iter().any(|rows| rows.len() >= MIN_MEMBERS);
                if examples.labels() == 2 && !has_members {
                    return Ok(Self::Roots);
                }
                return reduction.project(&distinct).map(Self::Projected);
            }
            _ if examples.len() < MIN_EXAMPLES => false,
            Reduction::Lda { fit, .. } => discriminant::helps(examples, fit)?,
            _ => true,
        };
        Ok(if helps { Self::Projected(reduction.project(examples)?) } else { Self::Roots })
    }

    /// Its projection, if it has one.
    pub fn projection(&self) -> Option<&Projection> {
        match self {
            Self::Roots => None,
            Self::Projected(projection) => Some(projection),
        }
    }

    /// A vector for each row of histograms.
    pub fn apply(&self, histograms: Array2<f32>) -> Result<Array2<f32>> {
        self.of_roots(histograms.mapv_into(f32::sqrt))
    }

    pub(crate) fn of_roots(&self, roots: Array2<f32>) -> Result<Array2<f32>> {
        let mut vectors = match self {
            Self::Roots => roots,
            Self::Projected(projection) => projection.apply(roots.view())?,
        };
        for mut vector in vectors.rows_mut() {
            vector /= vector.dot(&vector).sqrt().max(f32::MIN_POSITIVE);
        }
        Ok(vectors)
    }
}
