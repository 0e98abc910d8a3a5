//! Creates and opens the file.

use std::ffi::c_int;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};
use serde::Serialize;

use crate::read::generation;
use crate::{Error, FORMAT_VERSION, Reader, Result, Writer};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"mpat");

/// How long a call waits for another's lock.
const PATIENCE: Duration = Duration::from_secs(10);

/// Fills the empty tables of the present format from those of an earlier one, and drops the latter.
pub type Upgrade = fn(&mut Writer) -> Result<()>;

/// An open index file.
#[derive(Debug)]
pub struct Store {
    connection: Connection,
    verified: Option<i64>,
    upgrade: Upgrade,
    /// A file of an earlier format at some generation, upgraded in memory.
    upgraded: Option<(i64, Box<Store>)>,
}

impl Store {
    /// Makes an index without entries, unless something is at `path` already. The file appears
    /// whole or not at all. Tells whether it was made.
    pub fn create(path: &Path, model: &[u8], settings: &impl Serialize) -> Result<bool> {
        let path = std::path::absolute(path)?;
        let Some(folder) = path.parent().filter(|_| !path.exists()) else {
            return Ok(false);
        };
        // Closed at once: closing a second descriptor later would drop SQLite's locks.
        let create = |draft: &Path| File::create_new(draft).map(drop);
        let draft = tempfile::Builder::new().make_in(folder, create)?;
        fill(connect(draft.path())?, model, settings)?;

        if !path.exists() {
            // The journal of a deleted namesake must not be played back into the new file.
            let mut journal = path.clone().into_os_string();
            journal.push("-journal");
            fs::remove_file(journal).ok();
        }
        match draft.persist_noclobber(path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                Err(failure.error.into())
            }
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// Opens an index. Any other file is refused and left as it is.
    pub fn open(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(Error::Missing),
            Err(cause) => return Err(cause.into()),
            Ok(found) if !found.is_file() => return Err(Error::NotAnIndex),
            Ok(_) => {}
        }
        // SQLite gives `:memory:` and `file:x` a meaning of their own unless the path is absolute.
        let connection = connect(&std::path::absolute(path)?)?;
        if pragma(&connection, "application_id")? != APPLICATION_ID {
            return Err(Error::NotAnIndex);
        }
        version(&connection)?;
        // Deleting the journal is the commit, and only EXTRA syncs that; macOS needs fullfsync to
        // reach the disk. Without spilling, a writer shuts readers out only while it commits.
        // Temporary tables stay in memory, so that no copy of the data is written elsewhere.
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA;
             PRAGMA fullfsync = ON;
             PRAGMA secure_delete = ON;
             PRAGMA cache_spill = OFF;
             PRAGMA temp_store = MEMORY;",
        )?;
        Ok(Self::over(connection, |_| Err(Error::Older)))
    }

    /// Lets it use a file of an earlier format. Readers then see an upgraded copy in memory, and
    /// the file is upgraded in the transaction of its first change.
    pub fn upgrading(self, upgrade: Upgrade) -> Self {
        Self { upgrade, ..self }
    }

    /// The version of the file's format.
    pub fn version(&self) -> Result<i32> {
        version(&self.connection)
    }

    /// A number that changes whenever another handle has committed.
    pub fn generation(&self) -> Result<i64> {
        generation(&self.connection)
    }

    /// The last committed state. Others cannot commit until the reader is dropped.
    pub fn read(&mut self) -> Result<Reader<'_>> {
        let reader = Reader::begin(&self.connection, "BEGIN")?;
        if version(&self.connection)? == FORMAT_VERSION {
            return reader.counted();
        }
        let now = generation(&self.connection)?;
        let copy = match self.upgraded.take().filter(|(then, _)| *then == now) {
            Some((_, copy)) => copy,
            None => {
                let mut memory = Connection::open_in_memory()?;
                Backup::new(&self.connection, &mut memory)?.run_to_completion(
                    c_int::MAX,
                    PATIENCE,
                    None,
                )?;
                let mut copy = Box::new(Self::over(memory, self.upgrade));
                copy.write()?.finish()?;
                copy
            }
        };
        self.upgraded.insert((now, copy)).1.read()
    }

    /// Becomes the one writer, after a wait of up to ten seconds.
    pub fn write(&mut self) -> Result<Writer<'_>> {
        self.upgraded = None;
        let reader = Reader::begin(&self.connection, "BEGIN IMMEDIATE")?;
        if version(&self.connection)? == FORMAT_VERSION {
            return Writer::new(reader.counted()?, &mut self.verified);
        }
        let mut writer = Writer::of_new_tables(reader, &mut self.verified)?;
        (self.upgrade)(&mut writer)?;
        Ok(writer)
    }

    /// Rewrites the file from its live rows, if any were removed since that was last done. Removed
    /// rows are overwritten with zeros anyway, but SQLite may have left copies of them when it
    /// moved them between pages.
    pub fn compact(&mut self) -> Result<()> {
        if self.version()? < FORMAT_VERSION || !self.read()?.contents().to_compact {
            return Ok(());
        }
        let before = self.generation()?;
        let vacuum = self.connection.execute_batch("PRAGMA cache_spill = ON; VACUUM");
        self.connection.execute_batch("PRAGMA cache_spill = OFF")?;
        vacuum.map_err(|cause| Error::NotCompacted(cause.to_string()))?;
        let mut writer = match self.write() {
            // The file is clean, and is merely compacted once more later.
            Err(Error::Busy) => return Ok(()),
            other => other?,
        };
        // Another writer may have removed more since.
        if generation(writer.connection)? == before {
            writer.mark_compacted();
        }
        writer.finish()
    }

    fn over(connection: Connection, upgrade: Upgrade) -> Self {
        connection.set_prepared_statement_cache_capacity(32);
        Self { connection, verified: None, upgrade, upgraded: None }
    }
}

/// Makes an empty database an index.
fn fill(connection: Connection, model: &[u8], settings: &impl Serialize) -> Result<()> {
    connection.execute_batch(
        "PRAGMA page_size = 16384;
         PRAGMA auto_vacuum = FULL;
         PRAGMA journal_mode = MEMORY;",
    )?;
    let (reader, mut verified) = (Reader::begin(&connection, "BEGIN")?, None);
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    let mut writer = Writer::of_new_tables(reader, &mut verified)?;
    writer.set_model(model)?;
    writer.set_settings(settings)?;
    writer.finish()
}

fn version(connection: &Connection) -> Result<i32> {
    match pragma(connection, "user_version")? {
        ..1 => Err(Error::damaged("it has no format version")),
        known @ 1..=FORMAT_VERSION => Ok(known),
        newer => Err(Error::Newer(newer)),
    }
}

fn pragma(connection: &Connection, name: &str) -> Result<i32> {
    Ok(connection.prepare_cached(&format!("PRAGMA {name}"))?.query_row([], |row| row.get(0))?)
}

fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}
