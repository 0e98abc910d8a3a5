//! EXIF's eight ways of storing a picture.

use std::io::Cursor;

use ndarray::{Array2, ArrayView2, Axis};
use tiff::tags::Tag;

use super::directory::Directory;
use crate::plane::packed;

/// The value of the orientation tag, 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orientation(u16);

impl Orientation {
    pub(crate) const UPRIGHT: Self = Self(1);

    /// `None` if the data is broken.
    pub(super) fn from_exif(exif: &[u8]) -> Option<Self> {
        let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
        Self::from_directory(&Directory::read(&mut Cursor::new(exif)).ok()?)
    }

    /// `None` if the tag has no meaning. Cameras write 0 for "unknown".
    pub(super) fn from_directory(directory: &Directory) -> Option<Self> {
        let value = directory.value(Tag::Orientation).unwrap_or(0);
        (value <= 8).then_some(Self(value.max(1)))
    }

    /// An upright copy.
    pub(crate) fn apply<T: bytemuck::Pod>(self, mut stored: ArrayView2<T>) -> Array2<T> {
        if self.0 >= 5 {
            stored.swap_axes(0, 1);
        }
        if matches!(self.0, 2 | 3 | 6 | 7) {
            stored.invert_axis(Axis(1));
        }
        if matches!(self.0, 3 | 4 | 7 | 8) {
            stored.invert_axis(Axis(0));
        }
        packed(stored)
    }
}
