//! What can go wrong.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model cannot be fitted or applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, a shape or a value is out of range.
    #[error("a model cannot take {value} as {name}")]
    OutOfRange {
        /// What is wrong.
        name: &'static str,
        /// Its value.
        value: String,
    },
    /// The ridge is lost in the rounding of the examples.
    #[error("a ridge of {0} is too small for these examples; raise it")]
    RidgeTooSmall(f32),
    /// Vectors could not be compared.
    #[error(transparent)]
    Matching(#[from] micropat_match::Error),
}

pub(crate) fn require(valid: bool, name: &'static str, value: impl ToString) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::OutOfRange { name, value: value.to_string() }) }
}
