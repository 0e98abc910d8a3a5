//! The `--html` option.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::TypedValueParser;
use micropat::image::{self, ReadOptions};
use micropat::report::html::Page;

use crate::context::Context;
use crate::draft::write_file;
use crate::output::{self, Format};

const EXTENSIONS: &[(&str, Format)] = &[("html", Format::Html), ("htm", Format::Html)];

#[derive(clap::Args)]
pub struct Html {
    /// Also write a report with pictures, as one HTML file that opens offline
    #[arg(long, value_name = "FILE", value_parser = output::with_extension(EXTENSIONS).map(|(path, _)| path))]
    html: Option<PathBuf>,
}

impl Html {
    /// Fails if the report would replace one of `inputs`, or any image, since an index may hold it.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Some(path) = &self.html else {
            return Ok(());
        };
        output::spare_inputs(path, inputs)?;
        if path.is_file() && image::read(path, ReadOptions::default()).is_ok() {
            bail!("{} is an image; choose another name for the report", path.display());
        }
        Ok(())
    }

    /// Makes and writes the report, if one was asked for.
    pub fn write(&self, context: &Context, page: impl FnOnce() -> Page) -> Result<()> {
        if let Some(path) = &self.html {
            write_page(path, &page())?;
            context.terminal.note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}

pub fn write_page(path: &Path, page: &Page) -> Result<()> {
    let html = page.to_html()?;
    write_file(path, |file| Ok(file.write_all(html.as_bytes())?))
}
