//! What can go wrong, in any layer.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of any call of micropat, by the layer in which it arose.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is its layer's error")]
pub enum Error {
    #[error(transparent)]
    Index(#[from] micropat_index::Error),
    #[error(transparent)]
    Describe(#[from] micropat_describe::Error),
    #[error(transparent)]
    Image(#[from] micropat_image::Error),
    #[error(transparent)]
    Store(#[from] micropat_store::Error),
    #[error(transparent)]
    Learn(#[from] micropat_learn::Error),
    #[error(transparent)]
    Patterns(#[from] micropat_patterns::Error),
    #[error(transparent)]
    Dct(#[from] micropat_dct::Error),
    #[error(transparent)]
    Matching(#[from] micropat_match::Error),
    /// An evaluation has nothing to search for.
    #[error("no probe is left: each is unreadable or in the gallery")]
    NoProbes,
}
