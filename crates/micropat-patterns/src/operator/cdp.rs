//! The Circular Derivative Pattern (Zhao, Gao and Caelli).

use fearless_simd::Simd;

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::rule::Rule;

#[derive(Debug)]
pub(super) struct Cdp {
    order: u32,
}

impl Cdp {
    pub fn new(order: u32) -> Result<Self> {
        require((2..=8).contains(&order), "order", "from 2 to 8", order)?;
        Ok(Self { order })
    }
}

impl Rule for Cdp {
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        // Outside the loop, the one difference of the usual order costs no shuffling of registers.
        differentiate(ring);
        for _ in 2..self.order {
            differentiate(ring);
        }
        // The product keeps its sign: no pixel type brings it near the underflow of its lanes.
        with_next(
            ring,
            #[inline(always)]
            |this, next| next * this,
        );
        centre.pack(
            ring.len(),
            #[inline(always)]
            |p| ring[p].simd_ge(centre.filled(0.0)),
        )
    }

    /// A second difference may round, but its sign is right; a third could not rely on it.
    fn exact_in_f32(&self) -> bool {
        self.order <= 3
    }
}

#[inline(always)]
fn differentiate<S: Simd, V: Lanes<S>>(ring: &mut [V]) {
    with_next(
        ring,
        #[inline(always)]
        |this, next| next - this,
    );
}

/// Replaces each value by a function of it and the next one round the ring.
#[inline(always)]
fn with_next<V: Copy>(ring: &mut [V], combine: impl Fn(V, V) -> V) {
    let mut next = ring[0];
    for value in ring.iter_mut().rev() {
        next = std::mem::replace(value, combine(*value, next));
    }
}
