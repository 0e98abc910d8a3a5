//! The plain histograms that stand in for an image when the model is fitted again.

use micropat_describe::MAX_EXAMPLES;
use micropat_store::Origin;
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Error, Result};

/// Whitening learns from six or more further rows for each image. Once an index has enough of those
/// for a whole sample, only one image in this many keeps them.
const THINNING: u64 = 7;

/// The histograms of a whole image or of one tile, as little-endian `f32`. The file holds an
/// image's as a list in CBOR, so the names of these fields are part of its format.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredHistograms {
    /// The x and y of the tile.
    pub tile: Option<[u32; 2]>,
    values: ByteBuf,
    nuisance: ByteBuf,
}

impl StoredHistograms {
    pub fn new(tile: Option<[u32; 2]>, values: ArrayView2<f32>, nuisance: ArrayView2<f32>) -> Self {
        let bytes = |rows: ArrayView2<f32>| {
            Vec::from_iter(rows.iter().map(|it| it.to_le_bytes())).into_flattened()
        };
        Self { tile, values: bytes(values).into(), nuisance: bytes(nuisance).into() }
    }

    /// One row.
    pub fn values(&self) -> Result<Array2<f32>> {
        matrix(&self.values, self.values.len() / size_of::<f32>())
    }

    pub fn nuisance(&self) -> Result<Array2<f32>> {
        matrix(&self.nuisance, self.values.len() / size_of::<f32>())
    }

    pub fn encode(all: &[Self]) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(all, &mut bytes).expect("histograms are plain data");
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Vec<Self>> {
        ciborium::from_reader(bytes).map_err(|_| Error::damaged("histograms are malformed"))
    }
}

/// Little-endian `f32`, as rows of this width.
pub(crate) fn matrix(bytes: &[u8], width: usize) -> Result<Array2<f32>> {
    let values = Vec::from_iter(floats(bytes));
    Array2::from_shape_vec((values.len() / width.max(1), width), values)
        .map_err(|_| Error::damaged("histograms differ in length"))
}

pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value))
}

/// Whether a whitening can learn from this image, by its file or by the nuisance that it keeps.
pub(crate) fn teaches(origin: &Origin) -> bool {
    match *origin {
        Origin::Memory(number) => number < MAX_EXAMPLES as u64 || number.is_multiple_of(THINNING),
        Origin::File { .. } => true,
    }
}
