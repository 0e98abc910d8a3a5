//! Re-ranking by diffusion: a hit moves up when it is a neighbour of other good hits.
//!
//! The graph is built among each query's [`SHORTLIST`] nearest rows, so nothing is stored and the
//! extra cost of a query does not depend on the size of the gallery.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use crate::element::{Rows, with_view};
use crate::{Element, Metric, Neighbours, Result, distances, nearest};

/// How many of a query's nearest rows are re-ranked.
pub const SHORTLIST: usize = 128;

/// Edges from each row, at most; a short list gives each a quarter of the others.
const DEGREE: usize = 14;
/// The weight of an edge that only one of its ends asks for, beside a mutual one.
const ONE_SIDED: f32 = 0.02;
/// The best hits, at most, from which the score spreads.
const SEEDS: usize = 5;
/// The share of a row's score that it passes on in each step.
const SPREAD: f32 = 0.9;
const STEPS: usize = 20;

/// As [`nearest`], in the order of the diffusion. The distances are the true ones, so they need not
/// rise. An exact match stays first, and hits beyond the shortlist keep their order.
pub fn nearest_reranked<T: Element>(
    queries: ArrayView2<T>,
    gallery: ArrayView2<T>,
    k: usize,
    metric: Metric,
) -> Result<Neighbours> {
    let mut hits = nearest(queries, gallery, k.max(SHORTLIST), metric)?;
    let all = ranks(&hits, T::rows(&gallery), metric)?;
    for (query, ranks) in all.into_iter().enumerate() {
        let hit = |at: usize| (ranks[at], hits.indices[[query, at]], hits.distances[[query, at]]);
        let mut shortlist = Vec::from_iter((0..ranks.len()).map(hit));
        shortlist.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (at, (_, index, distance)) in shortlist.into_iter().enumerate() {
            (hits.indices[[query, at]], hits.distances[[query, at]]) = (index, distance);
        }
    }
    let first = (..k.min(gallery.nrows())).into();
    Ok(Neighbours {
        distances: hits.distances.slice_axis(Axis(1), first).to_owned(),
        indices: hits.indices.slice_axis(Axis(1), first).to_owned(),
    })
}

/// As [`distances`], but with values that rise in the order of [`nearest_reranked`], to score it by.
///
/// The shortlist gets values from 0 for its best row to 1 for one that the diffusion never reaches,
/// and an exact match stays at 0. Further rows get 1 plus their distance.
pub fn reranked_distances<T: Element>(
    queries: ArrayView2<T>,
    gallery: ArrayView2<T>,
    metric: Metric,
) -> Result<Array2<f32>> {
    let hits = nearest(queries, gallery, SHORTLIST, metric)?;
    let ranks = ranks(&hits, T::rows(&gallery), metric)?;
    let mut all = distances(queries, gallery, metric)?.mapv_into(beyond_shortlist);
    for ((query, at), &index) in hits.indices.indexed_iter() {
        all[[query, index]] = ranks[query][at];
    }
    Ok(all)
}

/// For each query, a value from 0 to 1 for each hit of its shortlist. Smaller is better.
fn ranks(hits: &Neighbours, gallery: Rows, metric: Metric) -> Result<Vec<Vec<f32>>> {
    let of_query = |query: usize| {
        let shortlist = Vec::from_iter(hits.indices.row(query).iter().take(SHORTLIST).copied());
        let scores = diffuse(&with_view!(gallery, view => {
            let members = view.select(Axis(0), &shortlist);
            distances(members.view(), members.view(), metric)?
        }));
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let rank = |(score, &distance): (f32, &f32)| {
            if distance == 0.0 { 0.0 } else { 1.0 - score / best }
        };
        Ok(scores.into_iter().zip(hits.distances.row(query)).map(rank).collect())
    };
    (0..hits.indices.nrows()).into_par_iter().map(of_query).collect()
}

fn beyond_shortlist(distance: f32) -> f32 {
    if distance == 0.0 { 0.0 } else { 1.0 + distance }
}

/// The score of each row of a shortlist, given the distances among them: f ← αSf + y, where S is
/// the affinity scaled by the square roots of the degrees at both ends.
fn diffuse(between: &Array2<f32>) -> Vec<f32> {
    let len = between.nrows();
    let degree = DEGREE.min(len / 4);
    let edges = edges(between, degree);
    let mut roots = vec![1e-9f32; len];
    for &(a, b, weight) in &edges {
        roots[a] += weight;
        roots[b] += weight;
    }
    roots.iter_mut().for_each(|degree| *degree = degree.sqrt());
    let edges: Vec<_> = edges
        .into_iter()
        .map(|(a, b, weight)| (a, b, SPREAD * weight / (roots[a] * roots[b])))
        .collect();

    let seeds: Vec<f32> =
        (0..len).map(|rank| if rank < SEEDS { 1.0 / (rank + 1) as f32 } else { 0.0 }).collect();
    (0..STEPS).fold(seeds.clone(), |scores, _| {
        let mut next = seeds.clone();
        for &(a, b, weight) in &edges {
            next[a] += weight * scores[b];
            next[b] += weight * scores[a];
        }
        next
    })
}

/// Each row's edges to its nearest rows, once for each pair, with an affinity that falls with distance.
fn edges(between: &Array2<f32>, degree: usize) -> Vec<(usize, usize, f32)> {
    if degree == 0 {
        return Vec::new();
    }
    // A row's own distance of 0 comes first, so position `degree` holds its furthest neighbour.
    let reach: Vec<f32> = between
        .rows()
        .into_iter()
        .map(|row| *row.to_vec().select_nth_unstable_by(degree, f32::total_cmp).1)
        .collect();
    let typical = reach
        .clone()
        .select_nth_unstable_by(reach.len() / 2, f32::total_cmp)
        .1
        .max(f32::MIN_POSITIVE);
    let pairs = (0..reach.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges = pairs.filter_map(|(a, b)| {
        let distance = between[[a, b]];
        let weight = if distance <= reach[a].min(reach[b]) { 1.0 } else { ONE_SIDED };
        (distance <= reach[a].max(reach[b])).then(|| (a, b, weight * (-distance / typical).exp()))
    });
    edges.collect()
}
