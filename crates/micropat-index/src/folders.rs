//! Tells a file that was deleted from one on a drive that is unplugged.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use micropat_image::FileState;
use serde::{Deserialize, Serialize};

use crate::paths::Base;

/// The folders that have been indexed, by their stored paths, each with its file number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Folders(BTreeMap<String, String>);

impl Folders {
    /// Takes in the folders of a run. Each stands for all that lie within it.
    pub fn remember(&mut self, base: &Base, folders: &[PathBuf]) {
        for folder in folders.iter().filter(|folder| !is_empty(folder)) {
            let stored = base.stored(folder);
            let absolute = base.absolute(&stored);
            self.0.retain(|known, _| !base.absolute(known.as_ref()).starts_with(&absolute));
            self.0.extend(number(folder).map(|number| (stored.to_string_lossy().into(), number)));
        }
    }

    /// Forgets those that hold none of these files, since a folder's name may be a person's.
    pub fn retain(&mut self, base: &Base, files: &[PathBuf]) {
        let used: HashSet<_> =
            files.iter().filter_map(|file| file.parent()).flat_map(Path::ancestors).collect();
        self.0.retain(|stored, _| used.contains(base.absolute(stored.as_ref()).as_path()));
    }

    /// Judges missing files: one was deleted if the input that it came from is still there. That
    /// is the nearest folder above it that was indexed or is `absent`, or else its own.
    pub fn deletions(&self, base: &Base, absent: &[PathBuf]) -> impl Fn(&Path) -> bool + use<> {
        let known = self.0.iter().map(|(stored, then)| {
            let folder = base.absolute(stored.as_ref());
            // An unplugged drive may leave an empty folder behind, which has another number.
            let is_there = !is_empty(&folder) || number(&folder).as_ref() == Some(then);
            (folder, is_there)
        });
        let inputs: HashMap<_, _> =
            known.chain(absent.iter().map(|path| (path.clone(), false))).collect();
        move |file| {
            let input = file.ancestors().skip(1).find_map(|folder| inputs.get(folder));
            input.copied().unwrap_or_else(|| file.parent().is_some_and(Path::is_dir))
        }
    }
}

/// Also for one that is missing or closed.
fn is_empty(folder: &Path) -> bool {
    folder.read_dir().map_or(true, |mut children| children.next().is_none())
}

fn number(folder: &Path) -> Option<String> {
    Some(format!("{:?}", FileState::of(folder).ok()?.id))
}
