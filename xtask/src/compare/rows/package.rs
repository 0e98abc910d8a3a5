//! The Python package, against the Rust that it calls and against scikit-image.

use std::process::Command;
use std::sync::OnceLock;

use anyhow::Result;
use micropat::Describer;
use micropat::image::Image;
use micropat::matching::{Metric, nearest};
use micropat::patterns::{Border, Operator, Pattern, Ring};
use serde_json::json;

use crate::compare::agree;
use crate::compare::input::Input;
use crate::compare::python::{Environment, Python, interpreter, run};
use crate::compare::race::{Amount, Timing, race, side};
use crate::compare::row::{Row, Target};
use crate::compare::synthetic::noise;
use crate::folders::workspace;

const LARGE: Input = Input::STANDARD;
const SMALL: Input = Input::photos(1, 64, 64);
const HITS: usize = 10;

pub fn rows() -> Vec<Row> {
    let rust = |name, measure: fn() -> Result<Timing>| {
        Row::new(name, "Rust", Target::floor(0.9), move |_| measure())
    };
    let skimage = |input: Input, floor| {
        let name = format!("local_binary_pattern, {input}");
        Row::new(name, "scikit-image", Target::floor(floor), move |peer| against_peer(input, peer))
    };
    vec![
        skimage(LARGE, 80.0),
        skimage(SMALL, 30.0),
        rust(format!("local_binary_pattern, u32, {LARGE}"), codes),
        rust(format!("Describer.transform, lbp, {LARGE}"), || describe("lbp")),
        rust(format!("Describer.transform, texture, {LARGE}"), || describe("texture")),
        rust("nearest, 64 in 200000 rows of 256 bins".into(), search),
    ]
}

/// A Python process with the package as this checkout builds it.
fn package() -> Result<Python> {
    static INSTALLED: OnceLock<()> = OnceLock::new();
    if INSTALLED.get().is_none() {
        run(Command::new(interpreter())
            .args(["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps"])
            .arg(workspace()))?;
        INSTALLED.get_or_init(|| ());
    }
    Python::start(Environment::PEERS)
}

fn against_peer(input: Input, peer: &mut Python) -> Result<Timing> {
    let (mut python, image) = (package()?, input.image());
    let file = python.array("image", &image)?;
    python.prepare("package.codes", json!([file]))?;
    peer.prepare("patterns.codes", json!([file, 8, 1]))?;
    agree::codes(python.result()?, &peer.result()?, 0.02)?;
    race(Amount::pixels(image.len()), python.side(), peer.side())
}

fn codes() -> Result<Timing> {
    let (mut python, image) = (package()?, LARGE.image());
    python.prepare("package.codes", json!([python.array("image", &image)?]))?;
    let pattern = Pattern::new(Operator::Lbp, Ring::UNIT)?.with_border(Border::Zero);
    let rust = || pattern.codes::<u32>(image.view());
    agree::codes(rust()?, &python.result()?, 0.0)?;
    race(Amount::pixels(image.len()), python.side(), side(1, rust)?)
}

fn describe(descriptor: &str) -> Result<Timing> {
    let (mut python, image) = (package()?, LARGE.image());
    python.prepare("package.describe", json!([python.array("image", &image)?, descriptor]))?;
    let describer = Describer::new(descriptor.parse()?);
    let rust = || describer.describe_image(&Image::from_grey(image.view())?);
    agree::values(rust()?, &python.result()?, 0.0)?;
    race(Amount::pixels(image.len()), python.side(), side(1, rust)?)
}

fn search() -> Result<Timing> {
    let (mut python, queries, gallery) = (package()?, noise(256, 64, 1), noise(256, 200_000, 2));
    let files = [python.array("queries", &queries)?, python.array("gallery", &gallery)?];
    python.prepare("package.nearest", json!([files[0], files[1], HITS]))?;
    let rust = || nearest(queries.view(), gallery.view(), HITS, Metric::L1);
    agree::values(rust()?.distances, &python.result()?, 0.0)?;
    race(Amount::bins(queries.nrows() * gallery.len()), python.side(), side(1, rust)?)
}
