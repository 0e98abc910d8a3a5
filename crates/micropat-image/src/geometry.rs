//! Sizes, boxes and points. x runs to the right and y down, from the top left pixel.

use std::fmt;

/// The most pixels that an image may have. A larger file is refused from its header.
pub const MAX_PIXELS: usize = 1_000_000_000;

/// A size in pixels, written `88x112` with the width first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// The size of an array whose shape starts with rows and columns.
    pub(crate) fn of(shape: &[usize]) -> Self {
        Self { width: shape[1], height: shape[0] }
    }

    /// The size that a file's header gives.
    pub(crate) fn declared((width, height): (u32, u32)) -> Self {
        Self { width: width as usize, height: height as usize }
    }

    /// Width × height, saturating.
    pub fn pixels(self) -> usize {
        self.width.saturating_mul(self.height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A box of whole pixels, written `x,y,width,height`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Region {
    /// One of the four quarters of an image, row by row. An odd last row or column is in none.
    pub fn quarter(of: Size, index: usize) -> Self {
        let (width, height) = (of.width / 2, of.height / 2);
        Self { x: index % 2 * width, y: index / 2 * height, width, height }
    }

    /// Whether the box has pixels, all of them inside an image of this size.
    pub(crate) fn fits(self, size: Size) -> bool {
        (1..=size.width.saturating_sub(self.x)).contains(&self.width)
            && (1..=size.height.saturating_sub(self.y)).contains(&self.height)
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

/// A position in pixels; (0, 0) is the centre of the top left pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    /// The distance to the right.
    pub x: f64,
    /// The distance down.
    pub y: f64,
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
