//! Finds copies and near copies: rows that are much closer to each other than to their neighbours.

use micropat_match::{Metric, distances};
use ndarray::ArrayView2;

use crate::Result;

/// In each round, a row is a copy of an earlier one within this share of the distance to its
/// neighbour of this rank. Close copies go first, or they would crowd the neighbours.
const ROUNDS: [(f32, usize); 3] = [(0.0, 0), (0.45, 16), (0.6, 4)];

/// For each row, the first that it is a copy of, or else itself.
pub(crate) fn originals(rows: ArrayView2<f32>) -> Result<Vec<usize>> {
    let all = distances(rows, rows, Metric::L2)?;
    let mut originals = Vec::from_iter(0..rows.nrows());
    for (share, rank) in ROUNDS {
        let left = Vec::from_iter((0..rows.nrows()).filter(|&row| originals[row] == row));
        for (at, &row) in left.iter().enumerate() {
            let mut near = Vec::from_iter(left.iter().map(|&other| all[[row, other]]));
            let reach =
                share * *near.select_nth_unstable_by(rank.min(left.len() - 1), f32::total_cmp).1;
            let original = left[..at].iter().find(|&&other| all[[row, other]] <= reach);
            originals[row] = original.copied().unwrap_or(row);
        }
    }
    (0..originals.len()).for_each(|row| originals[row] = originals[originals[row]]);
    Ok(originals)
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn copies_lead_to_their_first_however_many_they_are() {
        for (times, noise) in [(1, 0.0), (30, 0.0), (2, 0.5), (8, 0.3)] {
            let value =
                |(row, column)| f32::from(column == row % 6) + noise * f32::from(column == 6 + row);
            let rows = Array2::from_shape_fn((6 * times, 6 + 6 * times), value);
            let expected = Vec::from_iter((0..6 * times).map(|row| row % 6));
            assert_eq!(originals(rows.view()).unwrap(), expected, "{times} times");
        }
    }
}
