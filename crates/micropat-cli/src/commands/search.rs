use std::path::PathBuf;

use anyhow::Result;
use micropat::{Found, Hit, Index, report};
use serde_json::{Value, json};

use crate::answers::{Outputs, region, shown};
use crate::arguments::positive;
use crate::context::Context;
use crate::selection::Selection;
use crate::{output, table};

/// Find the images of an index that are most like each query
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat search cloth.index sample.jpg --html hits.html
  micropat search cloth.index samples/ -k 3 --rerank -o hits.csv")]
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
    selection: Selection,
    #[command(flatten)]
    outputs: Outputs,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut index = Index::open(&self.index)?;
        let queries = self.selection.open(context, &self.queries)?;
        let named = self.queries.iter().chain([&self.index]);
        self.outputs.spare(&Vec::from_iter(named.chain(output::files(&queries))))?;
        let found = index.search(&queries, self.k, self.rerank)?;
        let page = || report::search(&queries, &found);
        self.outputs.write(context, |out| micropat::table::search(&found, out), page)?;
        if context.json {
            return output::print_json(&found.iter().map(to_json).collect::<Value>());
        }
        if self.outputs.output.is_some() {
            return Ok(());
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
        "object": query.object,
        "hits": hits.iter().map(hit).collect::<Value>(),
    })
}
