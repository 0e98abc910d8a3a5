//! The methods that Bai, Kpalma and Ronsin compare their DCT descriptor with.
//!
//! Each takes grey images and returns distances, one row per query: [`pca`], [`pca_2d`] and [`lda`]
//! from probes to a gallery (Table 1), and [`cwt`], [`rcwf`], [`cwt_rcwf`] and [`ptr`] between all
//! images (Table 2). The results do not depend on the number of threads.
//!
//! ```
//! use ndarray::Array2;
//! use xtask::baselines::{CWT_LEVELS, cwt};
//!
//! let stripes = |phase| Array2::from_shape_fn((32, 32), |(y, _)| ((y + phase) % 4 * 60) as u8);
//! let (first, shifted) = (stripes(0), stripes(1));
//! let distances = cwt(&[first.view(), shifted.view(), first.t()], CWT_LEVELS)?;
//! assert!(distances[[0, 1]] < distances[[0, 2]]);
//! # anyhow::Ok(())
//! ```

mod dual_tree;
#[cfg(test)]
mod noise;
mod pairs;
mod subspace;
mod wavelet;

pub use subspace::{lda, pca, pca_2d};
pub use wavelet::{CWT_LEVELS, PTR_LEVELS, cwt, cwt_rcwf, ptr, rcwf};
