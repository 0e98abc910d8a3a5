//! The 4×4 block, and the steps of its transform with a block in each lane.

use fearless_simd::prelude::*;

/// The side of the descriptor's blocks, in pixels.
pub(crate) const BLOCK: usize = 4;

/// The least width and height of an image: a DC pattern needs 3×3 blocks.
pub const MIN_SIDE: usize = 3 * BLOCK;

/// Rows are padded to a multiple of the widest vector's lanes.
pub(crate) const MAX_LANES: usize = 16;

/// The four columns of the blocks that start a line of pixels.
#[inline(always)]
pub(crate) fn columns_of<S: Simd>(simd: S, line: &[f32]) -> [S::f32s; 4] {
    let lanes = S::f32s::LEN;
    let line = &line[..BLOCK * lanes];
    let a = S::f32s::from_slice(simd, &line[..lanes]);
    let b = S::f32s::from_slice(simd, &line[lanes..2 * lanes]);
    let c = S::f32s::from_slice(simd, &line[2 * lanes..3 * lanes]);
    let d = S::f32s::from_slice(simd, &line[3 * lanes..]);
    let ((even_ab, odd_ab), (even_cd, odd_cd)) = (a.deinterleave(b), c.deinterleave(d));
    let ((x0, x2), (x1, x3)) = (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
    [x0, x1, x2, x3]
}

/// Twice the orthonormal four-point DCT-II. At this scale the even terms of whole numbers are exact.
#[inline(always)]
pub(crate) fn dct4<S: Simd>([a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
    const NEAR: f32 = 1.306_563; // √2 cos(π/8)
    const FAR: f32 = 0.541_196_1; // √2 cos(3π/8)
    let (outer_sum, inner_sum, outer, inner) = (a + d, b + c, a - d, b - c);
    [
        outer_sum + inner_sum,
        outer * NEAR + inner * FAR,
        outer_sum - inner_sum,
        outer * FAR - inner * NEAR,
    ]
}
