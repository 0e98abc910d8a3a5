//! The variance of the ring: VAR in Ojala, Pietikäinen and Mäenpää (2002).

use fearless_simd::Simd;

use crate::lanes::Lanes;
use crate::rule::{Output, Rule};

#[derive(Debug)]
pub(super) struct Variance;

impl Rule for Variance {
    /// Measured from the first neighbour, so that a flat ring gives exactly 0.
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        let (mut sum, mut squares) = (centre.filled(0.0), centre.filled(0.0));
        for &neighbour in ring.iter() {
            let rise = neighbour - ring[0];
            sum += rise;
            squares += rise * rise;
        }
        let count = centre.filled(ring.len() as f64);
        ((squares - sum * sum / count) / count).to_bits()
    }

    #[inline(always)]
    fn output(&self) -> Output {
        Output::Measure
    }
}
