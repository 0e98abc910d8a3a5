//! What an evaluation found.

use micropat_describe::{Descriptor, Row};
use micropat_match::metrics::{Eer, Evaluation};
use serde_json::{Value, json};

/// The result of one descriptor in one trial.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Rates and curves. Its `nearest` has an entry for each of `queries`, pointing into `gallery`.
    pub metrics: Evaluation,
    /// The rows of [`Trial::queries`](crate::Trial::queries) that could be read.
    pub queries: Vec<Row>,
    /// The rows of [`Trial::gallery`](crate::Trial::gallery) that could be read.
    pub gallery: Vec<Row>,
    /// The number of values in a vector.
    pub dimension: usize,
    /// The size of a vector as it is compared and stored.
    pub bytes: usize,
}

impl Outcome {
    /// As the command line and Python give it.
    pub fn to_json(&self, descriptor: &Descriptor) -> Value {
        let mut all = rates_to_json(&self.metrics);
        all["descriptor"] = json!(descriptor.to_string());
        all["dimension"] = json!(self.dimension);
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
