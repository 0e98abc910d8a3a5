//! Adds vectors that were computed elsewhere.

use std::path::PathBuf;

use micropat_describe::{Collection, Describer, Vectors};
use micropat_image::{self as image, FileState};
use micropat_learn::{Embedding, Projection};
use micropat_store::{Entry, Record, Rows};
use ndarray::{Array2, ArrayView2};
use rustc_hash::FxHashSet;

use crate::calibrate::calibrate;
use crate::paths::is_given;
use crate::plan::stamp;
use crate::session::{Session, require_descriptor};
use crate::{Error, Result};

pub(crate) fn import(
    session: &mut Session,
    describer: &Describer,
    paths: &[PathBuf],
    labels: &[String],
    vectors: ArrayView2<f32>,
) -> Result<()> {
    let rows = vectors.nrows();
    if paths.len() != rows || labels.len() != rows {
        return Err(Error::VectorCount { rows, paths: paths.len(), labels: labels.len() });
    }
    adopt(session, describer)?;
    if rows == 0 {
        return Ok(());
    }
    if session.is_empty() {
        let projection = describer.embedding.as_ref().and_then(Embedding::projection);
        session.settings.dimension = projection.map_or(vectors.ncols(), Projection::outputs);
    }
    let bytes = checked(describer, session.settings.dimension, vectors)?.to_bytes();

    let (mut origin_of, mut named, mut records) =
        (session.base.origins(), FxHashSet::default(), Vec::new());
    for ((path, label), data) in paths.iter().zip(labels).zip(bytes.chunks(bytes.len() / rows)) {
        let origin = origin_of(&image::Entry::labelled(path, label));
        if named.insert(origin.clone()) {
            let (id, stamp) = (
                session.file.find(&origin)?,
                FileState::of(path).ok().map(|state| stamp(state, None)),
            );
            let entry =
                Entry { origin, label: label.clone(), labelled: is_given(label, path), stamp };
            records.push(Record {
                id,
                entry,
                rows: Rows { tiles: Vec::new(), data: data.into() },
                histograms: None,
            });
        }
    }
    // The model was fitted for these images, so they do not count towards a refit.
    let settings = &mut session.settings;
    settings.fitted.labels = None;
    for count in [&mut settings.written, &mut settings.fitted.written, &mut settings.fitted.images]
    {
        *count += records.len();
    }
    session.file.put(records)?;
    session.settings.last_seen = None;
    // Calibrating reads the whole index, so it waits until that has grown by half.
    if 2 * session.settings.written >= 3 * session.settings.calibrated {
        calibrate(session, &Collection::from_iter([]))?;
    }
    Ok(())
}

/// An empty index takes the describer, and any other must have it.
fn adopt(session: &mut Session, describer: &Describer) -> Result<()> {
    require_descriptor(session.describer(), describer.descriptor())?;
    session.set_tile(None)?;
    describer.extractor.least_width()?;
    if session.is_gallery() {
        return Err(Error::GalleryNeedsImages);
    }
    if describer.descriptor().reduction().is_some() && describer.embedding.is_none() {
        return Err(Error::UnfittedDescriber);
    }
    if session.is_empty() {
        return session.set_describer(describer.clone());
    }
    if session.describer().agrees_with(describer) { Ok(()) } else { Err(Error::OtherModel) }
}

/// Rows from outside, which should have `expected` values each, as the index compares them.
pub(crate) fn checked(
    describer: &Describer,
    expected: usize,
    rows: ArrayView2<f32>,
) -> Result<Vectors> {
    if rows.ncols() != expected || expected == 0 {
        return Err(Error::VectorLength { found: rows.ncols(), expected });
    }
    // One value that the metric refuses would fail every later search.
    micropat_match::nearest(rows, Array2::ones((1, expected)).view(), 1, describer.metric())?;
    Ok(describer.pack(rows.as_standard_layout().into_owned()))
}
