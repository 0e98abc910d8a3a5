//! What can go wrong.

use std::path::{Path, PathBuf};

use micropat_describe as describe;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call of an index failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    /// The file cannot be used. The cause is an [`Error::Store`], or an error of its model.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },
    #[error("the index holds {stored} and cannot take {asked}; use another index for that")]
    Mismatch { stored: String, asked: String },
    #[error("an index holds images, boxes or tiles, but no masks")]
    Masks,
    #[error("the index has no entries")]
    Empty,
    #[error("the vectors of the index do not fit in memory")]
    OutOfMemory,
    #[error(
        "every file of the index is gone, as when a drive is unplugged, so nothing was pruned; to \
         empty the index, remove them by name"
    )]
    AllGone,
    #[error("the index has no image of {0}, so nothing was removed")]
    NotIndexed(String),
    #[error("the vectors do not fit: {rows} rows, {paths} paths and {labels} labels")]
    VectorCount { rows: usize, paths: usize, labels: usize },
    #[error("the vectors do not fit: rows of {found} values, where the index has {expected}")]
    VectorLength { found: usize, expected: usize },
    #[error("a gallery is fitted from its images, so add those")]
    GalleryNeedsImages,
    #[error("an index takes the vectors of a fitted describer only")]
    UnfittedDescriber,
    #[error("the index holds vectors of another model than this one")]
    OtherModel,
    #[error("a false-accept rate lies between 0 and 1, which {0} does not")]
    Far(f64),
    #[error(
        "the index has no threshold for strangers: it holds a single image, or only vectors from \
         elsewhere, or its first run was cut short"
    )]
    NoThreshold,
    #[error(transparent)]
    Describe(#[from] describe::Error),
    #[error(transparent)]
    Learn(#[from] micropat_learn::Error),
    #[error(transparent)]
    Matching(#[from] micropat_match::Error),
    #[error(transparent)]
    Store(#[from] micropat_store::Error),
}

impl Error {
    /// Puts the file's name on an error that is about the file.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Store(_) | Self::Describe(describe::Error::Model(_)) => {
                Self::File { path: path.into(), cause: self.into() }
            }
            other => other,
        }
    }

    pub(crate) fn damaged(what: &str) -> Self {
        micropat_store::Error::damaged(what).into()
    }
}
