//! What every fit starts from, and the steps that they share.

use micropat_match::{Metric, nearest};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::algebra::{product, random_signs, top_eigenvectors};
use super::nuisance::{Nuisance, Precision};
use crate::error::{Result, require};

/// A small collection has small classes, which a wide neighbourhood would merge.
const SAMPLES_PER_NEIGHBOUR: usize = 10;

/// How much the differences between neighbours weigh beside the caller's nuisance.
const NEIGHBOUR_WEIGHT: f32 = 8.0;

/// The size and caution of a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// The length of a projected row, from 1 to 1,024.
    pub dimensions: usize,
    /// The multiple of its mean eigenvalue that is added to the nuisance's diagonal, at least 0.001.
    pub ridge: f32,
}

impl Fit {
    pub(crate) const LEAST_RIDGE: f32 = 0.001;
}

/// Samples and their nuisance at unit scale, which keeps squares and inverses within `f32`.
pub(super) struct Problem {
    pub mean: Array1<f32>,
    pub scale: f32,
    /// The samples less their mean.
    pub centred: Array2<f32>,
    pub nuisance: Nuisance,
}

impl Problem {
    pub fn new(samples: ArrayView2<f32>, nuisance: ArrayView2<f32>, fit: Fit) -> Result<Self> {
        require((1..=1024).contains(&fit.dimensions), "dimensions", fit.dimensions)?;
        require((Fit::LEAST_RIDGE..=1e6).contains(&fit.ridge), "ridge", fit.ridge)?;
        require(!samples.is_empty(), "the number of sample values", 0)?;
        require(
            nuisance.ncols() == samples.ncols(),
            "the width of the nuisance",
            nuisance.ncols(),
        )?;
        let largest = [samples.view(), nuisance.view()].map(|rows| {
            rows.fold(0f32, |most, &v| if v.is_nan() { f32::INFINITY } else { most.max(v.abs()) })
        });
        let scale = largest[0].max(largest[1]).max(1e-20);
        require(scale <= Metric::MAX_VALUE, "a value", scale)?;

        let (mean, centred) = centre(samples);
        Ok(Self {
            mean,
            scale,
            centred: centred / scale,
            nuisance: Nuisance::new(&nuisance / scale),
        })
    }
}

/// The mean row, and the rows less it. Equal rows come out exactly zero.
pub(super) fn centre(rows: ArrayView2<f32>) -> (Array1<f32>, Array2<f32>) {
    let mean = rows
        .fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value))
        .mapv(|sum| (sum / rows.nrows() as f64) as f32);
    let centred = &rows - &mean;
    (mean, centred)
}

/// Up to `count` directions w as columns, in which the samples vary most relative to the nuisance.
/// With the samples as rows of X, and (λ, u) an eigenpair of X N⁻¹ Xᵀ, w = N⁻¹ Xᵀ u / √λ.
pub(super) fn principal(samples: &Array2<f32>, precision: &Precision, count: usize) -> Array2<f32> {
    let to_weights = |u: ArrayView2<f32>| precision.times(product(samples.t(), u).view());
    let (values, vectors) =
        top_eigenvectors(samples.nrows(), count, |u| product(samples.view(), to_weights(u).view()));
    to_weights(vectors.view()) / values.mapv(f32::sqrt)
}

/// Random directions outside the `span` of few samples, so that a new row unlike them all stays far
/// from them. They count for their share of the dimensions, and so fade as samples come to fill those.
pub(super) fn sketch(
    span: &Array2<f32>,
    precision: &Precision,
    count: usize,
    fit: Fit,
) -> Array2<f32> {
    // If z has covariance N, then N⁻¹z is a random direction of the whitened space.
    let z = precision.draw(|rows| random_signs(rows, count));
    let outside =
        precision.times(z.view()) - product(span.view(), product(span.t(), z.view()).view());
    outside / (fit.dimensions as f32).sqrt()
}

/// Which samples count as views of one thing. Each must be among the other's nearest.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood {
    /// How many of the nearest may count.
    pub most: usize,
    /// The cosine distance within which they must lie.
    pub distance: f32,
    /// How many such neighbours each must have.
    pub least: usize,
    /// The share of the samples that must have that many, for any to count.
    pub quorum: f32,
}

impl Neighbourhood {
    /// The weighted differences of the samples whose `mapped` rows are neighbours.
    pub fn differences(self, samples: &Array2<f32>, mapped: &Array2<f32>) -> Result<Array2<f32>> {
        let k = self.most.min(samples.nrows() / SAMPLES_PER_NEIGHBOUR);
        if k == 0 || mapped.is_empty() {
            return Ok(Array2::zeros((0, samples.ncols())));
        }
        let hits = nearest(mapped.view(), mapped.view(), k + 1, Metric::Cosine)?;
        let is_pair = |&((row, rank), &other): &((usize, usize), &usize)| {
            row < other
                && hits.distances[[row, rank]] < self.distance
                && hits.indices.row(other).iter().any(|&hit| hit == row)
        };
        let pairs =
            hits.indices.indexed_iter().filter(is_pair).map(|((row, _), &other)| (row, other));
        let mut counts = vec![0; samples.nrows()];
        pairs.clone().flat_map(<[_; 2]>::from).for_each(|row| counts[row] += 1);
        let grouped = counts.iter().filter(|&&count| count >= self.least).count();
        let is_quorate = grouped as f32 >= self.quorum * counts.len() as f32;
        let counts = |&(row, other): &(usize, usize)| {
            is_quorate && counts[row].min(counts[other]) >= self.least
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = pairs.filter(counts).unzip();
        let differences = samples.select(Axis(0), &firsts) - samples.select(Axis(0), &seconds);
        Ok(differences * (NEIGHBOUR_WEIGHT / k as f32).sqrt())
    }
}
