//! Which file a path leads to, and whether that file has changed.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

pub use file_id::FileId;
use xxhash_rust::xxh3::Xxh3Default;

/// A file as it is now. Two paths lead to one file exactly when their states are equal, whatever
/// links they go through.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileState {
    /// Its number. Some network file systems give many files one, so the fields below count too.
    pub id: FileId,
    /// Its length.
    pub bytes: u64,
    /// When its content was last written, in nanoseconds from 1970. Copying tools can set this.
    pub modified: i64,
    /// When anything about it last changed, which no tool can set. On Windows, when it was created.
    pub changed: i64,
}

impl FileState {
    /// Looks a file up. On Unix that does not open it.
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let (id, changed) = id_and_change(path, &metadata)?;
        Ok(Self { id, bytes: metadata.len(), modified: nanoseconds(metadata.modified()?), changed })
    }

    /// The number of the drive that it is on.
    pub fn device(&self) -> u64 {
        match self.id {
            FileId::Inode { device_id, .. } => device_id,
            FileId::LowRes { volume_serial_number, .. } => volume_serial_number.into(),
            FileId::HighRes { volume_serial_number, .. } => volume_serial_number,
        }
    }

    /// The 128-bit XXH3 hash of the file at `path`, if it can be read and still has this state.
    pub fn content_hash(&self, path: &Path) -> Option<[u8; 16]> {
        let (mut hasher, buffer) = (Xxh3Default::new(), self.bytes.clamp(1, 1 << 16) as usize);
        let mut file = BufReader::with_capacity(buffer, File::open(path).ok()?);
        loop {
            let length = file.fill_buf().ok()?.len();
            if length == 0 {
                return (Self::of(path).ok()? == *self).then(|| hasher.digest128().to_be_bytes());
            }
            hasher.update(file.buffer());
            file.consume(length);
        }
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as i64
}

#[cfg(unix)]
fn id_and_change(_: &Path, metadata: &Metadata) -> io::Result<(FileId, i64)> {
    use std::os::unix::fs::MetadataExt;
    let changed = metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec());
    Ok((FileId::new_inode(metadata.dev(), metadata.ino()), changed))
}

#[cfg(not(unix))]
fn id_and_change(path: &Path, metadata: &Metadata) -> io::Result<(FileId, i64)> {
    Ok((file_id::get_file_id(path)?, nanoseconds(metadata.created()?)))
}
