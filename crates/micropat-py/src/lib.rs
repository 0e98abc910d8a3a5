//! `micropat._native`, the compiled half of the Python package.
//!
//! The half in `python/micropat` checks arguments and shapes results. This one borrows arrays,
//! releases the interpreter and calls the `micropat` crate.

#![cfg(feature = "python")]

mod describer;
mod error;
mod files;
mod images;
mod index;
mod matching;
mod pattern;
mod pixels;
mod threads;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        describer::{Describer, evaluate},
        files::write_file,
        images::list_images,
        index::Index,
        matching::{distances, equal_error_rate, nearest, roc, score},
        pattern::Pattern,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init() -> PyResult<()> {
        crate::threads::adopt_caller()
    }

    /// Runs the `micropat` command and gives its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| micropat_cli::run(arguments));
        // Python's exit knows nothing of Rust's buffer.
        io::stdout().flush().ok();
        status
    }
}
