//! What an evaluation found.

use micropat_describe::{Descriptor, Row};
use micropat_match::metrics::{Eer, Evaluation};
use serde_json::{Value, json};

use super::Trial;

/// The result of one descriptor in one trial.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Rates and curves. Its `nearest` has an entry for each of `queries`, pointing into `gallery`.
    pub metrics: Evaluation,
    /// The rows of [`Trial::queries`] that could be read.
    pub queries: Vec<Row>,
    /// The rows of [`Trial::gallery`] that could be read.
    pub gallery: Vec<Row>,
    /// Each query that is a byte-identical copy of a gallery image, with that image, as positions
    /// in `queries` and `gallery`. They count in the rates, which they flatter.
    pub copies: Vec<(usize, usize)>,
    /// The number of values in a vector.
    pub dimension: usize,
    /// The size of a vector as it is compared and stored.
    pub bytes: usize,
}

impl Outcome {
    /// What to tell the user about the [copies](Self::copies) in its trial, if there are any.
    pub fn copies_warning(&self, trial: &Trial) -> Option<String> {
        let &(query, copy) = self.copies.first()?;
        Some(format!(
            "{} of {} queries are byte-identical copies of gallery images, which flatters the \
             rates; {} is a copy of {}",
            self.copies.len(),
            self.queries.len(),
            trial.queries().name(self.queries[query].input),
            trial.gallery().name(self.gallery[copy].input),
        ))
    }

    /// As the command line and Python give it.
    pub fn to_json(&self, descriptor: &Descriptor) -> Value {
        let mut all = rates_to_json(&self.metrics);
        all["descriptor"] = json!(descriptor.to_string());
        all["dimension"] = json!(self.dimension);
        all["copies"] = json!(self.copies.len());
        all["bytes"] = json!(self.bytes);
        all["gallery"] = json!(self.gallery.len());
        all
    }
}

/// The part of [`Outcome::to_json`] that needs only distances.
pub fn rates_to_json(metrics: &Evaluation) -> Value {
    let (mut all, eers) = (json!(metrics), metrics.eer);
    let rate = |eer: Option<Eer>| eer.map(|eer| eer.rate);
    all["eer_points"] = all["eer"].take();
    all["eer"] = json!({
        "pairwise": rate(eers.pairwise),
        "per_person": rate(eers.per_person),
        "scaled": rate(eers.scaled),
    });
    all
}
