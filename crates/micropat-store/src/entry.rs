//! What is known of one image: a row of the table `images`.

use rusqlite::types::ValueRef::{self, Blob, Integer, Null, Text};

/// The number of an image in its index. It never changes, and is never given to another.
pub type Id = i64;

/// One image of an index.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Where it came from.
    pub origin: Origin,
    /// Its class or person.
    pub label: String,
    /// Whether the label was given, rather than taken from the name of a folder.
    pub labelled: bool,
    /// The state of its file when it was described.
    pub stamp: Option<Stamp>,
}

/// Where an image came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A file.
    File {
        /// Its path.
        path: Vec<u8>,
        /// The part of it that is meant, as JSON, unless that is all of it.
        cut: Option<String>,
    },
    /// Pixels in memory, by a running number.
    Memory(u64),
}

/// What tells whether a file has changed, and where it has moved to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Its length.
    pub bytes: u64,
    /// When its content was last written, in nanoseconds from 1970.
    pub modified: i64,
    /// When anything about it last changed, if that is known.
    pub changed: Option<i64>,
    /// The hash of its content, if that is known.
    pub hash: Option<[u8; 16]>,
}

impl Origin {
    /// The columns `path`, `cut` and `number`.
    pub(crate) fn columns(&self) -> [ValueRef<'_>; 3] {
        match self {
            Self::File { path, cut } => {
                let path = if str::from_utf8(path).is_ok() { Text(path) } else { Blob(path) };
                [path, cut.as_ref().map_or(Null, |cut| Text(cut.as_bytes())), Null]
            }
            Self::Memory(number) => [Null, Null, Integer(*number as i64)],
        }
    }
}

impl Entry {
    pub(crate) fn columns(&self, id: Id) -> [ValueRef<'_>; 10] {
        let ([path, cut, number], stamp) = (self.origin.columns(), self.stamp.as_ref());
        [
            Integer(id),
            path,
            cut,
            number,
            Text(self.label.as_bytes()),
            Integer(self.labelled.into()),
            stamp.map_or(Null, |stamp| Integer(stamp.bytes as i64)),
            stamp.map_or(Null, |stamp| Integer(stamp.modified)),
            stamp.and_then(|stamp| stamp.changed).map_or(Null, Integer),
            stamp.and_then(|stamp| stamp.hash.as_ref()).map_or(Null, |hash| Blob(hash)),
        ]
    }

    pub(crate) fn from_columns(columns: [ValueRef; 10]) -> Option<(Id, Self)> {
        let [id, path, cut, number, label, labelled, bytes, modified, changed, hash] = columns;
        let origin = match path.as_bytes_or_null().ok()? {
            Some(path) => {
                Origin::File { path: path.into(), cut: cut.as_str_or_null().ok()?.map(Into::into) }
            }
            None => Origin::Memory(number.as_i64().ok()? as u64),
        };
        let stamp =
            bytes.as_i64().ok().zip(modified.as_i64().ok()).map(|(bytes, modified)| Stamp {
                bytes: bytes as u64,
                modified,
                changed: changed.as_i64().ok(),
                hash: hash.as_blob().ok().and_then(|hash| hash.try_into().ok()),
            });
        let (label, labelled) = (label.as_str().ok()?.into(), labelled == Integer(1));
        Some((id.as_i64().ok()?, Self { origin, label, labelled, stamp }))
    }
}
