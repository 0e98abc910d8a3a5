//! From images to the records of the file.

use micropat_describe::{
    Cache, Collection, Described, Describer, Histograms, Keep, require_memory,
};
use micropat_store::{Origin, Record, Rows};
use rayon::prelude::*;

use crate::disk::Files;
use crate::histograms::{StoredHistograms, teaches};
use crate::plan::{Disk, Task, stamp};
use crate::session::Session;
use crate::{Error, Result};

type Picture = (Described, Option<Histograms>);

/// Describes the images of the tasks, which are those that the collection has chosen, and puts them
/// in the file. `written` hears of each batch: how many images were new, and how many were not.
pub(crate) fn describe(
    session: &mut Session,
    collection: &Collection,
    tasks: &[Task],
    cache: &Cache,
    mut written: impl FnMut(&mut Session, usize, usize) -> Result<()>,
) -> Result<()> {
    if tasks.is_empty() {
        return Ok(());
    }
    let (describer, is_tiled) = (session.describer().clone(), session.settings.tile.is_some());
    let task = |input| &tasks[tasks.partition_point(|task| task.input < input)];
    let images = session.file.contents().images + tasks.len();
    let keep = |input| keep(&describer, &task(input).entry.origin, images);
    describer.batches(collection, cache, &keep, |batch| {
        adopt_shape(session, &batch[0].0)?;
        // The records, their blocks, and the pages of the transaction.
        require_memory(
            3 * batch.len() * describer.pack(batch[0].0.vectors.clone()).bytes_per_row(),
        )?;
        let images = batch.chunk_by(|a, b| a.0.rows[0].input == b.0.rows[0].input);
        let images = Vec::from_iter(images.map(|image| (task(image[0].0.rows[0].input), image)));
        let unhashed = images.iter().filter(|(task, _)| task.known_hash().is_none());
        let files = unhashed.filter_map(|(task, _)| Some((task.input, task.state?)));
        let hashes = Files { base: session.base, collection }.hashes(files.collect());
        let record = |&(task, pictures): &(&Task, &[Picture])| {
            let mut record = record(&describer, task, pictures, is_tiled);
            record.entry.stamp = task
                .state
                .map(|state| stamp(state, task.known_hash().or(hashes.get(&state).copied())));
            record
        };
        session.file.put(images.par_iter().map(record).collect())?;
        let new = images.iter().filter(|(task, _)| task.id.is_none()).count();
        written(session, new, images.len() - new)
    })
}

/// A refit takes an image's histograms from the index in a gallery, and where it has no file.
fn keep(describer: &Describer, origin: &Origin, images: usize) -> Keep {
    match (describer.descriptor().reduction(), origin) {
        (Some(reduction), _) if reduction.is_supervised() => Keep::Example { among: images },
        (Some(_), &Origin::Memory(number)) if teaches(origin) => {
            Keep::Example { among: number as usize }
        }
        (Some(_), Origin::Memory(_)) => Keep::Histograms,
        _ => Keep::Nothing,
    }
}

/// The first vectors settle the length and the layout of all.
fn adopt_shape(session: &mut Session, described: &Described) -> Result<()> {
    let (found, expected) = (described.vectors.ncols(), session.settings.dimension);
    if session.file.contents().vectors > 0 && found != expected {
        return Err(Error::VectorLength { found, expected });
    }
    session.settings.dimension = found;
    if session.describer().layout.is_none() {
        let layout = Some(described.layout.clone());
        session.set_describer(Describer { layout, ..session.describer().clone() })?;
    }
    Ok(())
}

fn record(describer: &Describer, task: &Task, pictures: &[Picture], is_tiled: bool) -> Record {
    let (mut rows, mut kept) = (Rows::default(), Vec::new());
    for (described, histograms) in pictures {
        let tile =
            described.rows[0].region.filter(|_| is_tiled).map(|at| [at.x as u32, at.y as u32]);
        rows.tiles.extend(tile);
        rows.data.extend(describer.pack(described.vectors.clone()).to_bytes());
        kept.extend(
            histograms
                .iter()
                .map(|it| StoredHistograms::new(tile, it.values.view(), it.nuisance.view())),
        );
    }
    let histograms = (!kept.is_empty()).then(|| StoredHistograms::encode(&kept));
    Record { id: task.id, entry: task.entry.clone(), rows, histograms }
}
