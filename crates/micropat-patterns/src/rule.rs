//! What an operator tells the sampler.

use std::fmt::Debug;

use fearless_simd::Simd;

use crate::lanes::Lanes;
use crate::ring::Tap;

/// What a rule yields for each pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    /// One bit for each neighbour.
    Bits,
    /// A number below this one.
    Levels(u32),
    /// The bits of a real number.
    Measure,
}

/// An operator's arithmetic, on one vector of pixels.
pub(crate) trait Rule: Debug + Send + Sync {
    /// Whether each bit of a code follows from the centre and that bit's neighbour alone, which
    /// lets a large ring stay in registers.
    const BITWISE: bool = false;

    /// The rule may use `ring` as scratch. It must not fuse a multiplication that can round.
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits;

    #[inline(always)]
    fn output(&self) -> Output {
        Output::Bits
    }

    /// Whether the 24 bits of an `f32` are enough when the pixels have 8.
    fn exact_in_f32(&self) -> bool {
        true
    }

    /// A linear filter to apply to the image before the ring is sampled; empty for none.
    fn filter(&self) -> Vec<Tap> {
        Vec::new()
    }
}
