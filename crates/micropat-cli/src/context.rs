//! What every command is given.

use std::path::PathBuf;
use std::sync::Arc;

use micropat::Collection;

use crate::terminal::Terminal;

pub struct Context {
    /// The name that the program was started by.
    pub program: PathBuf,
    pub json: bool,
    pub strict: bool,
    pub terminal: Arc<Terminal>,
}

impl Context {
    /// The images of some INPUT arguments.
    pub fn collection(&self, inputs: &[PathBuf]) -> anyhow::Result<Collection<'static>> {
        let collection = Collection::open(inputs)?;
        if collection.passed_over() > 0 {
            self.terminal.note(format_args!(
                "files passed over as not images: {}",
                collection.passed_over()
            ));
        }
        Ok(collection.strict(self.strict).observed(self.terminal.clone()))
    }
}
