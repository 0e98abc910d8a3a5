//! Rates and quantiles.

/// The score below which this share of a normal distribution lies.
/// It is Hastings's approximation, good to 0.0005.
pub(super) fn score_of(share: f64) -> f64 {
    let t = (-2.0 * share.min(1.0 - share).max(f64::MIN_POSITIVE).ln()).sqrt();
    let size = t
        - (2.515517 + t * (0.802853 + t * 0.010328))
            / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    size.copysign(share - 0.5)
}

/// The rate among `some` entries that amounts to `rate` among `all`, since a stranger has more
/// chances of a close match in a larger gallery.
pub(super) fn rate_among(rate: f64, some: f64, all: usize) -> f64 {
    1.0 - (1.0 - rate).powf(some / all.max(1) as f64)
}

/// Of at least one value.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn scores_are_those_of_the_tables() {
        for (share, score) in [(0.001, -3.090), (0.01, -2.326), (0.5, 0.0), (0.9, 1.282)] {
            assert_abs_diff_eq!(score_of(share), score, epsilon = 0.001);
        }
    }

    #[test]
    fn a_stranger_must_miss_every_part_of_a_gallery() {
        assert_abs_diff_eq!(rate_among(0.19, 50.0, 100), 0.1, epsilon = 1e-12);
    }
}
