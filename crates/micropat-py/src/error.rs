//! The library's errors as Python's built-in exceptions.

use std::io::{self, ErrorKind};

use micropat::{Error, describe, image, index, matching, store};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};

/// The exception that Python code would expect, with the library's message.
pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match system_kind(error) {
        Some(ErrorKind::OutOfMemory) => PyMemoryError::new_err(message),
        Some(kind) => io::Error::new(kind, message).into(),
        None => PyValueError::new_err(message),
    }
}

/// What the system refused, if that is the deepest cause.
fn system_kind(error: Error) -> Option<ErrorKind> {
    Some(match error {
        Error::Index(index::Error::File { cause, .. }) => system_kind((*cause).into())?,
        Error::Index(index::Error::Describe(cause)) => system_kind(cause.into())?,
        Error::Index(index::Error::Store(cause)) => system_kind(cause.into())?,
        Error::Index(index::Error::Matching(cause)) => system_kind(cause.into())?,
        Error::Describe(describe::Error::Input { cause, .. }) => system_kind((*cause).into())?,
        Error::Describe(describe::Error::Image(cause)) => system_kind(cause.into())?,
        Error::Store(store::Error::Busy) => ErrorKind::TimedOut,
        Error::Store(store::Error::Access(_) | store::Error::NotCompacted(_)) => ErrorKind::Other,
        Error::Image(image::Error::Missing) | Error::Store(store::Error::Missing) => {
            ErrorKind::NotFound
        }
        Error::Image(image::Error::Unreadable(cause) | image::Error::Input { cause, .. }) => {
            cause.kind()
        }
        Error::Image(image::Error::OutOfMemory(_))
        | Error::Index(index::Error::OutOfMemory)
        | Error::Matching(matching::Error::TooLarge { .. }) => ErrorKind::OutOfMemory,
        _ => return None,
    })
}
