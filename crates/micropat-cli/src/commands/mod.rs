//! One file for each command.

mod codes;
mod completions;
mod demo;
mod describe;
mod evaluate;
mod identify;
mod index;
mod info;
mod remove;
mod search;

use std::num::NonZero;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::context::Context;

/// Describe, search and recognise images by their micropatterns.
#[derive(Parser)]
#[command(name = "micropat", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Print the results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZero<u8>>,
    /// Show no progress or notes; skipped images are still named
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Fail at the first image that cannot be used, instead of skipping it
    #[arg(long, global = true)]
    pub strict: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Codes(codes::Codes),
    Describe(describe::Describe),
    Evaluate(evaluate::Evaluate),
    Index(index::Index),
    Search(search::Search),
    Identify(identify::Identify),
    Remove(remove::Remove),
    Info(info::Info),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(context),
            Self::Codes(command) => command.run(context),
            Self::Describe(command) => command.run(context),
            Self::Evaluate(command) => command.run(context),
            Self::Index(command) => command.run(context),
            Self::Search(command) => command.run(context),
            Self::Identify(command) => command.run(context),
            Self::Remove(command) => command.run(context),
            Self::Info(command) => command.run(context),
            Self::Completions(command) => command.run(Cli::command()),
        }
    }
}
