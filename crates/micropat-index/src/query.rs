//! Describes queries, and finds their nearest vectors.

use micropat_describe::{Cache, Collection, Keep, Row};
use micropat_learn::{Calibration, Threshold};
use ndarray::{Array2, Axis};

use crate::snapshot::Snapshot;
use crate::{Error, Item, Result};

/// Queries share a pass over the index until their vectors have this many values.
const BATCH_VALUES: usize = 1 << 22;

/// When [`Index::identify`](crate::Index::identify) believes the nearest entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// When it is so near that only this share of strangers would be accepted.
    Far(f64),
    /// Always, since every query is known to have one of the labels. A flat image still gets none.
    ClosedSet,
}

impl Decision {
    /// The false-accept rate that every front end uses unless it is given another.
    pub const DEFAULT_FAR: f64 = 0.01;

    /// How matches with this index are judged; `None` if all are believed.
    pub(crate) fn judge(self, snapshot: &Snapshot) -> Result<Option<Judge>> {
        match (self, &snapshot.settings.calibration) {
            (Self::ClosedSet, _) => Ok(None),
            (Self::Far(far), _) if !(0.0 < far && far < 1.0) => Err(Error::Far(far)),
            (Self::Far(_), None) => Err(Error::NoThreshold),
            (Self::Far(far), Some(calibration)) => {
                let calibration = calibration.clone();
                Ok(Some(Judge { calibration, far, entries: snapshot.stored.images.len() }))
            }
        }
    }
}

/// A calibration, for one rate and one size of the index.
pub(crate) struct Judge {
    calibration: Calibration,
    far: f64,
    entries: usize,
}

impl Judge {
    pub fn threshold(&self) -> Threshold {
        self.calibration.threshold(self.far, self.entries)
    }

    pub fn limit(&self, label: &str) -> f32 {
        self.calibration.limit(label, self.far, self.entries)
    }
}

impl Default for Decision {
    fn default() -> Self {
        Self::Far(Self::DEFAULT_FAR)
    }
}

/// For each query, the positions and distances of some vectors.
pub(crate) type Rankings = Vec<Vec<(usize, f32)>>;

/// The queries that can be read, and their rankings.
pub(crate) fn rank(
    snapshot: &Snapshot,
    queries: &Collection,
    k: usize,
    rerank: bool,
) -> Result<(Vec<Row>, Rankings)> {
    let (describer, expected) = (&snapshot.describer, snapshot.settings.dimension);
    let (mut rows, mut rankings) = (Vec::new(), Vec::new());
    let mut flush = |batch: &mut Array2<f32>| {
        let vectors = describer.pack(std::mem::replace(batch, Array2::zeros((0, expected))));
        snapshot.nearest(&vectors, k, rerank).map(|more| rankings.extend(more))
    };
    let mut batch = Array2::zeros((0, expected));
    // Where the index has no white, each query takes its own, and so does not depend on the others.
    describer.batches(queries, &Cache::default(), &|_| Keep::Nothing, |pictures| {
        pictures.into_iter().try_for_each(|(described, _)| {
            let uneven = |_| Error::VectorLength { found: described.vectors.ncols(), expected };
            batch.append(Axis(0), described.vectors.view()).map_err(uneven)?;
            rows.extend(described.rows);
            if batch.len() < BATCH_VALUES { Ok(()) } else { flush(&mut batch) }
        })
    })?;
    flush(&mut batch)?;
    Ok((rows, rankings))
}

pub(crate) fn item(queries: &Collection, Row { input, region, object, .. }: Row) -> Item {
    let source = &queries.inputs()[input];
    let path = source.entry().map(|file| file.path.clone());
    Item {
        path,
        number: Some(input),
        label: source.label.clone(),
        region,
        object: object.map(|it| it.value),
    }
}
