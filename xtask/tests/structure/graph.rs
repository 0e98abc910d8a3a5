//! Circles among imports.

use std::collections::{BTreeSet, VecDeque};

/// Pairs of a file and one that it imports.
pub type Imports = BTreeSet<(String, String)>;

/// For each file, the shortest circle in which it sorts first.
pub fn circles(imports: &Imports) -> Vec<String> {
    let files: BTreeSet<&str> = imports.iter().map(|(from, _)| from.as_str()).collect();
    files.into_iter().filter_map(|file| circle_from(file, imports)).collect()
}

fn circle_from(start: &str, imports: &Imports) -> Option<String> {
    let mut routes = VecDeque::from([(start, start.to_owned())]);
    let mut seen = BTreeSet::new();
    while let Some((last, route)) = routes.pop_front() {
        for (_, next) in imports.iter().filter(|(from, to)| from == last && to != last) {
            let route = format!("{route} → {next}");
            if next == start {
                return Some(route);
            }
            if next.as_str() > start && seen.insert(next) {
                routes.push_back((next, route));
            }
        }
    }
    None
}
