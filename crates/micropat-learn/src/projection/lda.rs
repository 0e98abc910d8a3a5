//! Linear discriminant analysis.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::algebra::product;
use super::map::Projection;
use super::problem::{Fit, Problem, centre, principal, sketch};
use crate::error::{Result, require};

/// Directions in which the classes vary by less than this share of the mean are not magnified further.
const LEAST_VARIANCE: f32 = 0.1;

/// How much a row's squared length outside the span of the classes counts.
const OUTSIDE_WEIGHT: f32 = 0.01;

impl Projection {
    /// Regularised linear discriminant analysis. Without a repeated label it is PCA.
    ///
    /// It gives at most one dimension less than there are samples, so leaves none for a sketch.
    /// New images of known labels lie outside the span as well, and would be pushed away.
    pub fn lda(samples: ArrayView2<f32>, labels: &[usize], fit: Fit) -> Result<Self> {
        let (_, residuals) = means_and_residuals(samples, labels)?;
        let dimensions = fit.dimensions.min(labels.len().max(2) - 1);
        Self::whitening(samples, residuals.view(), 0, Fit { dimensions, ..fit })
    }

    /// LDA that needs no more than one sample of each label, since the rows of `nuisance` count as
    /// differences within a label too.
    ///
    /// It spaces the labels' means almost evenly. The dimensions that they leave over are a faint
    /// sketch of the rest, which keeps a stranger to a few labels from falling onto one of them.
    pub fn robust_lda(
        samples: ArrayView2<f32>,
        labels: &[usize],
        nuisance: ArrayView2<f32>,
        fit: Fit,
    ) -> Result<Self> {
        let (means, mut within) = means_and_residuals(samples, labels)?;
        let fits = within.append(Axis(0), nuisance).is_ok();
        require(fits, "the width of the nuisance", nuisance.ncols())?;
        let Problem { mean, centred, nuisance, .. } =
            Problem::new(means.view(), within.view(), fit)?;
        let precision = nuisance.precision(fit.ridge)?;
        let span = principal(&centred, &precision, fit.dimensions.min(means.nrows() - 1));

        let spare = fit.dimensions - span.ncols();
        let weight = OUTSIDE_WEIGHT * fit.dimensions as f32 / spare.max(1) as f32;
        let outside = sketch(&span, &precision, spare, fit) * weight.sqrt();
        let variances = product(centred.view(), span.view()).pow2().sum_axis(Axis(0));
        let deviations = (&variances / variances.mean().unwrap_or(1.0) + LEAST_VARIANCE).sqrt();
        let weights = concatenate![Axis(1), span / deviations, outside];
        Self::new(mean.to_vec(), weights.iter().copied().collect())
    }
}

/// Each label's mean, and the samples less theirs where a label has several.
fn means_and_residuals(
    samples: ArrayView2<f32>,
    labels: &[usize],
) -> Result<(Array2<f32>, Array2<f32>)> {
    require(labels.len() == samples.nrows(), "the number of labels", labels.len())?;
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by_key(|&row| labels[row]);
    let [mut means, mut residuals] = [0; 2].map(|rows| Array2::zeros((rows, samples.ncols())));
    for class in order.chunk_by(|&a, &b| labels[a] == labels[b]) {
        let (mean, centred) = centre(samples.select(Axis(0), class).view());
        means.push_row(mean.view()).expect("rows of one length");
        if class.len() > 1 {
            residuals.append(Axis(0), centred.view()).expect("rows of one length");
        }
    }
    Ok((means, residuals))
}
