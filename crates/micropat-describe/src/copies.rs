//! Altered copies of a picture, such as people bring as queries.

use micropat_image::{Image, Point, Region, Size};
use ndarray::{ArrayViewMut2, Axis, Zip, s};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Makes a copy, of a random strength, unless the picture is too small.
type Alter = fn(&Image, &mut ChaCha8Rng) -> Option<Image<'static>>;

/// A kind of copy.
#[derive(Debug)]
pub struct Alteration {
    alter: Alter,
    /// How much it counts, where the four quarters of the picture have 1 together.
    pub weight: f32,
    /// Whether a part of the picture shows the change as well as the whole does.
    pub(crate) is_local: bool,
    /// Whether everything stays in its place, so that a mask still fits.
    pub(crate) keeps_framing: bool,
}

impl Alteration {
    /// A copy whose strength `seed` decides; none if the picture is too small.
    pub fn apply(&self, image: &Image, seed: u64) -> Option<Image<'static>> {
        (self.alter)(image, &mut ChaCha8Rng::seed_from_u64(seed))
    }

    const fn retouch(weight: f32, alter: Alter) -> Self {
        Self { alter, weight, is_local: true, keeps_framing: true }
    }

    const fn shrink(weight: f32, alter: Alter) -> Self {
        Self { alter, weight, is_local: false, keeps_framing: true }
    }

    const fn crop(weight: f32, alter: Alter) -> Self {
        Self { alter, weight, is_local: false, keeps_framing: false }
    }

    const fn warp(weight: f32, alter: Alter) -> Self {
        Self { alter, weight, is_local: true, keeps_framing: false }
    }
}

/// The copies that `whiten:robust=true` learns from. Neighbours differ, since a picture of a large
/// collection gets only a few kinds in a row.
pub const ALTERATIONS: [Alteration; 13] = [
    Alteration::retouch(0.6, |image, rng| Some(dimmed(image, rng.random_range(0.62..0.9)))),
    Alteration::shrink(0.2, |image, rng| scaled(image, rng.random_range(0.65..0.85))),
    Alteration::crop(0.2, |image, rng| {
        Some(cropped(image, rng.random_range(0.33..0.6), rng)?.into_owned())
    }),
    Alteration::warp(0.12, |image, rng| zoomed(image, rng.random_range(0.62..0.85), rng)),
    Alteration::retouch(0.32, |image, rng| Some(tinted(image, rng))),
    Alteration::shrink(0.06, |image, rng| scaled(image, rng.random_range(0.4..0.6))),
    Alteration::retouch(0.12, |image, rng| Some(blurred(image, rng.random_range(0.15..0.3)))),
    Alteration::retouch(0.064, |image, _| Some(grey(image))),
    Alteration::crop(0.3, |image, rng| {
        Some(cropped(image, rng.random_range(0.6..0.8), rng)?.into_owned())
    }),
    Alteration::shrink(0.06, |image, rng| scaled(image, rng.random_range(0.22..0.4))),
    Alteration::retouch(0.08, |image, rng| Some(noisy(image, rng))),
    Alteration::warp(0.06, |image, rng| zoomed(image, rng.random_range(0.42..0.62), rng)),
    Alteration::warp(0.04, |image, rng| {
        let zoomed = zoomed(image, rng.random_range(0.7..0.95), rng)?;
        Some(noisy(&tinted(&blurred(&zoomed, 0.25), rng), rng))
    }),
];

/// Another box that a detector might have drawn round the same thing.
#[derive(Clone, Copy)]
pub(crate) enum Framing {
    Mirrored,
    /// With these shares cut off at the left, top, right and bottom.
    Cut([f64; 4]),
}

/// The copies that `lda:robust=true` learns from. Their weights are relative to a real image's.
pub(crate) const REFRAMINGS: [(Framing, f32); 5] = [
    (Framing::Mirrored, 0.25),
    (Framing::Cut([0.08, 0.0, 0.0, 0.0]), 0.125),
    (Framing::Cut([0.0, 0.08, 0.0, 0.0]), 0.125),
    (Framing::Cut([0.0, 0.0, 0.08, 0.0]), 0.125),
    (Framing::Cut([0.0, 0.0, 0.0, 0.08]), 0.125),
];

pub(crate) fn reframed<'a>(image: &'a Image, framing: Framing) -> Option<Image<'a>> {
    let Framing::Cut(shares) = framing else {
        return Some(image.edited(|_, mut levels| {
            let original = levels.to_owned();
            levels.assign(&original.slice(s![.., ..;-1]));
        }));
    };
    let [left, top, right, bottom] = shares.map(|share| share_of(image.size(), share));
    let Size { width, height } = image.size();
    let (width, height) = (width - left.width - right.width, height - top.height - bottom.height);
    image.crop(Region { x: left.width, y: top.height, width, height }).ok()
}

/// The largest central square that is still inside after a turn of 30°, which no ring repeats in.
pub(crate) fn turned(image: &Image) -> Option<Image<'static>> {
    let Size { width, height } = image.size();
    let (sin, cos) = 30f64.to_radians().sin_cos();
    let side = (width.min(height) as f64 / (sin + cos)) as usize;
    let (x, y, middle) = (width as f64 / 2.0, height as f64 / 2.0, side as f64 / 2.0);
    let from = [Point { x, y }, Point { x: x + cos, y: y + sin }];
    let to = [Point { x: middle, y: middle }, Point { x: middle + 1.0, y: middle }];
    image.align(from, to, Size { width: side, height: side }).ok()
}

pub(crate) fn scaled(image: &Image, factor: f64) -> Option<Image<'static>> {
    image.resize(share_of(image.size(), factor)).ok()
}

fn cropped<'a>(image: &'a Image, share: f64, rng: &mut ChaCha8Rng) -> Option<Image<'a>> {
    let (all, Size { width, height }) = (image.size(), share_of(image.size(), share));
    let [x, y] = [all.width - width, all.height - height].map(|most| rng.random_range(0..=most));
    image.crop(Region { x, y, width, height }).ok()
}

fn zoomed(image: &Image, share: f64, rng: &mut ChaCha8Rng) -> Option<Image<'static>> {
    cropped(image, share, rng)?.resize(image.size()).ok()
}

fn share_of(Size { width, height }: Size, share: f64) -> Size {
    let [width, height] = [width, height].map(|len| (len as f64 * share) as usize);
    Size { width, height }
}

fn dimmed(image: &Image, gain: f32) -> Image<'static> {
    image.edited(|_, mut levels| levels *= gain)
}

fn grey(image: &Image) -> Image<'static> {
    image.edited(|plane, mut levels| levels *= if plane == 0 { 1.0 } else { 0.0 })
}

/// With another gamma and a colour cast.
fn tinted(image: &Image, rng: &mut ChaCha8Rng) -> Image<'static> {
    let gamma = rng.random_range(0.75..1.3);
    let cast: [f32; 3] = std::array::from_fn(|_| rng.random_range(-9.0..9.0));
    image.edited(|plane, mut levels| match plane {
        0 => levels.mapv_inplace(|level| 255.0 * (level.max(0.0) / 255.0).powf(gamma)),
        _ => levels += cast[plane],
    })
}

/// Each pixel takes this share from either neighbour, across and then down.
fn blurred(image: &Image, share: f32) -> Image<'static> {
    let along = |mut levels: ArrayViewMut2<f32>, axis| {
        let slopes = levels.diff(1, axis) * share;
        for (range, sign) in [((..-1).into(), 1.0), ((1..).into(), -1.0)] {
            Zip::from(levels.slice_axis_mut(axis, range))
                .and(&slopes)
                .for_each(|level, slope| *level += sign * slope);
        }
    };
    image.edited(|plane, mut levels| {
        if plane == 0 && levels.nrows().min(levels.ncols()) > 1 {
            along(levels.view_mut(), Axis(1));
            along(levels, Axis(0));
        }
    })
}

fn noisy(image: &Image, rng: &mut ChaCha8Rng) -> Image<'static> {
    let (mut bytes, most) = (vec![0_u8; image.size().pixels()], rng.random_range(3.0..9.0));
    rng.fill(&mut bytes[..]);
    image.edited(|plane, levels| {
        let noise = bytes.iter().map(|&byte| (f32::from(byte) / 127.5 - 1.0) * most);
        if plane == 0 {
            levels.into_iter().zip(noise).for_each(|(level, noise)| *level += noise);
        }
    })
}
