//! Finds the moved files of entries that have no hash, by their vectors.

use std::sync::Arc;

use micropat_describe::{self as describe, Cache, Collection, Keep};
use micropat_store::{Entry, Id};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::Plan;
use crate::progress::Progress;
use crate::session::Session;
use crate::{Error, Result};

/// Gives a vanished entry the hash of a new file that has its length and its very vectors, so that
/// the next plan sees a move. Tells whether any got one.
pub(crate) fn recognise(
    session: &Session,
    collection: &Collection,
    plan: &Plan,
    stored: &mut [(Id, Entry)],
) -> Result<bool> {
    let vanished: FxHashSet<_> = plan.vanished.iter().map(|(id, _)| *id).collect();
    let unhashed =
        stored.iter_mut().filter(|(id, _)| vanished.contains(id)).filter_map(|(id, entry)| {
            Some((*id, entry.stamp.as_mut().filter(|stamp| stamp.hash.is_none())?))
        });
    let (ids, stamps): (Vec<_>, Vec<_>) = unhashed.unzip();
    let lengths: FxHashSet<_> = stamps.iter().map(|stamp| stamp.bytes).collect();
    let new = plan
        .tasks
        .iter()
        .filter(|task| task.id.is_none())
        .filter_map(|task| Some((task.input, task.state?)));
    let states: FxHashMap<_, _> = new.filter(|(_, state)| lengths.contains(&state.bytes)).collect();
    if states.is_empty() {
        return Ok(false);
    }
    let mut by_vectors = FxHashMap::<_, Vec<_>>::default();
    for (rows, stamp) in session.file.vectors(&ids)?.into_iter().zip(stamps) {
        by_vectors.entry((stamp.bytes, rows.data)).or_default().push(stamp);
    }

    // What fails here is reported when it is added.
    let files = collection
        .only(states.keys().copied().collect())
        .strict(false)
        .observed(Arc::new(Progress(collection.observer().clone())));
    let (describer, mut any) = (session.describer(), false);
    let outcome = describer.batches(&files, &Cache::default(), &|_| Keep::Nothing, |batch| {
        for pictures in batch.chunk_by(|a, b| a.0.rows[0].input == b.0.rows[0].input) {
            let input = pictures[0].0.rows[0].input;
            let vectors =
                pictures.iter().flat_map(|(it, _)| describer.pack(it.vectors.clone()).to_bytes());
            let key = (states[&input].bytes, vectors.collect());
            if let (Some(stamp), Some(file)) =
                (by_vectors.get_mut(&key).and_then(Vec::pop), files.inputs()[input].entry())
            {
                (stamp.hash, any) = (states[&input].content_hash(&file.path), true);
            }
        }
        Ok(())
    });
    match outcome {
        Ok(()) | Err(Error::Describe(describe::Error::NoImages)) => Ok(any),
        Err(other) => Err(other),
    }
}
