//! The first step of a change: makes the model ready for the images that are about to be added.

use std::borrow::Cow;

use micropat_describe::{Cache, Collection, Describer, Extractor, Input, Recipe, Stage};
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
    let mut outcome = Refit::NotNeeded;
    if forced && vanished == 0 && !has_images_from_memory(session)? {
        match session.attempt(|session| settle_white_again(session, pending))? {
            Ok(true) => outcome = Refit::Done,
            Ok(false) => {}
            Err(unreadable) => outcome = Refit::Postponed(unreadable),
        }
    }
    if let Cow::Owned(settled) = session.describer().settled(&[pending])? {
        session.set_describer(settled)?;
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
    if vanished > 0 {
        return unfitted(Refit::Postponed(format!("files that have vanished: {vanished}")));
    }
    if session.descriptor().reduction().is_none() && has_images_from_memory(session)? {
        return unfitted(Refit::Postponed("`dct` needs the images that came from memory".into()));
    }
    match session.attempt(|session| refit(session, pending))? {
        Ok(cache) => session.commit().map(|()| (Refit::Done, cache)),
        Err(unreadable) => unfitted(Refit::Postponed(unreadable)),
    }
}

/// Takes the white that the entries and `pending` suggest together. Tells whether it is another.
fn settle_white_again(session: &mut Session, pending: &Collection) -> Result<bool> {
    let old = session.describer().clone();
    if old.recipe().white().is_open() {
        return Ok(false);
    }
    let entries = session.file.entries()?;
    let files = entries.iter().filter_map(|(_, entry)| session.base.file(entry));
    let files = Collection::from_iter(files.map(Input::from)).observed(pending.observer().clone());
    let recipe = Recipe::new(old.descriptor().clone()).settled(&[&files, pending])?;
    if recipe == *old.recipe() {
        return Ok(false);
    }
    let extractor = Extractor::new(recipe, old.vocabularies().into());
    session.set_describer(Describer { extractor, ..old })?;
    pending.observer().begin(Stage::Fitting, entries.len());
    read_again(session, entries, pending.observer(), &Cache::default())?;
    Ok(true)
}
