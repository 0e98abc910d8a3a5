//! The `micropat` command line: parses arguments, calls the `micropat` crate, and prints.

mod arguments;
mod commands;
mod context;
mod features;
mod html;
mod npy;
mod output;
mod table;
mod terminal;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;

use crate::commands::Cli;
use crate::context::Context;
use crate::terminal::Terminal;

/// Runs a command line, program name first, and returns the exit status: 0 when done, 1 when it
/// failed and 2 for wrong usage.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments = arguments.into_iter().peekable();
    let program = arguments.peek().map(PathBuf::from).unwrap_or_default();
    let Cli { command, options } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let context = Context {
        program,
        json: options.json,
        strict: options.strict,
        terminal: Arc::new(Terminal::new(options.quiet)),
    };
    let threads = options.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let result =
        pool.map_err(anyhow::Error::from).and_then(|pool| pool.install(|| command.run(&context)));
    context.terminal.clear();
    match result {
        Ok(()) => 0,
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            1
        }
    }
}
