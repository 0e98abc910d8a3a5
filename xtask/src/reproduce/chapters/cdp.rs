//! What the experiments of the CDP paper share.

use micropat::matching::metrics::Evaluation;

use super::choices::with;

/// The paper's three operators.
pub const OPERATORS: [(&str, &str); 3] =
    [("LBP", "lbp"), ("CDP2", "cdp:order=2"), ("CDP3", "cdp:order=3")];

/// An operator at the paper's face setting, but for `changes`.
pub fn on_faces(operator: &str, changes: &str) -> String {
    with(&with(operator, "size=88x88,cell=4,bins=32"), changes)
}

/// Rank-1 averaged over the probe sets, as the paper does.
pub fn mean_rank1(scores: &[Evaluation]) -> Option<f64> {
    let sum: f64 = scores.iter().map(|score| score.rank1).sum();
    (!scores.is_empty()).then(|| sum / scores.len() as f64)
}

/// Rank-1 over all probes.
pub fn pooled_rank1(scores: &[Evaluation]) -> Option<f64> {
    let probes: usize = scores.iter().map(|score| score.queries).sum();
    let hits = scores.iter().map(|score| score.rank1 * score.queries as f64);
    (probes > 0).then(|| hits.sum::<f64>() / probes as f64)
}
