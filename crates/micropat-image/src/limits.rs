//! The sizes that an image may have, and allocation that fails with an error.

use std::str::FromStr;

use bytemuck::Zeroable;

use crate::{Error, MAX_PIXELS, Result, Size};

impl Size {
    /// This size, if an image may have it.
    pub(crate) fn checked(self) -> Result<Self> {
        match self.pixels() {
            0 => Err(Error::NoPixels(self)),
            1..=MAX_PIXELS => Ok(self),
            _ => Err(Error::TooLarge(self)),
        }
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Accepts any size that an image can have: not empty, and within the pixel limit.
    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            Some(Self { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
        };
        parse().ok_or_else(|| Error::SizeSyntax(text.to_owned()))?.checked()
    }
}

/// Zeros whose pages cost nothing until written, so a header that lies about its size is cheap.
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory(len))
}
