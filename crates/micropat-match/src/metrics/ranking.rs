//! Rank metrics of one query, as expected values over the orders of tied items.

use super::values::sort;

/// The most ranks in [`Evaluation::cmc`](super::Evaluation::cmc).
pub const MAX_CMC_RANK: usize = 100;

/// A run of items at one distance, at least one of them relevant.
struct Tie {
    /// The items that are closer.
    before: usize,
    /// The relevant items that are closer.
    relevant_before: usize,
    len: usize,
    relevant: usize,
}

/// Where the relevant items come in a query's list of hits.
struct Ranking(Vec<Tie>);

impl Ranking {
    /// From sorted distances.
    fn new(relevant: &[f32], others: &[f32]) -> Self {
        let (mut relevant_before, mut closer) = (0, 0);
        let ties = relevant.chunk_by(|a, b| a == b).map(|run| {
            closer += count_while(&others[closer..], |other| other < run[0]);
            let tied = others[closer..].iter().take_while(|&&other| other == run[0]);
            let tie = Tie {
                before: relevant_before + closer,
                relevant_before,
                len: run.len() + tied.count(),
                relevant: run.len(),
            };
            relevant_before += run.len();
            tie
        });
        Self(ties.collect())
    }

    /// The relevant items among the first `rank` hits.
    fn found(&self, rank: usize) -> f64 {
        let reached = &self.0[..self.0.partition_point(|tie| tie.before < rank)];
        reached.last().map_or(0.0, |tie| {
            let share = (rank - tie.before).min(tie.len) as f64 / tie.len as f64;
            tie.relevant_before as f64 + share * tie.relevant as f64
        })
    }

    /// The sum of the precisions at the relevant items.
    fn precisions(&self) -> f64 {
        // Each place in a tie is relevant with the same chance, and given that it is, each earlier
        // place holds an equal share of the tie's other relevant items.
        let of_tie = |tie: &Tie| {
            if tie.len == 1 {
                return (tie.relevant_before + 1) as f64 / (tie.before + 1) as f64;
            }
            let share = (tie.relevant - 1) as f64 / (tie.len - 1) as f64;
            let at_places = (0..tie.len).map(|place| {
                let found = (tie.relevant_before + 1) as f64 + place as f64 * share;
                found / (tie.before + place + 1) as f64
            });
            at_places.sum::<f64>() * tie.relevant as f64 / tie.len as f64
        };
        self.0.iter().map(of_tie).sum()
    }

    /// The chance of a relevant item among the first 1, 2, 3… hits. There must be one to find.
    fn matches(&self) -> impl Iterator<Item = f64> {
        let tie = &self.0[0];
        (0usize..).scan(1.0, |missed, rank| {
            if let Some(place) = rank.checked_sub(tie.before) {
                let left = tie.len.saturating_sub(place).max(tie.relevant);
                *missed *= (left - tie.relevant) as f64 / left as f64;
            }
            Some(1.0 - *missed)
        })
    }
}

/// How many values pass `test`, which must all come first.
fn count_while(sorted: &[f32], test: impl Fn(f32) -> bool) -> usize {
    // Counting a few at a time leaves the processor fewer branches to guess.
    const STEP: usize = 8;
    let count = |values: &[f32]| values.iter().filter(|&&value| test(value)).count();
    let (chunks, rest) = sorted.as_chunks::<STEP>();
    match chunks.iter().position(|chunk| !test(chunk[STEP - 1])) {
        Some(index) => index * STEP + count(&chunks[index]),
        None => chunks.len() * STEP + count(rest),
    }
}

/// Rank metrics, summed over queries.
pub struct RankSums {
    pub queries: usize,
    pub arr: f64,
    pub average_precision: f64,
    pub cmc: [f64; MAX_CMC_RANK],
    /// Precision and recall at each cut-off.
    pub at_cutoffs: Vec<[f64; 2]>,
}

impl RankSums {
    pub fn new(cutoffs: &[usize]) -> Self {
        Self {
            queries: 0,
            arr: 0.0,
            average_precision: 0.0,
            cmc: [0.0; MAX_CMC_RANK],
            at_cutoffs: vec![[0.0; 2]; cutoffs.len()],
        }
    }

    /// Adds a query, unless nothing is relevant to it. `own` is its distance to itself, if it is
    /// in the gallery. Both lists are used up.
    pub fn add(
        &mut self,
        cutoffs: &[usize],
        own: Option<f32>,
        relevant: &mut Vec<f32>,
        others: &mut Vec<f32>,
    ) {
        sort(relevant);
        let Some(&last) = relevant.last() else { return };
        // What comes after the last relevant item changes no metric, and need not be sorted.
        keep_up_to(others, own.map_or(last, |own| own.max(last)));
        sort(others);

        let ranking = Ranking::new(relevant, others);
        let total = relevant.len() as f64;
        self.queries += 1;
        self.average_precision += ranking.precisions() / total;
        (self.cmc.iter_mut().zip(ranking.matches())).for_each(|(sum, chance)| *sum += chance);
        for ([precision, recall], &rank) in self.at_cutoffs.iter_mut().zip(cutoffs) {
            let found = ranking.found(rank);
            *precision += found / rank as f64;
            *recall += found / total;
        }

        let class = relevant.len() + usize::from(own.is_some());
        let found = match own {
            None => ranking.found(class),
            // The usual case: the query is its own first hit, and the rest keep their order.
            Some(own) if own < relevant[0] && others.first().is_none_or(|&other| own < other) => {
                1.0 + ranking.found(class - 1)
            }
            Some(own) => {
                relevant.insert(relevant.partition_point(|&other| other < own), own);
                Ranking::new(relevant, others).found(class)
            }
        };
        self.arr += found / class as f64;
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.queries += other.queries;
        self.arr += other.arr;
        self.average_precision += other.average_precision;
        let curves = (self.cmc.iter_mut()).chain(self.at_cutoffs.as_flattened_mut());
        let others = other.cmc.iter().chain(other.at_cutoffs.as_flattened());
        curves.zip(others).for_each(|(sum, other)| *sum += other);
        self
    }
}

/// `retain`, without a branch that the processor would have to guess.
fn keep_up_to(distances: &mut Vec<f32>, limit: f32) {
    let mut kept = 0;
    for index in 0..distances.len() {
        let distance = distances[index];
        distances[kept] = distance;
        kept += usize::from(distance <= limit);
    }
    distances.truncate(kept);
}
