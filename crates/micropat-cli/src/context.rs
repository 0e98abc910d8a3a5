//! What every command is given.

use std::path::PathBuf;
use std::sync::Arc;

use crate::terminal::Terminal;

pub struct Context {
    /// The name that the program was started by.
    pub program: PathBuf,
    pub json: bool,
    pub strict: bool,
    pub terminal: Arc<Terminal>,
}
