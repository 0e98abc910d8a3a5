use std::path::PathBuf;

use anyhow::Result;
use micropat::{AddOptions, Added, Descriptor, Refit};
use serde_json::json;

use crate::arguments::positive;
use crate::context::Context;
use crate::output;
use crate::selection::Selection;

/// Put images into an index file, or bring it up to date
///
/// Only new and changed files are described, and an interrupted run carries on where it stopped.
/// An image's label is its folder's name unless a list gives one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat index cloth.index photos/
  micropat index maps.index scans/ --tile 128
  micropat index people.index faces/ -d face
  micropat index cloth.index photos/ --prune")]
pub struct Index {
    /// The index file, which is made if it does not exist
    #[arg(value_name = "INDEX")]
    index: PathBuf,
    /// Images, folders or CSV lists
    #[arg(value_name = "INPUT", required_unless_present_any = ["prune", "refit"])]
    inputs: Vec<PathBuf>,
    /// What a new index describes images by [default: texture]
    #[arg(short, long)]
    descriptor: Option<Descriptor>,
    /// Cut each image of a new index into N×N tiles
    #[arg(long, value_name = "N", value_parser = positive)]
    tile: Option<usize>,
    /// Remove the entries of deleted files; those of an absent input folder are kept
    #[arg(long)]
    prune: bool,
    /// Fit the model again now; it is done anyway when the collection has outgrown it
    #[arg(long)]
    refit: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Index {
    pub fn run(self, context: &Context) -> Result<()> {
        let collection = self.selection.open(context, &self.inputs)?.tiled(self.tile);
        let mut index = if self.inputs.is_empty() && !self.index.exists() {
            micropat::Index::open(&self.index)
        } else {
            // A new index is a temporary file for a moment.
            let _guard = (!self.index.exists()).then(crate::draft::signal_waits).transpose()?;
            micropat::Index::open_or_create(&self.index, self.descriptor)
        }?;
        let options = AddOptions { prune: self.prune, refit: self.refit };
        report(context, self.prune, index.add(&collection, options)?)
    }
}

fn report(context: &Context, prune: bool, done: Added) -> Result<()> {
    let Added { added, updated, unchanged, skipped, vanished, pruned, refit } = done;
    let counts = [
        ("added", added),
        ("updated", updated),
        ("unchanged", unchanged),
        ("skipped", skipped),
        ("vanished", vanished),
        ("pruned", pruned),
    ];
    if vanished > 0 {
        let why = match prune {
            true => {
                "since their input is absent, as when a drive is unplugged; `micropat remove` takes them out"
            }
            false => "in case their drive is unplugged; --prune removes those that were deleted",
        };
        context
            .terminal
            .note(format_args!("entries whose files have vanished are kept {why}: {vanished}"));
    }
    if let Refit::Postponed(reason) = &refit {
        context.terminal.warn(format_args!(
            "the index keeps its old model, since a refit needs every source image ({reason})"
        ));
    }
    if context.json {
        let mut all: serde_json::Value = counts.into_iter().collect();
        all["refitted"] = json!(refit == Refit::Done);
        return output::print_json(&all);
    }
    let shown = counts.iter().filter(|&&(name, count)| count > 0 || name == "added");
    let mut parts: Vec<_> = shown.map(|(name, count)| format!("{count} {name}")).collect();
    parts.extend((refit == Refit::Done).then(|| "model refitted".into()));
    output::print_line(parts.join(", "))
}
