//! The pixel checksum, which holds whatever a source's container or header comments.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};
use sha2::{Digest, Sha256};

use super::manifest::Public;

/// Checks that the class folders in `folder` hold the set's images and nothing else.
pub(super) fn verify(folder: &Path, set: &Public) -> Result<()> {
    let images = list_images(folder)?;
    ensure!(images.len() == set.images, "found {} images instead of {}", images.len(), set.images);
    let mut hasher = Sha256::new();
    for name in images {
        let (path, cannot) = (folder.join(&name), || format!("cannot read {}", name.display()));
        hasher.update(match name.extension().is_some_and(|it| it == "jpg") {
            true => fs::read(path).with_context(cannot)?,
            false => image::open(path).with_context(cannot)?.into_bytes(),
        });
    }
    let checksum: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(
        checksum == set.checksum,
        "the pixel checksum is {checksum} instead of {}",
        set.checksum
    );
    Ok(())
}

/// Every `CLASS/IMAGE` in natural order: `2` before `10`.
fn list_images(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut images = Vec::new();
    for class in fs::read_dir(folder)? {
        let class = class?;
        if class.path().is_dir() {
            for image in fs::read_dir(class.path())? {
                images.push(Path::new(&class.file_name()).join(image?.file_name()));
            }
        }
    }
    let number = Regex::new(r"\d+")?;
    images.sort_by_cached_key(|path| {
        let pad = |digits: &Captures| format!("{:0>10}", &digits[0]);
        number.replace_all(&path.to_string_lossy(), pad).into_owned()
    });
    Ok(images)
}
