//! Describe, search and recognise images by their micropatterns.
//!
//! A [`Descriptor`] is parsed from a string such as `cdp:order=2,grid=4x4`. A [`Describer`] applies
//! it to one [`Image`](image::Image), or to a whole [`Collection`] of files or arrays.
//!
//! ```
//! use micropat::{Describer, image::Image};
//! use ndarray::Array2;
//!
//! let stripes = Array2::from_shape_fn((64, 64), |(_, x)| (x % 8 * 30) as u8);
//! let describer = Describer::new("lbp:bins=riu2,grid=2x2".parse()?);
//!
//! let vector = describer.describe_image(&Image::from_grey(stripes.view())?)?;
//! assert_eq!(vector.len(), 4 * 10);
//! assert_eq!(vector.iter().sum::<f32>(), 1.0);
//! # Ok::<(), micropat::Error>(())
//! ```
//!
//! [`evaluate`] tells how well a descriptor separates the labels of a collection.
//!
//! ```no_run
//! use micropat::{Collection, Trial, evaluate};
//!
//! let (gallery, probes) = Collection::open(&["faces".into()])?.split_first(6)?;
//! let trial = Trial::probes(gallery, probes);
//! let outcome = evaluate(&"cdp:cell=4,bins=32,size=88x88".parse()?, &trial)?;
//! println!("rank-1: {}", outcome.metrics.rank1);
//! # Ok::<(), micropat::Error>(())
//! ```
//!
//! An [`Index`] keeps a collection in one file, to search it and to identify from it.
//!
//! Work is shared among the threads of the current rayon pool, and no result depends on how many
//! there are. The layers below are re-exported as [`image`], [`patterns`], [`dct`], [`matching`],
//! [`learn`], [`describe`], [`index`] and [`store`]. Each has an error type of its own, which `?`
//! turns into an [`Error`].

mod draft;
mod error;
mod evaluate;
#[cfg(feature = "report")]
mod search;
#[cfg(feature = "report")]
mod sheet;
pub mod table;

pub use draft::Draft;
pub use error::{Error, Result};
pub use evaluate::{Outcome, Split, Trial, evaluate, evaluate_with, rates_to_json};
pub use micropat_dct as dct;
pub use micropat_describe::{
    self as describe, CodeImage, Collection, Described, Describer, Descriptor, Input, Layout,
    MAX_DIMENSION, Notice, Object, Observer, Pixels, Row, Source, Stage,
};
pub use micropat_image as image;
pub use micropat_index::{
    self as index, AddOptions, Added, Answer, Decision, Found, Hit, Identified, Index, Info, Item,
    Refit,
};
pub use micropat_learn::{self as learn, Threshold};
pub use micropat_patterns as patterns;
pub use micropat_store as store;

/// Distances, neighbours and metrics, with the projections that shorten vectors.
pub mod matching {
    pub use micropat_learn::{Fit, Projection};
    pub use micropat_match::*;
}

/// Results as HTML pages that open offline. Needs the feature `report`, which is on by default.
///
/// ```no_run
/// use micropat::{Collection, Index, report};
///
/// let queries = Collection::open(&["samples".into()])?;
/// let found = Index::open("cloth.index")?.search(&queries, 10, false)?;
/// std::fs::write("hits.html", report::search(&queries, &found).to_html()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Images are read again for their thumbnails, and one that is gone by then gets a placeholder.
/// A page holds a few hundred thumbnails at most, and says what it leaves out.
#[cfg(feature = "report")]
pub mod report {
    pub use micropat_report as html;

    pub use crate::evaluate::report::evaluation;
    pub use crate::search::{identification, search};
}
