//! Histogram distances, exact nearest neighbours and recognition metrics.
//!
//! Queries and gallery are matrices with one row per item, of `f32`, `u8` or `i8`, in any layout.
//! [`nearest`] finds each query's closest rows under a [`Metric`], [`distances`] compares every
//! pair, and [`metrics::evaluate`] scores how well the distances tell classes apart.
//!
//! ```
//! use micropat_match::{Metric, nearest};
//! use ndarray::array;
//!
//! let gallery = array![[9u8, 0, 1], [0, 5, 5], [6, 2, 2]];
//! let queries = array![[7u8, 1, 2]];
//! let hits = nearest(queries.view(), gallery.view(), 2, Metric::L1)?;
//! assert_eq!(hits.indices, array![[2, 0]]);
//! assert_eq!(hits.distances, array![[2.0, 4.0]]);
//! # Ok::<(), micropat_match::Error>(())
//! ```
//!
//! [`quantise`] turns rows into bytes, and [`nearest_reranked`] improves a ranking from the
//! gallery's own neighbourhoods.
//!
//! Large jobs run on rayon's current pool. Distances are the same, bit for bit, at every thread
//! count and SIMD level, and a pair's distance does not depend on the other rows.

mod element;
mod error;
mod kernel;
mod metric;
pub mod metrics;
mod panel;
mod parse;
mod quantise;
mod quantised;
mod rerank;
mod scan;
mod search;
mod shortlist;
mod strip;
mod tile;

pub use element::Element;
pub use error::{Error, Result};
pub use fearless_simd::Level;
pub use metric::Metric;
pub use quantise::quantise;
pub use quantised::QuantisedRows;
pub use rerank::{SHORTLIST, nearest_reranked, reranked_distances};
pub use search::{Matcher, Neighbours, distances, nearest};
