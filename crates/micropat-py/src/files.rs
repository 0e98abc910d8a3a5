//! Outputs.

use std::io::{self, Write};
use std::path::PathBuf;

use micropat::Draft;
use pyo3::prelude::*;

/// Writes a file that appears whole or not at all.
#[pyfunction]
pub fn write_file(path: PathBuf, content: &[u8]) -> io::Result<()> {
    let draft = Draft::new(&path)?;
    draft.file().write_all(content)?;
    draft.finish()
}
