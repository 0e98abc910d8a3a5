//! Compares every query with every gallery item.

use ndarray::Array2;
use rayon::prelude::*;

/// The distance from each of `queries` to each of `gallery`.
pub fn distances<T: Sync>(
    queries: &[T],
    gallery: &[T],
    distance: impl Fn(&T, &T) -> f64 + Sync,
) -> Array2<f32> {
    let rows: Vec<Vec<f32>> = queries
        .par_iter()
        .map(|query| gallery.iter().map(|item| distance(query, item) as f32).collect())
        .collect();
    Array2::from_shape_fn((queries.len(), gallery.len()), |(row, column)| rows[row][column])
}
