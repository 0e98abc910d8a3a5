//! Uses LDA only where held-out labels show that it helps.
//!
//! On few labels LDA parts those that it knows, and throws every stranger onto one of them.

use micropat_match::metrics::equal_error_rate;
use micropat_match::{Metric, distances};
use ndarray::{Array2, Axis};

use crate::{Examples, Fit, Projection, Result};

const FOLDS: usize = 3;

/// With fewer labels that have several images, the trials below are too few to trust.
const MIN_LABELS: usize = 8;

/// Distances that should be accepted, and ones that should not.
#[derive(Default)]
struct Trials {
    genuine: Vec<f32>,
    strangers: Vec<f32>,
}

pub(crate) fn helps(examples: &Examples, fit: Fit) -> Result<bool> {
    let Examples { roots, classes, .. } = examples;
    let repeated = Vec::from_iter(examples.by_class().into_iter().filter(|rows| rows.len() > 1));
    if repeated.len() < MIN_LABELS {
        return Ok(false);
    }

    // Each fold makes strangers of some labels, and probes of one image of each of the others.
    let [mut plain, mut learned]: [[Trials; 2]; 2] = Default::default();
    for fold in 0..FOLDS {
        let (mut gallery, mut probes) = (Vec::new(), Vec::new());
        for (label, rows) in repeated.iter().enumerate() {
            for (index, &row) in rows.iter().enumerate() {
                let held_out = label % FOLDS == fold || index == fold % rows.len();
                if held_out { &mut probes } else { &mut gallery }.push(row);
            }
        }
        let [gallery_classes, probe_classes] = [&gallery, &probes]
            .map(|rows| rows.iter().map(|&row| classes[row]).collect::<Vec<_>>());
        let [gallery, probes] = [gallery, probes].map(|rows| roots.select(Axis(0), &rows));
        let lda = Projection::lda(gallery.view(), &gallery_classes, fit)?;
        let projected = (lda.apply(probes.view())?, lda.apply(gallery.view())?);
        for (trials, (probes, gallery)) in
            [(&mut plain, (probes, gallery)), (&mut learned, projected)]
        {
            record(
                trials,
                &distances(probes.view(), gallery.view(), Metric::Cosine)?,
                &probe_classes,
                &gallery_classes,
            );
        }
    }
    Ok(error(&learned)? < error(&plain)?)
}

/// Adds each probe's trials: against all its gallery images, and against the nearest.
fn record(
    [all, nearest]: &mut [Trials; 2],
    distances: &Array2<f32>,
    probes: &[usize],
    gallery: &[usize],
) {
    for (row, class) in distances.rows().into_iter().zip(probes) {
        let own: Vec<f32> = row
            .iter()
            .zip(gallery)
            .filter(|&(_, other)| other == class)
            .map(|(&distance, _)| distance)
            .collect();
        let (distances, all, nearest) = match own.is_empty() {
            true => (row.to_vec(), &mut all.strangers, &mut nearest.strangers),
            false => (own, &mut all.genuine, &mut nearest.genuine),
        };
        nearest.push(distances.iter().copied().fold(f32::INFINITY, f32::min));
        all.extend(distances);
    }
}

fn error(kinds: &[Trials; 2]) -> Result<f64> {
    kinds.iter().map(|trials| Ok(equal_error_rate(&trials.genuine, &trials.strangers)?.rate)).sum()
}
