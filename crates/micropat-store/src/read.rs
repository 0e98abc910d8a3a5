//! Reads one consistent state of the file.

use std::collections::BTreeMap;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};
use serde::de::DeserializeOwned;

use crate::tables::{CONTENTS, INDEX, load, load_one};
use crate::{Block, Contents, Entry, Error, Id, Origin, Result, Rows, blocks};

/// A transaction, which ends when this is dropped.
#[derive(Debug)]
pub struct Reader<'a> {
    pub(crate) connection: &'a Connection,
    pub(crate) contents: Contents,
}

impl<'a> Reader<'a> {
    /// The contents are those of an empty file until they are [counted](Self::counted).
    pub(crate) fn begin(connection: &'a Connection, statement: &str) -> Result<Self> {
        connection.execute_batch(statement)?;
        Ok(Self { connection, contents: Contents::default() })
    }

    pub(crate) fn counted(mut self) -> Result<Self> {
        self.contents = self.setting(CONTENTS)?;
        let Contents { images, last_id, .. } = self.contents;
        // Every image has had an id, and counting on from these must not overflow.
        if !(0..Id::MAX / 2).contains(&last_id) || images as u64 > last_id as u64 {
            return Err(missing());
        }
        Ok(self)
    }

    /// How much the file holds.
    pub fn contents(&self) -> Contents {
        self.contents
    }

    /// The model that made the vectors.
    pub fn model(&self) -> Result<Vec<u8>> {
        load_one(self.connection, "SELECT * FROM model", [], data)?.ok_or_else(missing)
    }

    /// The caller's own settings and counts.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        self.setting(INDEX)
    }

    /// All images, in the order in which they were added.
    pub fn entries(&self) -> Result<Vec<(Id, Entry)>> {
        let mut all = Vec::new();
        self.for_each_entry(|id, entry| all.push((id, entry)))?;
        Ok(all)
    }

    /// As [`entries`](Self::entries), one at a time.
    pub fn for_each_entry(&self, mut visit: impl FnMut(Id, Entry)) -> Result<()> {
        let mut count = 0;
        load(self.connection, "SELECT * FROM images ORDER BY id", [], |columns| {
            count += 1;
            Entry::from_columns(columns).map(|(id, entry)| visit(id, entry))
        })?;
        if count == self.contents.images { Ok(()) } else { Err(missing()) }
    }

    /// The image with this id.
    pub fn entry(&self, id: Id) -> Result<Option<Entry>> {
        let found = load_one(
            self.connection,
            "SELECT * FROM images WHERE id = ?",
            [id],
            Entry::from_columns,
        )?;
        Ok(found.filter(|found| found.0 == id).map(|(_, entry)| entry))
    }

    /// The id of the image that came from there.
    pub fn find(&self, origin: &Origin) -> Result<Option<Id>> {
        let query = "SELECT * FROM images WHERE path IS ? AND cut IS ? AND number IS ?";
        let parameters = params_from_iter(origin.columns());
        let found = load_one(self.connection, query, parameters, Entry::from_columns)?;
        Ok(found.map(|(id, _)| id))
    }

    /// What a refit needs in place of an image, if that is kept.
    pub fn histograms(&self, id: Id) -> Result<Option<Vec<u8>>> {
        load_one(self.connection, "SELECT * FROM histograms WHERE image = ?", [id], data)
    }

    /// The vectors of some images.
    pub fn vectors(&self, ids: &[Id]) -> Result<Vec<Rows>> {
        let mut block = BTreeMap::new();
        let rows = |id: &Id| {
            if !block.contains_key(id) {
                block = blocks::around(self.connection, *id)?;
            }
            block.remove(id).ok_or_else(missing)
        };
        ids.iter().map(rows).collect()
    }

    /// All vectors, in the order of their images.
    pub fn for_each_block(&self, mut visit: impl FnMut(Block)) -> Result<()> {
        let mut count = 0;
        load(self.connection, "SELECT * FROM vectors ORDER BY first_image", [], |columns| {
            let block = Block::from_columns(columns)?;
            count += block.images().len();
            visit(block);
            Some(())
        })?;
        if count == self.contents.vectors { Ok(()) } else { Err(missing()) }
    }

    /// Checks the structure of the whole file, and every checksum.
    pub fn verify(&self) -> Result<()> {
        self.verify_pages()?;
        for table in ["settings", "model", "histograms"] {
            load::<2>(self.connection, &format!("SELECT * FROM {table}"), [], |_| Some(()))?;
        }
        self.for_each_entry(|_, _| ())?;
        self.for_each_block(|_| ())
    }

    pub(crate) fn verify_pages(&self) -> Result<()> {
        let verdict: String =
            self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(Error::damaged("its pages do not fit together")) }
    }

    pub(crate) fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let decode = |[_, json]: [ValueRef; 2]| serde_json::from_str(json.as_str().ok()?).ok();
        let query = "SELECT * FROM settings WHERE name = ?";
        load_one(self.connection, query, [name], decode)?.ok_or_else(missing)
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        // This fails only where the transaction has ended already.
        self.connection.execute_batch("ROLLBACK").ok();
    }
}

fn data([_, data]: [ValueRef; 2]) -> Option<Vec<u8>> {
    data.as_blob().ok().map(Into::into)
}

fn missing() -> Error {
    Error::damaged("a row is missing")
}

/// A number that changes whenever another connection has committed.
pub(crate) fn generation(connection: &Connection) -> Result<i64> {
    Ok(connection.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?)
}
