//! The distances by name.

use std::fmt;

/// A distance between rows: smaller is closer, symmetric, never NaN, and 0 for identical rows.
///
/// Rows are compared as they are, without normalisation. Intersection, chi-square and Hellinger
/// are for histograms and refuse negative values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// ½ Σ |a − b|, which is 1 − Σ min(a, b) for histograms that sum to 1.
    Intersection,
    /// Σ |a − b|, the Manhattan distance.
    L1,
    /// Σ (a − b)² / (a + b), where a bin that is empty in both adds nothing.
    ChiSquare,
    /// √(½ Σ (√a − √b)²), at most 1 for histograms that sum to 1.
    Hellinger,
    /// √(Σ (a − b)²), the Euclidean distance.
    L2,
    /// 1 − a·b / (‖a‖ ‖b‖), from 0 to 2.
    ///
    /// A row of zeros is at 0 from another and at 1 from the rest. Squares are taken in `f32`, so
    /// a row with nothing above 10⁻²³ counts as zeros.
    Cosine,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 6] =
        [Self::Intersection, Self::L1, Self::ChiSquare, Self::Hellinger, Self::L2, Self::Cosine];

    /// The largest magnitude that a value may have, so that sums of squares stay finite.
    pub const MAX_VALUE: f32 = 1e14;

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Intersection => "intersection",
            Self::L1 => "l1",
            Self::ChiSquare => "chi-square",
            Self::Hellinger => "hellinger",
            Self::L2 => "l2",
            Self::Cosine => "cosine",
        }
    }

    /// Whether the metric is defined on `value`. Without branches, so that loops over it vectorise.
    #[inline(always)]
    pub(crate) fn takes(self, value: f32) -> bool {
        let lowest = match self {
            Self::Intersection | Self::ChiSquare | Self::Hellinger => 0.0,
            Self::L1 | Self::L2 | Self::Cosine => -Self::MAX_VALUE,
        };
        (lowest <= value) & (value <= Self::MAX_VALUE)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
