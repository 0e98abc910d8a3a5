//! The block-DCT pattern descriptor of Bai, Kpalma and Ronsin, "A new descriptor based on 2D DCT
//! for image retrieval".
//!
//! Fit a [`Model`] to a collection, describe images with it, and compare the descriptors by
//! Manhattan distance.
//!
//! ```
//! use micropat_dct::{Grey, Model, Params};
//! use ndarray::Array2;
//!
//! let weave = Array2::from_shape_fn((64, 64), |(y, x)| (x * y % 120) as u8);
//! let model = Model::fit(Params::default(), &[Grey::from(weave.view())])?;
//!
//! let descriptor = model.describe(Grey::from(weave.view()))?;
//! assert_eq!(descriptor.len(), 70 + 70);
//!
//! // Twice the light, the same descriptor.
//! let brighter = &weave * 2;
//! assert_eq!(model.describe(Grey::from(brighter.view()))?, descriptor);
//! # Ok::<(), micropat_dct::Error>(())
//! ```
//!
//! A collection that does not fit in memory is fitted in two passes: see [`PatternCounts`].
//! The module [`energy`] takes the same transform at every pixel, to say what texture is where.
//!
//! # Method
//!
//! The paper defers much to Zhong and Defée (2005), which was not available, so this is a
//! **reconstruction**. Each choice that it makes is a field of [`Params`].
//!
//! 1. Take the orthonormal DCT-II of each 4×4 block, from the top left corner. The up to three rows
//!    and columns beyond the last whole block take no part, not even in the mean.
//! 2. Multiply the coefficients by (the collection's mean DC) / (the image's mean DC). An all-black
//!    image is left as it is.
//! 3. A block's **AC pattern** is three quantised sums, of its horizontal, vertical and diagonal
//!    coefficients ([`AcPattern`]).
//! 4. A block with eight neighbours also has a **DC pattern**: the γ directions in which the
//!    quantised DC changes most, the largest change first ([`DIRECTIONS`]).
//! 5. Fitting counts both kinds of pattern over the collection, drops the most frequent of each and
//!    keeps the next `ac_bins` and `dc_bins`. Equal counts go by pattern value. When there are too
//!    few patterns, the remaining bins are always zero.
//! 6. The descriptor is `[(1 − α) H_AC, α H_DC]` (equation 1): `ac_bins + dc_bins` values.
//!
//! Coefficients are computed in `f32`, so one within rounding error of a quantisation boundary may
//! fall on either side. Quantised values saturate at ±32,767. Results are the same at every SIMD
//! level and thread count.

mod block;
mod counts;
pub mod energy;
mod error;
mod grey;
mod kernel;
mod model;
mod params;
mod regions;
mod transform;
mod vocabulary;

pub use block::MIN_SIDE;
pub use counts::PatternCounts;
pub use error::{Error, Result};
pub use fearless_simd::Level;
pub use grey::{Grey, Pixel, mean_dc};
pub use kernel::DIRECTIONS;
pub use model::Model;
pub use params::{AcPattern, DcDifference, DcTies, Divisor, Params, Quantise, Rounding};
pub use transform::{block_dct, inverse_block_dct};
pub use vocabulary::Bin;
