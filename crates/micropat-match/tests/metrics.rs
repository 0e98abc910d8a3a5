//! Ranks and error rates against their definitions.

use approx::assert_abs_diff_eq;
use micropat_match::metrics::{
    Evaluation, MAX_EXACT_TRIALS, MAX_ROC_POINTS, Protocol, equal_error_rate, evaluate, roc,
};
use micropat_match::{Error, Result};
use ndarray::{Array1, Array2, Axis, array};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::ThreadPoolBuilder;

fn score(
    queries: &[usize],
    gallery: &[usize],
    protocol: Protocol,
    all: &Array2<f32>,
) -> Result<Evaluation> {
    evaluate(queries, gallery, protocol, |rows| Ok(all.slice_axis(Axis(0), rows.into()).to_owned()))
}

fn permutations(len: usize) -> Vec<Vec<usize>> {
    (0..len).fold(vec![vec![]], |orders, item| {
        let insertions = |order: Vec<usize>| {
            (0..=item).map(move |at| [&order[..at], &[item], &order[at..]].concat())
        };
        orders.into_iter().flat_map(insertions).collect()
    })
}

/// ARR and average precision, then match, precision and recall at each rank, of hits in this order.
fn plain_scores(
    hits: &[usize],
    own: Option<usize>,
    relevant: impl Fn(usize) -> bool,
) -> Array1<f64> {
    let found = |hits: &[usize]| hits.iter().filter(|&&hit| relevant(hit)).count() as f64;
    let arr = found(&hits[..found(hits) as usize]) / found(hits);
    let hits: Vec<_> = hits.iter().copied().filter(|&hit| Some(hit) != own).collect();
    let mut scores = vec![arr, 0.0];
    for rank in 1..=hits.len() {
        let so_far = found(&hits[..rank]);
        let precision = so_far / rank as f64;
        scores[1] += precision * found(&hits[rank - 1..rank]) / found(&hits);
        scores.extend([so_far.min(1.0), precision, so_far / found(&hits)]);
    }
    scores.into()
}

#[test]
fn ranks_are_the_mean_over_all_orders_of_ties() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let gallery = [7, 3, 7, 9, 3, 7];
    let orders = permutations(gallery.len());
    let protocols = [(Protocol::Retrieval, gallery), (Protocol::Probes, [3, 9, 5, 7, 7, 3])];
    for (protocol, queries) in protocols {
        for levels in [1, 2, 2, 3, 3, 4, 50] {
            let all =
                Array2::from_shape_simple_fn((6, 6), || rng.random_range(0..levels) as f32 - 1.0);
            let mut cases = Vec::new();
            for (query, &label) in queries.iter().enumerate() {
                let own = (protocol == Protocol::Retrieval).then_some(query);
                if (0..6).any(|item| gallery[item] == label && Some(item) != own) {
                    cases.extend(orders.iter().cloned().map(|mut hits| {
                        hits.sort_by(|&a, &b| all[(query, a)].total_cmp(&all[(query, b)]));
                        plain_scores(&hits, own, |hit| gallery[hit] == label)
                    }));
                }
            }
            let count = cases.len() as f64;
            let expected = cases.into_iter().reduce(|a, b| a + b).unwrap() / count;

            let scores = score(&queries, &gallery, protocol, &all).unwrap();
            let mut found = vec![scores.arr, scores.map];
            for (&cmc, point) in scores.cmc.iter().zip(&scores.precision_recall) {
                found.extend([cmc, point.precision, point.recall]);
            }
            assert_abs_diff_eq!(found[..], expected.to_vec()[..], epsilon = 1e-9);
            assert_eq!((scores.queries, scores.strangers), (6, 1));
            assert_eq!(scores.rank1, scores.cmc[0]);
        }
    }
}

#[test]
fn eer_is_where_the_interpolated_curve_crosses() {
    let eer = equal_error_rate(&[-0.9, -0.8, -0.4], &[-0.7, -0.3, -0.2, -0.1]).unwrap();
    assert_eq!((eer.rate, eer.threshold, eer.far, eer.frr), (0.25, -0.7, 0.25, 1.0 / 3.0));
    let separated = equal_error_rate(&[1.0, 2.0], &[3.0, 4.0]).unwrap();
    assert_eq!((separated.rate, separated.threshold), (0.0, 2.0));
    assert_eq!(equal_error_rate(&[0.0; 3], &[-0.0; 5]).unwrap().rate, 0.5);
    assert_eq!(equal_error_rate(&[2.0], &[1.0]).unwrap().rate, 1.0);
}

#[test]
fn the_three_ways_of_making_trials() {
    let all = array![[1.0, 7.0, 3.0, 5.0], [2.0, 9.0, 6.0, 10.0], [8.0, 4.0, 12.0, 6.0]];
    let scores = score(&[0, 1, 5], &[0, 0, 1, 2], Protocol::Probes, &all).unwrap();
    let eer =
        |genuine: &[f32], impostor: &[f32]| Some(equal_error_rate(genuine, impostor).unwrap());
    let impostor = [3.0, 5.0, 2.0, 9.0, 10.0, 8.0, 4.0, 12.0, 6.0];
    assert_eq!(scores.eer.pairwise, eer(&[1.0, 7.0, 6.0], &impostor));
    assert_eq!(scores.roc, roc(&[1.0, 7.0, 6.0], &impostor).unwrap());
    assert_eq!(scores.eer.per_person, eer(&[1.0, 6.0], &[3.0, 5.0, 2.0, 10.0, 4.0, 12.0, 6.0]));
    assert_eq!(scores.eer.scaled, eer(&[0.0, 0.5], &[0.5, 1.0, 0.0, 1.0, 0.0, 1.0, 0.25]));
    let nearest = Vec::from_iter(scores.nearest.iter().map(|hit| (hit.index, hit.distance)));
    assert_eq!(nearest, [(0, 1.0), (0, 2.0), (1, 4.0)]);
}

#[test]
fn one_class_has_ranks_but_no_error_rates() {
    let scores = score(&[4; 3], &[4; 3], Protocol::Retrieval, &Array2::zeros((3, 3))).unwrap();
    assert_eq!((scores.map, scores.eer.pairwise, scores.eer.scaled), (1.0, None, None));
    assert_eq!(Vec::from_iter(scores.nearest.iter().map(|hit| hit.index)), [1, 0, 0]);
}

#[test]
fn binned_trials_give_true_rates_on_any_threads() {
    let len = MAX_EXACT_TRIALS.isqrt() + 50;
    let labels = Vec::from_iter((0..len).map(|item| item % 2));
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut trials = [Vec::new(), Vec::new()];
    let all = Array2::from_shape_fn((len, len), |(query, item)| {
        let side = (query + item) % 2;
        let distance = rng.random::<f32>() + 0.4 * side as f32 - 0.5;
        trials[side].extend((query != item).then_some(distance));
        distance
    });
    let [one, three] = [1, 3].map(|threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| score(&labels, &labels, Protocol::Retrieval, &all).unwrap())
    });
    assert_eq!(one, three);

    let eer = one.eer.pairwise.unwrap();
    let exact = equal_error_rate(&trials[0], &trials[1]).unwrap();
    assert_abs_diff_eq!(eer.rate, exact.rate, epsilon = 1e-5);
    assert_abs_diff_eq!(eer.rate, 0.3, epsilon = 2e-3);
    assert!((100..=MAX_ROC_POINTS).contains(&one.roc.len()));
    let (first, last) = (one.roc[0], one.roc[one.roc.len() - 1]);
    assert_eq!([first.far, first.frr, last.far, last.frr], [0.0, 1.0, 1.0, 0.0]);
    for point in one.roc.iter().step_by(25) {
        let [genuine, impostor] = trials.each_ref().map(|side| {
            side.iter().filter(|&&distance| distance <= point.threshold).count() as f64
                / side.len() as f64
        });
        assert_abs_diff_eq!(point.far, impostor, epsilon = 1e-12);
        assert_abs_diff_eq!(point.frr, 1.0 - genuine, epsilon = 1e-12);
    }
}

#[test]
fn bad_input_is_an_error() {
    use Protocol::{Probes, Retrieval};
    let zeros = Array2::zeros((2, 2));
    assert_eq!(score(&[0, 1], &[0, 0], Retrieval, &zeros), Err(Error::LabelMismatch(1)));
    assert_eq!(score(&[0, 1], &[0, 1], Retrieval, &zeros), Err(Error::NothingToFind));
    assert_eq!(score(&[], &[], Probes, &zeros), Err(Error::NothingToFind));
    let shape = Error::BlockShape { expected: (1, 3), found: (1, 2) };
    assert_eq!(score(&[0], &[0, 1, 2], Probes, &zeros), Err(shape));
    let infinite = Error::NonFiniteDistance(f32::INFINITY);
    assert_eq!(score(&[0], &[0], Probes, &array![[f32::INFINITY]]), Err(infinite));
    assert_eq!(evaluate(&[0], &[0], Probes, |_| Err(Error::NoColumns)), Err(Error::NoColumns));
    assert!(matches!(roc(&[f32::NAN], &[1.0]), Err(Error::NonFiniteDistance(_))));
    assert_eq!(equal_error_rate(&[], &[1.0]), Err(Error::NoTrials { genuine: 0, impostor: 1 }));
}
