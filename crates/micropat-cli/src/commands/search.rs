use std::path::PathBuf;

use anyhow::Result;
use micropat::{Found, Hit, Index, Item, report};
use serde_json::{Value, json};

use crate::arguments::positive;
use crate::context::Context;
use crate::html::Html;
use crate::{output, table};

/// Find the images of an index that are most like each query
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat search cloth.index sample.jpg --html hits.html
  micropat search cloth.index samples/ -k 3 --rerank --json")]
pub struct Search {
    /// The index file
    #[arg(value_name = "INDEX")]
    index: PathBuf,
    /// Images, folders or CSV lists
    #[arg(required = true, value_name = "QUERY")]
    queries: Vec<PathBuf>,
    /// The number of hits for each query
    #[arg(short, value_name = "N", default_value_t = 10, value_parser = positive)]
    k: usize,
    /// Improve each ranking by diffusion among its best hits
    #[arg(long)]
    rerank: bool,
    #[command(flatten)]
    html: Html,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut index = Index::open(&self.index)?;
        let queries = context.collection(&self.queries)?;
        let named = self.queries.iter().chain([&self.index]);
        self.html.spare(named.chain(output::files(&queries)))?;
        let found = index.search(&queries, self.k, self.rerank)?;
        let page = || report::search(&queries, &found);
        self.html.write(context, page)?;
        if context.json {
            return output::print_json(&found.iter().map(to_json).collect::<Value>());
        }
        let rows = found.iter().flat_map(|Found { query, hits }| {
            (1..).zip(hits).map(|(rank, Hit { item, distance }): (usize, _)| {
                let distance = format!("{distance:.4}");
                [shown(query), rank.to_string(), distance, item.label.clone(), shown(item)]
            })
        });
        Ok(table::print(["query", "rank", "distance", "label", "path"], rows)?)
    }
}

fn to_json(Found { query, hits }: &Found) -> Value {
    let hit = |Hit { item, distance }: &Hit| {
        json!({
            "path": item.name(),
            "label": item.label,
            "distance": distance,
            "region": region(item),
        })
    };
    json!({
        "query": query.name(),
        "region": region(query),
        "hits": hits.iter().map(hit).collect::<Value>(),
    })
}

/// An item's name, with its x, y, width and height if it is part of an image.
pub(super) fn shown(item: &Item) -> String {
    match item.region {
        Some(region) => format!("{} [{region}]", item.name()),
        None => item.name(),
    }
}

pub(super) fn region(item: &Item) -> Value {
    json!(
        item.region
            .map(|at| json!({ "x": at.x, "y": at.y, "width": at.width, "height": at.height }))
    )
}
