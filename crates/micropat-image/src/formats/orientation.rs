//! EXIF's eight ways of storing a picture.

use std::io::Cursor;

use ndarray::{Array2, ArrayView2, Axis};

use super::directory::Directory;
use super::tag::Tag;
use crate::Result;
use crate::plane::packed;

/// The value of the orientation tag, 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orientation(u32);

impl Orientation {
    pub(crate) const UPRIGHT: Self = Self(1);

    /// What EXIF says, or else XMP. `None` if that is broken.
    pub(super) fn of_metadata(exif: Option<&[u8]>, xmp: &[u8]) -> Option<Self> {
        let in_exif = exif.map_or(Ok(None), |exif| {
            let mut exif = Cursor::new(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
            Directory::first(&mut exif)?.number(Tag::Orientation)
        });
        Self::choose(in_exif, || in_xmp(&String::from_utf8_lossy(xmp)))
    }

    /// The same for a TIFF, whose directory is its EXIF.
    pub(super) fn of_tiff(directory: &mut Directory) -> Option<Self> {
        Self::choose(directory.number(Tag::Orientation), || in_xmp(&directory.text(Tag::Xmp)))
    }

    fn choose(exif: Result<Option<u32>>, xmp: impl FnOnce() -> Option<u32>) -> Option<Self> {
        let value = match exif {
            Ok(value) => value.or_else(xmp).unwrap_or(1),
            Err(_) => xmp()?,
        };
        // Cameras write 0 for "unknown".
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

/// The value of `tiff:Orientation`, as an attribute or an element.
fn in_xmp(xmp: &str) -> Option<u32> {
    xmp.split("tiff:Orientation").skip(1).find_map(|rest| {
        let value = rest.trim_start().strip_prefix(['=', '>'])?;
        value.trim_start().trim_start_matches(['"', '\'']).chars().next()?.to_digit(10)
    })
}
