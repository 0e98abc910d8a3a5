//! From rows of distances to ranks and trials, and from those to an [`Evaluation`].

use std::collections::BTreeMap;
use std::iter::successors;

use ndarray::ArrayView2;

use super::curve::Curve;
use super::evaluation::{Eers, Evaluation, Nearest, PrecisionRecall, Protocol};
use super::ranking::RankSums;
use super::trials::Trials;
use super::values::check_finite;
use crate::{Error, Result};

/// What all queries share.
pub struct Gallery {
    protocol: Protocol,
    /// Each label with its items.
    classes: Vec<(usize, Vec<usize>)>,
    /// The items that a query is ranked against.
    candidates: usize,
    /// The ranks at which precision and recall are taken.
    cutoffs: Vec<usize>,
}

impl Gallery {
    pub fn new(query_labels: &[usize], labels: &[usize], protocol: Protocol) -> Result<Self> {
        let retrieval = protocol == Protocol::Retrieval;
        if retrieval && query_labels != labels {
            let same = query_labels.iter().zip(labels).take_while(|(a, b)| a == b);
            return Err(Error::LabelMismatch(same.count()));
        }
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for (item, &label) in labels.iter().enumerate() {
            classes.entry(label).or_default().push(item);
        }
        let own = usize::from(retrieval);
        let findable = |label| classes.get(label).is_some_and(|items| items.len() > own);
        if !query_labels.iter().any(findable) {
            return Err(Error::NothingToFind);
        }
        let candidates = labels.len() - own;
        let next =
            |&rank: &usize| (rank < candidates).then(|| candidates.min(rank + (rank / 16).max(1)));
        Ok(Self {
            protocol,
            classes: classes.into_iter().collect(),
            candidates,
            cutoffs: successors(Some(1), next).collect(),
        })
    }
}

/// The scores of a run of consecutive queries.
#[derive(Default)]
pub struct Tally {
    /// One for each block, added up only at the end so that rounding is the same on any threads.
    ranks: Vec<RankSums>,
    nearest: Vec<Nearest>,
    pairwise: Trials,
    per_person: Trials,
    scaled: Trials,
}

impl Tally {
    /// Adds the queries from `first` on, which have these `labels`.
    pub fn add(
        &mut self,
        gallery: &Gallery,
        first: usize,
        labels: &[usize],
        block: ArrayView2<f32>,
    ) -> Result<()> {
        let mut ranks = RankSums::new(&gallery.cutoffs);
        let (mut items, mut persons) = (Sides::default(), Sides::default());
        let block = block.as_standard_layout();
        let rows = (block.as_slice().expect("the layout is standard")).chunks_exact(block.ncols());
        for ((query, &label), row) in (first..).zip(labels).zip(rows) {
            check_finite(row)?;
            let own = (gallery.protocol == Protocol::Retrieval).then_some(query);
            items.clear();
            persons.clear();
            for (class, members) in &gallery.classes {
                let distances = items.side(*class == label);
                let start = distances.len();
                match own.filter(|_| *class == label) {
                    Some(own) => distances
                        .extend(members.iter().filter(|&&item| item != own).map(|&item| row[item])),
                    None => distances.extend(members.iter().map(|&item| row[item])),
                }
                persons.side(*class == label).extend(smallest(&distances[start..]));
            }

            let (low, high) = persons.range();
            let is_nearest = |&index: &usize| row[index] == low && Some(index) != own;
            let nearest = (0..row.len()).find(is_nearest);
            self.nearest.extend(nearest.map(|index| Nearest { index, distance: low }));

            self.pairwise.add(&items.genuine, &items.impostor);
            self.per_person.add(&persons.genuine, &persons.impostor);
            persons.scale(low, high);
            self.scaled.add(&persons.genuine, &persons.impostor);
            let own = own.map(|own| row[own]);
            ranks.add(&gallery.cutoffs, own, &mut items.genuine, &mut items.impostor);
        }
        self.ranks.push(ranks);
        Ok(())
    }

    /// Appends the queries that come next.
    pub fn merge(mut self, next: Self) -> Self {
        self.ranks.extend(next.ranks);
        self.nearest.extend(next.nearest);
        self.pairwise.merge(next.pairwise);
        self.per_person.merge(next.per_person);
        self.scaled.merge(next.scaled);
        self
    }

    pub fn finish(self, gallery: &Gallery) -> Evaluation {
        let sums = (self.ranks.into_iter()).fold(RankSums::new(&gallery.cutoffs), RankSums::merge);
        let mean = |sum: f64| sum / sums.queries as f64;
        let at_cutoffs = gallery.cutoffs.iter().zip(&sums.at_cutoffs);
        let pairwise = self.pairwise.into_curve();
        Evaluation {
            queries: self.nearest.len(),
            strangers: self.nearest.len() - sums.queries,
            rank1: mean(sums.cmc[0]),
            arr: mean(sums.arr),
            map: mean(sums.average_precision),
            cmc: (sums.cmc.into_iter().take(gallery.candidates).map(mean)).collect(),
            precision_recall: at_cutoffs
                .map(|(&rank, &[precision, recall])| PrecisionRecall {
                    rank,
                    precision: mean(precision),
                    recall: mean(recall),
                })
                .collect(),
            roc: pairwise.as_ref().map(Curve::thinned).unwrap_or_default(),
            eer: Eers {
                pairwise: pairwise.map(|curve| curve.eer()),
                per_person: self.per_person.into_curve().map(|curve| curve.eer()),
                scaled: self.scaled.into_curve().map(|curve| curve.eer()),
            },
            nearest: self.nearest,
        }
    }
}

/// One query's distances, to its own label and to the others.
#[derive(Default)]
struct Sides {
    genuine: Vec<f32>,
    impostor: Vec<f32>,
}

impl Sides {
    fn clear(&mut self) {
        self.genuine.clear();
        self.impostor.clear();
    }

    fn side(&mut self, genuine: bool) -> &mut Vec<f32> {
        match genuine {
            true => &mut self.genuine,
            false => &mut self.impostor,
        }
    }

    fn range(&self) -> (f32, f32) {
        let all = self.genuine.iter().chain(&self.impostor);
        all.fold((f32::MAX, f32::MIN), |(low, high), &distance| {
            (low.min(distance), high.max(distance))
        })
    }

    /// Maps `low` to 0 and `high` to 1.
    fn scale(&mut self, low: f32, high: f32) {
        let span = (f64::from(high) - f64::from(low)).max(f64::MIN_POSITIVE);
        let all = self.genuine.iter_mut().chain(&mut self.impostor);
        all.for_each(|distance| {
            *distance = ((f64::from(*distance) - f64::from(low)) / span) as f32
        });
    }
}

fn smallest(distances: &[f32]) -> Option<f32> {
    let smaller = |a: f32, b: f32| if b < a { b } else { a };
    distances.iter().copied().reduce(smaller)
}
