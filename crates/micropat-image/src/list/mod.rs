//! From what a user names to the images that are meant.

mod columns;
mod entry;
mod folder;
mod number;
mod patterns;
mod rows;
mod table;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use self::entry::{Entry, Listing, Remark, composed};
pub(crate) use self::folder::walk;
pub use self::patterns::{Exclusions, LabelPattern};
use crate::formats::sniff::has_extension;
use crate::{FileState, Result};

/// Lists images, folders (recursively, in natural order) and `.csv`, `.tsv` or `.txt` lists.
///
/// An image that is missing or cannot be decoded is listed all the same, and
/// [`read`](crate::read) gives the reason.
///
/// # Errors
/// If a folder or list among the inputs cannot be opened, or a list is malformed.
pub fn list(inputs: &[PathBuf]) -> Result<Listing> {
    list_excluding(inputs, &Exclusions::default())
}

/// As [`list`], without the files and folders that are excluded.
///
/// # Errors
/// As for [`list`].
pub fn list_excluding(inputs: &[PathBuf], exclusions: &Exclusions) -> Result<Listing> {
    let mut listing = Listing::default();
    let kept = exclusions.keeps(inputs.iter().map(PathBuf::as_path));
    for (input, _) in inputs.iter().zip(kept).filter(|&(_, is_kept)| is_kept) {
        if input.is_dir() {
            walk(input, exclusions, &mut listing)?;
        } else if has_extension(input, &["csv", "tsv", "txt"]) {
            let (entries, unused) = table::read(input)?;
            let kept = exclusions.keeps(entries.iter().map(|entry| &*entry.path));
            listing.entries.extend(entries.into_iter().zip(kept).filter(|it| it.1).map(|it| it.0));
            listing
                .remarks
                .extend((!unused.is_empty()).then(|| Remark::UnusedColumns(input.clone(), unused)));
        } else {
            listing.entries.push(Entry::new(input));
        }
    }
    listing.remarks.extend(merged_labels(&listing.entries));
    Ok(listing)
}

fn merged_labels(entries: &[Entry]) -> Option<Remark> {
    let named_by_folder = entries.iter().filter(|entry| !entry.labelled);
    let mut folders = Vec::from_iter(
        named_by_folder.filter_map(|it| Some((&it.label, it.path.parent()?.as_os_str()))),
    );
    folders.dedup();
    let identity = |folder| FileState::of(&Path::new(".").join(folder)).ok();
    let (mut firsts, mut labels, mut example) = (HashMap::new(), Vec::new(), None);
    for (label, folder) in folders {
        let first = firsts.entry(label).or_insert(Some(folder));
        if let Some(first) =
            first.take_if(|first| *first != folder && identity(*first) != identity(folder))
        {
            labels.push(label.clone());
            example.get_or_insert([first, folder].map(PathBuf::from));
        }
    }
    Some(Remark::MergedLabels(labels, example?))
}
