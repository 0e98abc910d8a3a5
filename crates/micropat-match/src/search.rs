//! All distances, or the nearest rows, with the work shared between threads.

use fearless_simd::Level;
use ndarray::{Array2, ArrayView2, Axis, aview1};
use rayon::prelude::*;

use crate::element::{Rows, with_view};
use crate::scan::scan;
use crate::shortlist::Shortlist;
use crate::{Element, Error, Metric, Result};

/// The queries that share a pass over the gallery.
const BATCH: usize = 64;

/// The bytes compared that make it worth waking another thread.
const MIN_SHARED_WORK: usize = 1 << 22;

/// The distance from every query (row) to every gallery item (column).
///
/// Fails if the widths differ or are 0, or on the first value that `metric` cannot take.
pub fn distances<T: Element>(
    queries: ArrayView2<T>,
    gallery: ArrayView2<T>,
    metric: Metric,
) -> Result<Array2<f32>> {
    Matcher::new(metric).distances(queries, gallery)
}

/// Each query's `k` nearest gallery rows, or all of them if there are fewer.
///
/// The search is exact, and equal distances come in gallery order. Memory grows with queries × `k`.
/// Fails as [`distances`] does.
pub fn nearest<T: Element>(
    queries: ArrayView2<T>,
    gallery: ArrayView2<T>,
    k: usize,
    metric: Metric,
) -> Result<Neighbours> {
    Matcher::new(metric).nearest(queries, gallery, k)
}

impl Metric {
    /// The distance between two rows. For many pairs, [`distances`] is far faster.
    ///
    /// ```
    /// use micropat_match::Metric;
    ///
    /// let (a, b) = ([0.5, 0.5, 0.0, 0.0], [0.25, 0.25, 0.5, 0.0]);
    /// assert_eq!(Metric::Intersection.distance(&a, &b)?, 0.5);
    /// # Ok::<(), micropat_match::Error>(())
    /// ```
    pub fn distance<T: Element>(self, a: &[T], b: &[T]) -> Result<f32> {
        let [a, b] = [a, b].map(|row| aview1(row).insert_axis(Axis(0)));
        Ok(distances(a, b, self)?[(0, 0)])
    }
}

/// The result of [`nearest`]: one row per query, nearest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours {
    /// How far each neighbour is.
    pub distances: Array2<f32>,
    /// Each neighbour's row in the gallery.
    pub indices: Array2<usize>,
}

/// A metric and the instructions to compute it with, for testing and timing each SIMD level.
#[derive(Clone, Copy, Debug)]
pub struct Matcher {
    /// The distance.
    pub metric: Metric,
    /// The instruction set, which changes no result.
    pub level: Level,
}

impl Matcher {
    /// Uses the best level that this machine has.
    pub fn new(metric: Metric) -> Self {
        let level = Level::new();
        Self { metric, level }
    }

    /// [`distances`] at this level.
    pub fn distances<T: Element>(
        self,
        queries: ArrayView2<T>,
        gallery: ArrayView2<T>,
    ) -> Result<Array2<f32>> {
        self.all_pairs(T::rows(&queries), T::rows(&gallery))
    }

    fn all_pairs(self, queries: Rows, gallery: Rows) -> Result<Array2<f32>> {
        let split = Split::new(queries, gallery)?;
        let mut all = zeros(queries.nrows(), gallery.nrows())?;
        if all.is_empty() {
            return Ok(all);
        }
        let batches = queries.chunks(BATCH);
        let batches = batches.zip(all.axis_chunks_iter_mut(Axis(0), BATCH));
        let scanned = split.map(batches, |(batch, mut all)| {
            let parts = gallery.chunks(split.part_len);
            let parts = parts.zip(all.axis_chunks_iter_mut(Axis(1), split.part_len));
            split.map(parts, |(part, mut all)| {
                scan(self.metric, self.level, batch, part, None, &mut |query, first, line| {
                    let row = all.row_mut(query).into_slice().expect("rows are contiguous");
                    row[first..][..line.len()].copy_from_slice(line);
                })
            })
        });
        scanned.ok_or_else(|| self.first_refused(queries, gallery))?;
        Ok(all)
    }

    /// [`nearest`] at this level.
    pub fn nearest<T: Element>(
        self,
        queries: ArrayView2<T>,
        gallery: ArrayView2<T>,
        k: usize,
    ) -> Result<Neighbours> {
        self.nearest_knowing(T::rows(&queries), T::rows(&gallery), None, k)
    }

    pub(crate) fn nearest_knowing(
        self,
        queries: Rows,
        gallery: Rows,
        norms: Option<&[f32]>,
        k: usize,
    ) -> Result<Neighbours> {
        let split = Split::new(queries, gallery)?;
        let k = k.min(gallery.nrows());
        let mut distances = zeros(queries.nrows(), k)?;
        let mut indices = zeros(queries.nrows(), k)?;
        if distances.is_empty() {
            return Ok(Neighbours { distances, indices });
        }
        let batches = queries
            .chunks(BATCH)
            .zip(distances.axis_chunks_iter_mut(Axis(0), BATCH))
            .zip(indices.axis_chunks_iter_mut(Axis(0), BATCH));
        let scanned = split.map(batches, |((batch, mut distances), mut indices)| {
            let lists = self.shortlists(batch, gallery, norms, k, split)?;
            let hits = lists.into_iter().flat_map(Shortlist::into_sorted);
            for (slot, hit) in distances.iter_mut().zip(&mut indices).zip(hits) {
                (*slot.0, *slot.1) = hit;
            }
            Some(())
        });
        scanned.ok_or_else(|| self.first_refused(queries, gallery))?;
        Ok(Neighbours { distances, indices })
    }

    fn shortlists(
        self,
        batch: Rows,
        gallery: Rows,
        norms: Option<&[f32]>,
        k: usize,
        split: Split,
    ) -> Option<Vec<Shortlist>> {
        let parts = gallery.chunks(split.part_len);
        let by_part = split.map(parts.enumerate(), |(index, part)| {
            let mut lists: Vec<_> = (0..batch.nrows()).map(|_| Shortlist::new(k)).collect();
            let norms = norms.map(|norms| &norms[index * split.part_len..]);
            scan(self.metric, self.level, batch, part, norms, &mut |query, first, line| {
                lists[query].offer(self.level, index * split.part_len + first, line);
            })?;
            Some(lists)
        })?;
        by_part.into_iter().reduce(|mut lists, others| {
            (lists.iter_mut().zip(others)).for_each(|(list, other)| list.merge(other));
            lists
        })
    }

    /// Looks again after a scan has failed, so that the error does not depend on which thread won.
    fn first_refused(self, queries: Rows, gallery: Rows) -> Error {
        let metric = self.metric;
        let find = |side, rows: Rows| {
            let ((row, column), value) = with_view!(rows, view => refused(metric, view))?;
            Some(match metric.takes(-value) {
                true => Error::Negative { side, row, column, value, metric },
                false => Error::OutOfRange { side, row, column, value },
            })
        };
        (find("query", queries).or_else(|| find("gallery", gallery)))
            .expect("a scan fails only on a refused value")
    }
}

fn refused<T: Element>(metric: Metric, rows: ArrayView2<T>) -> Option<((usize, usize), f32)> {
    let mut values = rows.indexed_iter().map(|(at, &value)| (at, value.into()));
    values.find(|&(_, value)| !metric.takes(value))
}

/// How a job is shared out: by batches of queries, and by parts of the gallery if those are few.
#[derive(Clone, Copy)]
struct Split {
    parallel: bool,
    part_len: usize,
}

impl Split {
    fn new(queries: Rows, gallery: Rows) -> Result<Self> {
        match (queries.ncols(), gallery.ncols()) {
            (0, 0) => return Err(Error::NoColumns),
            (queries, gallery) if queries != gallery => {
                return Err(Error::WidthMismatch { queries, gallery });
            }
            _ => {}
        }
        let work =
            (gallery.nrows().saturating_mul(gallery.row_bytes())).saturating_mul(queries.nrows());
        let threads = match work {
            ..MIN_SHARED_WORK => 1,
            _ => rayon::current_num_threads(),
        };
        let few_batches = queries.nrows() < 4 * threads * BATCH;
        Ok(Self {
            parallel: threads > 1,
            part_len: gallery.nrows().div_ceil(if few_batches { threads } else { 1 }),
        })
    }

    fn map<I: Send, O: Send>(
        self,
        tasks: impl Iterator<Item = I>,
        run: impl Fn(I) -> Option<O> + Send + Sync,
    ) -> Option<Vec<O>> {
        match self.parallel {
            true => Vec::from_iter(tasks).into_par_iter().map(run).collect(),
            false => tasks.map(run).collect(),
        }
    }
}

fn zeros<T: Clone + Default>(rows: usize, columns: usize) -> Result<Array2<T>> {
    let too_large = Error::TooLarge { rows, columns };
    let len = rows.saturating_mul(columns);
    let mut values = Vec::new();
    if values.try_reserve_exact(len).is_err() {
        return Err(too_large);
    }
    values.resize(len, T::default());
    Array2::from_shape_vec((rows, columns), values).or(Err(too_large))
}
