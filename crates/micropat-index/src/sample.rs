//! Draws what a model or a threshold is fitted on, in bounded memory.

use micropat_describe::{Collection, Input, MAX_EXAMPLES, Training};
use micropat_learn::{Embedding, Examples, Projection, sampling};
use micropat_store::{Entry, Id};
use ndarray::{Array2, Axis};

use crate::Result;
use crate::histograms::{StoredHistograms, matrix, teaches};
use crate::session::Session;

type Entries = Vec<(Id, Entry)>;

/// A fixed sample of the entries and `pending`: the examples that the index holds, and the images
/// that must be read.
pub(crate) fn for_model<'c>(
    session: &Session,
    pending: &Collection<'c>,
) -> Result<(Examples, Collection<'c>)> {
    let (entries, new) = choose(session, pending.chosen().len())?;
    let rows_each = capacity(session) / (entries.len() + new.len()).max(1);
    let (mut examples, mut images) = (Examples::default(), Vec::new());
    for (id, entry) in entries {
        let Some(kept) = session.file.histograms(id)? else {
            images.extend(session.base.file(&entry).map(Input::from));
            continue;
        };
        let kept = StoredHistograms::decode(&kept)?;
        for row in kept.iter().step_by(step(kept.len(), rows_each)) {
            examples.push(&entry.label, row.values()?.view(), row.nuisance()?.view())?;
        }
    }
    images.extend(new.iter().map(|&at| pending.inputs()[pending.chosen()[at]].clone()));
    let images = Collection::from_iter(images).tiled(session.settings.tile);
    Ok((examples, images.observed(pending.observer().clone())))
}

/// A fixed sample of an index whose vectors are plain histograms.
pub(crate) fn of_vectors(session: &Session) -> Result<Examples> {
    let ((entries, _), width) = (choose(session, 0)?, session.settings.dimension);
    let (mut examples, rows_each) = (Examples::default(), capacity(session) / entries.len().max(1));
    // An image may have very many tiles.
    for some in entries.chunks(if session.settings.tile.is_some() { 1 } else { 256 }) {
        let vectors = session.file.vectors(&Vec::from_iter(some.iter().map(|(id, _)| *id)))?;
        for ((_, entry), rows) in some.iter().zip(vectors) {
            let all = matrix(&rows.data, width)?;
            let few = all.slice_axis(
                Axis(0),
                ndarray::Slice::new(0, None, step(all.nrows(), rows_each) as isize),
            );
            examples.push(&entry.label, few, Array2::zeros((0, width)).view())?;
        }
    }
    Ok(examples)
}

/// Some entries, and some positions among the pending images, both in rising order.
fn choose(session: &Session, pending: usize) -> Result<(Entries, Vec<usize>)> {
    let (entries, most) = (session.file.entries()?, capacity(session));
    let by_labels = session.is_gallery() || session.descriptor().reduction().is_none();
    let mut chosen = if pending == 0 && by_labels {
        let labels = entries.iter().map(|(_, entry)| &entry.label[..]);
        sampling::draw_groups(sampling::by_label(labels.enumerate()), most)
    } else {
        let is_useful =
            |&at: &usize| entries.get(at).is_none_or(|(_, entry)| teaches(&entry.origin));
        sampling::draw(&Vec::from_iter((0..entries.len() + pending).filter(is_useful)), most)
    };
    chosen.sort_unstable();
    let new = chosen.iter().filter_map(|at| at.checked_sub(entries.len())).collect();
    Ok((chosen.iter().filter_map(|&at| entries.get(at).cloned()).collect(), new))
}

/// How many examples fit in memory, going by the length of the plain histograms.
fn capacity(session: &Session) -> usize {
    if session.is_empty() {
        return MAX_EXAMPLES;
    }
    let projection = session.describer().embedding.as_ref().and_then(Embedding::projection);
    let width = projection.map_or(session.settings.dimension, Projection::inputs);
    Training::capacity(session.descriptor().reduction(), width)
}

fn step(rows: usize, wanted: usize) -> usize {
    rows.div_ceil(wanted.max(1)).max(1)
}
