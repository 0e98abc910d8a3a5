//! Learned linear maps to a few dimensions: PCA, regularised LDA and nuisance whitening.
//!
//! All three solve one problem. Given the covariance B of the samples and the covariance N of
//! differences that should not matter, they keep the directions w with the largest wᵀBw / wᵀNw,
//! scaled so that wᵀNw = 1. PCA takes N = I, LDA the scatter within classes, and whitening whatever
//! the caller supplies. B is the total scatter for LDA too, so two classes do not collapse onto a line.
//!
//! Samples that span fewer directions than were asked for leave some over. Those become a random
//! sketch of everything outside the span, so that a new row unlike all samples stays far from them.

mod algebra;
mod nuisance;

use fearless_simd::{Level, dispatch};
use micropat_match::{Metric, nearest};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};
use serde::{Deserialize, Serialize};

use self::algebra::{product, random_signs, top_eigenvectors};
use self::nuisance::Nuisance;
use crate::error::{Error, Result, require};

/// Neighbours count as views of one thing only within this cosine distance.
const NEIGHBOUR_DISTANCE: f32 = 0.3;

/// A small collection has small classes, which a wide neighbourhood would merge.
const SAMPLES_PER_NEIGHBOUR: usize = 10;

/// How much the differences between neighbours weigh beside the caller's nuisance.
const NEIGHBOUR_WEIGHT: f32 = 8.0;

/// A fitted map from rows to shorter rows, meant to be compared by cosine.
///
/// ```
/// use micropat_learn::{Fit, Projection};
/// use ndarray::array;
///
/// // The first column varies most, but only the second tells the classes apart.
/// let samples = array![[-9.0, 1.0], [9.0, 1.1], [-9.0, -1.0], [9.0, -0.9]];
/// let lda = Projection::lda(samples.view(), &[0, 0, 1, 1], Fit { dimensions: 1, ridge: 0.001 })?;
///
/// let mapped = lda.apply(samples.view())?;
/// assert!(mapped[[0, 0]] * mapped[[1, 0]] > 0.0 && mapped[[0, 0]] * mapped[[2, 0]] < 0.0);
/// # Ok::<(), micropat_learn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Projection {
    mean: Vec<f32>,
    /// Inputs × outputs, row by row.
    weights: Vec<f32>,
}

#[derive(Deserialize)]
struct Stored {
    mean: Vec<f32>,
    weights: Vec<f32>,
}

impl TryFrom<Stored> for Projection {
    type Error = Error;

    fn try_from(Stored { mean, weights }: Stored) -> Result<Self> {
        Self::new(mean, weights)
    }
}

/// The size and caution of a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// The length of a projected row, from 1 to 1,024.
    pub dimensions: usize,
    /// The multiple of its mean eigenvalue that is added to the nuisance's diagonal, at least 0.001.
    pub ridge: f32,
}

impl Projection {
    /// The map that subtracts `mean` and multiplies by `weights`: inputs × outputs, row by row.
    pub fn new(mean: Vec<f32>, weights: Vec<f32>) -> Result<Self> {
        let is_matrix = !weights.is_empty() && weights.len().is_multiple_of(mean.len());
        require(is_matrix, "the number of weights", weights.len())?;
        let is_finite = |values: &[f32]| values.iter().fold(true, |all, it| all & it.is_finite());
        require(is_finite(&mean) && is_finite(&weights), "a weight", "infinity or NaN")?;
        Ok(Self { mean, weights })
    }

    /// Principal component analysis.
    pub fn pca(samples: ArrayView2<f32>, dimensions: usize) -> Result<Self> {
        Self::whitening(
            samples,
            Array2::zeros((0, samples.ncols())).view(),
            0,
            Fit { dimensions, ridge: 1.0 },
        )
    }

    /// Regularised linear discriminant analysis. Without a repeated label it is PCA.
    ///
    /// It gives at most one dimension less than there are samples, so leaves none for a sketch.
    /// New images of known labels lie outside the span as well, and would be pushed away.
    pub fn lda(samples: ArrayView2<f32>, labels: &[usize], fit: Fit) -> Result<Self> {
        require(labels.len() == samples.nrows(), "the number of labels", labels.len())?;
        let mut order: Vec<usize> = (0..labels.len()).collect();
        order.sort_by_key(|&row| labels[row]);
        let mut residuals = Array2::zeros((0, samples.ncols()));
        for class in order.chunk_by(|&a, &b| labels[a] == labels[b]).filter(|class| class.len() > 1)
        {
            let (_, centred) = centre(samples.select(Axis(0), class).view());
            residuals.append(Axis(0), centred.view()).expect("rows of one length");
        }
        let dimensions = fit.dimensions.min(labels.len().max(2) - 1);
        Self::whitening(samples, residuals.view(), 0, Fit { dimensions, ..fit })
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
        require((1..=1024).contains(&fit.dimensions), "dimensions", fit.dimensions)?;
        require((0.001..=1e6).contains(&fit.ridge), "ridge", fit.ridge)?;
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

        // Working at unit scale keeps squares and inverses within the range of `f32`.
        let (mean, centred) = centre(samples);
        let (centred, mut nuisance) = (centred / scale, Nuisance::new(&nuisance / scale));
        let mut weights = solve(&centred, &nuisance, fit)?;
        let neighbours = neighbours.min(samples.nrows() / SAMPLES_PER_NEIGHBOUR);
        let pairs = mutual_neighbours(&product(centred.view(), weights.view()), neighbours)?;
        if !pairs.0.is_empty() {
            let weight = (NEIGHBOUR_WEIGHT / neighbours as f32).sqrt();
            nuisance.add(
                (centred.select(Axis(0), &pairs.0) - centred.select(Axis(0), &pairs.1)) * weight,
            );
            weights = solve(&centred, &nuisance, fit)?;
        }
        Ok(Self { mean: mean.to_vec(), weights: weights.iter().copied().collect() })
    }

    /// The mean and the weights, as [`new`](Self::new) takes them.
    pub fn parts(&self) -> (&[f32], &[f32]) {
        (&self.mean, &self.weights)
    }

    /// The length of the rows that it takes.
    pub fn inputs(&self) -> usize {
        self.mean.len()
    }

    /// The length of the rows that it gives.
    pub fn outputs(&self) -> usize {
        self.weights.len() / self.mean.len()
    }

    /// Projects each row. A row's result depends neither on the others nor on the processor.
    pub fn apply(&self, rows: ArrayView2<f32>) -> Result<Array2<f32>> {
        require(rows.ncols() == self.inputs(), "the width of the rows", rows.ncols())?;
        let (rows, outputs) = (rows.as_standard_layout(), self.outputs());
        let mut projected = Vec::with_capacity(rows.nrows() * outputs);
        for row in rows.as_slice().unwrap_or_default().chunks_exact(self.inputs()) {
            let in_blocks = outputs - outputs % 64;
            dispatch!(Level::new(), _ => {
                for first in (0..in_blocks).step_by(64) {
                    projected.extend(self.project::<64>(row, first));
                }
                for first in in_blocks..outputs {
                    projected.extend(self.project::<1>(row, first));
                }
            });
        }
        Ok(Array2::from_shape_vec((rows.nrows(), outputs), projected)
            .expect("one result for each row"))
    }

    /// `N` outputs from `first` on, summed in registers.
    #[inline(always)]
    fn project<const N: usize>(&self, row: &[f32], first: usize) -> [f32; N] {
        let mut sums = [0.0; N];
        for ((value, mean), weights) in
            row.iter().zip(&self.mean).zip(self.weights.chunks_exact(self.outputs()))
        {
            for (sum, weight) in sums.iter_mut().zip(&weights[first..first + N]) {
                *sum += (value - mean) * weight;
            }
        }
        sums
    }
}

/// The mean row, and the rows less it. Equal rows come out exactly zero.
fn centre(rows: ArrayView2<f32>) -> (Array1<f32>, Array2<f32>) {
    let mean = rows
        .fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value))
        .mapv(|sum| (sum / rows.nrows() as f64) as f32);
    let centred = &rows - &mean;
    (mean, centred)
}

/// With the samples as rows of X, and (λ, u) an eigenpair of X N⁻¹ Xᵀ, w = N⁻¹ Xᵀ u / √λ.
fn solve(samples: &Array2<f32>, nuisance: &Nuisance, fit: Fit) -> Result<Array2<f32>> {
    let precision = nuisance.precision(fit.ridge)?;
    let to_weights = |u: ArrayView2<f32>| precision.times(product(samples.t(), u).view());
    let (values, vectors) = top_eigenvectors(samples.nrows(), fit.dimensions, |u| {
        product(samples.view(), to_weights(u).view())
    });
    let principal = to_weights(vectors.view()) / values.mapv(f32::sqrt);

    // If z has covariance N, then N⁻¹z is a random direction of the whitened space. The sketch
    // counts for its share of the dimensions, and so fades as the samples come to fill them.
    let z = precision.draw(|rows| random_signs(rows, fit.dimensions - values.len()));
    let outside = precision.times(z.view())
        - product(principal.view(), product(principal.t(), z.view()).view());
    Ok(concatenate![Axis(1), principal, outside / (fit.dimensions as f32).sqrt()])
}

/// The first and the second members of all close pairs.
fn mutual_neighbours(rows: &Array2<f32>, k: usize) -> Result<(Vec<usize>, Vec<usize>)> {
    if k == 0 {
        return Ok(Default::default());
    }
    let hits = nearest(rows.view(), rows.view(), k.saturating_add(1), Metric::Cosine)?;
    let is_pair = |&((row, rank), &other): &((usize, usize), &usize)| {
        row < other
            && hits.distances[[row, rank]] < NEIGHBOUR_DISTANCE
            && hits.indices.row(other).iter().any(|&hit| hit == row)
    };
    Ok(hits.indices.indexed_iter().filter(is_pair).map(|((row, _), &other)| (row, other)).unzip())
}
