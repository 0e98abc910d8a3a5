//! What `search` and `identify` share: their output files, and how they name an image.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::TypedValueParser;
use micropat::Item;
use micropat::report::html::Page;
use serde_json::{Value, json};

use crate::context::Context;
use crate::draft::write_file;
use crate::html::Html;
use crate::output::{self, Format};

#[derive(clap::Args)]
pub struct Outputs {
    /// Write the results to a .csv file instead of printing a table
    #[arg(short, long, value_name = "FILE", value_parser = output::with_extension(&[("csv", Format::Csv)]).map(|(path, _)| path))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    html: Html,
}

impl Outputs {
    /// Fails if one would replace an input.
    pub fn spare(&self, inputs: &[&PathBuf]) -> Result<()> {
        self.output
            .iter()
            .try_for_each(|path| output::spare_inputs(path, inputs.iter().copied()))?;
        self.html.spare(inputs.iter().copied())
    }

    /// Makes and writes those that were asked for.
    pub fn write(
        &self,
        context: &Context,
        table: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
        page: impl FnOnce() -> Page,
    ) -> Result<()> {
        if let Some(path) = &self.output {
            write_file(path, |out| Ok(table(out)?))?;
            context.terminal.note(format_args!("wrote {}", path.display()));
        }
        self.html.write(context, page)
    }
}

/// An item's name, with its x, y, width and height or its object if it is part of an image.
pub fn shown(item: &Item) -> String {
    let region = item.region.map(|region| format!(" [{region}]"));
    let object = item.object.map(|value| format!(" [object {value}]"));
    [item.name()].into_iter().chain(region).chain(object).collect()
}

pub fn region(item: &Item) -> Value {
    json!(
        item.region
            .map(|at| json!({ "x": at.x, "y": at.y, "width": at.width, "height": at.height }))
    )
}
