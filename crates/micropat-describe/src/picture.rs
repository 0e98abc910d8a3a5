//! The unit of work: a whole image, a box or a tile.

use micropat_image::{Image, Mask, Point, Region, Warning};

/// The pixels that are described together.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    /// A whole image, a box or a tile.
    pub image: Image<'a>,
    /// The two points by which it is aligned.
    pub points: Option<[Point; 2]>,
    /// Its objects, each of which gets a row.
    pub mask: Option<&'a Mask>,
    /// Under a mask, the shorter side that `within` limits. Without one, nothing is shrunk.
    pub extent: Option<usize>,
    /// Below 1, thresholds and levels see the picture as that much darker.
    pub exposure: f32,
    /// How many pictures are taken from its image: more than one if it is a tile.
    pub among: usize,
    /// What the user should know about its file.
    pub warnings: &'a [Warning],
}

impl<'a> From<&'a Image<'_>> for Picture<'a> {
    fn from(image: &'a Image) -> Self {
        Self {
            image: image.view(),
            points: None,
            mask: None,
            extent: None,
            exposure: 1.0,
            among: 1,
            warnings: &[],
        }
    }
}

/// What one vector describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The position among its collection's inputs.
    pub input: usize,
    /// The tile or box, in the pixels of the whole image.
    pub region: Option<Region>,
    /// The object of the mask.
    pub object: Option<Object>,
    /// Whether the picture is one colour all over, so that its vector says nothing about it.
    pub flat: bool,
}

/// An object in a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its grey level or palette index.
    pub value: u32,
    /// Its area.
    pub pixels: usize,
}
