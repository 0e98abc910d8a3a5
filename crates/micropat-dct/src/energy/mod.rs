//! The energy map: how much of each spatial frequency an image has, cell by cell.
//!
//! ```
//! use micropat_dct::Grey;
//! use micropat_dct::energy::{Energies, MEAN};
//! use ndarray::Array2;
//!
//! let stripes = Array2::from_shape_fn((32, 64), |(_, x)| [0_u8, 200][x % 2]);
//! let map = Energies::new().map(Grey::from(stripes.view()))?;
//! assert_eq!(map.dim(), (18, 8, 16));
//!
//! // Upright stripes have energy across, in channel 3, and none down, in channel 12.
//! assert_eq!(map[[MEAN, 4, 4]], 100.0);
//! assert!(map[[3, 4, 4]] > 100_000.0 && map[[12, 4, 4]] == 0.0);
//! # Ok::<(), micropat_dct::Error>(())
//! ```
//!
//! # Method
//!
//! The orthonormal DCT-II is taken of overlapping 4×4 blocks. A *cell* is 4×4 pixels, and has the
//! blocks whose second pixel in their second row lies in it. The image is mirrored at its edges.
//! It has ⌊width / 4⌋ × ⌊height / 4⌋ cells, and at least one each way. With white at 255, the
//! channels are these means over a cell's blocks:
//!
//! | Channel | The mean of |
//! |---|---|
//! | 0 | The block's pixels |
//! | 4v + u, from 1 to 15 | The squared coefficient of frequency v down and u across |
//! | 16, 17 | The squared response to a bright spot, and to a dark one |
//!
//! A block's spot response is (3 × its four inner pixels − its twelve outer ones) / √48, which has
//! the norm of a coefficient. Its sign says whether the spot is bright or dark.
//!
//! Results are the same at every SIMD level.

mod kernel;
mod statistics;

use fearless_simd::{Level, dispatch};
use ndarray::{Array1, Array2, Array3, ArrayView2};

pub use self::kernel::{CHANNELS, MEAN};
use crate::block::BLOCK;
use crate::{Error, Grey, Result};

/// Makes energy maps, and sums them up.
#[derive(Clone, Copy, Debug)]
pub struct Energies {
    level: Level,
    is_sparse: bool,
}

impl Default for Energies {
    fn default() -> Self {
        Self::new()
    }
}

impl Energies {
    /// With a block at every pixel, and the best SIMD level of this processor.
    pub fn new() -> Self {
        Self { level: Level::new(), is_sparse: false }
    }

    /// With a block at every second pixel of every second row, for a quarter of the arithmetic.
    pub fn sparse(self, is_sparse: bool) -> Self {
        Self { is_sparse, ..self }
    }

    /// At another SIMD level.
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Channels × rows × columns of cells.
    pub fn map(&self, image: Grey) -> Result<Array3<f32>> {
        image.validate_from(1)?;
        let (height, width) = image.dim();
        let mut map = Array3::zeros((CHANNELS, (height / BLOCK).max(1), (width / BLOCK).max(1)));
        dispatch!(self.level, simd => match self.is_sparse {
            true => kernel::fill::<_, 2>(simd, &image, &mut map),
            false => kernel::fill::<_, 1>(simd, &image, &mut map),
        });
        Ok(map)
    }

    /// Replaces each value x by ln(1 + x / `floor`), to within 10⁻⁵. The floor hides what is
    /// weaker than itself, such as noise. Values below 0 count as 0.
    pub fn compress(&self, values: &mut [f32], floor: f32) {
        dispatch!(self.level, simd => statistics::compress(simd, values, floor));
    }

    /// The mean of each channel, and the covariance of each two, for channels × cells.
    pub fn moments(&self, cells: ArrayView2<f32>) -> Result<(Array1<f32>, Array2<f32>)> {
        if cells.is_empty() {
            return Err(Error::parameter("the number of cells", 0, "at least 1"));
        }
        Ok(dispatch!(self.level, simd => statistics::moments(simd, cells)))
    }
}
