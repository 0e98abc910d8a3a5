//! `micropat index` on camera-sized JPEGs, against only decoding them.

use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::json;
use tempfile::TempDir;

use super::folder::{build_micropat, write_jpegs};
use crate::compare::input::Input;
use crate::compare::python::{Python, run};
use crate::compare::race::{Amount, Timing, race, side};
use crate::compare::row::{Row, Target};

/// Each photo is filed this many times, since making one takes longer than indexing it.
const COPIES: usize = 30;
const PHOTOS: usize = 8;
const THREADS: usize = 2;
/// Within 1.5 and 1.15 times the decoding.
const TARGET: Target = Target::new(0.67, 0.87);

pub fn rows() -> Vec<Row> {
    let name = format!("A new index of {} JPEGs of 4000×3000", PHOTOS * COPIES);
    vec![Row::new(name, "Pillow, decoding at 1/8", TARGET, index)]
}

fn index(python: &mut Python) -> Result<Timing> {
    let (micropat, scratch) = (build_micropat()?, TempDir::new()?);
    let [folder, index] = ["photos", "photos.index"].map(|name| scratch.path().join(name));
    write_jpegs(&folder, Input::photos(PHOTOS, 4000, 3000))?;
    for photo in fs::read_dir(&folder)?.collect::<Result<Vec<_>, _>>()? {
        (1..COPIES).try_for_each(|copy| {
            fs::copy(photo.path(), photo.path().with_extension(format!("{copy}.jpg"))).map(drop)
        })?;
    }
    python.prepare("decode.smallest", json!([folder, THREADS]))?;
    let ours = side(1, || {
        let threads = THREADS.to_string();
        run(Command::new(&micropat)
            .args(["index", "--threads", &threads])
            .args([&index, &folder])
            .stdout(std::process::Stdio::null()))?;
        anyhow::Ok(fs::remove_file(&index)?)
    })?;
    race(Amount::images(PHOTOS * COPIES), ours, python.side())
}
