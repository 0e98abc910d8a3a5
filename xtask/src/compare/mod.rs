//! `cargo xtask compare`: times micropat beside its peers, and holds it to a floor against each.
//!
//! A row prepares its input, checks that both sides compute the same thing, and races them.
//! Each group of rows is a file in `rows`, registered there once.

mod agree;
mod deep;
mod input;
mod python;
mod race;
mod row;
mod rows;
mod synthetic;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::python::{Environment, Python};
use self::row::Outcome;

/// The command's arguments.
#[derive(clap::Args)]
pub struct Compare {
    /// Run only the rows whose group, name or peer contains one of these, in any case
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,

    /// Rewrite the table in docs/performance.md
    #[arg(long, conflicts_with = "filters")]
    write_docs: bool,

    /// Measure `texture` beside three neural networks instead, for docs/networks.md
    #[arg(long, conflicts_with = "filters")]
    deep: bool,

    /// With --deep: a folder of archives to use instead of downloading the data sets
    #[arg(long, value_name = "DIR", env = "MICROPAT_DATASETS")]
    from: Option<PathBuf>,
}

impl Compare {
    /// Prints each row as it is measured. Fails if any misses its floor.
    pub fn run(self) -> Result<()> {
        if self.deep {
            return deep::compare(self.from, self.write_docs);
        }
        let mut chosen = Vec::new();
        for (group, rows) in rows::GROUPS {
            let rows = rows().into_iter().map(|row| (*group, row));
            chosen.extend(rows.filter(|(group, row)| self.selects(&format!("{group} {row}"))));
        }
        ensure!(!chosen.is_empty(), "no row matches {:?}", self.filters);

        let mut python = Python::start(Environment::PEERS)?;
        let mut outcomes = Vec::new();
        println!("{}\n\n{}", table::hardware()?, table::header());
        for (group, row) in chosen {
            let timing = (row.measure)(&mut python).with_context(|| row.to_string())?;
            let outcome = Outcome { group, row, timing };
            println!("{}", table::line(&outcome));
            outcomes.push(outcome);
        }
        print!("{}", table::worst_gaps(&outcomes));
        if self.write_docs {
            table::write_docs(&crate::folders::workspace().join("docs/performance.md"), &outcomes)?;
        }

        let missed = outcomes.iter().filter(|outcome| outcome.misses_floor());
        let missed: Vec<_> = missed.map(|outcome| outcome.row.to_string()).collect();
        ensure!(missed.is_empty(), "below the floor: {}", missed.join("; "));
        Ok(())
    }

    fn selects(&self, title: &str) -> bool {
        let found = |filter: &String| title.to_lowercase().contains(&filter.to_lowercase());
        self.filters.is_empty() || self.filters.iter().any(found)
    }
}
