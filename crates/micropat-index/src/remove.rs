//! Removes entries, with their share in a gallery's model.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use micropat_describe::{Collection, Describer};
use micropat_image::composed;
use micropat_store::Id;

use crate::calibrate::calibrate;
use crate::session::Session;
use crate::settings::Settings;
use crate::{Error, Result};

/// Removes the images at or under the paths, and those with the labels. Tells how many went.
pub(crate) fn remove(session: &mut Session, paths: &[PathBuf], labels: &[String]) -> Result<usize> {
    let base = session.base;
    let meanings = Vec::from_iter(paths.iter().map(|path| base.meanings(path)));
    let mut by_path: HashMap<_, _> =
        meanings.iter().flatten().map(|path| (path.as_path(), false)).collect();
    let by_label: HashSet<_> = labels.iter().map(|label| composed(label)).collect();
    let (mut unwanted, mut found_labels) = (Vec::new(), HashSet::new());
    session.file.for_each_entry(|id, entry| {
        let label = composed(&entry.label);
        let mut is_named = by_label.contains(&label);
        if is_named {
            found_labels.insert(label);
        }
        for folder in base.path(&entry.origin).iter().flat_map(|path| path.ancestors()) {
            by_path.get_mut(folder).into_iter().for_each(|found| (*found, is_named) = (true, true));
        }
        unwanted.extend(is_named.then_some(id));
    })?;
    if unwanted.is_empty() {
        return Ok(0);
    }

    // A typing error must not pass for a removal.
    let is_found = |meanings: &[PathBuf]| meanings.iter().any(|path| by_path[path.as_path()]);
    if let Some((path, _)) = paths.iter().zip(&meanings).find(|(_, meanings)| !is_found(meanings)) {
        return Err(Error::NotIndexed(path.display().to_string()));
    }
    if let Some(label) = labels.iter().find(|label| !found_labels.contains(&composed(label))) {
        return Err(Error::NotIndexed(format!("the label {label}")));
    }
    remove_entries(session, &unwanted, &Collection::from_iter([]))?;
    Ok(unwanted.len())
}

/// An index that is left empty forgets what it has learned. `observed` lends its observer.
pub(crate) fn remove_entries(
    session: &mut Session,
    ids: &[Id],
    observed: &Collection,
) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    session.file.remove(ids)?;
    session.has_removed = true;
    if !session.is_empty() {
        return calibrate(session, observed);
    }
    let Settings { tile, numbered, folders, .. } = session.settings.clone();
    session.settings = Settings { tile, numbered, folders, ..Settings::default() };
    session.set_describer(Describer::new(session.descriptor().clone()))
}
