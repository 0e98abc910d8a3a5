//! Brings an index up to date with a collection: plan, fit, add, calibrate.

use micropat_describe::{self as describe, Collection, Notice};
use micropat_image::FileState;
use micropat_store::Origin;

use crate::calibrate::calibrate;
use crate::disk::Files;
use crate::fit::fit;
use crate::plan::{Plan, plan};
use crate::remove::remove_entries;
use crate::session::Session;
use crate::{Added, Error, Refit, Result, write};

/// What [`Index::add`](crate::Index::add) does beside adding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddOptions {
    /// Remove the entries whose files are gone, which are otherwise kept.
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
    let files = Files { base: session.base, collection };
    let mut offers = files.offers(&mut session.settings.numbered);
    offers.retain(|offer| offer.state != Some(own_file));
    let any_is_there =
        offers.iter().any(|it| it.state.is_some() || matches!(it.origin, Origin::Memory(_)));
    let plan = plan(offers, &session.file.entries()?, &files);
    report_repeats(collection, &plan)?;

    let pending = collection.only(plan.tasks.iter().map(|task| task.input).collect());
    let only_upkeep = collection.chosen().is_empty() && (options.prune || options.refit);
    // If no input is there at all, the name is mistyped or the drive is unplugged.
    let prune = options.prune && (only_upkeep || any_is_there);
    let mut done = amend(session, &plan, &pending, prune)?;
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

    // A run that was cut short may have left this to do.
    let is_stale = session.settings.calibrated != session.settings.written;
    if !session.is_empty() && (is_stale || options.refit) {
        calibrate(session, collection)?;
        if session.is_gallery() && had_entries {
            done.refit = Refit::Done;
        }
    }
    session.commit()?;
    Ok(done)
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

/// Carries out the part of a plan that reads no image.
fn amend(session: &mut Session, plan: &Plan, pending: &Collection, prune: bool) -> Result<Added> {
    let (vanished, pruned) = plan.vanished.split_at(if prune { 0 } else { plan.vanished.len() });
    if !pruned.is_empty() && pruned.len() == session.file.contents().images && plan.tasks.is_empty()
    {
        return Err(Error::AllGone);
    }
    plan.amended.iter().try_for_each(|(id, entry)| session.file.amend(*id, entry))?;
    session.settings.written += plan.relabelled;
    let unwanted = pruned.iter().map(|(id, _)| id).chain(&plan.superseded);
    remove_entries(session, &Vec::from_iter(unwanted.copied()), pending)?;
    let Plan { updated, unchanged, .. } = *plan;
    Ok(Added {
        updated,
        unchanged,
        vanished: vanished.len(),
        pruned: pruned.len(),
        ..Added::default()
    })
}
