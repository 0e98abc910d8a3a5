//! A gallery of bytes that is searched again and again.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2};

use crate::element::Rows;
use crate::{Matcher, Metric, Neighbours, Result};

/// [Quantised](crate::quantise) rows with their norms, which are half the work of a lone query.
///
/// ```
/// use micropat_match::{QuantisedRows, Metric, nearest};
///
/// let rows = ndarray::Array2::from_shape_fn((900, 64), |(row, column)| (row * row + column * 7) as i8);
/// let (gallery, queries) = (QuantisedRows::new(rows.clone()), rows.slice(ndarray::s![..5, ..]));
/// assert_eq!(gallery.nearest(queries, 900)?, nearest(queries, rows.view(), 900, Metric::Cosine)?);
/// # Ok::<(), micropat_match::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct QuantisedRows {
    rows: Array2<i8>,
    norms: Vec<f32>,
}

impl QuantisedRows {
    /// Takes the rows, and sums the squares of each.
    pub fn new(rows: Array2<i8>) -> Self {
        let rows =
            if rows.is_standard_layout() { rows } else { rows.as_standard_layout().into_owned() };
        let mut norms = vec![0.0; rows.nrows()];
        let slices = rows.as_slice().unwrap_or_default().chunks_exact(rows.ncols().max(1));
        dispatch!(Level::new(), _ => {
            for (norm, row) in norms.iter_mut().zip(slices) {
                // Rows long enough to wrap round are not searched by these norms.
                *norm = row.iter().fold(0i32, |sum, &value| sum.wrapping_add(i32::from(value).pow(2))) as f32;
            }
        });
        Self { rows, norms }
    }

    /// The rows.
    pub fn rows(&self) -> ArrayView2<'_, i8> {
        self.rows.view()
    }

    /// What [`nearest`](crate::nearest) gives by cosine.
    pub fn nearest(&self, queries: ArrayView2<i8>, k: usize) -> Result<Neighbours> {
        Matcher::new(Metric::Cosine).nearest_knowing(
            Rows::Signed(queries),
            Rows::Signed(self.rows()),
            Some(&self.norms),
            k,
        )
    }
}
