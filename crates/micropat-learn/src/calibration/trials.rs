//! Lets a gallery's own images play strangers and members, and notes how near they come.

use micropat_match::{Metric, distances};
use ndarray::{Array2, ArrayView1};

use crate::examples::MIN_MEMBERS;
use crate::{Examples, Fit, Reduction, Result};

const LABEL_FOLDS: usize = 4;
const IMAGE_FOLDS: usize = 3;

/// No further fold is fitted once there are this many distances of its kind.
const ENOUGH: usize = 320;

/// The class of an image's nearest, and the distance to it.
pub(super) type Match = (usize, f32);

pub(super) struct Trials {
    pub metric: Metric,
    /// Images against a gallery that lacks their label.
    pub strangers: Vec<Match>,
    /// Images against the others of their label.
    pub members: Vec<Match>,
    /// The mean size of the galleries that the strangers met.
    pub gallery: f64,
}

impl Trials {
    /// For vectors that owe nothing to each other.
    pub fn by_leaving_out(
        vectors: &Array2<f32>,
        classes: &[usize],
        metric: Metric,
    ) -> Result<Self> {
        let all = distances(vectors.view(), vectors.view(), metric)?;
        let (mut strangers, mut members, mut met) = (Vec::new(), Vec::new(), 0);
        for ((row, distances), class) in all.rows().into_iter().enumerate().zip(classes) {
            strangers.extend(nearest(distances, classes, |at| classes[at] != *class));
            members.extend(nearest(distances, classes, |at| classes[at] == *class && at != row));
            met += classes.iter().filter(|&other| other != class).count();
        }
        Ok(Self { metric, strangers, members, gallery: met as f64 / classes.len() as f64 })
    }

    /// A projection flatters the images that it was fitted on, so each is measured under one that
    /// was fitted without it and its copies, which `originals` give.
    pub fn by_refitting(
        examples: &Examples,
        originals: &[usize],
        reduction: Reduction,
    ) -> Result<Self> {
        // The folds of a gallery are many times quicker in the span of its examples. The ridge is
        // relative to the number of columns, and must stay the same.
        if let Reduction::Lda { mut fit, robust } = reduction
            && let Some(narrow) = examples.narrowed()
        {
            let share = narrow.roots.ncols() as f32 / examples.roots.ncols() as f32;
            fit.ridge = (fit.ridge * share).max(Fit::LEAST_RIDGE);
            return Self::by_refitting(&narrow, originals, Reduction::Lda { fit, robust });
        }
        let (classes, folds) = (&examples.classes, LABEL_FOLDS.min(examples.labels()));
        let (mut strangers, mut members, mut met) = (Vec::new(), Vec::new(), 0);
        let trial = Trial { examples, originals, reduction };
        for fold in 0..folds {
            if folds > 1 && strangers.len() < ENOUGH {
                let is_out = |row: usize| classes[row] % folds == fold;
                let more = trial.hold_out(is_out, false)?;
                met += more.len() * (0..classes.len()).filter(|&row| !is_out(row)).count();
                strangers.extend(more);
            }
        }
        let mut folds = vec![None; classes.len()];
        for mut rows in examples.by_class() {
            rows.retain(|&row| originals[row] == row);
            if rows.len() >= MIN_MEMBERS {
                (0..).zip(rows).for_each(|(rank, row)| folds[row] = Some(rank % IMAGE_FOLDS));
            }
        }
        for fold in (0..IMAGE_FOLDS).map(Some).filter(|fold| folds.contains(fold)) {
            if members.len() < ENOUGH {
                members.extend(trial.hold_out(|row| folds[originals[row]] == fold, true)?);
            }
        }
        let gallery = met as f64 / strangers.len() as f64;
        Ok(Self { metric: Metric::Cosine, strangers, members, gallery })
    }
}

struct Trial<'a> {
    examples: &'a Examples,
    originals: &'a [usize],
    reduction: Reduction,
}

impl Trial<'_> {
    /// Fits without some rows, and finds the nearest of each that is no copy: among those of its
    /// label, or among all.
    fn hold_out(&self, is_out: impl Fn(usize) -> bool, own_label: bool) -> Result<Vec<Match>> {
        let kept = self.examples.select(|row| !is_out(row));
        let out = self.examples.select(|row| is_out(row) && self.originals[row] == row);
        let projection =
            self.reduction.for_share(kept.len(), self.examples.len()).project(&kept)?;
        let [queries, gallery] = [&out, &kept].map(|some| projection.apply_in_bulk(&some.roots));
        let all = distances(queries.view(), gallery.view(), Metric::Cosine)?;
        let matches = all.rows().into_iter().zip(&out.classes).filter_map(|(distances, class)| {
            nearest(distances, &kept.classes, |at| !own_label || kept.classes[at] == *class)
        });
        Ok(matches.collect())
    }
}

fn nearest(
    distances: ArrayView1<f32>,
    classes: &[usize],
    counts: impl Fn(usize) -> bool,
) -> Option<Match> {
    let matches =
        (0..classes.len()).filter(|&at| counts(at)).map(|at| (classes[at], distances[at]));
    matches.min_by(|a, b| a.1.total_cmp(&b.1))
}
