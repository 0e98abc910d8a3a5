//! Results, in the words in which they are recorded.

use std::fmt::Display;
use std::path::Path;

use micropat::{Collection, Decision, Hit, Index, Item};
use ndarray::Array2;

/// A line for each row, with every digit.
pub fn exact(rows: &Array2<impl Display>) -> String {
    lines(rows.rows().into_iter().map(|row| line(row.iter().map(ToString::to_string))))
}

/// A line for each row, to six decimals.
pub fn rounded(rows: &Array2<f32>) -> String {
    exact(&rows.map(|value| format!("{value:.6}")))
}

/// An entry's label, its path from the index's folder or else its number, and its box or tile.
pub fn entry(item: &Item, folder: &Path) -> String {
    let name = match &item.path {
        Some(path) => path.strip_prefix(folder).unwrap_or(path).display().to_string(),
        None => format!("memory:{}", item.number.unwrap()),
    };
    let region = item.region.map(|at| format!("@{},{},{},{}", at.x, at.y, at.width, at.height));
    format!("{} {}{}", item.label, name.replace('\\', "/"), region.unwrap_or_default())
}

/// What an index in `folder` answers when it is searched, and when it is asked to identify.
pub fn answers(index: &mut Index, folder: &Path, queries: &Collection) -> String {
    let hit = |hit: &Hit| format!("{} {:.6}", entry(&hit.item, folder), hit.distance);
    let mut all = Vec::new();
    for found in index.search(queries, 3, false).unwrap() {
        all.push(format!("search {}", line(found.hits.iter().map(hit))));
    }
    // Only the order: re-ranked distances are not those of the vectors.
    for found in index.search(queries, 3, true).unwrap() {
        all.push(format!("rerank {}", line(found.hits.iter().map(|hit| entry(&hit.item, folder)))));
    }
    for decision in [Decision::ClosedSet, Decision::Far(0.01), Decision::Far(0.2)] {
        let Ok(identified) = index.identify(queries, decision) else {
            all.push("identify refused".into());
            continue;
        };
        let labels = identified.answers.iter().map(|it| it.label().unwrap_or("unknown").into());
        let threshold = identified.threshold.map(|threshold| {
            let far = threshold.far.map_or("unknown".into(), |far| format!("{far:.6}"));
            format!(" threshold {:.6} far {far}", threshold.distance)
        });
        all.push(format!("identify {}{}", line(labels), threshold.unwrap_or_default()));
    }
    lines(all)
}

pub fn line(words: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(words).join(" ")
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(lines).join("\n")
}
