//! Specimens with marked heads and abdomens, from a CSV list.

use std::path::Path;

use anyhow::{Context, Result};
use micropat::Input;
use micropat::image::{self, Entry, Point, Size};
use rayon::prelude::*;

use super::split::{Split, read_grey};

const LIST: &str = "specimens.csv";
const CROP: Size = Size { width: 200, height: 60 };

/// Each specimen's first image in the list against the rest, with its two points moved to `anchors`.
pub fn read(folder: &Path, anchors: [Point; 2]) -> Result<Split> {
    let entries = image::list(&[folder.join(LIST)])?.entries;
    let crop = |entry: &Entry| {
        let name = || entry.path.display().to_string();
        let points = (entry.points)
            .with_context(|| format!("{LIST} gives no x1,y1,x2,y2 for {}", name()))?;
        let image = read_grey(&entry.path)?.align(points, anchors, CROP);
        Ok(Input::image(image.with_context(name)?, &entry.label))
    };
    Split::first(1, entries.par_iter().map(crop).collect::<Result<_>>()?)
}
