//! All chapters together, in each of the forms that a run gives.

use anyhow::Result;
use micropat_report::{self as report, Page, Section};

use super::chapter::{Chapter, Finding};
use super::chapters::CHAPTERS;
use super::sets::Sets;
use super::table::{Figure, Table};

/// The tables that the terminal shows.
const HEADLINES: [&str; 7] =
    ["cdp-faces", "cdp-2", "dct-1", "dct-2", "presets", "copies", "identify"];

const LEAD: &str = "Zhao, Gao and Caelli’s “High-Order Circular Derivative Pattern for Image \
    Representation and Recognition” and Bai, Kpalma and Ronsin’s “A New Descriptor Based on 2D DCT \
    for Image Retrieval”, computed by micropat. Every figure was measured in this run unless it is \
    marked as quoted. A dash stands for one that does not exist or whose data set is absent.";

/// The results of one run.
pub struct Account {
    chapters: Vec<Chapter>,
    /// A paragraph on each data set.
    sources: Vec<String>,
}

impl Account {
    /// Runs every experiment on the sets that are present.
    pub fn compute(sets: &Sets) -> Result<Self> {
        Ok(Self {
            chapters: CHAPTERS.iter().map(|run| run(sets)).collect::<Result<_>>()?,
            sources: sets.all().map(|set| set.source.clone()).into(),
        })
    }

    /// The entries of `results.json`.
    pub fn figures(&self) -> Vec<Figure> {
        self.tables().flat_map(Table::figures).cloned().collect()
    }

    /// The papers' own tables, for the terminal.
    pub fn headlines(&self) -> String {
        let tables = self.tables().filter(|table| HEADLINES.contains(&table.name));
        Vec::from_iter(tables.map(Table::markdown)).join("\n")
    }

    /// The report, with plots and pictures.
    pub fn html(&self) -> Result<String> {
        let headings = ["Claim", "Verdict", "Measured"];
        let verdicts = report::Table::new("The papers’ claims, against this run", headings);
        let verdicts = self.verdicts().fold(verdicts, report::Table::row);
        let sources = self.sources.iter().map(String::as_str);
        let page =
            Page::new("Two papers, reproduced", LEAD).with(Section::new("Verdicts").with(verdicts));
        let page = (self.chapters.iter().map(Chapter::section))
            .fold(page, Page::with)
            .with(sources.fold(Section::new("Data sets"), Section::with));
        Ok(page.to_html()?)
    }

    /// The report without its plots and pictures.
    pub fn markdown(&self) -> String {
        let verdicts: String =
            (self.verdicts()).map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        let chapters: String = self.chapters.iter().filter_map(Chapter::markdown).collect();
        format!(
            "## Verdicts\n\n| Claim | Verdict | Measured |\n|---|---|---|\n{verdicts}{chapters}"
        )
    }

    fn tables(&self) -> impl Iterator<Item = &Table> {
        self.chapters.iter().flat_map(Chapter::tables)
    }

    fn verdicts(&self) -> impl Iterator<Item = [&str; 3]> {
        let findings = self.chapters.iter().flat_map(|chapter| &chapter.findings);
        findings.map(|Finding { claim, verdict, evidence }| [claim.as_str(), verdict, evidence])
    }
}
