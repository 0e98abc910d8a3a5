//! How an index names files. Paths are stored relative to its folder, so that the two can be moved
//! together.

use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use micropat_image::{self as image, Point, Region};
use micropat_store::{Entry, Origin};
use path_clean::PathClean;
use serde::{Deserialize, Serialize};

/// The folder of an index, with links resolved.
#[derive(Debug)]
pub(crate) struct Base(PathBuf);

/// A part of an image. The names of these fields are part of the file format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cut {
    /// The x, y, width and height of a box.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub region: Option<[usize; 4]>,
    /// The x and y of two alignment points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[[f64; 2]; 2]>,
}

impl Cut {
    /// `None` for a whole image.
    pub fn to_json(&self) -> Option<String> {
        (*self != Self::default())
            .then(|| serde_json::to_string(self).expect("a cut is plain data"))
    }
}

impl Base {
    pub fn of(index: &Path) -> Self {
        Self(real(index).parent().unwrap_or(index).into())
    }

    /// Names files as they are stored. It looks a folder up once for each run of files in it, and
    /// keeps the name of a file that is itself a link.
    pub fn origins(&self) -> impl FnMut(&image::Entry) -> Origin {
        let mut last: Option<(PathBuf, PathBuf)> = None;
        move |file| {
            let folder = file.path.parent().unwrap_or(&file.path);
            last.take_if(|(given, _)| given.as_os_str() != folder.as_os_str());
            let (_, stored) = last.get_or_insert_with(|| (folder.into(), self.stored(folder)));
            let cut = Cut {
                region: file.region.map(|Region { x, y, width, height }| [x, y, width, height]),
                points: file.points.map(|both| both.map(|Point { x, y }| [x, y])),
            };
            let path = to_bytes(stored.join(file.path.file_name().unwrap_or_default()));
            Origin::File { path, cut: cut.to_json() }
        }
    }

    /// The absolute path or the URL of an image that has a file.
    pub fn path(&self, origin: &Origin) -> Option<PathBuf> {
        let Origin::File { path, .. } = origin else { return None };
        Some(self.absolute(&path.to_path_lossy()))
    }

    /// The same, with the entry's label, box and points.
    pub fn file(&self, entry: &Entry) -> Option<image::Entry> {
        let Origin::File { cut, .. } = &entry.origin else { return None };
        let cut: Cut =
            cut.as_deref().map_or(Some(Cut::default()), |json| serde_json::from_str(json).ok())?;
        Some(image::Entry {
            region: cut.region.map(|[x, y, width, height]| Region { x, y, width, height }),
            points: cut.points.map(|both| both.map(|[x, y]| Point { x, y })),
            ..image::Entry::labelled(self.path(&entry.origin)?, &entry.label)
        })
    }

    /// The absolute paths that a user may mean: where a path leads, and the link that it may be.
    pub fn meanings(&self, path: &Path) -> Vec<PathBuf> {
        let link = path.parent().zip(path.file_name());
        let link = link.map(|(folder, name)| self.stored(folder).join(name));
        let target = (!path.as_os_str().is_empty()).then(|| self.stored(path));
        target.iter().chain(&link).map(|stored| self.absolute(stored)).collect()
    }

    /// The one spelling of a file or folder, which need not exist.
    fn stored(&self, path: &Path) -> PathBuf {
        if is_url(path) {
            return path.into();
        }
        let real = real(path);
        // A path that shares only the root with the index is not going to move with it.
        let mut shared = self.0.ancestors().filter(|folder| real.starts_with(folder));
        let relative = shared.nth(1).and_then(|_| pathdiff::diff_paths(&real, &self.0));
        relative.unwrap_or(real)
    }

    fn absolute(&self, stored: &Path) -> PathBuf {
        if is_url(stored) { stored.into() } else { self.0.join(stored).clean() }
    }
}

/// Vectors from elsewhere may name objects such as `s3://bucket/1.jpg`.
pub(crate) fn is_url(path: &Path) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    let scheme = path.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    scheme > 1 && path[scheme..].starts_with(b"://")
}

/// Whether a label is other than the one that a file would get from its folder.
pub(crate) fn is_given(label: &str, path: &Path) -> bool {
    // A file beside the index has a stored path that does not name its folder.
    let folder = path.parent().and_then(Path::file_name);
    folder.is_some_and(|name| image::composed(&name.to_string_lossy()) != label)
}

/// The absolute path, with links resolved as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    soft_canonicalize::soft_canonicalize(&path)
        .or_else(|_| std::path::absolute(&path))
        .unwrap_or(path)
}

/// A relative path has `/` between its parts on every system.
fn to_bytes(path: PathBuf) -> Vec<u8> {
    let separator = if path.is_absolute() { std::path::MAIN_SEPARATOR_STR } else { "/" };
    let bytes = Vec::from_path_lossy(&path);
    if cfg!(windows) { bytes.replace("\\", separator) } else { bytes.into_owned() }
}
