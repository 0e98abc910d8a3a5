//! What can go wrong.

/// Why a page or a plot could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The SVG back end failed.
    #[error("cannot draw the plot `{title}`: {cause}")]
    Plot {
        /// The plot's title.
        title: String,
        /// What the back end said.
        cause: String,
    },
    /// The template failed.
    #[error("cannot write the page: {0}")]
    Page(String),
}
