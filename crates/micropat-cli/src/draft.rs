//! Writes outputs so that Ctrl-C leaves no part of them.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use micropat::Draft;

/// Writes a [`Draft`] that a signal deletes.
pub fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let cannot = || format!("cannot write {}", path.display());
    let draft = create(path).with_context(cannot)?;
    let mut writer = BufWriter::with_capacity(1 << 16, draft.file());
    let result = write(&mut writer)?;
    writer.into_inner().map_err(|failure| failure.into_error()).with_context(cannot)?;
    let _no_signal_now = drafts();
    draft.finish().with_context(cannot)?;
    Ok(result)
}

/// Every draft that has been made, once signals are watched. Those that were finished no longer exist.
type Drafts = MutexGuard<'static, Option<Vec<PathBuf>>>;

fn drafts() -> Drafts {
    static DRAFTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn create(path: &Path) -> io::Result<Draft> {
    let mut drafts = signal_waits()?;
    let draft = Draft::new(path)?;
    drafts.get_or_insert_default().extend(draft.temporary_path().map(Path::to_owned));
    Ok(draft)
}

/// Until this is dropped, Ctrl-C waits.
pub fn signal_waits() -> io::Result<Drafts> {
    let mut drafts = drafts();
    #[cfg(unix)]
    if drafts.is_none() {
        delete_drafts_at_signal()?;
    }
    drafts.get_or_insert_default();
    Ok(drafts)
}

#[cfg(unix)]
fn delete_drafts_at_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            let drafts = drafts();
            drafts.iter().flatten().for_each(|draft| drop(std::fs::remove_file(draft)));
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
