//! Writes a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

/// Writes beside `path` and renames at the end, so that a failure or Ctrl-C leaves an earlier file
/// as it was. The new file takes that one's permissions, and a link to it stays a link.
pub fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let cannot = || format!("cannot write {}", path.display());
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = target.parent().unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, create).with_context(cannot)?;
    if let Ok(earlier) = fs::metadata(&target) {
        draft.as_file().set_permissions(earlier.permissions()).with_context(cannot)?;
    }
    let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file());
    let result = write(&mut writer)?;
    writer.into_inner().map_err(|failure| failure.into_error()).with_context(cannot)?;
    let _no_signal_now = drafts();
    draft.persist(&target).map_err(|failure| failure.error).with_context(cannot)?;
    Ok(result)
}

/// Every draft that has been made. Those that were finished no longer exist.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn create(draft: &Path) -> io::Result<File> {
    let mut drafts = drafts();
    #[cfg(unix)]
    if drafts.is_empty() {
        delete_drafts_at_signal()?;
    }
    File::create_new(draft).inspect(|_| drafts.push(draft.into()))
}

#[cfg(unix)]
fn delete_drafts_at_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            let drafts = drafts();
            drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
