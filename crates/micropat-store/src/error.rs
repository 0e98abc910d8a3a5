//! What can go wrong.

use rusqlite::ErrorCode;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an index file cannot be used. A message leaves out the path, which the caller knows.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("no such index")]
    Missing,
    #[error("not a micropat index")]
    NotAnIndex,
    #[error("the index has format {0} and needs a newer micropat")]
    Newer(i32),
    #[error("the index has an earlier format, which `micropat-index` can read")]
    Older,
    #[error("the index is damaged ({0}); restore it from a copy, or build it again")]
    Damaged(String),
    #[error("the index is busy with another writer; try again when that has finished")]
    Busy,
    #[error("cannot read or write the index ({0}); what was committed before is intact")]
    Access(String),
    #[error(
        "the entries are removed, but the file could not be compacted ({0}); the next change tries again"
    )]
    NotCompacted(String),
}

impl Error {
    /// Says what is wrong with a damaged file.
    pub fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotAnIndex,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            // The statements are fixed, so one that makes no sense has met a broken table.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                Self::Damaged(cause.to_string())
            }
            Some(_) => Self::Access(cause.to_string()),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::Access(cause.to_string())
    }
}
