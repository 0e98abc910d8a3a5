//! What an evaluation is asked, and what it gives.

use serde::Serialize;

use super::curve::{Eer, RocPoint};

/// How the queries relate to the gallery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Query `i` is gallery item `i`. It counts as its own hit in ARR, and in nothing else.
    Retrieval,
    /// The queries are other items than the gallery's.
    Probes,
}

/// The result of [`evaluate`](super::evaluate). Rates are fractions.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The number of queries, strangers included.
    pub queries: usize,
    /// The queries with no relevant item. They give impostor trials, but have no part in the ranks.
    pub strangers: usize,
    /// How often the nearest item is relevant.
    pub rank1: f64,
    /// Average retrieval rate: the relevant share of as many hits as the class has gallery items.
    pub arr: f64,
    /// Mean average precision.
    pub map: f64,
    /// Cumulative match characteristic: `cmc[i]` is how often the first `i + 1` hits hold a
    /// relevant one, up to [`MAX_CMC_RANK`](super::MAX_CMC_RANK) hits.
    pub cmc: Vec<f64>,
    /// Means at every number of hits up to 32, then in steps of a sixteenth up to the whole gallery.
    pub precision_recall: Vec<PrecisionRecall>,
    /// The curve of the pairwise trials, as [`roc`](super::roc) gives it. Empty if there is no impostor.
    pub roc: Vec<RocPoint>,
    /// The equal error rates.
    pub eer: Eers,
    /// Each query's nearest gallery item other than itself, the first of equals.
    pub nearest: Vec<Nearest>,
}

/// The equal error rate under each way of making trials, `None` if there is no impostor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Eers {
    /// Every query against every gallery item.
    pub pairwise: Option<Eer>,
    /// Every query against the nearest item of each label.
    pub per_person: Option<Eer>,
    /// As per person, with each query's distances scaled to run from 0 to 1 (all 0 if they are
    /// equal). This flatters, since it assumes that the query's label is in the gallery.
    pub scaled: Option<Eer>,
}

/// Precision and recall at one number of hits, averaged over the queries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PrecisionRecall {
    /// The number of hits looked at.
    pub rank: usize,
    /// The share of these hits that is relevant.
    pub precision: f64,
    /// The share of the relevant items that is among these hits.
    pub recall: f64,
}

/// A query's best match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Nearest {
    /// Its place in the gallery.
    pub index: usize,
    /// Its distance from the query.
    pub distance: f32,
}
