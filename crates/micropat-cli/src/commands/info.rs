use std::path::PathBuf;

use anyhow::Result;
use micropat::Index;

use crate::context::Context;
use crate::output;

/// Check an index, and say what it holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat info cloth.index
  micropat info people.index --json")]
pub struct Info {
    /// The index file
    #[arg(value_name = "INDEX")]
    index: PathBuf,
}

impl Info {
    pub fn run(self, context: &Context) -> Result<()> {
        let info = Index::open(&self.index)?.info()?;
        if context.json {
            return output::print_json(&info.to_json());
        }
        let tiles = info.tile.map(|side| ("tiles", format!("{} of {side}×{side}", info.entries)));
        let lines = [("images", info.images.to_string())].into_iter().chain(tiles).chain([
            ("labels", info.labels.len().to_string()),
            ("descriptor", info.descriptor.to_string()),
            ("dimension", info.dimension.to_string()),
            ("format version", info.format_version.to_string()),
        ]);
        lines
            .chain(info.far.map(|far| {
                ("false accepts", format!("{:.1}% of strangers, as the default aim", 100.0 * far))
            }))
            .chain(info.white.map(|white| ("white", white.to_string())))
            .chain(info.float_white.map(|white| ("white of floats", white.to_string())))
            .try_for_each(|(name, value)| output::print_line(format_args!("{name:16}{value}")))
    }
}
