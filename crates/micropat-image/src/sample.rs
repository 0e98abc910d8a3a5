//! The three sample types, and the arithmetic in which they differ.

use fearless_simd::Level;
use ndarray::{Array2, ArrayView2, CowArray, Ix2};

use crate::{Plane, ycbcr};

/// A type that pixels are kept in: `u8`, `u16` or `f32`.
pub trait Sample: Arithmetic {}

impl<T: Arithmetic> Sample for T {}

/// The private side of [`Sample`].
pub trait Arithmetic: bytemuck::Pod + PartialOrd + Into<f32> + Send + Sync {
    /// The chroma of grey.
    const NEUTRAL: Self;
    /// Whether samples are fractions rather than counts.
    const FLOAT: bool = false;
    /// What one level of an 8-bit picture becomes when programs save it in this type.
    const BYTE_STEPS: &[f32];

    fn plane(samples: CowArray<'_, Self, Ix2>) -> Plane<'_>;

    /// The nearest sample.
    fn nearest(value: f32) -> Self;

    /// The mean of four samples, halves rounded up.
    fn mean(samples: [Self; 4]) -> Self;

    fn ycbcr(rgb: [Self; 3]) -> [Self; 3];

    /// Converts as many leading pixels as a faster kernel can, and says how many.
    fn ycbcr_prefix<const N: usize>(_rgb: &[[Self; 3]], _planes: &mut [&mut [Self]; N]) -> usize {
        0
    }
}

macro_rules! integer_arithmetic {
    ($wide:ty) => {
        const NEUTRAL: Self = Self::MAX / 2 + 1;

        #[inline(always)]
        fn nearest(value: f32) -> Self {
            (value + 0.5) as Self
        }

        #[inline(always)]
        fn mean([a, b, c, d]: [Self; 4]) -> Self {
            ((a as $wide + b as $wide + c as $wide + d as $wide + 2) / 4) as Self
        }

        #[inline(always)]
        fn ycbcr([r, g, b]: [Self; 3]) -> [Self; 3] {
            let [y, cb, cr] =
                ycbcr::fixed_point(r.into(), g.into(), b.into(), Self::NEUTRAL.into());
            [y as Self, cb as Self, cr as Self]
        }
    };
}

impl Arithmetic for u8 {
    const BYTE_STEPS: &[f32] = &[];

    integer_arithmetic!(u16);

    fn plane(samples: CowArray<'_, Self, Ix2>) -> Plane<'_> {
        Plane::U8(samples)
    }

    fn ycbcr_prefix<const N: usize>(rgb: &[[u8; 3]], planes: &mut [&mut [u8]; N]) -> usize {
        ycbcr::convert_bytes(Level::new(), rgb, planes)
    }
}

impl Arithmetic for u16 {
    const BYTE_STEPS: &[f32] = &[257.0, 256.0, 1.0];

    integer_arithmetic!(u32);

    fn plane(samples: CowArray<'_, Self, Ix2>) -> Plane<'_> {
        Plane::U16(samples)
    }
}

impl Arithmetic for f32 {
    const NEUTRAL: Self = 0.0;
    const FLOAT: bool = true;
    const BYTE_STEPS: &[f32] = &[1.0 / 255.0, 1.0];

    fn plane(samples: CowArray<'_, Self, Ix2>) -> Plane<'_> {
        Plane::F32(samples)
    }

    #[inline(always)]
    fn nearest(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn mean([a, b, c, d]: [Self; 4]) -> Self {
        // Pairing the diagonals gives the same sum however the image is turned or mirrored.
        (a * 0.25 + d * 0.25) + (b * 0.25 + c * 0.25)
    }

    #[inline(always)]
    fn ycbcr([r, g, b]: [Self; 3]) -> [Self; 3] {
        ycbcr::floating_point(r, g, b)
    }
}

impl Plane<'_> {
    /// The chroma of grey in a plane of this type: 128, 32768 or 0.
    pub fn neutral(&self) -> f32 {
        match self {
            Self::U8(_) => u8::NEUTRAL.into(),
            Self::U16(_) => u16::NEUTRAL.into(),
            Self::F32(_) => f32::NEUTRAL,
        }
    }
}

impl<T: Sample> From<Array2<T>> for Plane<'_> {
    fn from(samples: Array2<T>) -> Self {
        T::plane(samples.into())
    }
}

impl<'a, T: Sample> From<ArrayView2<'a, T>> for Plane<'a> {
    fn from(samples: ArrayView2<'a, T>) -> Self {
        T::plane(samples.into())
    }
}
