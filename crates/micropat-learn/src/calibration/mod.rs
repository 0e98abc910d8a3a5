//! The distance up to which a match is believed, for a chosen false-accept rate.

mod limits;
mod quantiles;
mod remoteness;
mod scale;
mod strangers;
mod trials;

use micropat_match::{Metric, nearest};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

pub use self::limits::Limits;
use self::limits::Margins;
use self::quantiles::{rate_among, score_of};
use self::trials::Trials;
use crate::{Embedding, Examples, MIN_EXAMPLES, Reduction, Result};

/// A projection pushes up to this many examples apart, so that even with one label their own
/// distances would let every stranger in. More are spared the trials, since most are only searched.
const SMALL_COLLECTION: usize = 64;

/// A distance up to which a match is accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    /// The largest distance that any label accepts. Most labels have a smaller one.
    pub distance: f32,
    /// The false-accept rate that it stands for. This is above the one asked for if the gallery is
    /// too small to aim that low, and unknown if it has a single label.
    pub far: Option<f64>,
}

/// How near a match must be. The names of its fields are part of the index format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Calibration {
    /// A limit for each label.
    ByLabel(Limits),
    /// With no stranger to be had: a distance within which most images have another.
    OneLabel(f32),
    /// One limit for all labels, as format 1 stored it. It accepts too many strangers.
    LogNormal {
        /// The mean logarithm of the distances from stand-ins for strangers to the gallery.
        mean: f64,
        /// The standard deviation of those logarithms.
        deviation: f64,
        /// How many there were.
        count: usize,
        /// How many labels they had.
        labels: usize,
        /// The mean size of the galleries that they were compared with.
        gallery: f64,
    },
}

impl Calibration {
    /// For plain histograms under `metric`. `None` for a single example.
    pub fn of_histograms(examples: &Examples, metric: Metric) -> Result<Option<Self>> {
        Self::of_vectors(examples, metric, |roots| Ok(roots.pow2()))
    }

    /// For the `embedding` that `reduction` learned from these examples. `None` for a single one.
    pub fn of_embedding(
        examples: &Examples,
        reduction: Reduction,
        embedding: &Embedding,
    ) -> Result<Option<Self>> {
        let as_fitted = || {
            Self::of_vectors(examples, Metric::Cosine, |roots| embedding.of_roots(roots.clone()))
        };
        let is_few = examples.len() < MIN_EXAMPLES && !reduction.is_supervised();
        let is_plain_collection = examples.labels() == 1 && examples.len() > SMALL_COLLECTION;
        let Some(projection) = embedding.projection().filter(|_| !is_few && !is_plain_collection)
        else {
            return as_fitted();
        };
        // The trials must fit as the embedding was fitted: a robust LDA alone leaves copies out.
        let (originals, each) = (examples.originals()?, Vec::from_iter(0..examples.len()));
        let distinct = examples.select(|row| originals[row] == row);
        let (fitted, originals) = match reduction {
            Reduction::Lda { robust: true, .. } => (&distinct, &each[..distinct.len()]),
            _ => (examples, &originals[..]),
        };
        let mut trials = Trials::by_refitting(fitted, originals, reduction)?;
        trials.gallery *= examples.len() as f64 / fitted.len() as f64;
        if examples.labels() == 1 && !trials.members.is_empty() {
            return Ok(Some(Self::of_one_label(trials.members.iter().map(|it| it.1).collect())));
        } else if examples.labels() == 1 {
            return as_fitted();
        }
        let margins = match reduction {
            Reduction::Lda { robust: true, .. } => Margins::ROBUST_LDA,
            Reduction::Lda { .. } => Margins::LDA,
            _ => Margins::UNSUPERVISED,
        };
        let centre = reduction.is_supervised().then(|| projection.centre());
        Ok(Some(Self::ByLabel(Limits::new(trials, &distinct, margins, centre))))
    }

    fn of_vectors(
        examples: &Examples,
        metric: Metric,
        vectors: impl Fn(&Array2<f32>) -> Result<Array2<f32>>,
    ) -> Result<Option<Self>> {
        if examples.len() < 2 {
            return Ok(None);
        }
        let distinct = examples.without_copies()?;
        let vectors = vectors(&distinct.roots)?;
        if examples.labels() == 1 {
            let hits = nearest(vectors.view(), vectors.view(), 2, metric)?.distances;
            return Ok(Some(Self::of_one_label(hits.column(hits.ncols() - 1).to_vec())));
        }
        let mut trials = Trials::by_leaving_out(&vectors, &distinct.classes, metric)?;
        trials.gallery *= examples.len() as f64 / distinct.len() as f64;
        Ok(Some(Self::ByLabel(Limits::new(trials, &distinct, Margins::UNLEARNED, None))))
    }

    /// From each image's distance to the nearest other.
    fn of_one_label(mut distances: Vec<f32>) -> Self {
        distances.sort_by(f32::total_cmp);
        Self::OneLabel(distances[distances.len() * 3 / 4])
    }

    /// Whether it should be made anew at the first opportunity.
    pub fn is_outdated(&self) -> bool {
        matches!(self, Self::LogNormal { .. })
    }

    /// The threshold for a gallery that now has this many entries.
    pub fn threshold(&self, far: f64, entries: usize) -> Threshold {
        match *self {
            Self::ByLabel(ref limits) => {
                let (distance, far) = (limits.widest(far, entries), limits.attainable(far));
                Threshold { distance, far: Some(far) }
            }
            Self::OneLabel(distance) => Threshold { distance, far: None },
            Self::LogNormal { mean, deviation, count, labels, gallery } => {
                let shown = 1.0 / (count as f64 + 1.0);
                let rate = rate_among(far.max(shown / 10.0), gallery, entries);
                let caution = 1.0 - 0.5 / labels as f64;
                let distance = ((mean + deviation * score_of(rate)).exp() * caution) as f32;
                Threshold { distance, far: Some(far.max(shown)) }
            }
        }
    }

    /// The largest distance at which a query is given this label.
    pub fn limit(&self, label: &str, far: f64, entries: usize) -> f32 {
        match self {
            Self::ByLabel(limits) => limits.of(label, far, entries),
            _ => self.threshold(far, entries).distance,
        }
    }

    /// Takes in a label that joins a gallery under its present `embedding`, from its histograms.
    pub fn admit(&mut self, label: &str, histograms: ArrayView2<f32>, embedding: &Embedding) {
        if let (Self::ByLabel(limits), Some(projection)) = (self, embedding.projection())
            && histograms.ncols() == projection.inputs()
        {
            limits.admit(label, histograms.sqrt().view(), projection.centre());
        }
    }

    /// Forgets every label that is not `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        if let Self::ByLabel(limits) = self {
            limits.retain(wanted);
        }
    }
}
