use std::path::PathBuf;

use anyhow::{Result, anyhow};
use micropat::index::Error;
use micropat::{Answer, Decision, Identified, Index, Threshold, report};
use serde_json::{Value, json};

use crate::answers::{Outputs, region, shown};
use crate::context::Context;
use crate::selection::Selection;
use crate::{output, table};

/// Name each query by the labels of an index, or say that it is unknown
///
/// Each label's threshold is calibrated from the index, whose images take turns as strangers.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat identify people.index visitor.jpg
  micropat identify people.index visitors/ --far 0.1% --html visitors.html
  micropat identify cloth.index unsorted/ --closed-set --json")]
pub struct Identify {
    /// The index file
    #[arg(value_name = "INDEX")]
    index: PathBuf,
    /// Images, folders or CSV lists
    #[arg(required = true, value_name = "QUERY")]
    queries: Vec<PathBuf>,
    /// The share of strangers that may be accepted, as 0.01 or 1%
    #[arg(long, value_name = "RATE", default_value_t = Decision::DEFAULT_FAR, value_parser = rate)]
    far: f64,
    /// Always name the nearest label, for sorting into known classes
    #[arg(long, conflicts_with = "far")]
    closed_set: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    outputs: Outputs,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let rate = number.parse::<f64>().ok().map(|number| number / whole);
    rate.filter(|&rate| 0.0 < rate && rate < 1.0)
        .ok_or("expected a rate between 0 and 1, such as 0.01 or 1%")
}

impl Identify {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut index = Index::open(&self.index)?;
        let decision = if self.closed_set { Decision::ClosedSet } else { Decision::Far(self.far) };
        let queries = self.selection.open(context, &self.queries)?;
        let named = self.queries.iter().chain([&self.index]);
        self.outputs.spare(&Vec::from_iter(named.chain(output::files(&queries))))?;
        let identified = index.identify(&queries, decision);
        let identified = identified.map_err(|error| match error {
            Error::NoThreshold => anyhow!(
                "{error}; run `micropat index` with more images or --refit, or name the nearest \
                 label with --closed-set"
            ),
            other => other.into(),
        })?;
        let page = || report::identification(&queries, &identified);
        self.outputs.write(
            context,
            |out| micropat::table::identification(&identified, out),
            page,
        )?;
        let Identified { answers, threshold } = identified;
        if let Some(threshold) = threshold {
            self.explain(context, threshold);
        }
        if context.json {
            let answers = answers.iter().map(|answer| to_json(answer, threshold));
            return output::print_json(&answers.collect::<Value>());
        }
        if self.outputs.output.is_some() {
            return Ok(());
        }
        let rows = answers.iter().map(|answer| {
            [
                shown(&answer.query),
                answer.label().unwrap_or("unknown").into(),
                answer.nearest.item.label.clone(),
                format!("{:.4}", answer.nearest.distance),
                answer.threshold.map_or("-".into(), |threshold| format!("{threshold:.4}")),
            ]
        });
        Ok(table::print(["query", "label", "nearest", "distance", "threshold"], rows)?)
    }

    /// Says so if the threshold stands for another rate than the one asked for.
    fn explain(&self, context: &Context, threshold: Threshold) {
        match threshold.far {
            Some(far) if far == self.far => {}
            Some(far) => context.terminal.warn(format_args!(
                "the index is too small for a false-accept rate of {}%, so it aims at {:.2}%; \
                 enrol more images for a lower one",
                100.0 * self.far as f32,
                100.0 * far
            )),
            None => context.terminal.warn(
                "the threshold was calibrated on a single label, so its false-accept rate is unknown",
            ),
        }
    }
}

fn to_json(answer: &Answer, threshold: Option<Threshold>) -> Value {
    json!({
        "query": answer.query.name(),
        "region": region(&answer.query),
        "object": answer.query.object,
        "label": answer.label(),
        "nearest": answer.nearest.item.label,
        "nearest_path": answer.nearest.item.name(),
        "distance": answer.nearest.distance,
        "threshold": answer.threshold,
        "far": threshold.and_then(|threshold| threshold.far),
    })
}
