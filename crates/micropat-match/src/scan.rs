//! One thread's pass of some queries over a gallery.
//!
//! The gallery is taken in blocks that stay in cache while they are checked and compared, so it is
//! read from memory once.

use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;

use crate::Metric;
use crate::element::Rows;
use crate::kernel::{self, SIDE, TILE};
use crate::panel::{Panel, Recode};
use crate::strip::sum_strips;
use crate::tile::sum_pairs;

/// The size of a block of the gallery for a batch of queries, unless a tile's rows are larger.
const BLOCK_BYTES: usize = 128 << 10;

/// The most rows in such a block, so that their distances stay in cache too.
const BLOCK_ROWS: usize = 512;

/// The size of a block for queries that go alone: small, so that memory is never left idle for long.
const LONE_BLOCK_BYTES: usize = 16 << 10;

/// The most bytes whose differences are sure to add up within an `i32`.
const MAX_BYTE_DIFFERENCES: usize = 1 << 23;

/// The most bytes whose products are sure to add up within an `i32`.
const MAX_BYTE_PRODUCTS: usize = 1 << 15;

/// Takes a query, a gallery row, and that query's distances to the rows from that one on.
pub type Sink<'a> = &'a mut dyn FnMut(usize, usize, &[f32]);

/// Gives `sink` every distance, in gallery order, or `None` on a value that the metric refuses.
/// There must be a query and a column. `known_norms` are for cosines of `i8` rows only.
pub fn scan(
    metric: Metric,
    level: Level,
    queries: Rows,
    gallery: Rows,
    known_norms: Option<&[f32]>,
    sink: Sink,
) -> Option<()> {
    let (recode, sum) = plan(metric, gallery);
    let row_bytes = gallery.row_bytes();
    let block_len = match queries.nrows() {
        ..SIDE if row_bytes > LONE_BLOCK_BYTES => 1,
        ..SIDE => LONE_BLOCK_BYTES.div_ceil(row_bytes).next_multiple_of(TILE),
        // An odd number of tiles keeps the queries' lines of sums out of each other's cache sets.
        _ => (BLOCK_BYTES / row_bytes).min(BLOCK_ROWS).next_multiple_of(TILE) | TILE,
    };
    let [mut query_scratch, mut scratch, mut query_norms, mut norms, mut sums]: [Vec<f32>; _] =
        Default::default();

    check(level, metric, queries)?;
    let queries = Panel::new(level, queries.reborrow(), recode, &mut query_scratch);
    if metric == Metric::Cosine {
        query_norms.extend((0..queries.len()).map(|index| {
            let (query, mut norm) = (queries.only(index), [0.0; TILE]);
            sum(level, query, query, &mut [0.0; TILE], &mut norm);
            norm[0]
        }));
    }

    for (index, rows) in gallery.chunks(block_len).enumerate() {
        let block = Panel::new(level, rows.reborrow(), recode, &mut scratch);
        norms.resize(block.padded_len(), 0.0);
        sums.resize(queries.len() * block.padded_len(), 0.0);
        match known_norms.filter(|_| gallery.ncols() <= MAX_BYTE_PRODUCTS) {
            Some(known) => {
                sum_pairs::<kernel::SignedProductAlone>(
                    level, queries, block, &mut sums, &mut norms,
                );
                norms[..block.len()].copy_from_slice(&known[index * block_len..][..block.len()]);
            }
            None => sum(level, queries, block, &mut sums, &mut norms),
        }
        check(level, metric, rows)?;
        dispatch!(level, _ => finish(metric, rows.is_float(), &mut sums, &query_norms, &norms));
        for (query, line) in sums.chunks_exact(block.padded_len()).enumerate() {
            sink(query, index * block_len, &line[..block.len()]);
        }
    }
    Some(())
}

/// [`sum_pairs`] with its kernel chosen.
type Sum = fn(Level, Panel, Panel, &mut [f32], &mut [f32]);

/// The kernel that serves a metric on such rows, and the form in which it takes them.
fn plan(metric: Metric, rows: Rows) -> (Recode, Sum) {
    let (float, unsigned) = match rows {
        Rows::Float(_) => (Recode::Keep, Recode::Keep),
        Rows::Unsigned(_) => (Recode::Float, Recode::Keep),
        Rows::Signed(_) => (Recode::Float, Recode::Shift),
    };
    let bytes_up_to = |limit| !rows.is_float() && rows.ncols() <= limit;
    match metric {
        Metric::Intersection | Metric::L1 if bytes_up_to(MAX_BYTE_DIFFERENCES) => {
            (unsigned, sum_strips)
        }
        Metric::Intersection | Metric::L1 => (float, sum_pairs::<kernel::Difference>),
        Metric::ChiSquare => (float, sum_pairs::<kernel::ChiSquare>),
        Metric::Hellinger => (Recode::Root, sum_pairs::<kernel::Square>),
        Metric::L2 if bytes_up_to(MAX_BYTE_PRODUCTS) => (unsigned, sum_pairs::<kernel::ByteSquare>),
        Metric::L2 => (float, sum_pairs::<kernel::Square>),
        Metric::Cosine if bytes_up_to(MAX_BYTE_PRODUCTS) => match rows {
            Rows::Signed(_) => (Recode::Keep, sum_pairs::<kernel::SignedProduct>),
            _ => (Recode::Keep, sum_pairs::<kernel::ByteProduct>),
        },
        Metric::Cosine => (float, sum_pairs::<kernel::Product>),
    }
}

fn check(level: Level, metric: Metric, rows: Rows) -> Option<()> {
    let valid = match rows {
        Rows::Float(view) => takes_all(level, metric, view),
        Rows::Unsigned(_) => true,
        Rows::Signed(view) => metric.takes(-1.0) || takes_all(level, metric, view),
    };
    valid.then_some(())
}

fn takes_all<T: Copy + Into<f32>>(level: Level, metric: Metric, rows: ArrayView2<T>) -> bool {
    let all_taken = |values: &[T]| {
        let refused = |&value: &T| u32::from(!metric.takes(value.into()));
        dispatch!(level, _ => values.iter().map(refused).fold(0, |any, one| any | one) == 0)
    };
    match rows.as_slice_memory_order() {
        Some(values) => all_taken(values),
        None => rows.outer_iter().all(|row| match row.as_slice() {
            Some(values) => all_taken(values),
            None => row.iter().all(|&value| metric.takes(value.into())),
        }),
    }
}

/// Turns a kernel's sums into distances.
#[inline(always)]
fn finish(metric: Metric, float: bool, sums: &mut [f32], query_norms: &[f32], norms: &[f32]) {
    match metric {
        Metric::L1 | Metric::ChiSquare => {}
        Metric::Intersection => sums.iter_mut().for_each(|sum| *sum *= 0.5),
        Metric::Hellinger => sums.iter_mut().for_each(|sum| *sum = (*sum * 0.5).sqrt()),
        Metric::L2 => sums.iter_mut().for_each(|sum| *sum = sum.sqrt()),
        Metric::Cosine => {
            for (line, &query_norm) in sums.chunks_exact_mut(norms.len()).zip(query_norms) {
                for (sum, &norm) in line.iter_mut().zip(norms) {
                    *sum = cosine(float, *sum, query_norm, norm);
                }
            }
        }
    }
}

/// From a·b, a·a and b·b. The root of a square is exact, so identical rows give exactly 0. Only the
/// norms of floats can have a product beyond the range of `f32`.
#[inline(always)]
fn cosine(float: bool, ab: f32, aa: f32, bb: f32) -> f32 {
    let scale = match float {
        true => (f64::from(aa) * f64::from(bb)).sqrt() as f32,
        false => (aa * bb).sqrt(),
    };
    let of_zeros = if aa == bb { 0.0 } else { 1.0 };
    let distance = (1.0 - ab / scale).clamp(0.0, 2.0);
    if scale > 0.0 { distance } else { of_zeros }
}
