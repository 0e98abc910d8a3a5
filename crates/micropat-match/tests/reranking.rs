//! Quantisation and re-ranking, against their defining equations.

use approx::assert_relative_eq;
use micropat_match::{Metric, distances, nearest, nearest_reranked, quantise, reranked_distances};
use ndarray::{Array1, Array2, Axis, s};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn noise(rows: usize, columns: usize) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64((rows * columns) as u64);
    Array2::from_shape_simple_fn((rows, columns), || rng.random_range(-1.0..1.0))
}

#[test]
fn bytes_keep_cosines() {
    let rows = noise(20, 64);
    let bytes = quantise(rows.view());
    let found = distances(bytes.view(), bytes.view(), Metric::Cosine).unwrap();
    let expected = distances(rows.view(), rows.view(), Metric::Cosine).unwrap();
    for (found, expected) in found.iter().zip(expected) {
        assert_relative_eq!(*found, expected, epsilon = 0.01);
    }
}

/// Two parallel lines of 40 points, closer to each other than their ends are.
fn lines() -> Array2<f32> {
    Array2::from_shape_fn((80, 2), |(row, axis)| {
        if axis == 0 { (row % 40) as f32 } else { (row / 40) as f32 * 16.0 }
    })
}

#[test]
fn diffusion_follows_a_chain_of_neighbours() {
    let gallery = lines();
    let own_line = |indices: Array2<usize>| indices.iter().filter(|&&index| index < 40).count();
    let query = gallery.slice(s![..1, ..]);
    assert!(own_line(nearest(query, gallery.view(), 40, Metric::L2).unwrap().indices) < 25);
    assert_eq!(
        own_line(nearest_reranked(query, gallery.view(), 40, Metric::L2).unwrap().indices),
        40
    );
}

#[test]
fn diffusion_is_the_sum_of_its_matrix_powers() {
    let (gallery, query) = (noise(24, 5), noise(1, 5));
    let order = nearest(query.view(), gallery.view(), 24, Metric::L2).unwrap().indices;
    let ranked = gallery.select(Axis(0), order.as_slice().unwrap());
    let between = distances(ranked.view(), ranked.view(), Metric::L2).unwrap();
    let nth = |mut values: Vec<f32>, n: usize| *values.select_nth_unstable_by(n, f32::total_cmp).1;
    let sixth: Vec<_> = between.rows().into_iter().map(|row| nth(row.to_vec(), 6)).collect();
    let affinity = Array2::from_shape_fn((24, 24), |(a, b)| {
        let wanted_by =
            [a, b].iter().filter(|&&end| a != b && between[[a, b]] <= sixth[end]).count();
        [0.0, 0.02, 1.0][wanted_by] * (-between[[a, b]] / nth(sixth.clone(), 12)).exp()
    });
    let scale = Array2::from_diag(&affinity.sum_axis(Axis(1)).powf(-0.5));
    let step = scale.dot(&affinity).dot(&scale) * 0.9;
    let seeds =
        Array1::from_shape_fn(24, |rank| if rank < 5 { 1.0 / (rank + 1) as f32 } else { 0.0 });
    let powers = std::iter::successors(Some(seeds), |spread| Some(step.dot(spread))).take(21);
    let scores = powers.reduce(|sum, spread| sum + spread).unwrap();
    let best = scores.fold(0f32, |best, &score| best.max(score));

    let found = reranked_distances(query.view(), gallery.view(), Metric::L2).unwrap();
    for (&index, score) in order.iter().zip(&scores) {
        assert_relative_eq!(found[[0, index]], 1.0 - score / best, epsilon = 1e-4);
    }
}

#[test]
fn reranked_hits_have_their_true_distances_in_the_order_of_the_reranked_ones() {
    for len in [1, 3, 20, 300] {
        let gallery = noise(len, 6);
        let queries = gallery.slice(s![..len.min(4), ..]);
        let hits = nearest_reranked(queries, gallery.view(), 200, Metric::L1).unwrap();
        let all = reranked_distances(queries, gallery.view(), Metric::L1).unwrap();
        assert_eq!(hits.indices.column(0), Array1::from_iter(0..len.min(4)));
        let plain = distances(queries, gallery.view(), Metric::L1).unwrap();
        for (query, indices) in hits.indices.rows().into_iter().enumerate() {
            assert!(indices.iter().map(|&index| all[[query, index]]).is_sorted());
            assert_eq!(indices.mapv(|index| plain[[query, index]]), hits.distances.row(query));
        }
    }
}
