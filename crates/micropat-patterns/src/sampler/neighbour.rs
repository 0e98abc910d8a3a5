//! Interpolates one neighbour of a run of pixels.

use fearless_simd::Simd;

use crate::block::Block;
use crate::lanes::{Lanes, Real};
use crate::ring::Tap;
use crate::steps::{CACHE_LINE, in_flight, vector};

/// A neighbour's place in a block's copy. Offsets are narrow, so that each needs one bounds check.
pub(super) enum Neighbour<F> {
    Whole(u32),
    Between {
        /// In the order of [`Ring::taps`](crate::Ring::taps), which is the order of the sum.
        offsets: [u32; 4],
        weights: [F; 4],
        /// Whether the inner pixel of a row is its right one.
        western: bool,
        /// Whether the second tap is in the outer row.
        steep: bool,
    },
}

impl<F: Real> Neighbour<F> {
    pub fn new(taps @ &[inner, along, across, outer]: &[Tap; 4], block: &Block) -> Self {
        let offset = |tap: Tap| block.offset(tap.row, tap.column) as u32;
        match taps.iter().find(|tap| tap.weight == 1.0) {
            Some(&tap) => Self::Whole(offset(tap)),
            None => Self::Between {
                offsets: taps.map(offset),
                weights: taps.map(|tap| F::of(tap.weight)),
                western: outer.column < inner.column,
                steep: along.row != inner.row || across.column != inner.column,
            },
        }
    }

    /// Hands `take` the number and the samples of each vector [`in_flight`] from the start of `pixels`.
    #[inline(always)]
    pub fn sample<S: Simd, V: Lanes<S, Element = F>>(
        &self,
        simd: S,
        pixels: &[F],
        mut take: impl FnMut(usize, V),
    ) {
        let run = |offset: u32| {
            &pixels[offset as usize..offset as usize + (in_flight::<V>() + 1) * V::LEN]
        };
        match *self {
            Self::Whole(offset) => {
                let pixels = run(offset);
                for n in 0..in_flight::<V>() {
                    take(n, vector(simd, pixels, n * V::LEN));
                }
            }
            Self::Between { offsets: [a, b, c, d], weights, .. } if size_of::<V>() < CACHE_LINE => {
                let (a, b, c, d) = (run(a), run(b), run(c), run(d));
                for n in 0..in_flight::<V>() {
                    let at = n * V::LEN;
                    let taps = [
                        vector(simd, a, at),
                        vector(simd, b, at),
                        vector(simd, c, at),
                        vector(simd, d, at),
                    ];
                    take(n, blend(taps, weights));
                }
            }
            Self::Between { offsets: [a, b, c, d], weights, western, steep } => {
                match (western, steep) {
                    (false, false) => shifting(simd, [run(a), run(c)], [0, 1, 2, 3], weights, take),
                    (false, true) => shifting(simd, [run(a), run(b)], [0, 2, 1, 3], weights, take),
                    (true, false) => shifting(simd, [run(b), run(d)], [1, 0, 3, 2], weights, take),
                    (true, true) => shifting(simd, [run(c), run(d)], [1, 3, 0, 2], weights, take),
                }
            }
        }
    }
}

/// A vector as long as a cache line nearly always straddles two, so loads are the limit. This loads
/// only the left pixels of each square of four, and shifts them along for the right ones.
/// `order` gives each tap's place in the square, row by row.
#[inline(always)]
fn shifting<S: Simd, V: Lanes<S>>(
    simd: S,
    [inner, outer]: [&[V::Element]; 2],
    [a, b, c, d]: [usize; 4],
    weights: [V::Element; 4],
    mut take: impl FnMut(usize, V),
) {
    let mut left: [V; 2] = [vector(simd, inner, 0), vector(simd, outer, 0)];
    for n in 0..in_flight::<V>() {
        let at = (n + 1) * V::LEN;
        let next = [vector(simd, inner, at), vector(simd, outer, at)];
        let square = [left[0], left[0].slide::<1>(next[0]), left[1], left[1].slide::<1>(next[1])];
        take(n, blend([square[a], square[b], square[c], square[d]], weights));
        left = next;
    }
}

#[inline(always)]
fn blend<S: Simd, V: Lanes<S>>([a, b, c, d]: [V; 4], weights: [V::Element; 4]) -> V {
    let sum = b.mul_add(weights[1], a * weights[0]);
    d.mul_add(weights[3], c.mul_add(weights[2], sum))
}
