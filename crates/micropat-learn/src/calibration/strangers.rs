//! How near strangers come to a gallery, as a normal distribution of their scores. A low quantile
//! of so few would only be their minimum.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::quantiles::{median, rate_among, score_of};
use super::scale::Scale;
use super::trials::Match;

/// The lowest rate is this many times less than the strangers can show.
const EXTRAPOLATION: f64 = 10.0;

/// Real strangers have a longer tail than a normal distribution, so this share of a rate is aimed at.
const TAIL: f64 = 0.18;

/// Few labels say little of how alike others can be. The mean is lowered by this over their number,
/// and by the second over its square where no other test would catch a stranger.
const CAUTION: f64 = 0.4;
const UNAIDED_CAUTION: f64 = 8.0;

/// For the same reason the scores are joined by two that deviate by this much.
const USUAL_DEVIATION: f64 = 0.5;

/// The share that passes the other test is counted as if this many more pairs of labels did.
const PASSING_PRIOR: f64 = 0.1;

/// A stranger this many deviations below the median, and at least this far, is taken for a misfiled
/// image or for one person under two labels. A few of those would close the gallery.
const MISFILED_DEVIATIONS: f64 = 5.0;
const MISFILED_GAP: f64 = 1.5;

/// The standard deviation of a normal distribution over its median absolute deviation.
const NORMAL_RATIO: f64 = 1.48;

/// What another test does to keep strangers out.
pub(super) enum Help<'a> {
    None,
    /// There is one, but this test is not eased for it.
    Uncounted,
    /// Whether it lets a score pass for a class.
    Counted(&'a dyn Fn(usize, f64) -> bool),
}

/// The names of its fields are part of the index format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Strangers {
    mean: f64,
    deviation: f64,
    count: usize,
    /// The mean size of the galleries that they met.
    gallery: f64,
    /// The share of the near ones that the other test lets through.
    passing: f64,
}

impl Strangers {
    /// From at least one match, among at least two labels.
    pub fn new(matches: &[Match], scale: Scale, labels: usize, gallery: f64, help: Help) -> Self {
        let mut all = Vec::from_iter(matches.iter().map(|&(class, it)| (class, scale.score(it))));
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let middle = all[all.len() / 2].1;
        let deviation = NORMAL_RATIO * median(all.iter().map(|&(_, score)| (score - middle).abs()));
        let least = middle - MISFILED_GAP.max(MISFILED_DEVIATIONS * deviation);
        all.retain(|&(_, score)| score >= least);

        // Very far strangers, as from a second camera, say nothing about the near tail.
        let (count, labels) = (all.len(), labels as f64);
        let most = 2.0 * all[count / 2].1 - all[0].1;
        let scores = Array1::from_iter(all.iter().map(|&(_, score)| score.min(most)));
        let squares = scores.var(0.0) * count as f64 + 2.0 * USUAL_DEVIATION.powi(2);

        let (mut caution, mut passing) = (CAUTION / labels, 1.0);
        match help {
            Help::None => caution += UNAIDED_CAUTION / labels.powi(2),
            Help::Uncounted => {}
            Help::Counted(passes) => {
                let near = &all[..count.div_ceil(2)];
                let passed = near.iter().filter(|&&(class, score)| passes(class, score)).count();
                // The images of one pair of labels mostly pass or fail together.
                let pairs = (labels * (labels - 1.0) / 2.0).min(near.len() as f64);
                let passed = passed as f64 / near.len() as f64 * pairs;
                passing = (passed + PASSING_PRIOR) / (pairs + PASSING_PRIOR);
            }
        }
        let mean = scores.sum() / count as f64 - caution;
        Self { mean, deviation: (squares / (count + 2) as f64).sqrt(), count, gallery, passing }
    }

    pub fn lowest_rate(&self) -> f64 {
        1.0 / (EXTRAPOLATION * (self.count as f64 + 1.0))
    }

    /// The score below which a share `far` of strangers both lie and pass the other test, in a
    /// gallery with this many entries.
    pub fn ceiling(&self, far: f64, entries: usize) -> f64 {
        let eased = (far / self.passing).min(far.max(0.5));
        self.mean + self.deviation * score_of(rate_among(TAIL * eased, self.gallery, entries))
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// Scores of mean 0 and deviation 0.2, and some far below them.
    fn strangers(count: usize, misfiled: usize) -> Strangers {
        let normal = (0..count).map(|at| 0.2 * score_of((at as f64 + 0.5) / count as f64));
        let scores = normal.chain(std::iter::repeat_n(-2.5, misfiled));
        let matches = Vec::from_iter(scores.map(|score| (0, Scale::Square.distance(score))));
        Strangers::new(&matches, Scale::Square, 1_000_000, 100.0, Help::Uncounted)
    }

    #[test]
    fn the_ceiling_is_a_normal_quantile_and_falls_as_the_gallery_grows() {
        for (rate, entries, score) in [(0.001, 100, -3.09), (0.01, 100, -2.33), (0.01, 1000, -3.09)]
        {
            let ceiling = strangers(2000, 0).ceiling(rate / TAIL, entries);
            assert_abs_diff_eq!(ceiling / 0.2, score, epsilon = 0.02);
        }
    }

    #[test]
    fn misfiled_images_do_not_close_the_gallery() {
        assert_eq!(strangers(40, 8), strangers(40, 0));
    }
}
