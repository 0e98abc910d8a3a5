//! The magnitude pattern of the Completed LBP (Guo, Zhang and Zhang, 2010).

use fearless_simd::Simd;

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::rule::Rule;

#[derive(Debug)]
pub(super) struct Magnitude {
    threshold: f64,
}

impl Magnitude {
    pub fn new(threshold: f64) -> Result<Self> {
        require(threshold >= 0.0 && threshold.is_finite(), "threshold", "at least 0", threshold)?;
        Ok(Self { threshold })
    }
}

impl Rule for Magnitude {
    const BITWISE: bool = true;

    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        at_least(centre.filled(self.threshold), centre, ring)
    }
}

/// The threshold is each pixel's own deviation.
#[derive(Debug)]
pub(super) struct LocalMagnitude;

impl Rule for LocalMagnitude {
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        at_least(centre.spread(ring) / centre.filled(ring.len() as f64), centre, ring)
    }
}

#[inline(always)]
fn at_least<S: Simd, V: Lanes<S>>(threshold: V, centre: V, ring: &[V]) -> V::Bits {
    centre.pack(
        ring.len(),
        #[inline(always)]
        |p| (ring[p] - centre).abs().simd_ge(threshold),
    )
}
