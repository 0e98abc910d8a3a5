//! Tells a file that was deleted from one on a drive that is unplugged.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use micropat_image::FileState;
use serde::{Deserialize, Serialize};

use crate::paths::Base;

/// The folders that have been indexed, by their stored paths, each with its drive and file number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Folders(BTreeMap<String, Number>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Number {
    drive: u64,
    file: String,
}

impl Folders {
    /// Takes in the folders of a run. Each stands for those within it that are gone, unless they were
    /// on another drive.
    pub fn remember(&mut self, base: &Base, folders: &[PathBuf]) {
        for folder in folders.iter().filter(|folder| !is_empty(folder)) {
            let stored = base.stored(folder);
            let (absolute, Some(own)) = (base.absolute(&stored), number(folder)) else { continue };
            self.0.retain(|known, then| {
                let known = base.absolute(known.as_ref());
                !known.starts_with(&absolute) || then.drive != own.drive || known.exists()
            });
            self.0.insert(stored.to_string_lossy().into(), own);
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
            input.copied().unwrap_or_else(|| file.parent().is_some_and(|own| !is_empty(own)))
        }
    }
}

/// Also for one that is missing or closed, or holds only hidden files.
fn is_empty(folder: &Path) -> bool {
    let mut children = folder.read_dir().into_iter().flatten().flatten();
    children.all(|child| child.file_name().as_encoded_bytes().starts_with(b"."))
}

fn number(folder: &Path) -> Option<Number> {
    let state = FileState::of(folder).ok()?;
    Some(Number { drive: state.device(), file: format!("{:?}", state.id) })
}
