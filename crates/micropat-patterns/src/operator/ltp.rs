//! The Local Ternary Pattern (Tan and Triggs, 2010).

use fearless_simd::Simd;

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::rule::Rule;

/// A half of a ternary pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The neighbours that are brighter than the centre.
    Upper,
    /// The neighbours that are darker.
    Lower,
}

#[derive(Debug)]
pub(super) struct Ltp {
    threshold: f64,
    sign: f64,
}

impl Ltp {
    pub fn new(threshold: f64, side: Side) -> Result<Self> {
        require(threshold > 0.0 && threshold.is_finite(), "threshold", "above 0", threshold)?;
        Ok(Self { threshold, sign: if side == Side::Upper { 1.0 } else { -1.0 } })
    }
}

impl Rule for Ltp {
    const BITWISE: bool = true;

    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        let (sign, threshold) = (centre.filled(self.sign), centre.filled(self.threshold));
        centre.pack(
            ring.len(),
            #[inline(always)]
            |p| ((ring[p] - centre) * sign).simd_ge(threshold),
        )
    }
}
