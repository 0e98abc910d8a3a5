//! `compare --deep`: the `texture` preset beside two pretrained networks, on VisTex.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use micropat::image::{self, Image};
use micropat::matching::metrics::{self, Protocol};
use micropat::matching::{Metric, distances, reranked_distances};
use micropat::{Collection, Describer, Input, Pixels, Source, Trial, evaluate_with};
use ndarray::{Array2, Array3, Array4, ArrayView3, Axis, s};
use serde_json::json;

use super::python::{Python, run};
use super::race::{Amount, race, side};
use super::table;
use crate::datasets::Datasets;
use crate::folders::{target_dir, workspace};

/// Each with the side that it is given.
const NETWORKS: [(&str, usize); 2] = [("microsoft/resnet-50", 128), ("facebook/dinov2-small", 224)];
const PACKAGES: [&str; 4] = ["python=3.11", "pytorch-cpu=2.13", "transformers=5.17", "numpy"];
const TILE: usize = 128;
const TILES_EACH: usize = 16;
const THREADS: usize = 2;
/// The networks are timed on one batch of this many tiles.
const BATCH: usize = 32;
/// How many times as fast as the first network `texture` must be.
const FLOOR: f64 = 250.0;

/// PyTorch's threads keep both cores busy for this long after their last work.
const SPINNING: Duration = Duration::from_millis(300);

/// A tile whose conversion to YCbCr is part of the time to describe it.
#[derive(Debug)]
struct Rgb<'a>(ArrayView3<'a, u8>);

impl Pixels for Rgb<'_> {
    fn image(&self, colour: bool) -> micropat::describe::Result<Image<'_>> {
        Ok(Image::from_channels(self.0.view(), colour)?)
    }
}

pub fn compare(from: Option<PathBuf>, write_docs: bool) -> Result<()> {
    let tiles = tiles(&Datasets::standard(from)?.folder("vistex")?)?;
    let mut python = Python::start_in(&interpreter()?)?;
    let input = |(index, tile)| Input {
        source: Source::Pixels(Arc::new(Rgb(tile))),
        label: format!("{}", index / TILES_EACH),
    };
    let collection: Collection = tiles.outer_iter().enumerate().map(input).collect();
    let fit_start = Instant::now();
    let describer = Describer::fit("texture".parse()?, &collection)?;
    let fit_seconds = fit_start.elapsed().as_secs_f64();
    let [ours, ours_reranked] = [false, true].map(|rerank| {
        evaluate_with(&describer, &Trial::retrieval(collection.clone()).reranked(rerank))
    });
    let (ours, ours_reranked) = (ours?, ours_reranked?);

    let mut page = table::hardware()?
        + "\n\n| Descriptor | ARR, % | Re-ranked | Bytes | Tiles/s | `texture` is faster by |\n|---|--:|--:|--:|--:|--:|\n";
    let (mut ratios, mut our_rate) = (Vec::new(), 0f64);
    for (name, size) in NETWORKS {
        let prepare = |python: &mut Python, count: usize| {
            let tiles = python.array("tiles", &tiles.slice(s![..count, .., .., ..]))?;
            python.prepare("networks.embed", json!([name, size, THREADS, BATCH, tiles]))
        };
        prepare(&mut python, tiles.dim().0)?;
        let features = python.result()?.mapv(|value| value as f32);
        let shape = (tiles.dim().0, features.len() / tiles.dim().0);
        let [plain, reranked] = retrieval_rates(&features.into_shape_with_order(shape)?)?;

        prepare(&mut python, BATCH)?;
        let mut turn = side(THREADS, || describer.describe(&collection))?;
        let after_rest = Box::new(|| {
            thread::sleep(SPINNING);
            (0..3).try_fold(f64::INFINITY, |best, _| Ok(turn()?.min(best)))
        });
        let timing = race(Amount::images(1), after_rest, python.side())?;
        let (rate, theirs) = (shape.0 as f64 / timing.ours, BATCH as f64 / timing.theirs);
        writeln!(
            page,
            "| {name}, {size} px | {plain:.2} | {reranked:.2} | {} | {theirs:.1} | {:.0}× |",
            4 * shape.1,
            rate / theirs
        )?;
        ratios.push(rate / theirs);
        our_rate = our_rate.max(rate);
    }
    let [plain, reranked] = [&ours, &ours_reranked].map(|outcome| 100.0 * outcome.metrics.arr);
    writeln!(
        page,
        "| `texture` | {plain:.2} | {reranked:.2} | {} | {our_rate:.0} | |",
        ours.bytes
    )?;
    writeln!(
        page,
        "\nFitting `texture` to the {} tiles took {fit_seconds:.1} s, which the rate leaves out.",
        ours.gallery.len()
    )?;

    println!("{page}");
    if write_docs {
        table::write_between_markers(&workspace().join("docs/networks.md"), &page)?;
    }
    ensure!(ratios[0] >= FLOOR, "below the floor of {FLOOR}× {}", NETWORKS[0].0);
    Ok(())
}

/// Tiles × rows × columns × RGB, texture by texture.
fn tiles(folder: &Path) -> Result<Array4<u8>> {
    let mut tiles = Array4::zeros((0, TILE, TILE, 3));
    for entry in image::list(&[folder.into()])?.entries {
        let rgb = ::image::open(&entry.path)?.into_rgb8();
        let rgb = Array3::from_shape_vec(
            (rgb.height() as usize, rgb.width() as usize, 3),
            rgb.into_raw(),
        )?;
        rgb.exact_chunks((TILE, TILE, 3))
            .into_iter()
            .try_for_each(|tile| tiles.push(Axis(0), tile))?;
    }
    Ok(tiles)
}

/// The ARR by cosine, in per cent: plain, and with the re-ranking that `texture` gets.
fn retrieval_rates(features: &Array2<f32>) -> Result<[f64; 2]> {
    let labels: Vec<_> = (0..features.nrows()).map(|index| index / TILES_EACH).collect();
    let [plain, reranked] = [distances, reranked_distances].map(|between| {
        metrics::evaluate(&labels, &labels, Protocol::Retrieval, |rows| {
            between(features.slice(s![rows, ..]), features.view(), Metric::Cosine)
        })
    });
    Ok([100.0 * plain?.arr, 100.0 * reranked?.arr])
}

/// `MICROPAT_TORCH_PYTHON`, or else a conda-forge environment that is made on first use.
fn interpreter() -> Result<PathBuf> {
    let environment = target_dir().join("networks");
    let own = environment.join(if cfg!(windows) { "python.exe" } else { "bin/python" });
    if let Some(given) = env::var_os("MICROPAT_TORCH_PYTHON") {
        return Ok(given.into());
    }
    if !own.exists() {
        run(Command::new("micromamba").args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(environment).args(PACKAGES))
            .context("install micromamba, or set MICROPAT_TORCH_PYTHON to a Python that has torch and transformers")?;
    }
    Ok(own)
}
