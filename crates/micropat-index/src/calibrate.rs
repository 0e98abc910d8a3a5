//! Brings up to date what is learned from the entries: the thresholds, and a gallery's model.

use micropat_describe::{self as describe, Collection, Training};
use micropat_learn::Calibration;
use ndarray::{Array2, Axis};
use rustc_hash::FxHashMap;

use crate::histograms::StoredHistograms;
use crate::refit::refit;
use crate::session::Session;
use crate::{Error, Result, sample};

/// Refits a gallery, or calibrates an index of plain histograms. Any other is calibrated when its
/// model is fitted. `observed` lends its observer.
pub(crate) fn calibrate(session: &mut Session, observed: &Collection) -> Result<()> {
    if session.is_gallery() {
        refit(session, &observed.only(Vec::new()))?;
    } else if session.descriptor().reduction().is_none() {
        let (examples, metric) = (sample::of_vectors(session)?, session.descriptor().metric());
        session.settings.calibration = Calibration::of_histograms(&examples, metric)?;
    } else {
        return Ok(());
    }
    (session.settings.calibrated, session.settings.relabelled) = (session.settings.written, false);
    Ok(())
}

/// Calibrates a model that uses no labels again, and leaves it and the vectors as they are. The
/// calibration stays too if a file cannot be read.
pub(crate) fn calibrate_from_images(session: &mut Session, observed: &Collection) -> Result<()> {
    let describer = session.describer();
    let (Some(reduction), Some(embedding)) =
        (describer.descriptor().reduction(), &describer.embedding)
    else {
        return Ok(());
    };
    let (examples, images) = sample::for_model(session, &observed.only(Vec::new()))?;
    let mut training = Training { examples, ..Training::default() };
    if !images.chosen().is_empty() {
        match training.gather(&describer.extractor, &images.strict(true)) {
            Err(describe::Error::Input { .. }) => return Ok(()),
            other => other?,
        }
    }
    session.settings.calibration =
        Calibration::of_embedding(&training.examples, reduction, embedding)?;
    session.settings.relabelled = false;
    Ok(())
}

/// Gives thresholds to the labels that have joined a gallery since its model was fitted.
pub(crate) fn admit_labels(session: &mut Session) -> Result<()> {
    let mut labels = FxHashMap::<_, Array2<f32>>::default();
    let is_new = |&(id, _): &_| id > session.last_seen();
    for (id, entry) in session.file.entries()?.into_iter().filter(is_new) {
        for row in StoredHistograms::decode(&session.file.histograms(id)?.unwrap_or_default())? {
            let values = row.values()?;
            let all = labels.entry(entry.label.clone());
            all.or_insert_with(|| Array2::zeros((0, values.ncols())))
                .append(Axis(0), values.view())
                .map_err(|_| Error::damaged("histograms differ in length"))?;
        }
    }
    let mut calibration = session.settings.calibration.take();
    if let (Some(calibration), Some(embedding)) = (&mut calibration, &session.describer().embedding)
    {
        labels.iter().for_each(|(label, rows)| calibration.admit(label, rows.view(), embedding));
    }
    session.settings.calibration = calibration;
    Ok(())
}
