//! The Local Binary Pattern (Ojala, Pietikäinen and Mäenpää, 2002).

use fearless_simd::Simd;

use crate::lanes::Lanes;
use crate::rule::Rule;

#[derive(Debug)]
pub(super) struct Lbp;

impl Rule for Lbp {
    const BITWISE: bool = true;

    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        centre.pack(
            ring.len(),
            #[inline(always)]
            |p| ring[p].simd_ge(centre),
        )
    }
}
