//! Learned linear maps to a few dimensions: PCA, regularised LDA and nuisance whitening.
//!
//! All three solve one problem. Given the covariance B of the samples and the covariance N of
//! differences that should not matter, they keep the directions w with the largest wᵀBw / wᵀNw,
//! scaled so that wᵀNw = 1. PCA takes N = I, LDA the scatter within classes, and whitening whatever
//! the caller supplies. B is the total scatter for plain LDA too, so two classes do not collapse onto a line.

mod algebra;
mod lda;
mod map;
mod nuisance;
mod plain;
mod problem;
mod robust;

pub(crate) use self::algebra::in_own_span;
pub use self::map::Projection;
pub use self::problem::Fit;
