//! Contact sheets of what an index answered.

use micropat_describe::Collection;
use micropat_index::{Answer, Found, Hit, Identified, Item};
use micropat_learn::Threshold;
use micropat_report::{Block, Page, Section, percent};

use crate::sheet::{Shot, sheet};

/// The most thumbnails on a page, which bounds its size and the time to make it.
const MAX_PICTURES: usize = 600;
const MAX_HITS: usize = 50;

/// Each query beside its hits. `found` is what [`Index::search`](crate::Index::search) gave for
/// `queries`.
pub fn search(queries: &Collection, found: &[Found]) -> Page {
    let hits = found.iter().map(|one| one.hits.len()).max().unwrap_or(0);
    let shown_hits = hits.min(MAX_HITS);
    let shown = found.len().min(MAX_PICTURES / (1 + shown_hits));
    let group = |Found { query, hits }: &Found| {
        let hits = (1..=shown_hits).zip(hits);
        let hits = hits.map(|(rank, hit)| hit_shot(hit, &format!("#{rank} · ")));
        let query = query_shot(queries, query, "query");
        [query].into_iter().chain(hits).collect()
    };
    let groups: Vec<_> = found[..shown].iter().map(group).collect();

    let mut page = Page::new(
        "Search",
        "Each framed query is followed by its hits, nearest first, with label, rank and distance.",
    );
    if shown < found.len() {
        page = page.noted(only_first(shown, found.len(), "queries"));
    }
    if shown_hits < hits {
        page = page.noted(only_first(shown_hits, hits, "hits of each query"));
    }
    page.with(Section::new(format!("Queries: {}", found.len())).with(sheet(&groups)))
}

/// Each query beside its nearest entry, the named apart from the unknown. `identified` is what
/// [`Index::identify`](crate::Index::identify) gave for `queries`.
pub fn identification(queries: &Collection, identified: &Identified) -> Page {
    let (named, unknown): (Vec<_>, _) = (identified.answers.iter()).partition(|one| one.accepted);
    let lead = format!(
        "Each framed query has its answer below it, and beside it the nearest entry of the index \
         with its label and distance. {}",
        rule(identified.threshold)
    );
    [("Named", named), ("Unknown", unknown)]
        .iter()
        .filter(|(_, answers)| !answers.is_empty())
        .map(|(title, answers)| answers_section(queries, title, answers))
        .fold(Page::new("Identification", lead), Page::with)
}

fn answers_section(queries: &Collection, title: &str, answers: &[&Answer]) -> Section {
    // Two sections, and two pictures for each answer.
    let shown = answers.len().min(MAX_PICTURES / 4);
    let pair = |answer: &&Answer| {
        let query = query_shot(queries, &answer.query, answer.label().unwrap_or("unknown"));
        vec![query, hit_shot(&answer.nearest, "")]
    };
    let pairs: Vec<_> = answers[..shown].iter().map(pair).collect();
    let mut section = Section::new(format!("{title}: {}", answers.len()));
    if shown < answers.len() {
        section = section.with(Block::Note(only_first(shown, answers.len(), "queries")));
    }
    section.with(sheet(&pairs))
}

fn rule(threshold: Option<Threshold>) -> String {
    let Some(Threshold { distance, far }) = threshold else {
        return "The set is closed: every query gets the nearest label.".into();
    };
    let far = far.map_or("unknown".into(), percent);
    format!(
        "Each label has its own threshold, of at most {distance:.4} (false-accept rate: {far})."
    )
}

fn only_first(shown: usize, all: usize, what: &str) -> String {
    format!("Only the first {shown} of {all} {what} are shown, to keep this page small.")
}

fn query_shot<'a>(queries: &'a Collection, query: &Item, caption: &str) -> Shot<'a> {
    Shot { item: query.clone(), among: Some(queries), caption: caption.into() }
}

fn hit_shot<'a>(Hit { item, distance }: &Hit, rank: &str) -> Shot<'a> {
    Shot {
        item: item.clone(),
        among: None,
        caption: format!("{}\n{rank}{distance:.4}", item.label),
    }
}
