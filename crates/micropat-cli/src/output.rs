//! Where results go: to standard output, or to a file that replaces no input.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use micropat::image::FileState;
use micropat::{Collection, Input};
use serde::Serialize;

/// The kinds of file that an output option can name.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    Html,
    Npy,
    Png,
}

/// A parser for a path that must end in one of the extensions.
pub fn with_extension(
    formats: &'static [(&'static str, Format)],
) -> impl clap::builder::TypedValueParser<Value = (PathBuf, Format)> {
    use clap::builder::TypedValueParser;
    clap::builder::PathBufValueParser::new().try_map(move |path| {
        let extension = path.extension().unwrap_or_default();
        match formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)) {
            Some(&(_, format)) => Ok((path, format)),
            None => Err(format!(
                "the name must end in .{}",
                formats.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" or .")
            )),
        }
    })
}

/// The files of a collection.
pub fn files<'a>(collection: &'a Collection) -> impl Iterator<Item = &'a PathBuf> {
    let entries = collection.inputs().iter().filter_map(Input::entry);
    entries.flat_map(|entry| [&entry.path].into_iter().chain(&entry.mask))
}

/// Fails if writing `output` would replace one of `inputs`.
pub fn spare_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let Ok(existing) = FileState::of(output) else {
        return Ok(());
    };
    if inputs.into_iter().any(|input| FileState::of(input).is_ok_and(|input| input == existing)) {
        bail!("{} is an input; choose another name for the output", output.display());
    }
    Ok(())
}

pub fn print_line(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?)?)
}

/// Whether the reader of our output has simply had enough, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = match error.downcast_ref::<csv::Error>().map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(error)) => Some(error.kind()),
        _ => error.downcast_ref::<io::Error>().map(io::Error::kind),
    };
    kind.or_else(|| error.downcast_ref::<serde_json::Error>()?.io_error_kind())
        == Some(ErrorKind::BrokenPipe)
}
