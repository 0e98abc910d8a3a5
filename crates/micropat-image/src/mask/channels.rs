//! From a mask file's channels to one key per pixel.

use ndarray::{ArrayView2, ArrayView3, Axis, Zip};

use super::levels::{Kind, Levels, OUTSIDE, distinct};
use super::soft;
use crate::formats::{Model, Samples};
use crate::{Error, Result, Sample, depth};

/// Above this, `f32` no longer tells whole numbers apart.
const LARGEST_LABEL: f32 = 16_777_215.0;

impl Levels {
    pub(super) fn new(samples: Samples, model: &Model) -> Result<Self> {
        match (samples, model) {
            (_, Model::Cmyk | Model::YCbCr) => {
                Err(Error::Unsupported("a CMYK or YCbCr TIFF as a mask".to_owned()))
            }
            (Samples::U8(indices), Model::Palette(palette)) => {
                Self::from_palette(indices.view(), palette)
            }
            (Samples::U8(samples), _) => Self::from_channels(samples.view()),
            (Samples::U16(samples), _) => Self::from_channels(samples.view()),
            (Samples::F32(samples), _) => Self::from_floats(samples.view()),
        }
    }

    fn from_floats(samples: ArrayView3<f32>) -> Result<Self> {
        let is_label = |value: f32| (0.0..=LARGEST_LABEL).contains(&value) && value.fract() == 0.0;
        match samples.iter().find(|&&value| !is_label(value)) {
            None => Self::from_channels(samples),
            Some(_) if samples.iter().all(|share| (0.0..=1.0).contains(share)) => {
                let bytes = samples.mapv(|share| (share * 255.0).round() as u8);
                Ok(Self { fractional: true, ..Self::from_channels(bytes.view())? })
            }
            Some(&value) => Err(Error::MaskValue(value)),
        }
    }

    fn from_channels<T: Sample>(samples: ArrayView3<T>) -> Result<Self> {
        let channels = samples.dim().2;
        let channel = |index: usize| samples.index_axis(Axis(2), index);
        let object = |key| if key == 0 { OUTSIDE } else { key };
        let mut levels = if channels < 3 || channel(0) == channel(1) && channel(1) == channel(2) {
            Self {
                keys: channel(0).mapv(|level| object(level.into() as u32)),
                kind: Kind::Grey,
                fractional: false,
            }
        } else {
            let gain = 255.0 / depth::white(samples.slice_axis(Axis(2), (..3).into()), None)?;
            let byte = |level: &T| ((*level).into() * gain + 0.5) as u8;
            let keys = Zip::from(channel(0)).and(channel(1)).and(channel(2));
            let keys = keys
                .map_collect(|r, g, b| object(u32::from_be_bytes([0, byte(r), byte(g), byte(b)])));
            Self { keys, kind: Kind::Colour, fractional: false }
        };
        if channels.is_multiple_of(2) {
            levels.apply_alpha(channel(channels - 1));
        }
        Ok(levels)
    }

    /// Puts transparent pixels outside. If the rest is all black or a picture, alpha is the mask.
    fn apply_alpha<T: Sample>(&mut self, alpha: ArrayView2<T>) {
        // Overlays are often translucent throughout, so half of the largest alpha is the edge.
        let most = alpha.fold(0.0, |most: f32, &alpha| most.max(alpha.into()));
        let visible = alpha.mapv(|alpha| alpha.into() > most / 2.0);
        if visible.iter().all(|&visible| visible) {
            return;
        }
        self.keys
            .zip_mut_with(&visible, |key, &visible| *key = if visible { *key } else { OUTSIDE });
        if distinct(&self.keys).is_empty() || soft::is_soft(self) {
            self.keys = visible.mapv(|visible| if visible { most as u32 } else { OUTSIDE });
            self.kind = Kind::Grey;
        }
    }

    fn from_palette(indices: ArrayView3<u8>, palette: &[[u8; 4]]) -> Result<Self> {
        let indices = indices.index_axis_move(Axis(2), 0);
        let entry = |index: u8| palette.get(usize::from(index)).copied().unwrap_or([0, 0, 0, 255]);
        let mut present = [false; 256];
        indices.for_each(|&index| present[usize::from(index)] = true);
        let used: Vec<u8> = (0..=255).filter(|&index| present[usize::from(index)]).collect();

        // A grey palette is a way to store grey levels, in whatever order the program chose.
        let is_grey = used.iter().map(|&index| entry(index)).all(|[r, g, b, _]| r == g && g == b);
        let is_unique =
            |&index: &u8| used.iter().all(|&other| other == index || entry(other) != entry(index));
        let by_colour = || {
            let (height, width) = indices.dim();
            let pixels = ndarray::Array3::from_shape_fn((height, width, 4), |(y, x, c)| {
                entry(indices[(y, x)])[c]
            });
            Self::from_channels(pixels.view())
        };
        if is_grey && used.iter().all(is_unique) {
            return by_colour();
        }

        // Index 0 is the background, unless an optimiser moved it: then a black or transparent
        // entry has more of the border.
        let (height, width) = indices.dim();
        let border =
            [indices.row(0), indices.row(height - 1), indices.column(0), indices.column(width - 1)];
        let on_border =
            |index: &u8| border.iter().flatten().filter(|&other| other == index).count();
        let blank =
            used.iter().copied().filter(|&index| matches!(entry(index), [0, 0, 0, _] | [.., 0]));
        let background = blank.chain([0]).max_by_key(on_border).unwrap_or(0);
        let keys = indices.mapv(|index| {
            if index == background || entry(index)[3] == 0 { OUTSIDE } else { index.into() }
        });
        let levels = Self { keys, kind: Kind::Index, fractional: false };
        if soft::is_soft(&levels) { by_colour() } else { Ok(levels) }
    }
}
