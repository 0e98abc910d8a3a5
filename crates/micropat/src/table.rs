//! What an index answered, as CSV.
//!
//! ```no_run
//! use micropat::{Collection, Index, table};
//!
//! let found = Index::open("cloth.index")?.search(&Collection::open(&["samples".into()])?, 10, false)?;
//! table::search(&found, std::fs::File::create("hits.csv")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, Write};

use micropat_index::{Answer, Found, Hit, Identified, Item};

const REGION: [&str; 4] = ["x", "y", "width", "height"];

/// A row for each hit: `query`, `rank`, `distance`, `label` and `path`. Where there are tiles or
/// boxes, the hit's `x`, `y`, `width` and `height` follow, and then the query's, as `query_x` and so on.
pub fn search(found: &[Found], out: impl Write) -> io::Result<()> {
    let rows = found.iter().flat_map(|Found { query, hits }| {
        (1usize..).zip(hits).map(move |(rank, Hit { item, distance })| {
            let cells = [
                path(query),
                rank.to_string(),
                distance.to_string(),
                inert_label(&item.label),
                path(item),
            ];
            (cells, [item, query])
        })
    });
    write(["query", "rank", "distance", "label", "path"], ["", "query_"], rows, out)
}

/// A row for each query: `query`, `label` (empty if it is unknown), `nearest`, `nearest_path`,
/// `distance`, `threshold` and `far`. Regions follow as `nearest_x` and `query_x`, and so on.
pub fn identification(identified: &Identified, out: impl Write) -> io::Result<()> {
    let far = identified.threshold.and_then(|it| Some(it.far?.to_string())).unwrap_or_default();
    let rows = identified.answers.iter().map(|answer @ Answer { query, nearest, .. }| {
        let [label, nearest_label] =
            [answer.label().unwrap_or_default(), &nearest.item.label].map(inert_label);
        let distance = nearest.distance.to_string();
        let cells = [
            path(query),
            label,
            nearest_label,
            path(&nearest.item),
            distance,
            answer.threshold.map(|it| it.to_string()).unwrap_or_default(),
            far.clone(),
        ];
        (cells, [&nearest.item, query])
    });
    let header = ["query", "label", "nearest", "nearest_path", "distance", "threshold", "far"];
    write(header, ["nearest_", "query_"], rows, out)
}

/// A label that no spreadsheet runs as a formula: one that would be gets a `'` before it.
pub fn inert_label(label: &str) -> String {
    inert(label, "'")
}

/// A path that no spreadsheet runs as a formula: one that would be gets `./` before it.
pub fn inert_path(path: &str) -> String {
    inert(path, "./")
}

fn inert(text: &str, prefix: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("{prefix}{text}") } else { text.into() }
}

fn path(item: &Item) -> String {
    inert_path(&item.name())
}

/// Each row is its cells and two items, a hit and a query. Their regions and the query's object get
/// columns if any row has one.
fn write<'a, const N: usize>(
    header: [&str; N],
    prefixes: [&str; 2],
    rows: impl Iterator<Item = ([String; N], [&'a Item; 2])> + Clone,
    out: impl Write,
) -> io::Result<()> {
    let has_regions = |&side: &usize| rows.clone().any(|(_, items)| items[side].region.is_some());
    let (sides, mut csv) =
        (Vec::from_iter((0..2).filter(has_regions)), csv::Writer::from_writer(out));
    let names =
        sides.iter().flat_map(|&side| REGION.map(|name| format!("{}{name}", prefixes[side])));
    let has_objects = rows.clone().any(|(_, [_, query])| query.object.is_some());
    let names = names.chain(has_objects.then(|| "query_object".into()));
    csv.write_record(header.map(String::from).into_iter().chain(names))?;
    for (cells, items) in rows {
        let regions = sides.iter().flat_map(|&side| {
            let numbers = items[side]
                .region
                .map(|at| [at.x, at.y, at.width, at.height].map(|it| it.to_string()));
            numbers.unwrap_or_default()
        });
        let object = items[1].object.map(|value| value.to_string()).unwrap_or_default();
        csv.write_record(cells.into_iter().chain(regions).chain(has_objects.then_some(object)))?;
    }
    csv.flush()
}
