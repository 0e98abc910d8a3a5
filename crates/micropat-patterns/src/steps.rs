//! The steps in which kernels walk through their buffers.

use fearless_simd::Simd;

use crate::lanes::Lanes;

/// In bytes, which is also the length of the longest vector.
pub(crate) const CACHE_LINE: usize = 64;

/// Rows are worked through this many pixels at a time.
pub(crate) const STEP: usize = 16;

/// The most vectors in flight, over which the cost of looking up a neighbour's taps is spread.
pub(crate) const UNROLL: usize = 8;

/// The vectors in flight. The levels with the widest vectors have twice the registers.
pub(crate) const fn in_flight<V>() -> usize {
    if size_of::<V>() == CACHE_LINE { UNROLL } else { UNROLL / 2 }
}

/// Kernels work in whole steps, so buffers need this much room past their last pixel.
pub(crate) const SLACK: usize = 16 * UNROLL;

#[inline(always)]
pub(crate) fn vector<S: Simd, V: Lanes<S>>(simd: S, pixels: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &pixels[at..at + V::LEN])
}

/// `out[i] = map(row[i])` in whole vectors. The last one overlaps the one before it, since a
/// scalar tail would cost a short row more than all the rest.
#[inline(always)]
pub(crate) fn map_row<T: Copy, U: Copy>(row: &[T], out: &mut [U], map: impl Fn(T) -> U) {
    let Some(last) = row.len().checked_sub(STEP) else {
        return out.iter_mut().zip(row).for_each(|(out, &value)| *out = map(value));
    };
    let step = |out: &mut [U], at: usize| {
        let values: [T; STEP] = row[at..at + STEP].try_into().expect("a whole step");
        out[at..at + STEP].copy_from_slice(&values.map(&map));
    };
    // A loop over chunks would be vectorised across them, with slow gathers.
    let mut at = 0;
    while at < last {
        step(out, at);
        at += STEP;
    }
    step(out, last);
}
