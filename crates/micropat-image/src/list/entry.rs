//! The images that were listed, and their labels.

use std::fmt;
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
    /// The mask that a list gives.
    pub mask: Option<PathBuf>,
}

impl Entry {
    /// The entry of an image that is named directly.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { label: label_of(&path), labelled: false, ..Self::labelled(path, "") }
    }

    /// The same, with a label that is given.
    pub fn labelled(path: impl Into<PathBuf>, label: &str) -> Self {
        let (path, label) = (path.into(), label.into());
        let name = path.file_name().unwrap_or_default().into();
        Self { path, name, label, labelled: true, region: None, points: None, mask: None }
    }

    /// Whether a symbolic link gives the file or its folder another name than its own.
    pub fn is_alias(&self) -> bool {
        self.path.ancestors().take(2).any(Path::is_symlink)
    }
}

/// The images among some inputs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The images, in the order of the inputs.
    pub entries: Vec<Entry>,
    /// How many things in the folders were hidden, not images, or links that loop.
    pub passed_over: usize,
    /// The inputs that are folders, and the drives that are mounted inside them.
    pub folders: Vec<PathBuf>,
    /// What the user should know about the folders and lists.
    pub remarks: Vec<Remark>,
}

/// Something about the inputs that the user may not have meant.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// A list has columns of these names, which have no effect.
    UnusedColumns(PathBuf, Vec<String>),
    /// Each of these labels is the name of more than one folder. Two folders of the first are given.
    MergedLabels(Vec<String>, [PathBuf; 2]),
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |names: &[String]| {
            const SHOWN: usize = 20;
            let shown = Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("`{name}`")));
            shown.join(", ") + if names.len() > SHOWN { " and more" } else { "" }
        };
        match self {
            Self::UnusedColumns(list, names) => write!(
                f,
                "{}: columns that are not used: {}; a list can have path, label, mask, \
                 x,y,width,height or xmin,ymin,xmax,ymax, and x1,y1,x2,y2",
                list.display(),
                quoted(names)
            ),
            Self::MergedLabels(labels, [first, second]) => write!(
                f,
                "folders of one name, such as {} and {}, are merged into one label: {}; a label \
                 pattern or a list can keep them apart",
                first.display(),
                second.display(),
                quoted(labels)
            ),
        }
    }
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
