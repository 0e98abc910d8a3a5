//! The images that were listed, and their labels.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::{Point, Region};

/// One image to read.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// Where the file is.
    pub path: PathBuf,
    /// The path relative to its input folder or list, by which a mask is found. For an image that
    /// was named directly, the file name.
    pub name: PathBuf,
    /// The label that a list gives, or else the name of the image's folder.
    pub label: String,
    /// Whether the label was given, rather than taken from the folder.
    pub labelled: bool,
    /// The box that a list gives.
    pub region: Option<Region>,
    /// The two alignment points that a list gives.
    pub points: Option<[Point; 2]>,
}

impl Entry {
    /// The entry of an image that is named directly.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            name: path.file_name().unwrap_or_default().into(),
            label: label_of(&path),
            labelled: false,
            path,
            region: None,
            points: None,
        }
    }

    /// The same, with a label that is given.
    pub fn labelled(path: impl Into<PathBuf>, label: &str) -> Self {
        let path = path.into();
        let name = path.file_name().unwrap_or_default().into();
        Self { path, name, label: label.into(), labelled: true, region: None, points: None }
    }
}

/// The images among some inputs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The images, in the order of the inputs.
    pub entries: Vec<Entry>,
    /// How many things in the folders were hidden, not images, or links that loop.
    pub passed_over: usize,
}

/// One spelling of accents, so that `é` from macOS and `é` from a keyboard are the same label.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

pub(super) fn label_of(image: &Path) -> String {
    folder_name(image.parent().unwrap_or(image))
}

/// A folder's own name, also when it is written as `.` or `..` or not at all.
pub(super) fn folder_name(folder: &Path) -> String {
    let name = |path: &Path| Some(composed(&path.file_name()?.to_string_lossy()));
    name(folder).or_else(|| name(&folder.join(".").canonicalize().ok()?)).unwrap_or_default()
}
