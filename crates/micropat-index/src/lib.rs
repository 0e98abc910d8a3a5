//! A collection kept in one file, to be added to, searched and identified from.
//!
//! ```
//! use micropat_describe::{Collection, Input};
//! use micropat_image::Image;
//! use micropat_index::{AddOptions, Index};
//! use ndarray::Array2;
//!
//! let stripes = Array2::from_shape_fn((64, 64), |(_, x)| (x % 8 * 30) as u8);
//! let checks = Array2::from_shape_fn((64, 64), |(y, x)| ((x / 4 + y / 4) % 2 * 200) as u8);
//! let stripes = Input::image(Image::from_grey(stripes.view())?, "stripes");
//! let checks = Input::image(Image::from_grey(checks.view())?, "checks");
//!
//! # let folder = tempfile::tempdir()?;
//! let mut index = Index::open_or_create(folder.path().join("cloth.index"), None)?;
//! index.add(&Collection::from_iter([stripes, checks.clone()]), AddOptions::default())?;
//!
//! let found = index.search(&Collection::from_iter([checks]), 1, false)?;
//! assert_eq!(found[0].hits[0].item.label, "checks");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Index::add`] first compares what is offered with what is held, which gives a plan. It carries
//! that out in three steps: fit the model, add the images, calibrate the threshold for strangers.

mod add;
mod calibrate;
mod disk;
mod error;
mod file;
mod fit;
mod folders;
mod follow_up;
mod format1;
mod histograms;
mod import;
mod index;
mod novelty;
mod paths;
mod plan;
mod progress;
mod query;
mod recognise;
mod refit;
mod remove;
mod results;
mod sample;
mod session;
mod settings;
mod snapshot;
mod write;

pub use add::AddOptions;
pub use error::{Error, Result};
pub use index::Index;
pub use query::Decision;
pub use results::{Added, Answer, Found, Hit, Identified, Info, Item, Refit};
