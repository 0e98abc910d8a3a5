//! The queries whose nearest image is of another class.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use micropat_describe::{Collection, Row};
use micropat_index::Item;
use micropat_report::{Section, Table, percent};

use super::{Outcome, Trial};
use crate::sheet::{Shot, sheet};

const MAX_CONFUSIONS: usize = 8;
const MAX_MISTAKES: usize = 10;

/// A row of a collection, with its class.
struct Member<'a> {
    among: &'a Collection<'a>,
    row: Row,
    class: String,
}

struct Mistake<'a> {
    query: &'a Member<'a>,
    nearest: &'a Member<'a>,
    distance: f32,
}

/// The most confused classes and the worst mistakes of one descriptor.
pub(super) fn section(trial: &Trial, name: &str, outcome: &Outcome) -> Section {
    let queries = members(trial.queries(), &outcome.queries);
    let gallery = members(trial.gallery(), &outcome.gallery);
    let is_retrieval = std::ptr::eq(trial.queries(), trial.gallery());
    let in_gallery = class_sizes(&gallery);
    // A query with nothing to find is no mistake.
    let has_match = |query: &Member| {
        (in_gallery.get(query.class.as_str())).is_some_and(|&size| size > usize::from(is_retrieval))
    };
    let mut mistakes: Vec<_> = (queries.iter().zip(&outcome.metrics.nearest))
        .filter_map(|(query, hit)| {
            let nearest = gallery.get(hit.index)?;
            (query.class != nearest.class && has_match(query)).then_some(Mistake {
                query,
                nearest,
                distance: hit.distance,
            })
        })
        .collect();
    mistakes.sort_by(|a, b| a.distance.total_cmp(&b.distance));

    let section = Section::new(format!("Mistakes of {name}"));
    if mistakes.is_empty() {
        return section.with("None: every query that has a match is nearest to its own class.");
    }
    let worst = worst(&mistakes, is_retrieval);
    section
        .with(confusions(&mistakes, &class_sizes(&queries)))
        .with(format!(
            "Mistaken queries: {} of {}. The worst, at the smallest distances, are framed here \
             beside the image that each was taken for.",
            mistakes.len(),
            queries.len()
        ))
        .with(sheet(&worst))
}

fn members<'a>(among: &'a Collection, rows: &[Row]) -> Vec<Member<'a>> {
    let member = |&row| Member { among, row, class: among.class(&row) };
    rows.iter().map(member).collect()
}

fn class_sizes<'a>(members: &'a [Member]) -> HashMap<&'a str, usize> {
    let mut sizes = HashMap::new();
    for member in members {
        *sizes.entry(member.class.as_str()).or_default() += 1;
    }
    sizes
}

fn confusions(mistakes: &[Mistake], queries: &HashMap<&str, usize>) -> Table {
    let mut counts = BTreeMap::<(&str, &str), usize>::new();
    for Mistake { query, nearest, .. } in mistakes {
        *counts.entry((&query.class, &nearest.class)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let headings = ["Class", "Taken for", "Queries", "Share of the class"];
    let rows = counts.into_iter().take(MAX_CONFUSIONS);
    rows.map(|((class, other), count)| {
        let share = percent(count as f64 / queries[class] as f64);
        [class.into(), other.into(), count.to_string(), share]
    })
    .fold(Table::new("Most confused classes", headings), Table::row)
}

/// The first mistakes as pairs of shots. Two images that are taken for each other appear once.
fn worst<'a>(mistakes: &[Mistake<'a>], is_retrieval: bool) -> Vec<Vec<Shot<'a>>> {
    let mut seen = HashSet::new();
    let is_new = |mistake: &&Mistake| {
        let [a, b] = [mistake.query, mistake.nearest].map(|it| (it.row.input, it.row.region));
        seen.insert((a, b));
        !(is_retrieval && seen.contains(&(b, a)))
    };
    let pair = |mistake: &Mistake<'a>| {
        let distance = format!("{:.4}", mistake.distance);
        vec![mistake.query.shot("query"), mistake.nearest.shot(&distance)]
    };
    let distinct = mistakes.iter().filter(is_new);
    distinct.take(MAX_MISTAKES).map(pair).collect()
}

impl<'a> Member<'a> {
    fn shot(&self, detail: &str) -> Shot<'a> {
        let input = self.among.inputs().get(self.row.input);
        // A tile's class is a whole path, which is too long for a caption.
        let class = match Path::new(&self.class).file_stem() {
            Some(stem) if self.among.tile().is_some() => stem.to_string_lossy(),
            _ => self.class.as_str().into(),
        };
        Shot {
            item: Item {
                path: input.and_then(|input| Some(input.entry()?.path.clone())),
                number: Some(self.row.input),
                label: self.class.clone(),
                region: self.row.region,
                object: self.row.object.map(|object| object.value),
            },
            among: Some(self.among),
            caption: format!("{class}\n{detail}"),
        }
    }
}
