//! A folder of JPEGs to a feature table, from the start of a process to its end.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use ndarray::Array1;
use tempfile::TempDir;

use crate::compare::agree;
use crate::compare::input::Input;
use crate::compare::python::{run, script};
use crate::compare::race::{Amount, Timing, race, side};
use crate::compare::row::{Row, Target};
use crate::folders::{target_dir, workspace};

const IMAGES: usize = 48;
const INPUT: Input = Input::photos(IMAGES, 1024, 768);
const QUALITY: u8 = 85;
const THREADS: &str = "2";

pub fn rows() -> Vec<Row> {
    let name = format!("JPEGs to an LBP table, {INPUT}");
    vec![Row::new(name, "Pillow, scikit-image", Target::new(15.0, 30.0), |_| describe())]
}

fn describe() -> Result<Timing> {
    let (micropat, scratch) = (build_micropat()?, TempDir::new()?);
    let [folder, our_table, their_table] =
        ["photos", "ours.csv", "theirs.csv"].map(|name| scratch.path().join(name));
    write_jpegs(&folder, INPUT)?;
    let ours = side(1, || {
        run(Command::new(&micropat)
            .args(["describe", "--quiet", "-d", "lbp:border=zero", "--threads", THREADS, "-o"])
            .args([&our_table, &folder]))
    })?;
    let theirs = side(1, || run(script("describe.py").args([&folder, &their_table]).arg(THREADS)))?;
    let timing = race(Amount::images(IMAGES), ours, theirs)?;
    // The two decoders round some pixels differently.
    agree::values(features(&our_table)?, &features(&their_table)?, 0.02)?;
    Ok(timing)
}

/// Builds the command as a user gets it, and gives its path.
pub fn build_micropat() -> Result<PathBuf> {
    run(Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--package", "micropat-cli"])
        .current_dir(workspace()))?;
    Ok(target_dir().join(format!("release/micropat{EXE_SUFFIX}")))
}

/// Colour files, whose tint changes slowly as a photograph's does.
pub fn write_jpegs(folder: &Path, input: Input) -> Result<()> {
    fs::create_dir(folder)?;
    for (index, grey) in input.stack().outer_iter().enumerate() {
        let image = RgbImage::from_fn(grey.ncols() as u32, grey.nrows() as u32, |x, y| {
            let value = grey[[y as usize, x as usize]];
            Rgb([value.saturating_add((x / 32) as u8), value, value.saturating_sub((y / 32) as u8)])
        });
        let file = File::create(folder.join(format!("{index:03}.jpg")))?;
        JpegEncoder::new_with_quality(std::io::BufWriter::new(file), QUALITY)
            .encode_image(&image)?;
    }
    Ok(())
}

/// The values after each row's path and label.
fn features(table: &Path) -> Result<Array1<f64>> {
    let mut values = Vec::new();
    for row in csv::Reader::from_path(table)?.deserialize() {
        let (_path, _label, features): (String, String, Vec<f64>) = row?;
        values.extend(features);
    }
    Ok(values.into())
}
