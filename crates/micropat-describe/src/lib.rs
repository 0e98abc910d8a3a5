//! From a descriptor string and a collection of images to vectors.
//!
//! ```
//! use micropat_describe::Describer;
//! use micropat_image::Image;
//! use ndarray::Array2;
//!
//! let stripes = Array2::from_shape_fn((64, 64), |(_, x)| (x % 8 * 30) as u8);
//! let describer = Describer::new("lbp:bins=riu2,grid=2x2".parse()?);
//!
//! let vector = describer.describe_image(&Image::from_grey(stripes.view())?)?;
//! assert_eq!(vector.len(), 4 * 10);
//! # Ok::<(), micropat_describe::Error>(())
//! ```
//!
//! Four things share the work:
//!
//! | Thing | Is |
//! |---|---|
//! | [`Recipe`] | Every choice that affects a result: a [`Descriptor`], and the collection's white |
//! | [`Extractor`] | A pure function from one [`Picture`] to its [`Histograms`] |
//! | [`Describer`] | The model: a recipe with all that was learned. It can be saved |
//! | [`Runner`] | Walks a [`Collection`] with any function of a picture |

mod cache;
mod channel;
mod collection;
mod copies;
mod cutting;
mod describer;
mod descriptor;
mod energy;
mod error;
mod extractor;
mod frame;
mod input;
mod layout;
mod memory;
mod model;
mod objects;
mod observer;
mod pairs;
mod picture;
mod recipe;
mod runner;
mod training;
mod vectors;
mod views;
mod vocabulary;
mod white;

pub use cache::Cache;
pub use channel::CodeImage;
pub use collection::Collection;
pub use copies::{ALTERATIONS, Alteration};
pub use cutting::Footprint;
pub use describer::{Described, Describer, Keep};
pub use descriptor::Descriptor;
pub use error::{Error, MAX_DIMENSION, Result};
pub use extractor::{Extractor, Histograms};
pub use input::{Input, Pixels, Source};
pub use layout::Layout;
pub use memory::require_memory;
pub use model::format1;
pub use observer::{Notice, Observer, Stage};
pub use picture::{Object, Picture, Row};
pub use recipe::Recipe;
pub use runner::Runner;
pub use training::{MAX_EXAMPLES, Training};
pub use vectors::Vectors;
pub use white::CollectionWhite;
