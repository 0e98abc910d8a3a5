//! Describes a trial's images, ranks them and scores the rankings.

use micropat_describe::{
    self as describe, Cache, Collection, Described, Describer, Descriptor, Extractor, Recipe,
};
use micropat_learn::MIN_EXAMPLES;
use micropat_learn::sampling::Classes;
use micropat_match::metrics::{self, Protocol};

use super::{Outcome, Trial};
use crate::{Error, Result};

/// Fits the descriptor to the gallery, ranks the gallery for each query, and scores the rankings.
pub fn evaluate(descriptor: &Descriptor, trial: &Trial) -> Result<Outcome> {
    let recipe = Recipe::new(descriptor.clone()).settled(&collections(trial))?;
    // Where every label is an answer, `lda` gets too few examples to learn from.
    let examples = match trial.probes.is_none() && descriptor.is_supervised() {
        true => &trial.gallery.sample(MIN_EXAMPLES - 1),
        false => &trial.gallery,
    };
    let (describer, cache) = Describer::learn(Extractor::fit(recipe, &trial.gallery)?, examples)?;
    score(&describer, trial, &cache)
}

/// As [`evaluate`], with a describer that was fitted elsewhere, or not at all.
pub fn evaluate_with(describer: &Describer, trial: &Trial) -> Result<Outcome> {
    score(&*describer.settled(&collections(trial))?, trial, &Cache::default())
}

fn collections<'t>(trial: &'t Trial) -> Vec<&'t Collection<'t>> {
    [&trial.gallery].into_iter().chain(&trial.probes).collect()
}

fn score(describer: &Describer, trial: &Trial, cache: &Cache) -> Result<Outcome> {
    let Described { rows: gallery, vectors, layout } =
        describer.describe_cached(&trial.gallery, cache)?;
    let (dimension, gallery_vectors) = (vectors.ncols(), describer.pack(vectors));
    let (queries, probe_vectors, protocol) = match &trial.probes {
        None => (gallery.clone(), None, Protocol::Retrieval),
        Some(probes) => {
            let described = match describer.describe_cached(probes, &Cache::default()) {
                Err(describe::Error::NoImages) => return Err(Error::NoProbes),
                other => other?,
            };
            layout.require(&described.layout, || probes.name(described.rows[0].input))?;
            (described.rows, Some(describer.pack(described.vectors)), Protocol::Probes)
        }
    };

    let mut classes = Classes::default();
    let [gallery_classes, query_classes] =
        [(&gallery, &trial.gallery), (&queries, trial.queries())].map(|(rows, images)| {
            Vec::from_iter(rows.iter().map(|row| classes.of(&images.class(row))))
        });
    let query_vectors = probe_vectors.as_ref().unwrap_or(&gallery_vectors);
    let distances = |block| match trial.gallery.observer().cancelled() {
        true => Err(micropat_match::Error::Cancelled),
        false => query_vectors.distances(block, &gallery_vectors, trial.rerank),
    };
    let metrics = match metrics::evaluate(&query_classes, &gallery_classes, protocol, distances) {
        Err(micropat_match::Error::Cancelled) => return Err(describe::Error::Cancelled.into()),
        other => other?,
    };
    Ok(Outcome { metrics, queries, gallery, dimension, bytes: gallery_vectors.bytes_per_row() })
}
