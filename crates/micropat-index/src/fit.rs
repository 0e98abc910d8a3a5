//! The first step of a change: makes the model ready for the images that are about to be added.

use std::borrow::Cow;

use micropat_describe::{Cache, Collection, Describer, Extractor, Input, Stage};
use micropat_image::Depth;
use micropat_learn::Embedding;

use crate::refit::{census, has_images_from_memory, read_again, refit};
use crate::session::Session;
use crate::settings::Census;
use crate::{Refit, Result};

/// Settles the white, and fits the model if that is due or `forced`. Gives what became of an
/// earlier model, and the histograms of `pending` that are known already.
pub(crate) fn fit(
    session: &mut Session,
    pending: &Collection,
    forced: bool,
    vanished: usize,
) -> Result<(Refit, Cache)> {
    let unfitted = |refit| Ok((refit, Cache::default()));
    let outcome =
        if forced { settle_white_again(session, pending, vanished)? } else { Refit::NotNeeded };
    if let Cow::Owned(settled) = session.describer().settled(&[pending])? {
        session.set_describer(settled)?;
    }
    if forced
        && vanished == 0
        && let Some(renewed) = renew_preset(session, pending)?
    {
        return Ok(renewed);
    }
    if !session.descriptor().learns() || session.is_empty() && pending.chosen().is_empty() {
        return unfitted(outcome);
    }
    match (session.is_empty(), session.is_gallery()) {
        // A gallery is enrolled first, and then fitted from its histograms.
        (true, true) => {
            let extractor = Extractor::fit(session.describer().recipe().clone(), pending)?;
            session.set_describer(Describer {
                extractor,
                layout: None,
                embedding: Some(Embedding::Roots),
            })?;
            return unfitted(outcome);
        }
        (false, true) => return unfitted(outcome),
        (true, false) => return Ok((outcome, refit(session, pending)?)),
        (false, false) => {}
    }
    let (fitted, written) =
        (session.settings.fitted, session.settings.written + pending.chosen().len());
    // Counting the labels reads every entry, which a collection that has hardly grown is spared.
    let may_be_due = fitted.is_outgrown_by(Census { labels: Some(usize::MAX), written, ..fitted });
    if !(forced || may_be_due && fitted.is_outgrown_by(census(session, pending)?)) {
        return unfitted(outcome);
    }
    try_refit(session, pending, vanished)
}

/// Refits an index that is no gallery, unless it lacks an image that this needs.
pub(crate) fn try_refit(
    session: &mut Session,
    pending: &Collection,
    vanished: usize,
) -> Result<(Refit, Cache)> {
    let unfitted = |refit| Ok((refit, Cache::default()));
    if vanished > 0 {
        return unfitted(Refit::Postponed(format!("files that have vanished: {vanished}")));
    }
    if session.descriptor().reduction().is_none() && has_images_from_memory(session)? {
        return unfitted(Refit::Postponed("`dct` needs the images that came from memory".into()));
    }
    let outcome = session.attempt(|session| refit(session, pending))?;
    conclude(session, outcome)
}

/// Commits a refit, unless an image could not be read.
fn conclude(session: &mut Session, outcome: Result<Cache, String>) -> Result<(Refit, Cache)> {
    match outcome {
        Ok(cache) => session.commit().map(|()| (Refit::Done, cache)),
        Err(unreadable) => Ok((Refit::Postponed(unreadable), Cache::default())),
    }
}

/// Moves an index to today's recipe of its preset, if that has changed and every entry has its file.
fn renew_preset(session: &mut Session, pending: &Collection) -> Result<Option<(Refit, Cache)>> {
    let Some(recipe) = session.describer().recipe().renewed() else { return Ok(None) };
    if session.is_empty() || session.is_gallery() || has_images_from_memory(session)? {
        return Ok(None);
    }
    let outcome = session.attempt(|session| {
        session.set_describer(Extractor::new(recipe, Vec::new()).into())?;
        refit(session, pending)
    })?;
    conclude(session, outcome).map(Some)
}

/// Takes the white that the entries and `pending` suggest together.
fn settle_white_again(
    session: &mut Session,
    pending: &Collection,
    vanished: usize,
) -> Result<Refit> {
    let old = session.describer().clone();
    if old.recipe().white().is_open() {
        return Ok(Refit::NotNeeded);
    }
    if vanished > 0 || has_images_from_memory(session)? {
        let offered = old.recipe().unsettled().settled(&[pending])?;
        let is_brighter = |depth| {
            old.recipe()
                .white()
                .of(depth)
                .is_some_and(|white| offered.white().of(depth) > Some(white))
        };
        return Ok(match [Depth::U16, Depth::F32].into_iter().any(is_brighter) {
            true => Refit::Postponed("its white cannot change while an entry has no file".into()),
            false => Refit::NotNeeded,
        });
    }
    let entries = session.file.entries()?;
    let files = entries.iter().filter_map(|(_, entry)| session.base.file(entry));
    let files = Collection::from_iter(files.map(Input::from)).observed(pending.observer().clone());
    let recipe = old.recipe().unsettled().settled(&[&files, pending])?;
    if recipe == *old.recipe() {
        return Ok(Refit::NotNeeded);
    }
    pending.observer().begin(Stage::Fitting, entries.len());
    let outcome = session.attempt(|session| {
        let extractor = Extractor::new(recipe, old.vocabularies().into());
        session.set_describer(Describer { extractor, ..old })?;
        read_again(session, entries, pending.observer(), &Cache::default())
    })?;
    Ok(outcome.map_or_else(Refit::Postponed, |()| Refit::Done))
}
