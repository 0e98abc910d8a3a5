//! L1 on bytes for a batch of queries, with a gallery row in each lane.
//!
//! The instruction behind [`ByteDifference`] adds up each word of eight bytes on its own. With the
//! same word of eight rows side by side, and a query's word repeated against them, every lane sums
//! one pair of rows and nothing is left to fold. A strip of rows is rearranged once for all queries.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u8x64, u64x8};

use crate::kernel::{ByteDifference, CHUNK, Kernel, SIDE, TILE};
use crate::panel::Panel;
use crate::tile::{load, load_tail, prefetch, sum_pairs};

const WORD: usize = 8;

/// The bytes of each row that are rearranged at a time, to stay in the first-level cache.
const DEPTH: usize = 1024;

/// One chunk of each of a strip's [`TILE`] rows: for each word, two vectors of eight rows.
type Words<S> = [[u8x64<S>; 2]; CHUNK / WORD];

/// [`sum_pairs`] of [`ByteDifference`], by strips where there is enough to fill them.
pub fn sum_strips(
    level: Level,
    queries: Panel,
    gallery: Panel,
    sums: &mut [f32],
    norms: &mut [f32],
) {
    if queries.len() < SIDE || gallery.len() < SIDE {
        return sum_pairs::<ByteDifference>(level, queries, gallery, sums, norms);
    }
    dispatch!(level, simd => in_groups(simd, queries, gallery, sums));
}

/// As many queries at once as there are registers for their sums.
#[inline(always)]
fn in_groups<S: Simd>(simd: S, queries: Panel, gallery: Panel, sums: &mut [f32]) {
    match const { S::u8s::LEN == CHUNK } {
        true => strips::<_, 4>(simd, queries, gallery, sums),
        false => strips::<_, 2>(simd, queries, gallery, sums),
    }
}

#[inline(always)]
fn strips<S: Simd, const QUERIES: usize>(
    simd: S,
    queries: Panel,
    gallery: Panel,
    sums: &mut [f32],
) {
    let (line, width) = (gallery.padded_len(), gallery.row(0).len());
    let whole = width / CHUNK * CHUNK;
    // What the next pass will read: more of these rows, or the next strip.
    let ahead = if width > DEPTH { DEPTH } else { TILE * width };
    let mut strip = [[[u8x64::splat(simd, 0); 2]; CHUNK / WORD]; DEPTH / CHUNK];
    let groups: Vec<[_; QUERIES]> =
        (0..queries.len()).step_by(QUERIES).map(|first| rows_from(queries, first)).collect();
    let mut totals = vec![i32x16::splat(simd, 0); groups.len() * QUERIES];

    for first in (0..line).step_by(TILE) {
        let rows: [_; TILE] = rows_from(gallery, first);
        for start in (0..whole).step_by(DEPTH) {
            let end = whole.min(start + DEPTH);
            for (at, words) in (start..end).step_by(CHUNK).zip(&mut strip) {
                rearrange(
                    words,
                    #[inline(always)]
                    |row| {
                        let chunk = rows[row][at..].first_chunk().expect("a whole chunk");
                        prefetch(simd, chunk.as_ptr().wrapping_add(ahead));
                        load(simd, chunk)
                    },
                );
            }
            for (group, totals) in groups.iter().zip(totals.as_chunks_mut().0) {
                add_differences(simd, group, start, &strip[..(end - start) / CHUNK], totals);
            }
        }
        if whole < width {
            rearrange(
                &mut strip[0],
                #[inline(always)]
                |row| load_tail(simd, rows[row]),
            );
            for (index, total) in totals[..queries.len()].iter_mut().enumerate() {
                let tail = load_tail(simd, queries.row(index));
                add_differences(
                    simd,
                    &[tail.as_slice()],
                    0,
                    &strip[..1],
                    std::array::from_mut(total),
                );
            }
        }
        for (total, sums) in totals.iter_mut().zip(sums.chunks_exact_mut(line)) {
            total.to_float::<f32x16<S>>().store_slice(&mut sums[first..][..TILE]);
            *total = i32x16::splat(simd, 0);
        }
    }
}

/// `N` rows, repeating the last if the panel ends.
#[inline(always)]
fn rows_from<const N: usize>(panel: Panel<'_>, first: usize) -> [&[u8]; N] {
    let mut rows = [&[][..]; N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = panel.row((first + index).min(panel.len() - 1));
    }
    rows
}

/// Transposes one chunk of each of a strip's rows, by words.
#[inline(always)]
fn rearrange<S: Simd>(words: &mut Words<S>, chunk: impl Fn(usize) -> u8x64<S>) {
    for half in 0..2 {
        let mut square: [u64x8<S>; 8] = [words[0][0].bitcast(); 8];
        for (row, vector) in square.iter_mut().enumerate() {
            *vector = chunk(8 * half + row).bitcast();
        }
        for _ in 0..3 {
            let before = square;
            for row in 0..4 {
                (square[2 * row], square[2 * row + 1]) = before[row].interleave(before[row + 4]);
            }
        }
        for (words, vector) in words.iter_mut().zip(square) {
            words[half] = vector.bitcast();
        }
    }
}

/// Adds the distances from the strip's rows to the queries' bytes from `start` on.
#[inline(always)]
fn add_differences<S: Simd, const QUERIES: usize>(
    simd: S,
    queries: &[&[u8]; QUERIES],
    start: usize,
    strip: &[Words<S>],
    totals: &mut [i32x16<S>; QUERIES],
) {
    let mut sums = [[i32x16::splat(simd, 0); 2]; QUERIES];
    for (index, words) in (start / CHUNK..).zip(strip) {
        let mut chunks = [&[0; CHUNK]; QUERIES];
        for query in 0..QUERIES {
            chunks[query] = &queries[query].as_chunks().0[index];
        }
        for (at, &[low, high]) in words.iter().enumerate() {
            for query in 0..QUERIES {
                let word = u64::from_ne_bytes(chunks[query].as_chunks().0[at]);
                let word = u64x8::splat(simd, word).bitcast();
                sums[query][0] += ByteDifference::term(word, low);
                sums[query][1] += ByteDifference::term(word, high);
            }
        }
    }
    for (total, [low, high]) in totals.iter_mut().zip(sums) {
        *total += low.unzip_low(high);
    }
}
