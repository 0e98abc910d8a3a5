//! Every table and figure of the two papers, computed from the data sets.
//!
//! [`Sets::load`] reads the images, and [`Account::compute`] runs each file of `chapters/` on them.
//! The account is then written as `results.json`, as an HTML report and as Markdown. A set that is
//! absent leaves its figures in place, with nothing measured.

mod account;
mod chapter;
mod chapters;
mod check;
mod sets;
mod table;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use account::Account;
pub use check::{missed_floors, require_same, with_summary};
pub use sets::{Anchors, Sets, labelled};
pub use table::Figure;

use crate::datasets::Datasets;

const DOCS: &str = "docs/reproduction.md";

/// The options of `cargo xtask reproduce`.
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    anchors: Anchors,

    /// Run the public sets and write their figures into docs/reproduction.md
    #[arg(long, conflicts_with = "names")]
    write_docs: bool,

    /// Run the public sets; fail if a figure differs from the docs or misses its floor
    #[arg(long, conflicts_with_all = ["names", "write_docs"])]
    check: bool,
}

/// Runs the named sets, or else all that can be had, and writes to `target/reproduce`.
///
/// A set that is asked for but cannot be used makes this fail, after the others have run.
pub fn run(datasets: &Datasets, mut names: Vec<String>, options: &Options) -> Result<()> {
    let for_docs = options.check || options.write_docs;
    if names.is_empty() {
        names.extend(datasets.public_names().map(String::from));
        for name in Sets::SUPPLIED.into_iter().filter(|_| !for_docs) {
            match datasets.folder(name) {
                Ok(_) => names.push(name.into()),
                Err(advice) => eprintln!("note: {advice:#}"),
            }
        }
    }
    let sets = Sets::load(datasets, &names, &options.anchors)?;
    let account = Account::compute(&sets)?;
    println!("{}", account.headlines());

    let folder = crate::folders::target_dir().join("reproduce");
    let results = serde_json::to_string_pretty(&account.figures())? + "\n";
    for (name, text) in [("results.json", results), ("report.html", account.html()?)] {
        let path = folder.join(name);
        write(&path, &text)?;
        eprintln!("wrote {}", path.display());
    }
    names.retain(|name| !sets.has(name));
    ensure!(names.is_empty(), "not run: {}", names.join(", "));
    if for_docs {
        settle_docs(&account, options.write_docs)?;
    }
    Ok(())
}

/// Rewrites the docs or compares with them, and holds the figures against their floors.
fn settle_docs(account: &Account, rewrite: bool) -> Result<()> {
    let path = crate::folders::workspace().join(DOCS);
    let docs = fs::read_to_string(&path).with_context(|| format!("cannot read {DOCS}"))?;
    let current = with_summary(&docs, &account.markdown())?;
    let missed = missed_floors(&account.figures());
    ensure!(missed.is_empty(), "floors missed: {}", missed.join("; "));
    if rewrite {
        return write(&path, &current);
    }
    require_same(&docs, &current)
}

fn write(path: &Path, text: &str) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}
