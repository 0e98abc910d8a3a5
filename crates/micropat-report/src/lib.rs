//! Results as one HTML file that opens offline.
//!
//! A [`Page`] is a list of [`Section`]s, and a section is a list of [`Block`]s: paragraphs,
//! [`Table`]s, [`Plot`]s and [`Picture`]s. Every string is plain text, and is escaped.
//!
//! ```
//! use micropat_report::{Axis, Page, Plot, Section, Table};
//!
//! let table = Table::new("Rank-1", ["Descriptor", "%"]).row(["<lbp>", "82.0"]);
//! let plot = Plot::lines(
//!     "Errors",
//!     Axis::log("False accepts"),
//!     Axis::linear("False rejects"),
//!     [("lbp", [(0.001, 0.4), (0.01, 0.2), (1.0, 0.0)])],
//! );
//! let section = Section::new("Faces").with("One image each.").with(table).with(plot);
//! let html = Page::new("Evaluation", "Two descriptors").with(section).to_html()?;
//! assert!(html.contains("<svg") && !html.contains("<lbp>"));
//! # Ok::<(), micropat_report::Error>(())
//! ```

mod axis;
mod error;
mod page;
mod picture;
mod plot;
mod table;

pub use axis::Axis;
pub use error::Error;
pub use page::{Block, Page, Section};
pub use picture::Picture;
pub use plot::Plot;
pub use table::{Table, percent};
