//! The model file.

mod envelope;
pub mod format1;
mod saved;
