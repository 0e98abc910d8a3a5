//! How well distances tell classes apart: ranks for identification, error rates for verification.
//!
//! ```
//! use micropat_match::metrics::{Protocol, evaluate};
//! use micropat_match::{Metric, distances};
//! use ndarray::{Axis, array};
//!
//! let items = array![[0u8, 9], [1, 8], [9, 0], [7, 1]];
//! let labels = [0, 0, 1, 1];
//! let scores = evaluate(&labels, &labels, Protocol::Retrieval, |queries| {
//!     distances(items.slice_axis(Axis(0), queries.into()), items.view(), Metric::L1)
//! })?;
//! assert_eq!(scores.rank1, 1.0);
//! # Ok::<(), micropat_match::Error>(())
//! ```
//!
//! A gallery item is *relevant* to a query if it has the query's label. Where distances tie, each
//! rank metric is its expected value over all orders of the tied items, so that the order of the
//! gallery cannot flatter it.
//!
//! A *trial* is a distance that a threshold accepts (at or below it) or rejects. It is *genuine*
//! between items of one label and an *impostor's* otherwise. [`Eers`] has the three ways of making
//! trials. Up to [`MAX_EXACT_TRIALS`] of one way are kept as they are. Beyond that each is rounded
//! up, by under one part in 16,000, and counted: the curve has fewer points, but the rates given
//! for a threshold are still exact.

mod curve;
mod evaluation;
mod ranking;
mod tally;
mod trials;
mod values;

use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;

use crate::{Error, Result};
pub use curve::{Eer, MAX_ROC_POINTS, RocPoint, equal_error_rate, roc};
pub use evaluation::{Eers, Evaluation, Nearest, PrecisionRecall, Protocol};
pub use ranking::MAX_CMC_RANK;
use tally::{Gallery, Tally};
pub use trials::MAX_EXACT_TRIALS;

/// The queries asked for at a time. Fixed, so that scores are summed in one order.
const BLOCK: usize = 32;

/// Scores the distances that `rows` gives: for a range of queries, one row each, with a column for
/// every gallery item.
///
/// `rows` is called once for each block of a few queries, from any thread, so memory grows with
/// queries + gallery rather than with their product. Distances may be any finite numbers. Fails if
/// `rows` does, or if no query has a relevant item.
pub fn evaluate(
    query_labels: &[usize],
    gallery_labels: &[usize],
    protocol: Protocol,
    rows: impl Fn(Range<usize>) -> Result<Array2<f32>> + Sync,
) -> Result<Evaluation> {
    score(query_labels, gallery_labels, protocol, &rows)
}

/// Not generic, so that it is compiled once, in this crate.
fn score(
    query_labels: &[usize],
    gallery_labels: &[usize],
    protocol: Protocol,
    rows: &(dyn Fn(Range<usize>) -> Result<Array2<f32>> + Sync),
) -> Result<Evaluation> {
    let gallery = Gallery::new(query_labels, gallery_labels, protocol)?;
    let tally = (query_labels.par_chunks(BLOCK).enumerate())
        .try_fold(Tally::default, |mut tally, (index, labels)| {
            let first = index * BLOCK;
            let block = rows(first..first + labels.len())?;
            let (expected, found) = ((labels.len(), gallery_labels.len()), block.dim());
            if found != expected {
                return Err(Error::BlockShape { expected, found });
            }
            tally.add(&gallery, first, labels, block.view())?;
            Ok(tally)
        })
        .try_reduce(Tally::default, |left, right| Ok(left.merge(right)))?;
    Ok(tally.finish(&gallery))
}
