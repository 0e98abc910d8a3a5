//! Prepares a picture for a descriptor: size, lighting, colour planes and pyramid, each made once.

use std::cell::OnceCell;

use micropat_dct as dct;
use micropat_image::{Image, Mask, Plane, Point, Size};
use micropat_patterns as patterns;
use ndarray::{Array2, CowArray, Ix2};

use crate::{Error, Picture, Result, require_memory};

/// The most times that an image can be halved.
pub(crate) const MAX_LEVEL: usize = 7;

/// Halving stops short of this side, so that small images still hold a ring at every level, and
/// nothing smaller is enlarged.
const MIN_SIDE: usize = 8;

/// Correcting the lighting or mapping the energies holds about this much for each pixel.
pub(crate) const WORKING_BYTES: usize = 16;

/// The size at which a picture is described.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    Native,
    /// Exactly this size. Alignment points, where there are any, land on the anchors.
    Exact {
        size: Size,
        anchors: [Point; 2],
    },
    /// Shrunk, if it is larger, until its shorter side is this long. Under a mask that side is
    /// each object's own, so small objects keep their pixels.
    Within {
        side: usize,
        /// Whether it is first shrunk by the means of blocks, as a JPEG can be while it is decoded.
        blocks: bool,
        /// Whether flat bars round the picture are cut off, unless a mask leaves something out.
        trim: bool,
    },
}

/// What is done to a picture before any operator sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Preparation {
    pub scale: Scale,
    pub tan_triggs: bool,
    pub white: White,
}

/// Where the pixel value of white comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum White {
    /// From the recipe, which has one for the whole collection.
    Shared,
    /// From the image alone.
    Each,
    Given(f32),
}

/// A plane of YCbCr.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Component {
    Y,
    Cb,
    Cr,
}

impl Component {
    fn of<'a>(self, image: &'a Image) -> Option<Plane<'a>> {
        match self {
            Self::Y => Some(image.luma().view()),
            Self::Cb => image.chroma().map(|[cb, _]| cb.view()),
            Self::Cr => image.chroma().map(|[_, cr]| cr.view()),
        }
    }
}

/// A prepared picture, whose planes are made when they are first asked for.
pub(crate) struct Frame<'a> {
    original: Image<'a>,
    scaled: Option<Image<'static>>,
    /// Takes the place of the luma.
    corrected: Option<Plane<'static>>,
    white: f32,
    pub mask: Option<&'a Mask>,
    neutral: OnceCell<Plane<'static>>,
    /// The energy map's cells lie two levels below their plane.
    halved: [[OnceCell<Plane<'static>>; MAX_LEVEL + 2]; 3],
}

impl Preparation {
    /// The shortest side that its histograms can be computed from, if less than the image's.
    pub fn least_side(&self) -> Option<usize> {
        match self.scale {
            Scale::Native => None,
            Scale::Exact { size, .. } => Some(size.width.max(size.height)),
            Scale::Within { side, .. } => Some(side),
        }
    }

    /// The shortest side of a reduced JPEG that gives nearly the histograms of the full one.
    pub fn faithful_side(&self) -> Option<usize> {
        match self.scale {
            // A smaller picture has too few pixels to average out the decoder's rounding.
            Scale::Within { side: side @ 256.., blocks, .. } => {
                Some(side.saturating_mul(if blocks { 1 } else { 4 }))
            }
            _ => None,
        }
    }

    pub fn trims(&self) -> bool {
        matches!(self.scale, Scale::Within { trim: true, .. })
    }

    pub fn apply<'a>(&self, picture: &'a Picture) -> Result<Frame<'a>> {
        let has_no_mask = || picture.mask.is_none_or(|mask| mask.labels.iter().all(|&it| it == 1));
        let original = match self.trims() && has_no_mask() {
            true => picture.image.crop(picture.image.inside_bars())?,
            false => picture.image.view(),
        };
        let (image, from) = (&original, original.size());
        let shorter = from.width.min(from.height);
        let extent = picture.mask.map_or(shorter, |_| picture.extent.unwrap_or(0).min(shorter));
        if let Scale::Exact { size, .. } = self.scale {
            require_memory(size.width.saturating_mul(size.height).saturating_mul(WORKING_BYTES))?;
        }
        let scaled = match (self.scale, picture.points) {
            (Scale::Exact { size, anchors }, Some(points)) => {
                Some(image.align(points, anchors, size)?)
            }
            (_, Some(_)) => return Err(Error::PointsWithoutSize),
            // Enlarging would hide that there is nothing to describe.
            (Scale::Exact { size, .. }, _)
                if shorter < MIN_SIDE.min(size.width).min(size.height) =>
            {
                let (what, size) = ("enlarging needs", (from.width, from.height));
                return Err(
                    patterns::Error::TooSmall { what, size, needed: (MIN_SIDE, MIN_SIDE) }.into()
                );
            }
            (Scale::Exact { size, .. }, _) if size != from => Some(image.resize(size)?),
            (Scale::Within { side, blocks, .. }, _) if extent > side => {
                Some(shrink(image, extent, side, blocks)?)
            }
            _ => None,
        };
        if self.tan_triggs {
            require_memory(scaled.as_ref().map_or(from, Image::size).pixels() * WORKING_BYTES)?;
        }
        let white = match self.white {
            White::Given(white) => image.view().with_white(white)?.white(),
            White::Shared | White::Each => image.white(),
        };
        Ok(Frame {
            white: white / picture.exposure,
            corrected: self.tan_triggs.then(|| {
                scaled.as_ref().map_or_else(
                    || original.luma().correct_lighting(),
                    |scaled| scaled.luma().correct_lighting(),
                )
            }),
            original,
            scaled,
            mask: picture.mask,
            neutral: OnceCell::new(),
            halved: Default::default(),
        })
    }
}

/// Shrinks an image until what is `extent` pixels long in it has `side`.
fn shrink(image: &Image, extent: usize, side: usize, blocks: bool) -> Result<Image<'static>> {
    let fits = |&block: &usize| blocks && extent.div_ceil(block) >= side;
    if let Some(block) = [8, 4, 2].into_iter().find(fits) {
        let extent = extent.div_ceil(block);
        return shrink(&image.block_means(block)?, extent, side, extent > side);
    }
    let Size { width, height } = image.size();
    let [width, height] = [width, height].map(|len| (len * side + extent / 2) / extent);
    Ok(image.resize(Size { width, height })?)
}

/// A picture under each of the preparations that a descriptor's parts ask for.
pub(crate) struct Frames<'a>(Vec<(Preparation, Frame<'a>)>);

impl<'a> Frames<'a> {
    pub fn new(
        picture: &'a Picture,
        preparations: impl Iterator<Item = Preparation>,
    ) -> Result<Self> {
        let mut frames = Vec::with_capacity(1);
        for preparation in preparations {
            if frames.iter().all(|(made, _)| *made != preparation) {
                frames.push((preparation, preparation.apply(picture)?));
            }
        }
        Ok(Self(frames))
    }

    pub fn get(&self, preparation: &Preparation) -> &Frame<'a> {
        &self.0.iter().find(|(made, _)| made == preparation).expect("every part has a frame").1
    }
}

impl Frame<'_> {
    pub fn white(&self, component: Component) -> f32 {
        if component == Component::Y && self.corrected.is_some() { 255.0 } else { self.white }
    }

    /// The picture at its working size.
    pub fn image(&self) -> Image<'_> {
        self.scaled.as_ref().map_or(self.original.view(), |scaled| scaled.view())
    }

    /// The size of the planes at a level.
    pub fn size(&self, level: usize) -> Size {
        let (Size { width, height }, halvings) = (self.full_size(), self.halvings(level));
        Size { width: width >> halvings, height: height >> halvings }
    }

    fn full_size(&self) -> Size {
        self.scaled.as_ref().map_or(self.original.size(), Image::size)
    }

    fn halvings(&self, level: usize) -> usize {
        let Size { width, height } = self.full_size();
        level.min((width.min(height) / MIN_SIDE).max(1).ilog2() as usize)
    }

    /// A component at a level of the pyramid. A grey image has flat chroma.
    pub fn plane(&self, component: Component, level: usize) -> Plane<'_> {
        if let Some(above) = self.halvings(level).checked_sub(1) {
            return self.halved[component as usize][above]
                .get_or_init(|| self.plane(component, above).halve())
                .view();
        }
        let given = match (&self.corrected, &self.scaled) {
            (Some(corrected), _) if component == Component::Y => Some(corrected.view()),
            (_, Some(scaled)) => component.of(scaled),
            (_, None) => component.of(&self.original),
        };
        given.unwrap_or_else(|| {
            self.neutral.get_or_init(|| neutral_like(self.image().luma())).view()
        })
    }

    /// The mask's labels at a plane's size, and the number of objects.
    pub fn labels(&self, size: Size) -> Option<(CowArray<'_, u32, Ix2>, usize)> {
        let Mask { labels, values, .. } = self.mask?;
        let (rows, columns) = labels.dim();
        if (columns, rows) == (size.width, size.height) {
            return Some((labels.view().into(), values.len()));
        }
        let nearest = |at: usize, len: usize, old_len: usize| (2 * at + 1) * old_len / (2 * len);
        let across: Vec<_> = (0..size.width).map(|x| nearest(x, size.width, columns)).collect();
        let down: Vec<_> = (0..size.height).map(|y| nearest(y, size.height, rows)).collect();
        let scaled =
            Array2::from_shape_fn((size.height, size.width), |(y, x)| labels[[down[y], across[x]]]);
        Some((scaled.into(), values.len()))
    }
}

fn neutral_like(luma: &Plane) -> Plane<'static> {
    match luma {
        Plane::U8(samples) => Array2::from_elem(samples.dim(), luma.neutral() as u8).into(),
        Plane::U16(samples) => Array2::from_elem(samples.dim(), luma.neutral() as u16).into(),
        Plane::F32(samples) => Array2::from_elem(samples.dim(), luma.neutral()).into(),
    }
}

/// A plane as the pattern kernels take it.
pub(crate) fn for_patterns<'a>(plane: &'a Plane) -> patterns::Grey<'a> {
    match plane {
        Plane::U8(samples) => samples.view().into(),
        Plane::U16(samples) => samples.view().into(),
        Plane::F32(samples) => samples.view().into(),
    }
}

/// A plane as the DCT kernel takes it.
pub(crate) fn for_dct<'a>(plane: &'a Plane, white: f32) -> dct::Grey<'a> {
    match plane {
        Plane::U8(samples) => dct::Grey::new(samples.view(), white),
        Plane::U16(samples) => dct::Grey::new(samples.view(), white),
        Plane::F32(samples) => dct::Grey::new(samples.view(), white),
    }
}
