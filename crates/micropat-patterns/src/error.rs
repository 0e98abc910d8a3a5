//! What can go wrong.

/// The most bins that the histograms of one image may have together.
pub const MAX_LENGTH: usize = 1 << 28;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A bad parameter, or an image that does not suit the pattern. Sizes are width × height.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} must be {expected}, not {value}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// The values that it takes.
        expected: String,
        /// The value that it was given.
        value: String,
    },
    /// The image cannot hold the ring or the cells.
    #[error("the image is {}x{}, but {what} at least {}x{}", size.0, size.1, needed.0, needed.1)]
    TooSmall {
        /// What does not fit, with its verb.
        what: &'static str,
        /// The size of the image.
        size: (usize, usize),
        /// The smallest size that works.
        needed: (usize, usize),
    },
    /// Two arrays that must cover the same pixels do not.
    #[error("the {what} is {}x{}, but the image is {}x{}", size.0, size.1, image.0, image.1)]
    SizeMismatch {
        /// The array that differs from the image.
        what: &'static str,
        /// Its size.
        size: (usize, usize),
        /// The size of the image.
        image: (usize, usize),
    },
    /// A pixel is NaN or infinite.
    #[error("the image has a pixel that is NaN or infinite")]
    NotFinite,
    /// The histograms would have more than [`MAX_LENGTH`] bins in all.
    #[error(
        "{cells} cells of {bins} bins exceed the limit of {MAX_LENGTH} values; use fewer cells or a mapping such as u2"
    )]
    TooLong {
        /// The number of cells.
        cells: usize,
        /// The bins of one cell.
        bins: u64,
    },
}

/// Fails with [`Error::Parameter`] unless `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    expected: impl ToString,
    value: impl ToString,
) -> Result<()> {
    if valid {
        return Ok(());
    }
    Err(Error::Parameter { name, expected: expected.to_string(), value: value.to_string() })
}
