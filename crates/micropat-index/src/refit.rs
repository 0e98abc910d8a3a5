//! Fits the model of an index anew, and gives every entry the vectors of that model.

use std::sync::Arc;

use micropat_describe::{
    Cache, Collection, Describer, Extractor, Input, Observer, Stage, Training,
};
use micropat_image::FileState;
use micropat_learn::{Calibration, Embedding};
use micropat_store::{Entry, Id, Origin, Rows};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::histograms::StoredHistograms;
use crate::plan::Task;
use crate::progress::Progress;
use crate::session::Session;
use crate::settings::Census;
use crate::{Error, Result, sample, write};

/// How many images' histograms are held at a time.
const CHUNK: usize = 128;

/// Fits on the entries and `pending` together, so that the new images are described once. Gives the
/// histograms that were computed for them on the way.
pub(crate) fn refit(session: &mut Session, pending: &Collection) -> Result<Cache> {
    let (examples, images) = sample::for_model(session, pending)?;
    let Describer { mut extractor, layout, .. } = session.describer().clone();
    // Kept histograms count the patterns of the vocabulary that they were made with.
    if !session.is_gallery() && !has_images_from_memory(session)? {
        extractor = Extractor::fit(extractor.recipe().clone(), &images)?;
    }
    let (mut training, mut embedding) =
        (Training { examples, layout, ..Training::default() }, None);
    if let Some(reduction) = session.descriptor().reduction() {
        if !images.chosen().is_empty() {
            training.gather(&extractor, &images)?;
        }
        let fitted = embedding.insert(Embedding::fit(reduction, &training.examples)?);
        session.settings.calibration =
            Calibration::of_embedding(&training.examples, reduction, fitted)?;
    }
    (session.settings.fitted, session.settings.calibrated) = (census(session, pending)?, 0);
    let last_seen = session.file.contents().last_id + pending.chosen().len() as Id;
    (session.settings.last_seen, session.settings.relabelled) = (Some(last_seen), false);
    let Training { layout, cache, .. } = training;
    session.set_describer(Describer { extractor, layout, embedding })?;

    session.file.clear_vectors()?;
    let mut unkept = Vec::new();
    let entries = session.file.entries()?;
    pending.observer().begin(Stage::Fitting, entries.len());
    for some in entries.chunks(CHUNK) {
        unkept.extend(project_again(session, some, &**pending.observer())?);
    }
    read_again(session, unkept, pending.observer(), &cache)?;
    Ok(cache)
}

/// Describes entries from their files. It fails unless each can be read.
pub(crate) fn read_again(
    session: &mut Session,
    entries: Vec<(Id, Entry)>,
    observer: &Arc<dyn Observer>,
    cache: &Cache,
) -> Result<()> {
    let task = |(input, (id, entry)): (usize, (Id, Entry))| {
        let file = session
            .base
            .file(&entry)
            .ok_or_else(|| Error::damaged("an entry has no histograms"))?;
        let state = FileState::of(&file.path).ok();
        Ok((Task { input, id: Some(id), entry, state }, Input::from(file)))
    };
    let (tasks, files): (Vec<_>, Vec<_>) =
        entries.into_iter().enumerate().map(task).collect::<Result<_>>()?;
    let files = Collection::from_iter(files).tiled(session.settings.tile).strict(true);
    let files = files.observed(Arc::new(Progress(observer.clone())));
    write::describe(session, &files, &tasks, cache, |_, _, _| Ok(()))
}

/// Makes vectors from the histograms that entries keep. Gives back the entries that keep none.
fn project_again(
    session: &mut Session,
    entries: &[(Id, Entry)],
    observer: &dyn Observer,
) -> Result<Vec<(Id, Entry)>> {
    let (mut kept, mut unkept) = (Vec::new(), Vec::new());
    for (id, entry) in entries {
        match session.file.histograms(*id)? {
            Some(histograms) => kept.push((*id, histograms)),
            None => unkept.push((*id, entry.clone())),
        }
    }
    let describer = session.describer();
    let project = |(id, histograms): (Id, Vec<u8>)| {
        let (mut rows, embedding) = (Rows::default(), describer.embedding.as_ref());
        for row in StoredHistograms::decode(&histograms)? {
            let vector = embedding.unwrap_or(&Embedding::Roots).apply(row.values()?)?;
            rows.tiles.extend(row.tile);
            rows.data.extend(describer.pack(vector).to_bytes());
        }
        observer.advance();
        Ok((id, rows))
    };
    let vectors = kept.into_par_iter().map(project).collect::<Result<Vec<_>>>()?;
    if let Some((_, rows)) = vectors.first() {
        session.settings.dimension = rows.data.len() / rows.count();
    }
    session.file.put_vectors(vectors)?;
    Ok(unkept)
}

/// The collection as it will be once `pending` has been written.
pub(crate) fn census(session: &Session, pending: &Collection) -> Result<Census> {
    let new = pending.chosen().iter().map(|&input| &pending.inputs()[input].label);
    let mut labels: FxHashSet<_> = FxHashSet::from_iter(new).into_iter().cloned().collect();
    session.file.for_each_entry(|_, entry| labels.extend([entry.label]))?;
    Ok(Census {
        images: session.file.contents().images + pending.chosen().len(),
        labels: Some(labels.len()),
        written: session.settings.written + pending.chosen().len(),
    })
}

pub(crate) fn has_images_from_memory(session: &Session) -> Result<bool> {
    let mut any = false;
    if session.settings.numbered > 0 {
        session.file.for_each_entry(|_, entry| any |= matches!(entry.origin, Origin::Memory(_)))?;
    }
    Ok(any)
}
