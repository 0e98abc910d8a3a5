//! What a caller asks of a decoder.

/// How much of a file the caller needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReadOptions {
    /// Whether to compute chroma. The luma is the same either way.
    pub colour: bool,
    /// Lets a JPEG be decoded at a half, quarter or eighth of its size, while both sides stay at
    /// least this long. Boxes, points and masks refer to the full size, so leave it unset for them.
    pub shrink_to: Option<usize>,
}

/// Colour, at full size.
impl Default for ReadOptions {
    fn default() -> Self {
        Self { colour: true, shrink_to: None }
    }
}
