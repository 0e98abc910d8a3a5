//! Dense linear algebra, arranged so that nearly all work is in large matrix products.
//!
//! Work is cut at fixed places, so no result depends on the number of threads.

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, Axis, LinalgScalar, s};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const BAND: usize = 192;

pub(super) fn product<T: LinalgScalar + Send + Sync>(
    a: ArrayView2<T>,
    b: ArrayView2<T>,
) -> Array2<T> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    let bands: Vec<_> =
        a.axis_chunks_iter(Axis(0), BAND).zip(out.axis_chunks_iter_mut(Axis(0), BAND)).collect();
    bands
        .into_par_iter()
        .for_each(|(a, mut out)| general_mat_mul(T::one(), &a, &b, T::zero(), &mut out));
    out
}

/// A Aᵀ, of which only the lower half is computed.
pub(super) fn gram<T: LinalgScalar + Send + Sync>(a: ArrayView2<T>) -> Array2<T> {
    let mut out = Array2::zeros((a.nrows(), a.nrows()));
    let bands: Vec<_> = out.axis_chunks_iter_mut(Axis(0), BAND).enumerate().collect();
    bands.into_par_iter().with_max_len(1).for_each(|(band, mut out)| {
        let (start, end) = (band * BAND, band * BAND + out.nrows());
        general_mat_mul(
            T::one(),
            &a.slice(s![start..end, ..]),
            &a.slice(s![..end, ..]).t(),
            T::zero(),
            &mut out.slice_mut(s![.., ..end]),
        );
    });
    for row in 0..out.nrows() {
        for column in 0..row {
            out[[column, row]] = out[[row, column]];
        }
    }
    out
}

/// The inverse of a matrix, if it is positive definite.
pub(super) fn invert(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    Some(gram(inverse_cholesky_factor(matrix)?.t()))
}

/// L⁻¹, where the matrix is L Lᵀ. nalgebra's factorisation makes no use of matrix products, so it is
/// given only small blocks.
pub(super) fn inverse_cholesky_factor(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    let (order, half) = (matrix.nrows(), matrix.nrows() / 2);
    let mut inverse = Array2::zeros((order, order));
    if order <= 32 {
        let factor = DMatrix::from_fn(order, order, |y, x| matrix[[y, x]]).cholesky()?.unpack();
        let block = factor.solve_lower_triangular(&DMatrix::identity(order, order))?;
        inverse.indexed_iter_mut().for_each(|(at, value)| *value = block[at]);
        return Some(inverse);
    }
    let upper = inverse_cholesky_factor(matrix.slice(s![..half, ..half]))?;
    let corner = product(matrix.slice(s![half.., ..half]), upper.t());
    let rest = &matrix.slice(s![half.., half..]) - &gram(corner.view());
    let lower = inverse_cholesky_factor(rest.view())?;
    let side = -product(lower.view(), product(corner.view(), upper.view()).view());
    inverse.slice_mut(s![..half, ..half]).assign(&upper);
    inverse.slice_mut(s![half.., ..half]).assign(&side);
    inverse.slice_mut(s![half.., half..]).assign(&lower);
    Some(inverse)
}

/// Rows with the same products among each other, which are only as long as they are many.
pub(crate) fn in_own_span(rows: ArrayView2<f32>) -> Option<Array2<f32>> {
    const ROUNDING: f32 = 1e-4;
    let mut products = gram(rows);
    let jitter = ROUNDING * products.diag().mean()?;
    products.diag_mut().mapv_inplace(|square| square + jitter);
    let inverse = inverse_cholesky_factor(products.mapv(f64::from).view())?;
    Some(product(products.view(), inverse.mapv(|value| value as f32).t()))
}

/// Entries of ±1, always the same ones.
pub(super) fn random_signs(rows: usize, columns: usize) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    Array2::from_shape_simple_fn((rows, columns), || if rng.random() { 1.0 } else { -1.0 })
}

/// Up to `count` eigenvalues of a positive semi-definite operator of order `len`, largest first and
/// none that is mere rounding, with their eigenvectors as columns. This is subspace iteration.
pub(super) fn top_eigenvectors(
    len: usize,
    count: usize,
    times: impl Fn(ArrayView2<f32>) -> Array2<f32>,
) -> (Array1<f32>, Array2<f32>) {
    const SPARE: usize = 32;
    const ROUNDS: usize = 3;
    const ROUNDING: f64 = 1e-6;

    let basis = if len <= 2 * (count + SPARE) {
        Array2::eye(len)
    } else {
        (0..ROUNDS).fold(random_signs(len, count + SPARE), |basis, _| {
            from_nalgebra(&to_nalgebra(&times(basis.view())).qr().q())
        })
    };
    let eigen = to_nalgebra(&product(basis.t(), times(basis.view()).view())).symmetric_eigen();
    let (values, least) =
        (&eigen.eigenvalues, (eigen.eigenvalues.max() * ROUNDING).max(f32::MIN_POSITIVE.into()));
    let mut order: Vec<usize> = (0..values.len()).filter(|&index| values[index] > least).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order.truncate(count);

    let mut vectors =
        product(basis.view(), from_nalgebra(&eigen.eigenvectors.select_columns(&order)).view());
    for mut vector in vectors.columns_mut() {
        vector *= vector
            .fold(0f32, |peak, &value| if value.abs() > peak.abs() { value } else { peak })
            .signum();
    }
    (order.iter().map(|&index| values[index] as f32).collect(), vectors)
}

fn to_nalgebra(matrix: &Array2<f32>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]].into())
}

fn from_nalgebra(matrix: &DMatrix<f64>) -> Array2<f32> {
    Array2::from_shape_fn(matrix.shape(), |at| matrix[at] as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_keep_their_products_in_their_own_span() {
        let rows = random_signs(40, 500).select(Axis(0), &Vec::from_iter((0..40).chain(0..5)));
        let short = in_own_span(rows.view()).unwrap();
        assert_eq!(short.dim(), (45, 45));
        assert!((gram(short.view()) - gram(rows.view())).iter().all(|error| error.abs() < 0.5));
    }

    #[test]
    fn a_large_matrix_with_a_wide_spectrum_is_inverted() {
        let decay = Array1::from_iter((1..=400).map(|rank| f64::from(rank).powf(-1.2)));
        let signs = random_signs(400, 400).mapv(f64::from);
        let matrix = gram((signs * decay).view()) + Array2::<f64>::eye(400) * 0.01;
        let error = invert(matrix.view()).unwrap().dot(&matrix) - Array2::<f64>::eye(400);
        assert!(error.iter().all(|error| error.abs() < 1e-9));
        assert_eq!(invert((-matrix).view()), None);
    }
}
