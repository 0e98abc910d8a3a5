//! From matrices of histograms to models: whitening, PCA, LDA and thresholds for strangers.
//!
//! [`Examples`] are labelled histograms. A [`Reduction`] learns an [`Embedding`] from them, which
//! turns histograms into short vectors, and a [`Calibration`] tells how near a match must be.
//!
//! ```
//! use micropat_learn::{Embedding, Examples, Reduction};
//! use ndarray::{Array2, array};
//!
//! let (mut examples, no_nuisance) = (Examples::default(), Array2::zeros((0, 3)));
//! for step in 1..=8 {
//!     let share = step as f32 / 10.0;
//!     examples.push("oak", array![[share, 0.9 - share, 0.1]].view(), no_nuisance.view())?;
//! }
//! let embedding = Embedding::fit(Reduction::Pca { dimensions: 2 }, &examples)?;
//!
//! let vectors = embedding.apply(array![[0.5, 0.4, 0.1]])?;
//! assert_eq!(vectors.dim(), (1, 2));
//! # Ok::<(), micropat_learn::Error>(())
//! ```
//!
//! Work is shared among the threads of the current rayon pool, and no result depends on how many
//! there are.

mod calibration;
mod copies;
mod discriminant;
mod embedding;
mod error;
mod examples;
mod projection;
mod reduction;
pub mod sampling;

pub use calibration::{Calibration, Limits, Threshold};
pub use embedding::{Embedding, MIN_EXAMPLES};
pub use error::{Error, Result};
pub use examples::Examples;
pub use projection::{Fit, Projection};
pub use reduction::Reduction;
