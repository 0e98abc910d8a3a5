use std::path::PathBuf;

use anyhow::{Context as _, Result};
use micropat::{Descriptor, Outcome, Split, Trial, report};
use serde_json::Value;

use crate::arguments::{Typed, positive};
use crate::context::Context;
use crate::html::Html;
use crate::{output, table};

/// Measure how well descriptors tell the labels of a collection apart
///
/// Without --gallery or --probes every image queries all. An image's label is its folder's name
/// unless a list gives one, and a tile's label is its image.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat evaluate textures/ --tile 128 -d texture -d lbp -d dct --html report.html
  micropat evaluate faces/ --gallery first:6 -d face -d cdp:cell=4,bins=32,size=88x88
  micropat evaluate train/ --probes test/ --json")]
pub struct Evaluate {
    /// Images, folders or CSV lists
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A descriptor to measure; repeat it to compare several
    #[arg(short, long = "descriptor", value_name = "DESCRIPTOR", default_value = Descriptor::DEFAULT)]
    descriptors: Vec<Typed>,
    /// Search the first N images of each label for the others
    #[arg(long, value_name = "first:N", value_parser = first, conflicts_with = "probes")]
    gallery: Option<usize>,
    /// Search the inputs for these images
    #[arg(long, value_name = "INPUT")]
    probes: Vec<PathBuf>,
    /// Cut each image into N×N tiles
    #[arg(long, value_name = "N", value_parser = positive)]
    tile: Option<usize>,
    /// Improve each ranking by diffusion among its best hits
    #[arg(long)]
    rerank: bool,
    #[command(flatten)]
    html: Html,
}

fn first(text: &str) -> Result<usize, &'static str> {
    positive(text.strip_prefix("first:").ok_or("expected first:N, such as first:6")?)
}

impl Evaluate {
    pub fn run(self, context: &Context) -> Result<()> {
        let collection = context.collection(&self.inputs)?.tiled(self.tile);
        let split = match self.gallery {
            Some(count) => Split::First(count),
            None if self.probes.is_empty() => Split::None,
            None => Split::Probes(context.collection(&self.probes)?.tiled(self.tile)),
        };
        let trial = Trial::new(collection, split)?.reranked(self.rerank);
        let named = self.inputs.iter().chain(&self.probes);
        let files = [trial.gallery(), trial.queries()].map(output::files);
        self.html.spare(named.chain(files.into_iter().flatten()))?;

        let outcomes = self.descriptors.iter().map(|Typed { text, descriptor }| {
            let outcome = micropat::evaluate(descriptor, &trial).context(text.clone())?;
            Ok((text.as_str(), outcome))
        });
        let outcomes: Vec<_> = outcomes.collect::<Result<_>>()?;
        let page = || report::evaluation(&trial, &outcomes);
        self.html.write(context, page)?;

        if context.json {
            let both = self.descriptors.iter().zip(&outcomes);
            let all = both.map(|(typed, (_, outcome))| to_json(typed, outcome));
            return output::print_json(&all.collect::<Value>());
        }
        let strangers =
            outcomes.iter().map(|(_, outcome)| outcome.metrics.strangers).max().unwrap_or(0);
        if strangers > 0 {
            context.terminal.note(format_args!(
                "queries with no other image of their label, left out of the ranks: {strangers}"
            ));
        }
        let header = [
            "descriptor",
            "queries",
            "rank-1",
            "ARR",
            "mAP",
            "EER pairwise",
            "per person",
            "scaled",
        ];
        Ok(table::print(header, outcomes.iter().map(|(name, outcome)| to_row(name, outcome)))?)
    }
}

fn to_row(name: &str, Outcome { metrics, .. }: &Outcome) -> [String; 8] {
    let [rank1, arr, map] =
        [metrics.rank1, metrics.arr, metrics.map].map(|rate| format!("{:.2}%", 100.0 * rate));
    let eers = [metrics.eer.pairwise, metrics.eer.per_person, metrics.eer.scaled];
    let [pairwise, per_person, scaled] =
        eers.map(|eer| eer.map_or("-".into(), |eer| format!("{:.4}", eer.rate)));
    [name.into(), metrics.queries.to_string(), rank1, arr, map, pairwise, per_person, scaled]
}

/// Without the curves and the list of neighbours, which would bury the rates.
fn to_json(typed: &Typed, outcome: &Outcome) -> Value {
    let mut all = outcome.to_json(&typed.descriptor);
    if let Some(fields) = all.as_object_mut() {
        fields.retain(|key, _| !["precision_recall", "roc", "nearest"].contains(&key.as_str()));
    }
    all
}
