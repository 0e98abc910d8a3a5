//! The nuisance covariance N = RᵀR + λI of some rows R, and its inverse.

use ndarray::{Array2, ArrayView2, Axis};

use super::algebra::{gram, invert, product};
use crate::{Error, Result};

/// λ is never below this, so that rounding errors are not taken for the only nuisance there is.
const LEAST_RIDGE: f32 = 1e-7;

/// A ridge of this size hides the rounding of `f32`, whose products are twice as fast.
const SAFE_RIDGE: f32 = 0.1;

pub(super) struct Nuisance {
    rows: Array2<f32>,
    /// RᵀR, once there are more rows than columns.
    scatter: Option<Array2<f32>>,
}

/// N⁻¹, through whichever of RᵀR and RRᵀ is smaller.
pub(super) struct Precision<'a> {
    nuisance: &'a Nuisance,
    pub lambda: f32,
    inverse: Array2<f64>,
}

impl Nuisance {
    pub fn new(rows: Array2<f32>) -> Self {
        let scatter = (rows.nrows() > rows.ncols()).then(|| gram(rows.t()));
        Self { rows, scatter }
    }

    pub fn add(&mut self, more: Array2<f32>) {
        self.rows.append(Axis(0), more.view()).expect("rows of one length");
        match &mut self.scatter {
            Some(scatter) => *scatter += &gram(more.t()),
            None => *self = Self::new(std::mem::take(&mut self.rows)),
        }
    }

    /// RᵀR times the columns.
    pub fn times(&self, columns: ArrayView2<f32>) -> Array2<f32> {
        match &self.scatter {
            Some(scatter) => product(scatter.view(), columns),
            None => product(self.rows.t(), product(self.rows.view(), columns).view()),
        }
    }

    pub fn precision(&self, ridge: f32) -> Result<Precision<'_>> {
        let mut matrix = match &self.scatter {
            Some(scatter) => scatter.mapv(f64::from),
            None if ridge >= SAFE_RIDGE => gram(self.rows.view()).mapv(f64::from),
            None => gram(self.rows.mapv(f64::from).view()),
        };
        let lambda =
            (ridge * matrix.diag().sum() as f32 / self.rows.ncols() as f32).max(LEAST_RIDGE);
        matrix.diag_mut().mapv_inplace(|value| value + f64::from(lambda));
        let inverse = invert(matrix.view()).ok_or(Error::RidgeTooSmall(ridge))?;
        Ok(Precision { nuisance: self, lambda, inverse })
    }
}

impl Precision<'_> {
    /// N⁻¹ times the columns. With few rows, N⁻¹ = (I − Rᵀ(RRᵀ + λI)⁻¹R) / λ.
    pub fn times(&self, columns: ArrayView2<f32>) -> Array2<f32> {
        let by_inverse = |columns: ArrayView2<f32>| {
            product(self.inverse.view(), columns.mapv(f64::from).view()).mapv(|value| value as f32)
        };
        let Nuisance { rows, scatter } = self.nuisance;
        if scatter.is_some() {
            return by_inverse(columns);
        }
        (&columns - &product(rows.t(), by_inverse(product(rows.view(), columns).view()).view()))
            / self.lambda
    }

    /// Columns with covariance N, made from `noise(rows)` of unit variance.
    pub fn draw(&self, noise: impl Fn(usize) -> Array2<f32>) -> Array2<f32> {
        let rows = &self.nuisance.rows;
        let noise = noise(rows.nrows() + rows.ncols());
        let (for_rows, for_ridge) = noise.view().split_at(Axis(0), rows.nrows());
        product(rows.t(), for_rows) + &for_ridge * self.lambda.sqrt()
    }
}
