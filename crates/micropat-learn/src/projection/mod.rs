//! Learned linear maps to a few dimensions: PCA, regularised LDA and nuisance whitening.
//!
//! All three solve one problem. Given the covariance B of the samples and the covariance N of
//! differences that should not matter, they keep the directions w with the largest wᵀBw / wᵀNw,
//! scaled so that wᵀNw = 1. PCA takes N = I, LDA the scatter within classes, and whitening whatever
//! the caller supplies. B is the total scatter for LDA too, so two classes do not collapse onto a line.

mod algebra;
mod map;
mod nuisance;
mod plain;
mod problem;
mod robust;

pub use self::map::Projection;
pub use self::problem::Fit;
