use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

/// Print a script that completes micropat's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(micropat completions bash)
  micropat completions fish > ~/.config/fish/completions/micropat.fish")]
pub struct Completions {
    /// The shell that will run it
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut grammar: clap::Command) -> Result<()> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, "micropat", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
