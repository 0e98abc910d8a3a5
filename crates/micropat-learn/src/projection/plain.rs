//! PCA and plain whitening.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::algebra::product;
use super::map::Projection;
use super::nuisance::Nuisance;
use super::problem::{Fit, Neighbourhood, Problem, principal, sketch};
use crate::Result;

/// Neighbours count as views of one thing only within this cosine distance.
const NEIGHBOUR_DISTANCE: f32 = 0.3;

const GENTLE_RIDGE: f32 = 3.0;

impl Projection {
    /// Principal component analysis.
    pub fn pca(samples: ArrayView2<f32>, dimensions: usize) -> Result<Self> {
        Self::whitening(
            samples,
            Array2::zeros((0, samples.ncols())).view(),
            0,
            Fit { dimensions, ridge: 1.0 },
        )
    }

    /// Whitening against `nuisance`, whose rows are differences that should not matter, such as
    /// those between the parts of one image. It needs no labels.
    ///
    /// With `neighbours` above 0 it is fitted twice. Samples that the first fit puts close together,
    /// each among the other's `neighbours` nearest, add their difference to the nuisance.
    pub fn whitening(
        samples: ArrayView2<f32>,
        nuisance: ArrayView2<f32>,
        neighbours: usize,
        fit: Fit,
    ) -> Result<Self> {
        let Problem { mean, centred, mut nuisance, .. } = Problem::new(samples, nuisance, fit)?;
        let mut weights = solve(&centred, &nuisance, fit)?;
        let mapped = product(centred.view(), weights.view());
        let near =
            Neighbourhood { most: neighbours, distance: NEIGHBOUR_DISTANCE, least: 1, quorum: 0.0 };
        let differences = near.differences(&centred, &mapped)?;
        if !differences.is_empty() {
            nuisance.add(differences);
            weights = solve(&centred, &nuisance, fit)?;
        }
        Self::new(mean.to_vec(), weights.iter().copied().collect())
    }

    /// For a handful of samples. About their own mean, any two would be opposites, so they keep
    /// their place, and only the broadest directions of the nuisance are damped.
    pub(crate) fn gentle_whitening(
        samples: ArrayView2<f32>,
        nuisance: ArrayView2<f32>,
        fit: Fit,
    ) -> Result<Self> {
        let Problem { scale, nuisance, .. } = Problem::new(samples, nuisance, fit)?;
        let weights = solve(
            &(&samples / scale),
            &nuisance,
            Fit { ridge: fit.ridge.max(GENTLE_RIDGE), ..fit },
        )?;
        Self::new(vec![0.0; samples.ncols()], weights.iter().copied().collect())
    }
}

fn solve(samples: &Array2<f32>, nuisance: &Nuisance, fit: Fit) -> Result<Array2<f32>> {
    let precision = nuisance.precision(fit.ridge)?;
    let principal = principal(samples, &precision, fit.dimensions);
    let sketch = sketch(&principal, &precision, fit.dimensions - principal.ncols(), fit);
    Ok(concatenate![Axis(1), principal, sketch])
}
