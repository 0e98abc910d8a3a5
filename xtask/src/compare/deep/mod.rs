//! `compare --deep`: the `texture` preset beside pretrained networks that get the same whitening.

mod network;
mod speed;
mod tasks;

use std::path::PathBuf;

use anyhow::{Context, Result};
use micropat::Describer;

use self::network::NETWORKS;
use self::tasks::{TASKS, collection};
use super::python::{Environment, Python};
use super::table;
use crate::datasets::Datasets;
use crate::folders::workspace;

pub fn compare(from: Option<PathBuf>, write_docs: bool) -> Result<()> {
    let (datasets, mut python) = (Datasets::standard(from)?, Python::start(Environment::NETWORKS)?);
    let mut page = String::new();
    let mut say = |line: String| {
        println!("{line}");
        page += &(line + "\n");
    };
    say(table::hardware()? + "\n");
    speed::table(&datasets, &mut python)?.into_iter().for_each(&mut say);

    let names = NETWORKS.map(|network| network.title).join(" | ");
    say(format!("\n| % | `texture` | {names} |\n|---|{}", "--:|".repeat(1 + NETWORKS.len())));
    for make in TASKS {
        let task = make(&datasets)?;
        let describer = Describer::fit("texture".parse()?, &collection(&task.examples))?;
        let vectors =
            task.sets().map(|images| Ok(describer.describe(&collection(images))?.vectors));
        let mut columns = vec![task.score(&vectors.collect::<Result<Vec<_>>>()?)?];
        let reduction = describer.descriptor().reduction().context("texture whitens")?;
        for network in &NETWORKS {
            columns.push(network.best_scores(&task, reduction, &mut python)?);
        }
        for (row, title) in task.titles().iter().enumerate() {
            let cells = Vec::from_iter(columns.iter().map(|it| format!("{:.1}", 100.0 * it[row])));
            say(format!("| {title} | {} |", cells.join(" | ")));
        }
    }
    if write_docs {
        table::write_between_markers(&workspace().join("docs/networks.md"), &page)?;
    }
    Ok(())
}
