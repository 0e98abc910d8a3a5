//! Runs a [`Kernel`] over panels, sixteen pairs of rows at a time.
//!
//! Queries go four at a time against four gallery rows, so that each load serves four sums. Those
//! left over go alone, reading the gallery in order, as memory likes best. Either way sixteen
//! vectors of partial sums fold into one vector of totals, which keeps short rows cheap, and every
//! pair is summed in the same order.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u8x64};

use crate::kernel::{CHUNK, Kernel, SIDE, TILE};
use crate::panel::Panel;

/// How far ahead of its reading a lone query asks for memory, in bytes.
const LOOK_AHEAD: usize = 8 << 10;

/// The most chunks asked for at once; a longer burst stalls the arithmetic.
const MAX_BURST: usize = 16;

/// A loop over `0..SIDE`, written out: sums stay in registers only if every index is a constant.
macro_rules! each {
    ($i:ident => $body:expr) => { each!($i in [0 1 2 3] => $body) };
    ($i:ident in [$($value:literal)*] => $body:expr) => { [$({ let $i: usize = $value; $body }),*] };
}

/// Sums every query against every gallery row, into one line of `gallery.padded_len()` per query.
/// If the kernel has [`Kernel::NORMS`], one such line of `norms` gets each gallery row against itself.
pub fn sum_pairs<K: Kernel>(
    level: Level,
    queries: Panel,
    gallery: Panel,
    sums: &mut [f32],
    norms: &mut [f32],
) {
    let line = gallery.padded_len();
    let squared = match gallery.len() {
        ..SIDE => 0,
        _ => queries.len() / SIDE * SIDE,
    };
    // Norms come with a line, so the last query takes one even if the squares cover it.
    let first_alone = squared.min(queries.len() - usize::from(K::NORMS));
    if squared > 0 {
        dispatch!(level, simd => sum_squares::<_, K>(simd, queries, gallery, sums));
    }
    for (query, sums) in sums.chunks_exact_mut(line).enumerate().skip(first_alone) {
        let query = queries.row(query);
        // A copy of a one-chunk query stays in registers, and its rows need no loop of their own.
        dispatch!(level, simd => match <[u8; CHUNK]>::try_from(query) {
            Ok(short) => sum_line::<_, K>(simd, &short, gallery, sums, norms),
            _ => sum_line::<_, K>(simd, query, gallery, sums, norms),
        });
    }
}

#[inline(always)]
fn sum_line<S: Simd, K: Kernel>(
    simd: S,
    query: &[u8],
    gallery: Panel,
    sums: &mut [f32],
    norms: &mut [f32],
) {
    let zero = K::Sum::<S>::from_bytes(u8x64::splat(simd, 0));
    let (mut partial_sums, mut partial_norms) = ([zero; TILE], [zero; TILE]);
    let (width, chunks) = (query.len(), query.as_chunks().0);
    let lines = sums.as_chunks_mut::<TILE>().0.iter_mut().zip(norms.as_chunks_mut::<TILE>().0);
    for (mut rows, (sums, norms)) in gallery.bytes().chunks(TILE * width).zip(lines) {
        for index in 0..TILE {
            let Some(row) = rows.split_off(..width) else {
                break;
            };
            let (mut sum, mut norm) = (zero, zero);
            for (a, b) in chunks.iter().zip(row.as_chunks().0) {
                prefetch(simd, b.as_ptr().wrapping_add(LOOK_AHEAD));
                let (a, b) = (load(simd, a), load(simd, b));
                sum += K::term(a, b);
                norm += K::term(b, b);
            }
            if !width.is_multiple_of(CHUNK) {
                prefetch(simd, row.as_ptr_range().end.wrapping_add(LOOK_AHEAD));
                let (a, b) = (load_tail(simd, query), load_tail(simd, row));
                sum += K::term(a, b);
                norm += K::term(b, b);
            }
            partial_sums[index] = sum;
            if K::NORMS {
                partial_norms[index] = norm;
            }
        }
        totals::<S, K>(&partial_sums).store_slice(sums);
        if K::NORMS {
            totals::<S, K>(&partial_norms).store_slice(norms);
        }
    }
}

/// Covers whole fours of queries. The last tile of a line may overlap the one before it.
#[inline(always)]
fn sum_squares<S: Simd, K: Kernel>(simd: S, queries: Panel, gallery: Panel, sums: &mut [f32]) {
    let line = gallery.padded_len();
    // Each tile asks for its share of the memory after this panel, which is likely to come next.
    let tiles = queries.len() / SIDE * gallery.len().div_ceil(SIDE);
    let share = gallery.bytes().len().div_ceil(CHUNK * tiles).min(MAX_BURST);
    let mut ahead = gallery.bytes().as_ptr_range().end;

    let width = gallery.row(0).len();
    for (index, lines) in sums.chunks_exact_mut(SIDE * line).enumerate() {
        let a = four_rows(queries, index * SIDE, width);
        for tile in 0..gallery.len().div_ceil(SIDE) {
            for _ in 0..share {
                prefetch(simd, ahead);
                ahead = ahead.wrapping_add(CHUNK);
            }
            let first = (tile * SIDE).min(gallery.len() - SIDE);
            let totals = square::<S, K>(simd, a, four_rows(gallery, first, width));
            each!(i => lines[i * line + first..][..SIDE].copy_from_slice(&totals.as_slice()[i * SIDE..][..SIDE]));
        }
    }
}

#[inline(always)]
fn four_rows(panel: Panel<'_>, first: usize, width: usize) -> [&[u8]; SIDE] {
    let (a, rest) = panel.bytes()[first * width..].split_at(width);
    let (b, rest) = rest.split_at(width);
    let (c, rest) = rest.split_at(width);
    [a, b, c, &rest[..width]]
}

/// The sums of each row of `a` in turn against every row of `b`.
#[inline(always)]
fn square<S: Simd, K: Kernel>(simd: S, a: [&[u8]; SIDE], b: [&[u8]; SIDE]) -> f32x16<S> {
    let width = a[0].len();
    let mut sums = [K::Sum::<S>::from_bytes(u8x64::splat(simd, 0)); TILE];
    for chunk in 0..width / CHUNK {
        let a = each!(i => load(simd, &a[i].as_chunks().0[chunk]));
        let b = each!(j => load(simd, &b[j].as_chunks().0[chunk]));
        each!(i => each!(j => sums[i * SIDE + j] += K::term(a[i], b[j])));
    }
    if !width.is_multiple_of(CHUNK) {
        let a = each!(i => load_tail(simd, a[i]));
        let b = each!(j => load_tail(simd, b[j]));
        each!(i => each!(j => sums[i * SIDE + j] += K::term(a[i], b[j])));
    }
    totals::<S, K>(&sums)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, chunk: &[u8; CHUNK]) -> u8x64<S> {
    u8x64::load_array_ref(simd, chunk)
}

/// The last chunk's worth of a row, with zeros for the bytes that its whole chunks cover.
#[inline(always)]
pub fn load_tail<S: Simd>(simd: S, row: &[u8]) -> u8x64<S> {
    const MASKS: &[u8] = [[0; CHUNK], [u8::MAX; CHUNK]].as_flattened();
    let fresh = u8x64::from_slice(simd, &MASKS[row.len() % CHUNK..][..CHUNK]);
    u8x64::from_slice(simd, &row[row.len() - CHUNK..]) & fresh
}

/// Lane `i` is the total of `sums[i]`.
#[inline(always)]
fn totals<S: Simd, K: Kernel>(sums: &[K::Sum<S>; TILE]) -> f32x16<S> {
    let [a, b, c, d] = each!(i => {
        let [a, b, c, d] = each!(j => sums[i * SIDE + j]);
        match K::EVEN_LANES_ONLY {
            true => fold(a.unzip_low(b), c.unzip_low(d)),
            false => fold(fold(a, b), fold(c, d)),
        }
    });
    K::to_float(fold(fold(a, b), fold(c, d)))
}

/// Adds neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn fold<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

/// A hint that reads nothing, so any address will do.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<S: Simd>(simd: S, address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(token: Sse2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T0>(address.cast());
            }
        );
        hint(token, address);
    }
}
