//! Scores: the logarithms of squared distances, which are close to normal.

use micropat_match::Metric;
use serde::{Deserialize, Serialize};

/// How a metric's distances become scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scale {
    Length,
    Square,
    /// A cosine distance is a square that ends at 2, so its odds are taken.
    Odds,
}

impl Scale {
    /// Below this a distance is rounding.
    const LEAST: f64 = 1e-6;

    pub fn of(metric: Metric) -> Self {
        match metric {
            Metric::Cosine => Self::Odds,
            Metric::ChiSquare => Self::Square,
            Metric::Intersection | Metric::L1 | Metric::Hellinger | Metric::L2 => Self::Length,
        }
    }

    pub fn score(self, distance: f32) -> f64 {
        let distance = f64::from(distance).max(Self::LEAST);
        match self {
            Self::Length => 2.0 * distance.ln(),
            Self::Square => distance.ln(),
            Self::Odds => (distance / (2.0 - distance).max(Self::LEAST)).ln(),
        }
    }

    pub fn distance(self, score: f64) -> f32 {
        let distance = match self {
            Self::Length => (score / 2.0).exp(),
            Self::Square => score.exp(),
            Self::Odds => 2.0 / (1.0 + (-score).exp()),
        };
        distance.max(Self::LEAST) as f32
    }
}
