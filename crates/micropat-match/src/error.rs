//! What can go wrong.

use crate::Metric;

/// The result of this crate's functions.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input that cannot be matched or scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not that of a [`Metric`].
    #[error("unknown metric `{0}`; choose from {choices}", choices = Metric::ALL.map(Metric::name).join(", "))]
    UnknownMetric(String),

    /// Query and gallery rows differ in length.
    #[error("queries have {queries} columns but the gallery has {gallery}")]
    WidthMismatch {
        /// The length of a query.
        queries: usize,
        /// The length of a gallery row.
        gallery: usize,
    },

    /// Rows of no values, which would all match each other.
    #[error("rows of 0 columns cannot be compared")]
    NoColumns,

    /// A value is NaN, infinite or so large that a sum of squares could overflow.
    #[error(
        "{side} row {row}, column {column} is {value:e}; values must be finite and within ±{:e}",
        Metric::MAX_VALUE
    )]
    OutOfRange {
        /// `"query"` or `"gallery"`.
        side: &'static str,
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
        /// The value.
        value: f32,
    },

    /// A value is negative, and the metric is one for histograms.
    #[error("{side} row {row}, column {column} is {value}; {metric} takes no negative values")]
    Negative {
        /// `"query"` or `"gallery"`.
        side: &'static str,
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
        /// The value.
        value: f32,
        /// The metric that was asked for.
        metric: Metric,
    },

    /// The result cannot be allocated.
    #[error("a result of {rows} × {columns} values does not fit in memory")]
    TooLarge {
        /// The result's rows.
        rows: usize,
        /// The result's columns.
        columns: usize,
    },

    /// Retrieval was asked for, but the queries are not the gallery.
    #[error("retrieval needs the gallery's own labels as query labels; they differ at item {0}")]
    LabelMismatch(usize),

    /// A block of distances is not one row per query and one column per gallery item.
    #[error("expected distances of shape {expected:?}, got {found:?}")]
    BlockShape {
        /// Queries asked for, and gallery items.
        expected: (usize, usize),
        /// The block's rows and columns.
        found: (usize, usize),
    },

    /// A distance to be scored is NaN or infinite.
    #[error("cannot score a distance of {0}")]
    NonFiniteDistance(f32),

    /// The source of the distances to be scored asked to stop.
    #[error("cancelled")]
    Cancelled,

    /// No query has a right answer, so there is nothing to score.
    #[error("no query has another item with its label in the gallery")]
    NothingToFind,

    /// Error rates need trials of both kinds.
    #[error("error rates need both kinds of trial, got {genuine} genuine and {impostor} impostor")]
    NoTrials {
        /// The number of genuine trials.
        genuine: usize,
        /// The number of impostor trials.
        impostor: usize,
    },
}
