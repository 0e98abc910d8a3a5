//! Changes the file, one transaction at a time.

use std::collections::BTreeMap;
use std::ops::Deref;

use rusqlite::Connection;
use rusqlite::types::ValueRef::{Blob, Integer, Text};
use serde::Serialize;

use crate::read::generation;
use crate::tables::{CONTENTS, Contents, INDEX, lay_out, save};
use crate::{Entry, Error, Id, Reader, Result, Rows, blocks};

/// An image with its data.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The stored image that it replaces, if any.
    pub id: Option<Id>,
    /// The image.
    pub entry: Entry,
    /// Its vectors.
    pub rows: Rows,
    /// What a refit needs in place of the image.
    pub histograms: Option<Vec<u8>>,
}

/// The right to write. What is not [committed](Self::commit) when this is dropped is undone.
///
/// The whole file is checked before its first change, and a damaged one is refused.
#[derive(Debug)]
pub struct Writer<'a> {
    reader: Reader<'a>,
    generation: i64,
    /// The generation at which the file was found sound, so that many small writes check it once.
    verified: &'a mut Option<i64>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(reader: Reader<'a>, verified: &'a mut Option<i64>) -> Result<Self> {
        Ok(Self { generation: generation(reader.connection)?, reader, verified })
    }

    /// Makes the tables first, with nothing in them.
    pub(crate) fn of_new_tables(reader: Reader<'a>, verified: &'a mut Option<i64>) -> Result<Self> {
        reader.verify_pages()?;
        lay_out(reader.connection)?;
        *verified = Some(generation(reader.connection)?);
        Self::new(reader, verified)
    }

    /// The database itself, from which an [`Upgrade`](crate::Upgrade) reads the tables of its format.
    pub fn connection(&self) -> &'a Connection {
        self.reader.connection
    }

    /// Replaces the model.
    pub fn set_model(&mut self, model: &[u8]) -> Result<()> {
        save(self.sound()?, "REPLACE INTO model VALUES (?, ?, ?)", &[Integer(0), Blob(model)])
    }

    /// Replaces the caller's own settings and counts.
    pub fn set_settings(&mut self, settings: &impl Serialize) -> Result<()> {
        self.set(INDEX, settings)
    }

    /// Adds images, or replaces them.
    pub fn put(&mut self, records: Vec<Record>) -> Result<()> {
        let mut vectors = Vec::with_capacity(records.len());
        self.sound()?;
        for Record { id, entry, rows, histograms } in records {
            let Contents { images, last_id, .. } = &mut self.reader.contents;
            let id = id.unwrap_or_else(|| {
                (*images, *last_id) = (*images + 1, *last_id + 1);
                *last_id
            });
            self.amend(id, &entry)?;
            if let Some(histograms) = histograms {
                let columns = [Integer(id), Blob(&histograms)];
                save(self.connection, "REPLACE INTO histograms VALUES (?, ?, ?)", &columns)?;
            }
            vectors.push((id, rows));
        }
        self.put_vectors(vectors)
    }

    /// Gives a stored image another path, label or stamp.
    pub fn amend(&mut self, id: Id, entry: &Entry) -> Result<()> {
        let statement = "REPLACE INTO images VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        save(self.sound()?, statement, &entry.columns(id))
    }

    /// Gives stored images new vectors.
    pub fn put_vectors(&mut self, vectors: Vec<(Id, Rows)>) -> Result<()> {
        self.splice(vectors.into_iter().map(|(id, rows)| (id, Some(rows))).collect())
    }

    /// Takes all vectors away, so that every image can be given ones of another length.
    pub fn clear_vectors(&mut self) -> Result<()> {
        self.sound()?.execute_batch("DELETE FROM vectors")?;
        self.reader.contents.vectors = 0;
        Ok(())
    }

    /// Removes images. Their last traces go when the store is [compacted](crate::Store::compact).
    pub fn remove(&mut self, ids: &[Id]) -> Result<()> {
        for id in ids {
            let connection = self.sound()?;
            let run = |statement| connection.prepare_cached(statement)?.execute([id]);
            run("DELETE FROM histograms WHERE image = ?")?;
            let removed = run("DELETE FROM images WHERE id = ?")?;
            self.reader.contents.images = self.contents.images.saturating_sub(removed);
            self.reader.contents.to_compact = true;
        }
        self.splice(ids.iter().map(|&id| (id, None)).collect())
    }

    /// Sets the point that [`undo`](Self::undo) goes back to.
    pub fn mark(&mut self) -> Result<()> {
        self.set(CONTENTS, &self.contents())?;
        Ok(self.connection.execute_batch("SAVEPOINT mark")?)
    }

    /// Undoes the changes since the last [mark](Self::mark), and goes on writing.
    pub fn undo(&mut self) -> Result<()> {
        self.connection.execute_batch("ROLLBACK TO mark")?;
        self.reader.contents = self.setting(CONTENTS)?;
        Ok(())
    }

    /// Makes the changes so far permanent, and goes on writing.
    pub fn commit(&mut self) -> Result<()> {
        self.end()?;
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        // Another writer may have slipped in between the two statements.
        if generation(self.connection)? == self.generation { Ok(()) } else { Err(Error::Busy) }
    }

    /// Makes the changes permanent, and lets others write.
    pub fn finish(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        self.set(CONTENTS, &self.contents())?;
        Ok(self.connection.execute_batch("COMMIT")?)
    }

    pub(crate) fn mark_compacted(&mut self) {
        self.reader.contents.to_compact = false;
    }

    fn splice(&mut self, changes: BTreeMap<Id, Option<Rows>>) -> Result<()> {
        if !changes.is_empty() {
            let added: usize = changes.values().flatten().map(Rows::count).sum();
            let replaced = blocks::splice(self.sound()?, changes)?;
            self.reader.contents.vectors =
                self.contents.vectors.saturating_add(added).saturating_sub(replaced);
        }
        Ok(())
    }

    /// An equal value is not written, so that a run with nothing to do leaves the file as it is.
    fn set(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        let json =
            serde_json::to_string(value).map_err(|cause| Error::Access(cause.to_string()))?;
        let same = "SELECT 1 FROM settings WHERE name = ? AND json = ?";
        if self.connection.prepare_cached(same)?.exists([name, &json])? {
            return Ok(());
        }
        let columns = [Text(name.as_bytes()), Text(json.as_bytes())];
        save(self.sound()?, "REPLACE INTO settings VALUES (?, ?, ?)", &columns)
    }

    fn sound(&mut self) -> Result<&'a Connection> {
        if *self.verified != Some(self.generation) {
            self.verify()?;
            *self.verified = Some(self.generation);
        }
        Ok(self.reader.connection)
    }
}
