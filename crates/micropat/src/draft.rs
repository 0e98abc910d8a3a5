//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// An output that is written beside its place and renamed at the end, so that a failure leaves an
/// earlier file as it was. It takes that file's permissions, and a link to it stays a link. A pipe
/// or a device is written directly.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// Where it is, and where it belongs.
    places: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// An empty draft for `path`. It is deleted if it is dropped unfinished.
    pub fn new(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(Self { file: File::create(path)?, places: None });
        }
        let dangling = |_| fs::read_link(path).map(|to| path.with_file_name("").join(to));
        let target = fs::canonicalize(path).or_else(dangling).unwrap_or_else(|_| path.into());
        let folder = target.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        let (file, temporary) = draft.into_parts();
        earlier.map_or(Ok(()), |earlier| file.set_permissions(earlier.permissions()))?;
        Ok(Self { file, places: Some((temporary, target)) })
    }

    /// What to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The file that would be left behind if the process were killed now.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.places.as_ref().map(|(temporary, _)| &**temporary)
    }

    /// Puts it in its place.
    pub fn finish(self) -> io::Result<()> {
        drop(self.file);
        self.places.map_or(Ok(()), |(temporary, target)| Ok(temporary.persist(target)?))
    }
}
