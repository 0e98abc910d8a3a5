//! Exact, vectorised micropatterns: LBP, the Circular Derivative Pattern and their kin.
//!
//! A [`Pattern`] is an [`Operator`] on a [`Ring`] of neighbours. It turns an image into a code
//! for each pixel, or straight into histograms of those codes.
//!
//! ```
//! use micropat_patterns::{Border, Cells, Mapping, Operator, Pattern, Ring};
//! use ndarray::array;
//!
//! let image = array![[ 6u8, 11, 14],     //   bit 3  2  1      0  1  1
//!                    [ 9,   10, 10],     //       4     0      0     1   a tie gives 1
//!                    [19,    0, 22]];    //       5  6  7      1  0  1
//! let lbp = Pattern::new(Operator::Lbp, Ring::new(8, 1.0)?)?;
//!
//! let codes = lbp.codes::<u8>(image.view())?;
//! assert_eq!(codes[[1, 1]], 0b1010_0111);
//! // Edges are replicated, so no neighbour of the darkest corner is darker.
//! assert_eq!(codes[[0, 0]], 0b1111_1111);
//!
//! let compact = lbp.with_mapping(Mapping::Riu2)?.with_border(Border::Valid);
//! let histograms = compact.histograms(image.view(), Cells::WHOLE)?;
//! assert_eq!(histograms, array![[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1]]]);
//! # Ok::<(), micropat_patterns::Error>(())
//! ```
//!
//! # Exactness
//!
//! These operators branch on zero, so a rounding error in a tie flips a bit. Here the only
//! rounding is in the interpolation weights, which are multiples of 2⁻¹⁶ that sum to one, rounded
//! alike for mirrored and transposed neighbours. All later arithmetic is done in a type that holds
//! it exactly for 8-bit and 16-bit pixels. A flat region is therefore always a tie, and a
//! neighbourhood has one code wherever it lies, at every SIMD level and thread count.
//!
//! Up to order 3, a bit differs from arithmetic on real numbers only where the value that decides
//! it is within 0.05 of an 8-bit grey level of zero.
//!
//! Large images are shared among the threads of the current rayon pool.

mod block;
mod cells;
mod codes;
mod counter;
mod error;
mod grey;
mod groups;
mod histogram;
mod lanes;
mod mapping;
mod operator;
mod pattern;
mod ring;
mod rule;
mod sampler;
mod scan;
mod scratch;
mod steps;

pub use block::Border;
pub use cells::Cells;
pub use codes::Code;
pub use error::{Error, MAX_LENGTH, Result};
pub use fearless_simd::Level;
pub use grey::Grey;
pub use histogram::Joint;
pub use mapping::Mapping;
pub use operator::{Direction, Operator, Side};
pub use pattern::Pattern;
pub use ring::{MAX_RADIUS, Ring, Sampling};
