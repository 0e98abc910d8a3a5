//! Walking a folder in natural order.

use std::ffi::OsStr;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::entry::{Entry, Listing, folder_name};
use super::patterns::Exclusions;
use crate::formats::sniff::{Format, has_extension, named_as_image};
use crate::{Error, FileState, Result};

/// Files that often lie beside images in great numbers, and are not worth opening.
const NOT_IMAGES: [&str; 18] = [
    "txt", "json", "xml", "csv", "tsv", "log", "md", "yaml", "yml", "xmp", "aae", "npy", "npz",
    "mat", "html", "pdf", "mov", "mp4",
];

/// Where file servers and operating systems keep thumbnails, snapshots and what was deleted.
const SYSTEM_FOLDERS: [&str; 13] = [
    "@eaDir",
    "@__thumb",
    "@Recycle",
    "@Recently-Snapshot",
    "#recycle",
    "#snapshot",
    "~snapshot",
    "__MACOSX",
    "$RECYCLE.BIN",
    "RECYCLER",
    "System Volume Information",
    "Network Trash Folder",
    "lost+found",
];

pub(crate) fn walk(root: &Path, exclusions: &Exclusions, listing: &mut Listing) -> Result<()> {
    let mut walk = Walk { listing, exclusions, ancestors: Vec::new() };
    walk.folder(root, Path::new("")).map_err(|cause| Error::Input { path: root.to_owned(), cause })
}

struct Walk<'a> {
    listing: &'a mut Listing,
    exclusions: &'a Exclusions,
    /// The folders being walked, with links resolved, and their drives.
    ancestors: Vec<(PathBuf, Option<u64>)>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, relative: &Path) -> io::Result<()> {
        let real = folder.canonicalize()?;
        if self.ancestors.iter().any(|(ancestor, _)| ancestor.starts_with(&real)) {
            self.listing.passed_over += 1;
            return Ok(());
        }
        let mut children = fs::read_dir(folder)?
            .map(|child| child.and_then(|child| Ok((child.file_name(), child.file_type()?))))
            .collect::<io::Result<Vec<_>>>()?;
        children.sort_by_cached_key(|(name, _)| natural_key(name));

        let drive = FileState::of(&real).ok().map(|state| state.device());
        if self.ancestors.last().is_none_or(|(_, outer)| *outer != drive) {
            self.listing.folders.push(folder.into());
        }
        self.ancestors.push((real, drive));
        let label = folder_name(folder);
        for (file_name, kind) in children {
            let (path, name) = (joined(folder, &file_name), joined(relative, &file_name));
            if self.exclusions.covers(&path) {
                continue;
            }
            let listed = match followed(&path, kind) {
                _ if file_name.as_encoded_bytes().starts_with(b".") => false,
                _ if SYSTEM_FOLDERS.iter().any(|name| file_name.eq_ignore_ascii_case(name)) => {
                    false
                }
                Some(kind) if kind.is_dir() => match self.folder(&path, &name) {
                    Ok(()) => continue,
                    // Reading the entry will tell the user why the folder is closed.
                    Err(_) => true,
                },
                Some(kind) => kind.is_file() && is_image(&path),
                None => named_as_image(&path),
            };
            if listed {
                self.listing.entries.push(Entry {
                    path,
                    name,
                    label: label.clone(),
                    labelled: false,
                    region: None,
                    points: None,
                    mask: None,
                });
            } else {
                self.listing.passed_over += 1;
            }
        }
        self.ancestors.pop();
        Ok(())
    }
}

/// [`Path::join`] in one allocation of the right size, since millions of these are kept.
fn joined(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.extend([folder.as_os_str(), name]);
    path
}

/// The type of what a link leads to, if it leads anywhere.
fn followed(path: &Path, kind: FileType) -> Option<FileType> {
    if kind.is_symlink() {
        fs::metadata(path).ok().map(|target| target.file_type())
    } else {
        Some(kind)
    }
}

fn is_image(path: &Path) -> bool {
    let has_signature = || {
        let mut start = Vec::with_capacity(Format::SIGNATURE);
        File::open(path)?.take(Format::SIGNATURE as u64).read_to_end(&mut start)?;
        io::Result::Ok(Format::of(&start).is_some())
    };
    named_as_image(path) || !has_extension(path, &NOT_IMAGES) && has_signature().unwrap_or(false)
}

/// Bytes that sort numbers by value and letters regardless of case; the name itself breaks ties.
fn natural_key(name: &OsStr) -> Vec<u8> {
    let name = name.as_encoded_bytes();
    let mut key = Vec::with_capacity(2 * name.len() + 8);
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', u8::try_from(digits.len()).unwrap_or(u8::MAX)]);
            key.extend(digits);
        } else {
            key.extend(run.iter().map(u8::to_ascii_uppercase));
        }
    }
    key.push(0);
    key.extend(name);
    key
}
