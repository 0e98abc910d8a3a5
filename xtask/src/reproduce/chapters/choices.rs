//! Variants of a descriptor, and tables that compare them.

use anyhow::Result;

use crate::reproduce::chapter::Chapter;
use crate::reproduce::table::{Column, Table};

/// Something that a paper leaves open.
pub struct Choice {
    pub table: &'static str,
    /// The reading that is used.
    pub title: &'static str,
    /// The other readings, as `key=value`.
    pub changes: &'static [&'static str],
}

/// Adds a table for each choice: the figures with no change, then with each of its changes.
pub fn tabulate(
    chapter: &mut Chapter,
    choices: &[Choice],
    columns: &[Column],
    measure: impl Fn(&str) -> Result<Vec<Option<f64>>>,
) -> Result<()> {
    let unchanged = measure("")?;
    for choice in choices {
        let mut table = Table::new(choice.table, choice.title, columns.to_vec());
        table.push("As used", unchanged.clone());
        for change in choice.changes {
            table.push(change, measure(change)?);
        }
        chapter.table(table);
    }
    Ok(())
}

/// A descriptor string with these `key=value` pairs, in place of any that it has for their keys.
pub fn with(descriptor: &str, pairs: &str) -> String {
    let (name, own) = descriptor.split_once(':').unwrap_or((descriptor, ""));
    let key = |pair: &str| pair.split('=').next().map(String::from);
    let kept = own.split(',').filter(|own| pairs.split(',').all(|pair| key(pair) != key(own)));
    let all = kept.chain([pairs]).filter(|pair| !pair.is_empty());
    format!("{name}:{}", Vec::from_iter(all).join(","))
}
