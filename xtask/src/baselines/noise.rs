//! Images for the tests.

use ndarray::Array2;

/// A reproducible image of noise.
pub fn noise(shape: (usize, usize), seed: usize) -> Array2<u8> {
    Array2::from_shape_fn(shape, |(y, x)| {
        ((seed * 7919 + y * 131 + x * 17 + 3).pow(2) % 65521 % 256) as u8
    })
}
