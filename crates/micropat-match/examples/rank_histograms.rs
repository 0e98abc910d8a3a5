//! Searches noisy histograms of a few classes, and scores every metric on them.

use micropat_match::metrics::{Protocol, evaluate};
use micropat_match::{Metric, Result, distances, nearest};
use ndarray::{Array2, Axis};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const CLASSES: usize = 20;
const MEMBERS: usize = 10;
const BINS: usize = 64;

fn main() -> Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let labels: Vec<_> = (0..CLASSES * MEMBERS).map(|item| item / MEMBERS).collect();
    let shapes = Array2::from_shape_simple_fn((CLASSES, BINS), || rng.random_range(0..100u8));
    let items = (shapes.select(Axis(0), &labels)).mapv(|count| count + rng.random_range(0..150));

    let first = items.select(Axis(0), &[0]);
    let hits = nearest(first.view(), items.view(), 5, Metric::L1)?;
    println!("Nearest to item 0: {}, at {}\n", hits.indices.row(0), hits.distances.row(0));

    println!("{:<12} {:>6} {:>6} {:>6}", "metric", "rank-1", "ARR", "mAP");
    for metric in Metric::ALL {
        let scores = evaluate(&labels, &labels, Protocol::Retrieval, |queries| {
            distances(items.slice_axis(Axis(0), queries.into()), items.view(), metric)
        })?;
        println!("{metric:<12} {:>6.3} {:>6.3} {:>6.3}", scores.rank1, scores.arr, scores.map);
    }
    Ok(())
}
