//! How unusually far a label lies from the centre of a model.
//!
//! Images from a second camera share a large offset from the centre, which makes the angles
//! between them all small, whoever they show.

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::quantiles::median;
use crate::Examples;

/// An offset whose logarithm is this far above the median is still usual.
const TOLERANCE: f64 = 0.25;

/// Offsets are squared distances between square roots of histograms. The names of the fields are
/// part of the index format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Offsets {
    /// The median offset of a label's mean.
    usual: f64,
    /// The median number of a label's images.
    images: f64,
    /// The mean offset of an image from its label's mean.
    within: f64,
}

impl Offsets {
    /// With the remoteness of each class.
    pub fn new(examples: &Examples, centre: ArrayView1<f32>) -> (Self, Vec<f64>) {
        let select = |rows: &Vec<_>| examples.roots.select(Axis(0), rows);
        let labels = Vec::from_iter(examples.by_class().iter().map(select));
        let scatter = |roots: ArrayView2<f32>| f64::from((&roots - &mean(roots)).pow2().sum());
        let freedom = (examples.len() - labels.len()).max(1) as f64;
        let mut offsets = Self {
            usual: 0.0,
            images: median(labels.iter().map(|roots| roots.nrows() as f64)),
            within: labels.iter().map(|roots| scatter(roots.view())).sum::<f64>() / freedom,
        };
        offsets.usual = median(labels.iter().map(|roots| offsets.of(roots.view(), centre)));
        (offsets, labels.iter().map(|roots| offsets.remoteness(roots.view(), centre)).collect())
    }

    /// The logarithm of how many times the usual offset a label has, or 0.
    pub fn remoteness(&self, roots: ArrayView2<f32>, centre: ArrayView1<f32>) -> f64 {
        ((self.of(roots, centre) / self.usual).ln() - TOLERANCE).max(0.0)
    }

    /// The mean of few images strays further, so each label is taken as if it had the usual number.
    fn of(&self, roots: ArrayView2<f32>, centre: ArrayView1<f32>) -> f64 {
        let stray = self.within * (1.0 / roots.nrows() as f64 - 1.0 / self.images);
        (f64::from((mean(roots) - centre).pow2().sum()) - stray).max(f32::MIN_POSITIVE.into())
    }
}

fn mean(roots: ArrayView2<f32>) -> Array1<f32> {
    roots.sum_axis(Axis(0)) / roots.nrows().max(1) as f32
}
