//! From what a user names to the images that are meant.

mod entry;
mod folder;
mod number;
mod table;

use std::path::PathBuf;

pub use self::entry::{Entry, Listing, composed};
pub(crate) use self::folder::walk;
use crate::Result;
use crate::formats::sniff::has_extension;

/// Lists images, folders (recursively, in natural order) and `.csv`, `.tsv` or `.txt` lists.
///
/// An image that is missing or cannot be decoded is listed all the same, and
/// [`read`](crate::read) gives the reason.
///
/// # Errors
/// If a folder or list among the inputs cannot be opened, or a list is malformed.
pub fn list(inputs: &[PathBuf]) -> Result<Listing> {
    let mut listing = Listing::default();
    for input in inputs {
        if input.is_dir() {
            walk(input, &mut listing)?;
        } else if has_extension(input, &["csv", "tsv", "txt"]) {
            listing.entries.extend(table::read(input)?);
        } else {
            listing.entries.push(Entry::new(input));
        }
    }
    Ok(listing)
}
