//! Texture retrieval from the statistics of dual-tree sub-bands: the methods of Table 2.
//!
//! The DCT paper gives only their names and scores, and their own papers were not at hand, so these
//! are reconstructions. The following were chosen, among a few alternatives each, for coming closest
//! to the published scores on the 40 VisTex textures, the data that they are reported on:
//!
//! - CWT and RCWF: four levels rather than three, and no features from the low-pass band;
//! - RCWF: periodic rather than mirrored edges for the turned image;
//! - PTR: a Gamma rather than a Weibull model, and the symmetric divergence.
//!
//! One published result does not reproduce: CWT+RCWF scores a little below CWT alone here, not
//! above it. The likely reason is that the original's filters and sub-bands differ from ours.
//!
//! The sides of each image must be multiples of 2^`levels`.

use anyhow::Result;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::dual_tree::magnitudes;
use super::pairs::distances;

/// The levels that Table 2 is reproduced with, for [`cwt`], [`rcwf`] and [`cwt_rcwf`].
pub const CWT_LEVELS: u32 = 4;
/// The levels that Table 2 is reproduced with, for [`ptr`].
pub const PTR_LEVELS: u32 = 3;

/// Keeps logarithms and ratios finite, and free of rounding noise, where an image is flat.
const FLOOR: f64 = 1e-6;

/// The complex wavelet transform (Kingsbury, 1999): the energy (mean magnitude) and the standard
/// deviation of each oriented sub-band, compared by Canberra distance.
pub fn cwt(images: &[ArrayView2<u8>], levels: u32) -> Result<Array2<f32>> {
    compare_bands(images, levels, energy_and_deviation, canberra)
}

/// Rotated complex wavelet filters (Kokare, Biswas and Chatterji, 2005): as [`cwt`], with the
/// filters turned by 45°.
///
/// A turned filter has its taps on the diagonals of the pixel grid, so this is the ordinary
/// transform of the pixels read along the diagonals. The sub-bands are therefore subsampled along
/// the diagonals too.
pub fn rcwf(images: &[ArrayView2<u8>], levels: u32) -> Result<Array2<f32>> {
    let turned: Vec<_> = images.par_iter().map(along_diagonals).collect();
    cwt(&turned.iter().map(|image| image.view()).collect::<Vec<_>>(), levels)
}

/// The features of [`cwt`] and [`rcwf`] together. The Canberra distance is a sum over features, so
/// the two distances add.
pub fn cwt_rcwf(images: &[ArrayView2<u8>], levels: u32) -> Result<Array2<f32>> {
    Ok(cwt(images, levels)? + rcwf(images, levels)?)
}

/// Probabilistic texture retrieval (Kwitt and Uhl, 2010): a Gamma distribution fitted to the
/// magnitudes of each sub-band, compared by the Kullback-Leibler divergence in both directions.
pub fn ptr(images: &[ArrayView2<u8>], levels: u32) -> Result<Array2<f32>> {
    compare_bands(images, levels, Gamma::fit, Gamma::divergence)
}

/// Describes every sub-band, and sums the distances between corresponding ones.
fn compare_bands<T: Send + Sync>(
    images: &[ArrayView2<u8>],
    levels: u32,
    describe: impl Fn(&Array2<f64>) -> T + Sync,
    distance: impl Fn(&T, &T) -> f64 + Sync,
) -> Result<Array2<f32>> {
    let features = images
        .par_iter()
        .map(|&image| Ok(magnitudes(image, levels)?.iter().map(&describe).collect()))
        .collect::<Result<Vec<Vec<T>>>>()?;
    Ok(distances(&features, &features, |a, b| a.iter().zip(b).map(|(a, b)| distance(a, b)).sum()))
}

/// The image on a grid that is turned by 45° about its centre, with periodic edges.
fn along_diagonals(image: &ArrayView2<u8>) -> Array2<u8> {
    let (height, width) = image.dim();
    Array2::from_shape_fn((height, width), |(i, j)| {
        let row = (i + j + 1) as isize - width as isize / 2;
        let column = (i + width) as isize - (j + height / 2) as isize;
        image
            [[row.rem_euclid(height as isize) as usize, column.rem_euclid(width as isize) as usize]]
    })
}

fn energy_and_deviation(band: &Array2<f64>) -> [f64; 2] {
    [band.sum() / band.len() as f64, band.std(0.0)].map(|feature| feature.max(FLOOR))
}

fn canberra(a: &[f64; 2], b: &[f64; 2]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs() / (a + b)).sum()
}

/// A Gamma distribution, by its natural parameters and the expectations that go with them.
struct Gamma {
    shape: f64,
    rate: f64,
    mean: f64,
    mean_log: f64,
}

impl Gamma {
    /// Maximum likelihood, with the usual closed-form approximation of the shape.
    fn fit(band: &Array2<f64>) -> Self {
        let values = band.mapv(|value| value.max(FLOOR));
        let mean = values.sum() / values.len() as f64;
        let mean_log = values.ln().sum() / values.len() as f64;
        let gap = (mean.ln() - mean_log).max(FLOOR);
        let shape = (3.0 - gap + ((gap - 3.0).powi(2) + 24.0 * gap).sqrt()) / (12.0 * gap);
        Self { shape, rate: shape / mean, mean, mean_log }
    }

    /// KL(p‖q) + KL(q‖p), in which the normalising constants cancel.
    fn divergence(&self, other: &Self) -> f64 {
        (self.shape - other.shape) * (self.mean_log - other.mean_log)
            - (self.rate - other.rate) * (self.mean - other.mean)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use rayon::ThreadPoolBuilder;

    use super::*;
    use crate::baselines::noise::noise;

    #[test]
    fn doubling_the_contrast_moves_every_feature_by_a_third() {
        let dim = noise((32, 32), 1) / 2;
        let bright = &dim * 2;
        let distances = cwt_rcwf(&[dim.view(), bright.view()], 3).unwrap();
        assert_relative_eq!(distances[[0, 1]], (2 * 3 * 6 * 2) as f32 / 3.0, epsilon = 1e-4);
    }

    #[test]
    fn diagonal_stripes_turn_into_level_ones() {
        let stripes = Array2::from_shape_fn((16, 16), |(y, x)| ((x + y) % 8) as u8);
        let turned = along_diagonals(&stripes.view());
        assert!(turned.outer_iter().all(|row| row.iter().all(|&pixel| pixel == row[0])));
        assert_ne!(turned[[0, 0]], turned[[1, 0]]);
    }

    #[test]
    fn gamma_divergence_equals_the_integral() {
        // Evenly spaced quantiles of an exponential distribution, and sums of two such variables.
        let quantile = |i: usize| -((i as f64 + 0.5) / 300.0).ln();
        let p = Gamma::fit(&Array2::from_shape_fn((300, 1), |(i, _)| 2.0 * quantile(i)));
        let q = Gamma::fit(&Array2::from_shape_fn((300, 300), |(i, j)| quantile(i) + quantile(j)));
        let step = 1e-4;
        let integral: f64 = (0..500_000)
            .map(|i| (f64::from(i) + 0.5) * step)
            .map(|x| ((-x / 2.0).exp() / 2.0, x * (-x).exp()))
            .map(|(p, q)| (p - q) * (p / q).ln() * step)
            .sum();
        assert_relative_eq!(p.divergence(&q), integral, max_relative = 0.02);
    }

    #[test]
    fn distances_are_finite_symmetric_and_the_same_on_any_number_of_threads() {
        let mut images: Vec<_> = (0..6).map(|seed| noise((16, 32), seed)).collect();
        images.extend([0, 200].map(|level| Array2::from_elem((16, 32), level)));
        let views: Vec<_> = images.iter().map(|image| image.view()).collect();
        for method in [cwt, rcwf, ptr] {
            let [one, three] = [1, 3].map(|threads| {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| method(&views, 3).unwrap())
            });
            assert_eq!(one, three);
            assert_eq!(one, one.t());
            for ((row, column), &distance) in one.indexed_iter() {
                assert!(distance.is_finite() && (distance > 0.0) == (row != column));
            }
        }
    }
}
