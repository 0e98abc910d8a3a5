//! The tables of the file. Every row ends in a checksum of its other columns.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Params, params_from_iter};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, Id, Result};

/// The version of the format that this crate writes.
pub const FORMAT_VERSION: i32 = 2;

const SCHEMA: &str = "
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT, checksum INTEGER) WITHOUT ROWID;
CREATE TABLE model (id INTEGER PRIMARY KEY, data BLOB, checksum INTEGER);
CREATE TABLE images (
    id INTEGER PRIMARY KEY, path TEXT, cut TEXT, number INTEGER, label TEXT, labelled INTEGER,
    bytes INTEGER, modified INTEGER, changed INTEGER, hash BLOB, checksum INTEGER
);
CREATE INDEX images_by_path ON images (path);
CREATE TABLE histograms (image INTEGER PRIMARY KEY, data BLOB, checksum INTEGER);
CREATE TABLE vectors (first_image INTEGER PRIMARY KEY, images BLOB, tiles BLOB, data BLOB, checksum INTEGER);
";

/// The names of the two settings: the store's own [`Contents`], and the caller's.
pub(crate) const CONTENTS: &str = "contents";
pub(crate) const INDEX: &str = "index";

/// How much a file holds. It is kept beside the tables, so that a lost row is noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// The number of images.
    pub images: usize,
    /// The number of their vectors.
    pub vectors: usize,
    /// The highest id that an image has had. The next one added gets the one after it.
    pub last_id: Id,
    /// Whether traces of removed images may be left in the file.
    pub(crate) to_compact: bool,
}

pub(crate) fn lay_out(connection: &Connection) -> Result<()> {
    connection.execute_batch(SCHEMA)?;
    Ok(connection.pragma_update(None, "user_version", FORMAT_VERSION)?)
}

/// Runs a statement that takes these columns and their checksum.
pub(crate) fn save(connection: &Connection, statement: &str, columns: &[ValueRef]) -> Result<()> {
    let all = columns.iter().copied().chain([ValueRef::Integer(checksum(columns))]);
    connection.prepare_cached(statement)?.execute(params_from_iter(all))?;
    Ok(())
}

/// Runs a query for whole rows, and hands over the `N` columns before each checksum. `visit`
/// answers `None` to a row that makes no sense.
pub(crate) fn load<const N: usize>(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    mut visit: impl FnMut([ValueRef; N]) -> Option<()>,
) -> Result<()> {
    let mut statement = connection.prepare_cached(query)?;
    let mut rows = statement.query(parameters)?;
    while let Some(row) = rows.next()? {
        let columns = std::array::from_fn(|at| row.get_ref(at).unwrap_or(ValueRef::Null));
        if row.get_ref(N)? != ValueRef::Integer(checksum(&columns)) {
            return Err(Error::damaged("a checksum is wrong"));
        }
        visit(columns).ok_or_else(|| Error::damaged("a row is malformed"))?;
    }
    Ok(())
}

/// As [`load`], for a query that finds one row at most.
pub(crate) fn load_one<const N: usize, T>(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    mut decode: impl FnMut([ValueRef; N]) -> Option<T>,
) -> Result<Option<T>> {
    let mut found = None;
    load(connection, query, parameters, |columns| decode(columns).map(|one| found = Some(one)))?;
    Ok(found)
}

/// XXH3 of each column in turn, seeded by that of the ones before.
fn checksum(columns: &[ValueRef]) -> i64 {
    let add = |seed: u64, column: &ValueRef| match *column {
        ValueRef::Integer(number) => xxh3_64_with_seed(&number.to_le_bytes(), seed),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => xxh3_64_with_seed(bytes, seed),
        ValueRef::Null | ValueRef::Real(_) => seed.wrapping_add(1),
    };
    columns.iter().fold(0, add) as i64
}
