//! Patterns over paths: those that exclude files, and those that label them.

use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use regex::Regex;

use super::entry::composed;
use crate::{Error, Result};

/// Files and folders to pass over.
///
/// A glob matches the end of a path, whole names at a time and in any letter case. `*` stays within
/// a name, and `**` stands for any folders.
///
/// ```
/// let drafts = micropat_image::Exclusions::new(["*_thumb.jpg", "oak/old"])?;
/// assert!(drafts.covers("photos/oak/1_thumb.JPG".as_ref()) && drafts.covers("photos/oak/old".as_ref()));
/// assert!(!drafts.covers("photos/pine/old".as_ref()));
/// # Ok::<(), micropat_image::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Exclusions(GlobSet);

impl Exclusions {
    /// # Errors
    /// If a glob is malformed.
    pub fn new(globs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let malformed = |cause: globset::Error| Error::Pattern(cause.to_string());
        let mut set = GlobSetBuilder::new();
        for glob in globs {
            let glob = portable(glob.as_ref().as_ref());
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            let glob = if glob.starts_with('/') { glob.into() } else { format!("**/{glob}") };
            let glob =
                GlobBuilder::new(&glob).case_insensitive(true).literal_separator(true).build();
            set.add(glob.map_err(malformed)?);
        }
        set.build().map(Self).map_err(malformed)
    }

    /// Whether this file or folder itself is excluded.
    pub fn covers(&self, path: &Path) -> bool {
        !self.0.is_empty() && self.0.is_match(portable(&path::absolute(path).unwrap_or_default()))
    }

    /// Whether each of some paths that were given together is kept. A folder above them is matched
    /// too, unless it is above them all.
    pub fn keeps<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<bool> {
        if self.0.is_empty() {
            return paths.into_iter().map(|_| true).collect();
        }
        let paths: Vec<PathBuf> =
            paths.into_iter().map(|it| path::absolute(it).unwrap_or_default()).collect();
        let is_shared = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let shared = paths.first().and_then(|first| first.ancestors().skip(1).find(is_shared));
        let is_kept = |path: &PathBuf| {
            !path.ancestors().take_while(|&part| Some(part) != shared).any(|part| self.covers(part))
        };
        paths.iter().map(is_kept).collect()
    }
}

/// A regular expression whose first group finds an image's label in its path.
///
/// ```
/// let pattern: micropat_image::LabelPattern = r"([a-z]+)_\d+\.jpg".parse()?;
/// assert_eq!(pattern.label("steel/crazing_17.jpg".as_ref())?, "crazing");
/// # Ok::<(), micropat_image::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LabelPattern(Regex);

impl FromStr for LabelPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let regex =
            Regex::new(&composed(text)).map_err(|cause| Error::Pattern(cause.to_string()))?;
        if regex.captures_len() < 2 {
            return Err(Error::Pattern(format!(
                "`{text}` needs brackets round the label, as in (\\w+)_\\d+"
            )));
        }
        Ok(Self(regex))
    }
}

impl LabelPattern {
    /// # Errors
    /// If the pattern finds no label.
    pub fn label(&self, path: &Path) -> Result<String> {
        let path = portable(path);
        let group =
            self.0.captures(&path).and_then(|groups| groups.iter().skip(1).flatten().next());
        let label = group.filter(|group| !group.is_empty()).map(|group| group.as_str().into());
        label.ok_or_else(|| Error::NoLabel(self.0.to_string()))
    }
}

/// With `/` between its parts, and one spelling of accents.
fn portable(path: &Path) -> String {
    composed(&path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/"))
}
