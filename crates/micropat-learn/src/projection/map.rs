//! A linear map, and how it is applied.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::algebra::product;
use crate::error::{Error, Result, require};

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

impl Projection {
    /// The map that subtracts `mean` and multiplies by `weights`: inputs × outputs, row by row.
    pub fn new(mean: Vec<f32>, weights: Vec<f32>) -> Result<Self> {
        let is_matrix = !weights.is_empty() && weights.len().is_multiple_of(mean.len());
        require(is_matrix, "the number of weights", weights.len())?;
        let is_finite = |values: &[f32]| values.iter().fold(true, |all, it| all & it.is_finite());
        require(is_finite(&mean) && is_finite(&weights), "a weight", "infinity or NaN")?;
        Ok(Self { mean, weights })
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

    /// Several times as fast as [`apply`](Self::apply) for many rows, but rounded as it may be.
    pub(crate) fn apply_in_bulk(&self, rows: &Array2<f32>) -> Array2<f32> {
        let weights = ArrayView2::from_shape((self.inputs(), self.outputs()), &self.weights);
        product((rows - &self.centre()).view(), weights.expect("the weights are a matrix"))
    }

    /// The row that it takes to zero.
    pub(crate) fn centre(&self) -> ArrayView1<'_, f32> {
        ArrayView1::from(&self.mean)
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
