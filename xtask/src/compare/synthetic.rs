//! Generated input, for the races and for `cargo bench`.

use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// A seeded stand-in for a photograph: smooth shading, ripples and sensor noise.
pub fn photo(width: usize, height: usize) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    Array2::from_shape_fn((height, width), |(y, x)| {
        let (x, y) = (x as f32, y as f32);
        let shading = 70.0 * (x / 41.0).sin() * (y / 67.0).cos();
        let ripples = 25.0 * (x / 2.3 + 3.0 * (y / 11.0).sin()).sin();
        (128.0 + shading + ripples + rng.random_range(-8.0..8.0)) as u8
    })
}

/// Uniform random bytes, different for each `seed`.
pub fn noise(width: usize, height: usize, seed: u64) -> Array2<u8> {
    let mut bytes = vec![0; width * height];
    ChaCha8Rng::seed_from_u64(seed).fill(&mut bytes[..]);
    Array2::from_shape_vec((height, width), bytes).expect("a byte for each pixel")
}
