//! What the columns of a vector mean.

use micropat_image::Size;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The cells of each histogram, which with `cell=` depend on the image's size. Vectors are
/// comparable only if they have one layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Across and down, for each channel.
    pub(crate) cells: Vec<(usize, usize)>,
}

impl Layout {
    /// Fails unless the image called `name`, which has the layout `other`, can be compared with
    /// the images of this one.
    pub fn require(&self, other: &Self, name: impl FnOnce() -> String) -> Result<()> {
        let size = |&(width, height): &(usize, usize)| Size { width, height };
        match self.cells.iter().zip(&other.cells).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => {
                Err(Error::MixedCells { name: name(), found: size(theirs), expected: size(ours) })
            }
            None => Ok(()),
        }
    }
}
