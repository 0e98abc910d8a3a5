//! Finding an image's mask by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::formats::sniff::named_as_image;
use crate::list::{composed, walk};
use crate::{Entry, Error, Exclusions, FileState, Listing, Result};

/// What Cellpose and MVTec put after an image's name.
const SUFFIXES: [&str; 3] = ["_cp_masks", "_masks", "_mask"];

/// A folder of masks, laid out like the images.
#[derive(Debug, Clone)]
pub struct Masks {
    folder: PathBuf,
    by_name: HashMap<PathBuf, Vec<PathBuf>>,
    /// Those that have a suffix, by their names without it.
    suffixed: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Masks {
    /// Lists the masks in a folder and below it.
    ///
    /// # Errors
    /// If the folder cannot be read.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let mut listing = Listing::default();
        walk(&folder, &Exclusions::default(), &mut listing)?;
        let mut masks = Self { folder, by_name: HashMap::new(), suffixed: HashMap::new() };
        for mask in listing.entries {
            let name = without_extension(&comparable(&mask.name));
            for stem in without_suffixes(&name) {
                masks.suffixed.entry(stem).or_default().push(mask.path.clone());
            }
            masks.by_name.entry(name).or_default().push(mask.path);
        }
        Ok(masks)
    }

    /// The mask of an image. For `a/b.jpg` that is `a/b.png` or `a/b.jpg.png`, with any extension,
    /// or else such a name with `_mask`, `_masks` or `_cp_masks` before the extension.
    ///
    /// # Errors
    /// If there is no such mask, or more than one.
    pub fn find(&self, entry: &Entry) -> Result<PathBuf> {
        let full = comparable(&entry.name);
        let name = without_extension(&full);
        let named = |masks: &HashMap<_, Vec<PathBuf>>| {
            let whole = masks.get(&full).filter(|_| name != full);
            [masks.get(&name), whole].map(|found| found.cloned().unwrap_or_default())
        };
        let own = FileState::of(&entry.path).ok();
        let [mut plain, mut whole] = named(&self.by_name);
        // Where masks lie beside their images, a file of an image's own name is an image too.
        if own.is_some() && plain.iter().any(|file| FileState::of(file).ok() == own) {
            plain.clear();
        }
        plain.append(&mut whole);
        let mut found =
            if plain.is_empty() { named(&self.suffixed).concat() } else { plain }.into_iter();
        match (found.next(), found.next()) {
            (Some(mask), None) => Ok(mask),
            (Some(first), Some(second)) => Err(Error::TwoMasks(first, second)),
            (None, _) => Err(Error::NoMask { name, folder: self.folder.clone() }),
        }
    }
}

/// The names of the images that a mask of this name may belong to by a suffix.
fn without_suffixes(name: &Path) -> impl Iterator<Item = PathBuf> {
    let name = name.to_str().unwrap_or_default();
    SUFFIXES.into_iter().filter_map(move |suffix| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then(|| stem.into())
    })
}

fn comparable(name: &Path) -> PathBuf {
    name.to_str().map_or_else(|| name.to_owned(), |name| composed(name).into())
}

/// Only an image's extension goes: the end of `Bark.0001` is part of the name.
fn without_extension(name: &Path) -> PathBuf {
    if named_as_image(name) { name.with_extension("") } else { name.to_owned() }
}
