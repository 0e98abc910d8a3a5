//! False accepts against false rejects, as the threshold rises.

use serde::Serialize;

use super::values::{check_finite, sort};
use crate::{Error, Result};

/// The most points that [`roc`] gives.
pub const MAX_ROC_POINTS: usize = 512;

/// The error rates when distances up to and including a threshold are accepted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RocPoint {
    /// The largest distance accepted.
    pub threshold: f32,
    /// False-accept rate: the share of impostor trials accepted.
    pub far: f64,
    /// False-reject rate: the share of genuine trials rejected.
    pub frr: f64,
}

/// An equal error rate, and the threshold that comes closest to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Eer {
    /// Where the linearly interpolated curve crosses FAR = FRR.
    pub rate: f64,
    /// The largest distance accepted.
    pub threshold: f32,
    /// The false-accept rate that this threshold really gives.
    pub far: f64,
    /// The false-reject rate that this threshold really gives.
    pub frr: f64,
}

/// The equal error rate of these trials. Negate similarities to make them distances.
///
/// Fails if either list is empty or holds a value that is not finite.
pub fn equal_error_rate(genuine: &[f32], impostor: &[f32]) -> Result<Eer> {
    Ok(Curve::checked(genuine, impostor)?.eer())
}

/// The error rates by rising threshold, from accepting nothing to accepting everything.
///
/// There is a point for each distinct distance, or if that makes more than [`MAX_ROC_POINTS`], a
/// choice of them evenly spaced on logit axes, which keeps the small rates that a DET plot shows.
/// Fails as [`equal_error_rate`] does.
pub fn roc(genuine: &[f32], impostor: &[f32]) -> Result<Vec<RocPoint>> {
    Ok(Curve::checked(genuine, impostor)?.thinned())
}

/// Every point from (FAR 0, FRR 1) to (FAR 1, FRR 0).
pub(super) struct Curve {
    points: Vec<RocPoint>,
    trials: u64,
}

impl Curve {
    fn checked(genuine: &[f32], impostor: &[f32]) -> Result<Self> {
        check_finite(genuine)?;
        check_finite(impostor)?;
        Self::of_distances([genuine.to_vec(), impostor.to_vec()])
            .ok_or(Error::NoTrials { genuine: genuine.len(), impostor: impostor.len() })
    }

    /// From genuine and impostor distances; `None` unless there are both.
    pub fn of_distances(trials: [Vec<f32>; 2]) -> Option<Self> {
        let counts = trials.map(|mut distances| {
            sort(&mut distances);
            let runs = distances.chunk_by(|a, b| a == b);
            runs.map(|run| (run[0], run.len() as u64)).collect()
        });
        Self::of_counts(counts, f32::next_down)
    }

    /// From the rising distances of genuine and of impostor trials, each with its count.
    /// `below` gives a threshold that rejects all the trials counted at a distance.
    pub fn of_counts(trials: [Vec<(f32, u64)>; 2], below: fn(f32) -> f32) -> Option<Self> {
        let lowest = trials[0].first()?.0.min(trials[1].first()?.0);
        let [genuine, impostor] =
            (trials.each_ref()).map(|counts| counts.iter().map(|&(_, count)| count).sum::<u64>());
        let mut sides = trials.map(|counts| counts.into_iter().peekable());
        let mut accepted = [0, 0];
        let mut points = Vec::new();
        let mut next = Some(below(lowest));
        while let Some(threshold) = next {
            for (side, accepted) in sides.iter_mut().zip(&mut accepted) {
                *accepted += side.next_if(|run| run.0 == threshold).map_or(0, |run| run.1);
            }
            points.push(RocPoint {
                threshold,
                far: accepted[1] as f64 / impostor as f64,
                frr: (genuine - accepted[0]) as f64 / genuine as f64,
            });
            let heads = sides.iter_mut().filter_map(|side| Some(side.peek()?.0));
            next = heads.reduce(f32::min);
        }
        let trials = genuine + impostor;
        Some(Self { points, trials })
    }

    pub fn eer(&self) -> Eer {
        let crossing = self.points.partition_point(|point| point.far < point.frr);
        let (before, after) = (self.points[crossing - 1], self.points[crossing]);
        let (short, over) = (before.frr - before.far, after.far - after.frr);
        let closest = if short < over { before } else { after };
        Eer {
            rate: after.far - (after.far - before.far) * over / (short + over),
            threshold: closest.threshold,
            far: closest.far,
            frr: closest.frr,
        }
    }

    pub fn thinned(&self) -> Vec<RocPoint> {
        let mut points = self.points.clone();
        if points.len() <= MAX_ROC_POINTS {
            return points;
        }
        // FAR only rises and FRR only falls, so the difference of their logits measures the path.
        let margin = 0.5 / self.trials as f64;
        let logit = |rate: f64| ((rate + margin) / (1.0 - rate + margin)).ln();
        let step = |point: &mut RocPoint| {
            let along = 0.5 + (logit(point.far) - logit(point.frr)) / (4.0 * logit(1.0));
            (along * (MAX_ROC_POINTS - 2) as f64) as usize
        };
        let last = points.pop();
        points.dedup_by_key(step);
        points.extend(last);
        points.shrink_to_fit();
        points
    }
}
