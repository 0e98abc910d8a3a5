//! Image files, folders and lists to upright pixels.
//!
//! [`list`] turns what a user names into [`Entry`]s, [`read`] turns a file into an [`Image`], and
//! [`Masks`] with [`read_mask`] finds and reads the objects drawn on it. An array takes the same
//! route as a decoded file, so the two give the same planes.
//!
//! ```
//! use micropat_image::{Plane, ReadOptions, Size, decode};
//!
//! let file = b"P3 2 1 255  255 0 0  90 90 90 "; // a red pixel and a grey one
//! let image = decode(file, ReadOptions::default())?.image;
//!
//! assert_eq!(image.size(), Size { width: 2, height: 1 });
//! assert_eq!(image.luma(), &Plane::from(ndarray::array![[76_u8, 90]]));
//! assert_eq!(image.chroma().unwrap()[1], Plane::from(ndarray::array![[255_u8, 128]]));
//! # Ok::<(), micropat_image::Error>(())
//! ```

mod align;
mod bars;
mod colour;
mod depth;
mod error;
mod formats;
mod geometry;
mod identity;
mod lighting;
mod limits;
mod list;
mod mask;
mod options;
mod planar;
mod plane;
mod read;
mod resize;
mod sample;
mod transparency;
mod whole;
mod ycbcr;

pub use depth::Guess;
pub use error::{Error, Result, Warning};
pub use formats::header::Depth;
pub use geometry::{MAX_PIXELS, Point, Region, Size};
pub use identity::{FileId, FileState};
pub use list::{Entry, Exclusions, LabelPattern, Listing, Remark, composed, list, list_excluding};
pub use mask::{Mask, Masks, read_mask};
pub use options::ReadOptions;
pub use planar::Image;
pub use plane::Plane;
pub use read::{Decoded, decode, read};
pub use sample::Sample;
pub use whole::WholeImage;
