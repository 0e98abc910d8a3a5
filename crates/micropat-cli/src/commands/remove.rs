use std::path::PathBuf;

use anyhow::{Result, ensure};
use micropat::Index;
use serde_json::json;

use crate::context::Context;
use crate::output;

/// Take images or labels out of an index; the image files are not touched
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat remove cloth.index photos/blurred.jpg photos/old/
  micropat remove people.index --label s7")]
pub struct Remove {
    /// The index file
    #[arg(value_name = "INDEX")]
    index: PathBuf,
    /// Images, or folders of them, which need not exist any more
    #[arg(value_name = "PATH", required_unless_present = "labels")]
    paths: Vec<PathBuf>,
    /// Remove every image with this label; repeat it for several
    #[arg(long = "label", value_name = "LABEL")]
    labels: Vec<String>,
}

impl Remove {
    pub fn run(self, context: &Context) -> Result<()> {
        let removed = Index::open(&self.index)?.remove(&self.paths, &self.labels)?;
        ensure!(removed > 0, "{} has no image of those paths or labels", self.index.display());
        if context.json {
            return output::print_json(&json!({ "removed": removed }));
        }
        output::print_line(format_args!("{removed} removed"))
    }
}
