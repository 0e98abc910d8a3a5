//! The operators against their equations, published vectors, and the cases that trip up other tools.

mod cases;
mod codes;
mod histograms;
mod plain;

use micropat_patterns::{Level, Operator, Pattern, Ring};
use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn pattern(operator: Operator, points: u32, radius: f64) -> Pattern {
    Pattern::new(operator, Ring::new(points, radius).unwrap()).unwrap()
}

/// Noise below `limit`; a low limit makes ties common.
fn noise(height: usize, width: usize, limit: u16) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64((height * 1000 + width) as u64);
    Array2::from_shape_fn((height, width), |_| rng.random_range(0..limit) as u8)
}

/// Every SIMD level that this machine can run.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [];
    [Some(best), Some(Level::baseline())].into_iter().chain(lower).flatten().collect()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
