//! The public sets, from their verified folders.

use std::path::Path;

use anyhow::{Context, Result};
use micropat::Input;
use micropat::image::{self, Entry, Image, LabelPattern};
use rayon::prelude::*;

use super::split::{FACE, Split, read_grey};

const ORL_ENROLLED: usize = 6;
const VISTEX_TILE: usize = 128;

pub const YALE_SUBSETS: [&str; 5] = ["Subset 1", "Subset 2", "Subset 3", "Subset 4", "Subset 5"];
/// The angles between light and camera, in degrees, that part the subsets.
const YALE_CUTS: [f64; 4] = [12.5, 25.5, 51.5, 77.5];

/// Each person's first six images against the other four.
pub fn orl(folder: &Path) -> Result<Split> {
    let faces = each(folder, |entry, image| Ok(Input::image(image, &entry.label)))?;
    Split::first(ORL_ENROLLED, faces)
}

/// The files as they are, in colour.
pub fn files(folder: &Path) -> Result<Split> {
    Split::new(labelled(folder)?.into_iter().map(Input::from).collect(), Vec::new())
}

/// The files of a set. Where they all lie in one folder, each is named `CLASS_NUMBER`.
pub fn labelled(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = image::list(&[folder.into()])?.entries;
    if entries.iter().all(|entry| entry.label == entries[0].label) {
        let pattern: LabelPattern = r"([^/]+)_\d+\.\w+$".parse()?;
        for entry in &mut entries {
            entry.label = pattern.label(&entry.path)?;
        }
    }
    Ok(entries)
}

/// Sixteen tiles of each texture, labelled by their source.
pub fn vistex(folder: &Path) -> Result<Split> {
    let tiles = each(folder, |entry, image| {
        let tiles = image.tiles(VISTEX_TILE)?.into_iter();
        let label = entry.name.to_string_lossy();
        Ok(Vec::from_iter(tiles.map(|(_, tile)| Input::image(tile.into_owned(), &*label))))
    })?;
    Split::new(tiles.concat(), Vec::new())
}

/// Each person's frontally lit image against the others, by lighting subset.
pub fn yale(folder: &Path) -> Result<Split> {
    let faces = each(folder, |entry, image| {
        let name = entry.name.to_string_lossy();
        let angle = light_angle(&name).with_context(|| format!("{name} names no light"))?;
        Ok((angle, Input::image(image.resize(FACE)?, &entry.label)))
    })?;
    let (mut gallery, mut subsets) = (Vec::new(), vec![Vec::new(); YALE_SUBSETS.len()]);
    for (angle, face) in faces {
        if angle == 0.0 {
            gallery.push(face);
        } else {
            subsets[YALE_CUTS.partition_point(|&cut| cut < angle)].push(face);
        }
    }
    Split::new(gallery, subsets)
}

/// From a name that ends like `_P00A-035E+15.pgm`, with the azimuth and the elevation.
fn light_angle(name: &str) -> Option<f64> {
    let (azimuth, elevation) = name.strip_suffix(".pgm")?.rsplit_once('A')?.1.split_once('E')?;
    let cosine = |degrees: &str| Some(degrees.parse::<f64>().ok()?.to_radians().cos());
    Some((cosine(azimuth)? * cosine(elevation)?).acos().to_degrees())
}

/// Reads and prepares every image of a folder, in natural order.
fn each<T: Send>(
    folder: &Path,
    prepare: impl Fn(&Entry, Image<'static>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let entries = image::list(&[folder.into()])?.entries;
    let prepare = |entry: &Entry| prepare(entry, read_grey(&entry.path)?);
    entries.par_iter().map(prepare).collect()
}
