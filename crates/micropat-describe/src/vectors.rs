//! Vectors in the form in which they are stored and compared.

use std::ops::Range;

use micropat_match::{self as matching, Error, Metric, Neighbours, QuantisedRows, Result};
use ndarray::{Array2, ArrayView2, Axis, s};
use xxhash_rust::xxh3::xxh3_64;

/// The rows of one describer.
#[derive(Clone, Debug)]
pub enum Vectors {
    /// Plain histograms, with their metric.
    Plain(Array2<f32>, Metric),
    /// Learned vectors at a byte a value, compared by cosine.
    Quantised(QuantisedRows),
}

impl Vectors {
    pub(crate) fn quantised(rows: ArrayView2<f32>) -> Self {
        Self::Quantised(QuantisedRows::new(matching::quantise(rows)))
    }

    /// The size of one row.
    pub fn bytes_per_row(&self) -> usize {
        match self {
            Self::Plain(rows, _) => rows.ncols() * size_of::<f32>(),
            Self::Quantised(bytes) => bytes.rows().ncols(),
        }
    }

    /// Row after row, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Plain(rows, _) => rows.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Self::Quantised(bytes) => bytes.rows().iter().map(|&value| value as u8).collect(),
        }
    }

    /// Some of the rows. It panics if one is out of range.
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Plain(all, metric) => Self::Plain(all.select(Axis(0), rows), *metric),
            Self::Quantised(all) => {
                Self::Quantised(QuantisedRows::new(all.rows().select(Axis(0), rows)))
            }
        }
    }

    /// A hash of each row.
    pub fn hashes(&self) -> Vec<u64> {
        fn of<T: bytemuck::NoUninit>(rows: ArrayView2<T>) -> Vec<u64> {
            let rows = rows.as_standard_layout();
            let slices = rows.as_slice().unwrap_or_default().chunks(rows.ncols().max(1));
            slices.map(|row| xxh3_64(bytemuck::cast_slice(row))).collect()
        }
        match self {
            Self::Plain(rows, _) => of(rows.view()),
            Self::Quantised(bytes) => of(bytes.rows()),
        }
    }

    /// Each row's nearest rows of `gallery`, which the same describer made.
    pub fn nearest(&self, gallery: &Self, k: usize, rerank: bool) -> Result<Neighbours> {
        match (self, gallery) {
            (Self::Plain(queries, metric), Self::Plain(gallery, _)) => {
                let search = if rerank { matching::nearest_reranked } else { matching::nearest };
                search(queries.view(), gallery.view(), k, *metric)
            }
            (Self::Quantised(queries), Self::Quantised(gallery)) if rerank => {
                matching::nearest_reranked(queries.rows(), gallery.rows(), k, Metric::Cosine)
            }
            (Self::Quantised(queries), Self::Quantised(gallery)) => {
                gallery.nearest(queries.rows(), k)
            }
            _ => Err(self.mismatch(gallery)),
        }
    }

    /// From some of these rows to all of `gallery`, which the same describer made.
    pub fn distances(
        &self,
        rows: Range<usize>,
        gallery: &Self,
        rerank: bool,
    ) -> Result<Array2<f32>> {
        match (self, gallery) {
            (Self::Plain(queries, metric), Self::Plain(gallery, _)) => {
                let compare =
                    if rerank { matching::reranked_distances } else { matching::distances };
                compare(queries.slice(s![rows, ..]), gallery.view(), *metric)
            }
            (Self::Quantised(queries), Self::Quantised(gallery)) => {
                let compare =
                    if rerank { matching::reranked_distances } else { matching::distances };
                compare(queries.rows().slice_move(s![rows, ..]), gallery.rows(), Metric::Cosine)
            }
            _ => Err(self.mismatch(gallery)),
        }
    }

    fn mismatch(&self, gallery: &Self) -> Error {
        Error::WidthMismatch { queries: self.bytes_per_row(), gallery: gallery.bytes_per_row() }
    }
}
