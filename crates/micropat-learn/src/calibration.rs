//! The distance below which a match is believed, for a chosen false-accept rate.
//!
//! Labels are left out in turn, the model is refitted without them, and their images stand in for
//! strangers. Their distances are modelled as log-normal, since a low quantile of so few would
//! only be their minimum.

use micropat_match::{Metric, distances, nearest};
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::{Embedding, Examples, MIN_EXAMPLES, Reduction, Result};

/// How often a projection is refitted. Without one, every label is left out on its own.
const FOLDS: usize = 4;

/// A distance below this share of the upper quartile is no stranger's, but that of one image filed
/// under two labels, as after a folder was renamed. It would close the gallery, and is left out.
const LEAST_SHARE: f32 = 0.05;

/// The strictest threshold lies this many times further into the tail than the data reach.
const EXTRAPOLATION: f64 = 10.0;

/// A few labels say little of how alike others can be, so the threshold shrinks by this over their number.
const CAUTION: f64 = 0.5;

/// A distance up to which a match is accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    /// The largest distance that is accepted.
    pub distance: f32,
    /// The false-accept rate that it stands for. This is above the one asked for if the gallery is
    /// too small to show that one, and unknown if it has a single label.
    pub far: Option<f64>,
}

/// How near strangers come to a gallery. The names of its fields are part of the index format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Calibration {
    /// The distances from stand-ins for strangers to their nearest gallery images.
    LogNormal {
        /// The mean of their logarithms.
        mean: f64,
        /// The standard deviation of their logarithms.
        deviation: f64,
        /// How many there were.
        count: usize,
        /// How many labels they had.
        labels: usize,
        /// The mean size of the galleries that they were compared with.
        gallery: f64,
    },
    /// With no stranger to be had: a distance within which most images have another.
    OneLabel(f32),
}

impl Calibration {
    /// For plain histograms under `metric`. `None` for a single example.
    pub fn of_histograms(examples: &Examples, metric: Metric) -> Result<Option<Self>> {
        Self::of_vectors(&examples.roots.mapv(|root| root * root), examples, metric)
    }

    /// For the `embedding` that `reduction` learned from these examples. `None` for a single one.
    pub fn of_embedding(
        examples: &Examples,
        reduction: Reduction,
        embedding: &Embedding,
    ) -> Result<Option<Self>> {
        let (rows, labels) = (examples.len(), examples.labels());
        if labels < 2 || rows < MIN_EXAMPLES || *embedding == Embedding::Roots {
            let vectors = embedding.of_roots(examples.roots.clone())?;
            return Self::of_vectors(&vectors, examples, Metric::Cosine);
        }
        let (folds, mut distances) = (FOLDS.min(labels), Vec::new());
        for fold in 0..folds {
            let kept = examples.of_classes(|class| class % folds != fold);
            let strangers = examples.of_classes(|class| class % folds == fold);
            let projection = reduction.for_share(kept.len(), rows).project(&kept)?;
            let strangers = projection.apply(strangers.roots.view())?;
            let kept = projection.apply(kept.roots.view())?;
            distances.extend(nearest(strangers.view(), kept.view(), 1, Metric::Cosine)?.distances);
        }
        let gallery = (rows * (folds - 1)) as f64 / folds as f64;
        Ok(Some(Self::of_strangers(distances, labels, gallery)))
    }

    fn of_vectors(
        vectors: &Array2<f32>,
        examples: &Examples,
        metric: Metric,
    ) -> Result<Option<Self>> {
        if examples.len() < 2 {
            return Ok(None);
        }
        if examples.labels() == 1 {
            let hits = nearest(vectors.view(), vectors.view(), 2, metric)?;
            let others = sorted(hits.distances.column(1).to_vec());
            return Ok(Some(Self::OneLabel(others[others.len() * 3 / 4])));
        }
        let (distances, gallery) = nearest_of_other_labels(vectors, &examples.classes, metric)?;
        Ok(Some(Self::of_strangers(distances, examples.labels(), gallery)))
    }

    fn of_strangers(distances: Vec<f32>, labels: usize, gallery: f64) -> Self {
        let distances = sorted(distances);
        let least = distances[distances.len() * 3 / 4] * LEAST_SHARE;
        let kept = distances.into_iter().filter(|&distance| distance >= least);
        let logs =
            Array1::from_iter(kept.map(|distance| f64::from(distance.max(f32::MIN_POSITIVE)).ln()));
        Self::LogNormal {
            mean: logs.sum() / logs.len() as f64,
            deviation: logs.std(0.0),
            count: logs.len(),
            labels,
            gallery,
        }
    }

    /// The threshold for a gallery that now has this many entries.
    pub fn threshold(&self, far: f64, entries: usize) -> Threshold {
        match *self {
            Self::OneLabel(distance) => Threshold { distance, far: None },
            Self::LogNormal { mean, deviation, count, labels, gallery } => {
                let shown = 1.0 / (count as f64 + 1.0);
                // A stranger has more chances of a close match in a larger gallery.
                let rate = 1.0
                    - (1.0 - far.max(shown / EXTRAPOLATION)).powf(gallery / entries.max(1) as f64);
                let distance = (mean + deviation * normal_quantile(rate)).exp()
                    * (1.0 - CAUTION / labels as f64);
                Threshold { distance: distance as f32, far: Some(far.max(shown)) }
            }
        }
    }
}

/// Each row's distance to the nearest of another class, and the mean number of such rows.
fn nearest_of_other_labels(
    vectors: &Array2<f32>,
    classes: &[usize],
    metric: Metric,
) -> Result<(Vec<f32>, f64)> {
    let all = distances(vectors.view(), vectors.view(), metric)?;
    let mut compared = 0;
    let nearest = all.axis_iter(Axis(0)).zip(classes).map(|(row, class)| {
        let others = row.into_iter().zip(classes).filter(|&(_, other)| other != class);
        others
            .inspect(|_| compared += 1)
            .fold(f32::INFINITY, |least, (&distance, _)| least.min(distance))
    });
    let nearest = nearest.collect();
    Ok((nearest, f64::from(compared) / classes.len() as f64))
}

fn sorted(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_by(f32::total_cmp);
    values
}

/// Hastings's rational approximation, good to 0.0005.
fn normal_quantile(share: f64) -> f64 {
    let t = (-2.0 * share.min(1.0 - share).max(f64::MIN_POSITIVE).ln()).sqrt();
    let size = t
        - (2.515517 + t * (0.802853 + t * 0.010328))
            / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    size.copysign(share - 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Distances whose logarithms have mean 0 and deviation 0.1.
    fn strangers(count: usize) -> Vec<f32> {
        (0..count).map(|index| if index % 2 == 0 { 0.1f32 } else { -0.1 }.exp()).collect()
    }

    #[test]
    fn the_threshold_is_the_normal_quantile_and_tightens_as_the_gallery_grows() {
        let calibration = Calibration::of_strangers(strangers(2000), 1_000_000, 100.0);
        for (far, entries, score) in
            [(0.001, 100, -3.090), (0.01, 100, -2.326), (0.9, 100, 1.282), (0.01, 1000, -3.089)]
        {
            approx::assert_abs_diff_eq!(
                calibration.threshold(far, entries).distance.ln() / 0.1,
                score,
                epsilon = 0.002
            );
        }
    }

    #[test]
    fn a_rate_too_small_to_show_gives_the_strictest_threshold_and_its_rate() {
        let calibration = Calibration::of_strangers(strangers(19), 4, 100.0);
        let [tiny, small, shown] = [1e-9, 0.001, 0.05].map(|far| calibration.threshold(far, 100));
        assert_eq!(tiny, small);
        assert_eq!(small.far, Some(0.05));
        assert!(0.0 < small.distance && small.distance < shown.distance);
    }

    #[test]
    fn one_image_under_two_labels_does_not_close_the_gallery() {
        let threshold =
            |distances| Calibration::of_strangers(distances, 20, 100.0).threshold(0.01, 100);
        assert_eq!(threshold([strangers(120), vec![1e-6; 12]].concat()), threshold(strangers(120)));
    }
}
