//! What every decoder gives: samples as the file stores them, and what they mean.

use ndarray::Array3;

use super::orientation::Orientation;
use crate::limits::zeros;
use crate::{Error, Result, Size, Warning};

/// Rows × columns × channels.
pub(crate) enum Samples {
    U8(Array3<u8>),
    U16(Array3<u16>),
    F32(Array3<f32>),
}

/// What the channels are.
#[derive(PartialEq)]
pub(crate) enum Model {
    /// Grey or RGB, then perhaps alpha.
    Direct,
    /// The same, already multiplied by alpha.
    Premultiplied,
    /// Grey with white at zero, then perhaps alpha.
    Negative,
    /// Grey that a viewer was told to show through a lookup table, then perhaps alpha.
    FalseColour,
    YCbCr,
    /// Four inks, then perhaps alpha.
    Cmyk,
    /// 8-bit indices into RGBA entries.
    Palette(Vec<[u8; 4]>),
}

/// The first frame of a file, before it is interpreted as a picture or as a mask.
pub(crate) struct Raster {
    pub samples: Samples,
    pub model: Model,
    /// The largest possible sample, if the file says.
    pub white: Option<u16>,
    /// Whether the format never keeps samples exactly.
    pub lossy: bool,
    pub orientation: Orientation,
    pub warnings: Vec<Warning>,
}

impl Raster {
    pub(super) fn new(samples: Samples, model: Model) -> Self {
        Self {
            samples,
            model,
            white: None,
            lossy: false,
            orientation: Orientation::UPRIGHT,
            warnings: Vec::new(),
        }
    }

    pub(super) fn warn_if(mut self, condition: bool, warning: Warning) -> Self {
        self.warnings.extend(condition.then_some(warning));
        self
    }

    /// Sets the orientation, or warns that it could not be read.
    pub(super) fn oriented(self, orientation: Option<Orientation>) -> Self {
        Self { orientation: orientation.unwrap_or(Orientation::UPRIGHT), ..self }
            .warn_if(orientation.is_none(), Warning::BrokenExif)
    }
}

/// Gives row-major pixels their shape; their number tells how many channels they have.
pub(crate) fn interleaved<T>(size: Size, samples: Vec<T>) -> Result<Array3<T>> {
    let shape = (size.height, size.width, samples.len() / size.pixels());
    Array3::from_shape_vec(shape, samples).map_err(Error::damaged)
}

/// Spreads out samples of up to 16 bits, packed high bit first into rows that end on a byte.
pub(super) fn unpack<T>(packed: &[u8], bits: usize, per_row: usize) -> Result<Vec<T>>
where
    T: bytemuck::Zeroable + Default + TryFrom<u32>,
{
    let rows = packed.chunks_exact((per_row * bits).div_ceil(8));
    let mut samples = zeros(rows.len() * per_row)?;
    for (row, samples) in rows.zip(samples.chunks_exact_mut(per_row)) {
        let (mut bytes, mut window, mut held) = (row.iter(), 0_u32, 0);
        for sample in samples {
            while held < bits {
                window = window << 8 | bytes.next().map_or(0, |&byte| u32::from(byte));
                held += 8;
            }
            held -= bits;
            *sample = T::try_from(window >> held & ((1 << bits) - 1)).unwrap_or_default();
        }
    }
    Ok(samples)
}

/// Palette entries from RGB triples and the alpha of each index.
pub(super) fn palette(rgb: &[u8], alpha: impl Fn(usize) -> u8) -> Model {
    let entries = rgb.as_chunks().0.iter().enumerate();
    Model::Palette(entries.map(|(index, &[r, g, b])| [r, g, b, alpha(index)]).collect())
}
