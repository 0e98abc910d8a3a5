//! The size of a block.

/// The side of the descriptor's blocks, in pixels.
pub(crate) const BLOCK: usize = 4;

/// The least width and height of an image: a DC pattern needs 3×3 blocks.
pub const MIN_SIDE: usize = 3 * BLOCK;
