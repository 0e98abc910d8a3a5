//! Whitening that also serves images unlike its samples.
//!
//! Most of its dimensions are the samples' principal directions, refined by their neighbours. The
//! rest are *general*: those in which the nuisance is broadest, less what the principal ones cover.
//! What varies within an image also tells apart the textures that the fit has never seen.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};

use super::algebra::{gram, inverse_cholesky_factor, product, top_eigenvectors};
use super::map::Projection;
use super::problem::{Fit, Neighbourhood, Problem, principal, sketch};
use crate::{Error, Result};

/// The share of the dimensions that are general.
const GENERAL_SHARE: f32 = 3.0 / 16.0;

/// How far nuisance moves a sample in the general directions, as a share of a typical sample's length.
const GENERAL_WEIGHT: f32 = 0.7;

/// Neighbours count as views of one thing only within this cosine distance.
const NEIGHBOUR_DISTANCE: f32 = 0.5;

/// A lone pair is more likely two things that are hard to tell apart, and must not be merged.
const LEAST_NEIGHBOURS: usize = 3;

/// Where fewer samples than this have such neighbours, the collection is one of distinct pictures, and
/// the few that are alike must be kept apart too.
const QUORUM: f32 = 1.0 / 3.0;

/// How often neighbours are looked for, each time in the space that the last ones refined.
const ROUNDS: usize = 3;

impl Projection {
    /// As [`whitening`](Self::whitening), but outlying samples and weak directions count for less,
    /// and some dimensions are kept for what the samples do not show.
    pub fn robust_whitening(
        samples: ArrayView2<f32>,
        nuisance: ArrayView2<f32>,
        neighbours: usize,
        fit: Fit,
    ) -> Result<Self> {
        let Problem { mean, scale, centred, nuisance } = Problem::new(samples, nuisance, fit)?;
        let precision = nuisance.precision(fit.ridge)?;
        let most = fit.dimensions - (fit.dimensions as f32 * GENERAL_SHARE) as usize;
        let span = principal(&centred, &precision, most);
        let mapped = product(centred.view(), span.view());

        // Cosines ignore length, so each sample counts as if it had the same.
        let lengths = lengths(&mapped);
        let least = (median(&lengths) / 4.0).max(f32::EPSILON);
        let shares = lengths.mapv(|length| length.max(least).recip());
        let shares = &shares / shares.sum();
        let mapped = &mapped - &shares.dot(&mapped);
        let evened = &mapped * &(&shares * shares.len() as f32).insert_axis(Axis(1));
        let turn = refine(&mapped, &gram(evened.t()), neighbours, fit)?;

        let (variances, axes) =
            top_eigenvectors(mean.len(), fit.dimensions - most, |axes| nuisance.times(axes));
        let deviations = variances.mapv(|variance| (variance + precision.lambda).sqrt());
        let covered = product(span.view(), product(span.t(), axes.view()).view()) * &deviations;
        // The nuisance is a sum over the samples, so that of one has a variance of 1 / n.
        let typical = median(&self::lengths(&product(mapped.view(), turn.view())))
            * (shares.len() as f32).sqrt();
        let gain = GENERAL_WEIGHT * typical.max(1.0) / (axes.ncols().max(1) as f32).sqrt();

        let general = (axes / deviations - covered) * gain;
        let rest = sketch(&span, &precision, fit.dimensions - turn.ncols() - general.ncols(), fit);
        let weights = concatenate![Axis(1), product(span.view(), turn.view()), general, rest];
        Self::new((mean + shares.dot(&centred) * scale).to_vec(), weights.iter().copied().collect())
    }
}

/// Takes whitened samples, which have this scatter, to where their neighbours are whitened too.
fn refine(
    samples: &Array2<f32>,
    scatter: &Array2<f32>,
    neighbours: usize,
    fit: Fit,
) -> Result<Array2<f32>> {
    let order = scatter.nrows();
    let (mut turn, mut strengths) = (Array2::eye(order), Array1::zeros(order));
    if order == 0 {
        return Ok(turn);
    }
    let near = Neighbourhood {
        most: neighbours,
        distance: NEIGHBOUR_DISTANCE,
        least: LEAST_NEIGHBOURS,
        quorum: QUORUM,
    };
    for _ in 0..ROUNDS {
        let mapped = product(samples.view(), turn.view());
        let differences = near.differences(samples, &mapped)?;
        let within = gram(differences.t().mapv(f64::from).view()) + Array2::<f64>::eye(order);
        let factor =
            inverse_cholesky_factor(within.view()).ok_or(Error::RidgeTooSmall(fit.ridge))?;
        let factor = factor.mapv(|value| value as f32);
        let whitened = factor.dot(scatter).dot(&factor.t());
        let axes;
        (strengths, axes) = top_eigenvectors(order, order, |axes| whitened.dot(&axes));
        turn = factor.t().dot(&axes);
    }
    // A direction in which the samples vary no more than their nuisance counts half.
    Ok(turn * strengths.mapv(|strength| strength / (strength + 1.0)))
}

fn lengths(rows: &Array2<f32>) -> Array1<f32> {
    rows.pow2().sum_axis(Axis(1)).sqrt()
}

fn median(values: &Array1<f32>) -> f32 {
    *values.to_vec().select_nth_unstable_by(values.len() / 2, f32::total_cmp).1
}
