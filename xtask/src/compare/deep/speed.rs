//! How fast `texture` and each network describe VisTex tiles.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use micropat::image::Image;
use micropat::matching::{Metric, distances};
use micropat::{Collection, Describer, Input, Pixels, Source};
use ndarray::{ArrayView3, s};
use serde_json::json;

use super::network::{NETWORKS, squares};
use super::tasks::{TASKS, TILE};
use crate::compare::python::Python;
use crate::compare::race::{Amount, race, side};
use crate::datasets::Datasets;

const THREADS: usize = 2;

/// The networks are timed on this many tiles, by each runtime with batches of some size.
const TIMED: usize = 32;
const RUNTIMES: [(&str, usize); 5] = [
    ("ONNX Runtime, a thread for each batch", 1),
    ("ONNX Runtime, a thread for each batch", 4),
    ("ONNX Runtime", 32),
    ("PyTorch", 32),
    ("PyTorch, bfloat16", 32),
];

/// A runtime's threads keep both cores busy for this long after their last work.
const SPINNING: Duration = Duration::from_millis(300);

/// A tile whose conversion to YCbCr is part of the time to describe it.
#[derive(Debug)]
struct Rgb<'a>(ArrayView3<'a, u8>);

impl Pixels for Rgb<'_> {
    fn image(&self, colour: bool) -> micropat::describe::Result<Image<'_>> {
        Ok(Image::from_channels(self.0.view(), colour)?)
    }
}

/// The lines of a table with each network on its fastest runtime.
pub fn table(datasets: &Datasets, python: &mut Python) -> Result<Vec<String>> {
    let images = TASKS[0](datasets)?.examples;
    let tiles = squares(&images, TILE)?;
    let input = |tile| Input { source: Source::Pixels(Arc::new(Rgb(tile))), label: String::new() };
    let collection: Collection = tiles.outer_iter().map(input).collect();
    let start = Instant::now();
    let describer = Describer::fit("texture".parse()?, &collection)?;
    let (fit_seconds, mut our_best) = (start.elapsed().as_secs_f64(), 0f64);

    let mut lines = vec![
        "| Describer | Fastest runtime | Tiles/s | `texture` is faster by |\n|---|---|--:|--:|"
            .into(),
    ];
    for network in &NETWORKS {
        let [side_px, _] = network.sides;
        let expected = network.features(&images[..TIMED], side_px, python)?;
        let mut fastest = (0.0, 0.0, String::new());
        for (runtime, batch) in RUNTIMES {
            let pixels = python.array("pixels", &tiles.slice(s![..TIMED, .., .., ..]))?;
            python.prepare(
                "networks.timed",
                json!([network.name, side_px, runtime, THREADS, batch, pixels]),
            )?;
            let found =
                python.result()?.mapv(|it| it as f32).into_shape_with_order(expected.dim())?;
            let gaps = distances(found.view(), expected.view(), Metric::Cosine)?.into_diag();
            ensure!(gaps.iter().all(|&gap| gap < 0.05), "{runtime} gives other features");

            let mut turn = side(THREADS, || describer.describe(&collection))?;
            let after_rest = Box::new(|| {
                thread::sleep(SPINNING);
                turn().and_then(|_warming_up| turn())
            });
            let timing = race(Amount::images(1), after_rest, python.side())?;
            let (rate, ours) = (TIMED as f64 / timing.theirs, images.len() as f64 / timing.ours);
            if rate > fastest.0 {
                fastest = (rate, ours, format!("{runtime}, batches of {batch}"));
            }
        }
        let (rate, ours, runtime) = fastest;
        lines.push(format!("| {} | {runtime} | {rate:.0} | {:.1}× |", network.title, ours / rate));
        our_best = our_best.max(ours);
    }
    lines.push(format!("| `texture` | | {our_best:.0} | |"));
    lines.push(format!(
        "\nFitting `texture` to the {} tiles took {fit_seconds:.1} s, which its rate leaves out.",
        images.len()
    ));
    Ok(lines)
}
