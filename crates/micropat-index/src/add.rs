//! Brings an index up to date with a collection: plan, fit, add, calibrate.

use std::path::PathBuf;

use micropat_describe::{self as describe, Collection, Notice};
use micropat_image::FileState;
use micropat_store::Id;

use crate::disk::Files;
use crate::fit::fit;
use crate::follow_up::follow_up;
use crate::plan::{Offer, Plan, plan};
use crate::recognise::recognise;
use crate::remove::remove_entries;
use crate::session::Session;
use crate::{Added, Error, Refit, Result, write};

/// What [`Index::add`](crate::Index::add) does beside adding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddOptions {
    /// Remove the entries whose files were deleted. Those of an input that is absent as a whole are
    /// kept, since its drive may be unplugged.
    pub prune: bool,
    /// Fit the model again, even if the collection has not outgrown it.
    pub refit: bool,
}

/// `own_file` is the index itself, which must not be read as an image: closing it would end this
/// process's locks on it.
pub(crate) fn add(
    session: &mut Session,
    collection: &Collection,
    options: AddOptions,
    own_file: FileState,
) -> Result<Added> {
    if collection.has_masks() {
        return Err(Error::Masks);
    }
    session.set_tile(collection.tile().or(session.settings.tile))?;
    let collection = &collection.clone().tiled(session.settings.tile);
    session.settings.last_seen = Some(session.last_seen());
    let files = Files { base: session.base, collection };
    let mut offers = files.offers(&mut session.settings.numbered);
    offers.retain(|offer| offer.state != Some(own_file));
    let missing = offers.iter().filter(|offer| offer.state.is_none());
    let absent = Vec::from_iter(missing.filter_map(|offer| session.base.path(&offer.origin)));
    // If no input is there at all, the name is mistyped or the drive is unplugged.
    let prune = options.prune && (absent.is_empty() || absent.len() < offers.len());
    let plan = make_plan(session, &files, offers)?;
    report_repeats(collection, &plan)?;

    let pending = collection.only(plan.tasks.iter().map(|task| task.input).collect());
    let only_upkeep = collection.chosen().is_empty() && (options.prune || options.refit);
    session.settings.folders.remember(session.base, collection.folders());
    let all_gone = plan.tasks.is_empty() && plan.vanished.len() == session.file.contents().images;
    if prune && all_gone && !session.is_empty() {
        return Err(Error::AllGone);
    }
    let deleted = if prune { deleted(session, &plan, &absent) } else { Vec::new() };
    let mut done = amend(session, &plan, &deleted, &pending)?;
    let had_entries = !session.is_empty();

    let cache;
    (done.refit, cache) = fit(session, &pending, options.refit, done.vanished)?;
    let mut described = 0;
    let written = write::describe(session, &pending, &plan.tasks, &cache, |session, new, old| {
        (done.added, done.updated, described) =
            (done.added + new, done.updated + old, described + new + old);
        session.settings.written += new + old;
        session.commit()
    });
    match written {
        // Each was reported as skipped, and the rest of the collection may be in the index.
        Err(Error::Describe(describe::Error::NoImages)) => {}
        other => other?,
    }
    done.skipped = plan.tasks.len() - described;
    if done.added + done.updated + done.unchanged == 0 && !only_upkeep {
        return Err(describe::Error::NoImages.into());
    }

    if !session.is_empty() {
        let refit = follow_up(session, collection, options.refit, &done)?;
        if had_entries && done.refit == Refit::NotNeeded {
            done.refit = refit;
        }
    }
    Ok(done)
}

fn make_plan(session: &Session, files: &Files, offers: Vec<Offer>) -> Result<Plan> {
    let mut stored = session.file.entries()?;
    if stored.iter().all(|(_, entry)| entry.stamp.is_none_or(|stamp| stamp.hash.is_some())) {
        return Ok(plan(offers, &stored, files));
    }
    let first = plan(offers.clone(), &stored, files);
    let knows_more = recognise(session, files.collection, &first, &mut stored)?;
    Ok(if knows_more { plan(offers, &stored, files) } else { first })
}

fn report_repeats(collection: &Collection, plan: &Plan) -> Result<()> {
    for &input in &plan.aliases {
        let repeated = Notice::Skipped(&describe::Error::Repeated);
        collection.observer().notice(input, &collection.name(input), repeated);
    }
    Ok(plan
        .conflicts
        .iter()
        .try_for_each(|&input| collection.skip(input, describe::Error::Repeated))?)
}

/// The entries whose files are gone from an input that is still there.
fn deleted(session: &Session, plan: &Plan, absent: &[PathBuf]) -> Vec<Id> {
    let was_deleted = session.settings.folders.deletions(session.base, absent);
    let is_deleted = |origin| session.base.path(origin).is_some_and(|path| was_deleted(&path));
    plan.vanished.iter().filter(|(_, origin)| is_deleted(origin)).map(|(id, _)| *id).collect()
}

/// Carries out the part of a plan that reads no image.
fn amend(session: &mut Session, plan: &Plan, pruned: &[Id], pending: &Collection) -> Result<Added> {
    plan.amended.iter().try_for_each(|(id, entry)| session.file.amend(*id, entry))?;
    session.settings.written += plan.relabelled;
    session.settings.relabelled |= plan.relabelled > 0;
    remove_entries(session, &[pruned, &plan.superseded].concat(), pending)?;
    let (Plan { updated, unchanged, .. }, pruned) = (plan, pruned.len());
    let vanished = plan.vanished.len() - pruned;
    Ok(Added { updated: *updated, unchanged: *unchanged, vanished, pruned, ..Added::default() })
}
