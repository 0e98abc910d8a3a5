//! The grey FERET release, as it lies inside NIST's Color FERET archive.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bzip2::read::MultiBzDecoder;
use micropat::Input;
use micropat::image::{self, Point};
use rayon::prelude::*;

use super::anchors::two_points;
use super::split::{FACE, GREY, Split};

pub const PROBE_SETS: [&str; 4] = ["fb", "fc", "Dup I", "Dup II"];
const GALLERY_LIST: &str = "gallery.names";
const PROBE_LISTS: [&str; 4] = [
    "probe_fafb_expression.names",
    "probe_fafc_diffcamera_diffillum.names",
    "probe_dup1_temporal_zero_to_34_months.names",
    "probe_dup2_at_least_18_months.names",
];
const LISTS: &str = "gray_feret_cd2/partitions/by_previously_reported/feret";
const DISCS: [&str; 2] = ["gray_feret_cd1", "gray_feret_cd2"];
/// Where the discs may lie in the user's folder.
const ROOTS: [&str; 3] = ["", "dvd2", "colorferet/dvd2"];
/// Colorado State's eye positions, for images that NIST gives none.
const COORDINATES: &str = "coords.3368";
/// The length of the person's number at the start of a stem.
const PERSON: usize = 5;

/// fa against the four probe sets, with the eyes moved to `anchors`. An image without eye positions
/// is left out, and named in the caveat.
pub fn read(folder: &Path, anchors: [Point; 2]) -> Result<Split> {
    let release = Release::open(folder)?;
    let mut eyeless = Vec::new();
    let mut faces = |list: &str| {
        let list = text(&release.root.join(LISTS).join(list))?;
        let stems = Vec::from_iter(list.split_whitespace());
        let face = |stem: &&str| release.face(stem, anchors).with_context(|| stem.to_string());
        let faces: Vec<_> = stems.par_iter().map(face).collect::<Result<_>>()?;
        let left_out = stems.iter().zip(&faces).filter(|(_, face)| face.is_none());
        eyeless.extend(left_out.map(|(stem, _)| stem.to_string()));
        Ok(faces.into_iter().flatten().collect())
    };
    let gallery = faces(GALLERY_LIST)?;
    let probes = PROBE_LISTS.into_iter().map(faces).collect::<Result<_>>()?;
    eyeless.sort();
    eyeless.dedup();
    let caveat = (!eyeless.is_empty()).then(|| {
        format!(
            "this is not the full protocol, since {} had no eye positions and were left out. \
             Colorado State’s {COORDINATES} has them: put it in the set’s folder",
            eyeless.join(", ")
        )
    });
    Ok(Split { caveat, ..Split::new(gallery, probes)? })
}

struct Release {
    /// The folder with the two discs.
    root: PathBuf,
    /// From [`COORDINATES`], by stem.
    spare_eyes: HashMap<String, [Point; 2]>,
}

impl Release {
    fn open(folder: &Path) -> Result<Self> {
        let mut roots = ROOTS.iter().map(|root| folder.join(root));
        let root = roots
            .find(|root| root.join(LISTS).is_dir())
            .with_context(|| format!("found no {LISTS} in {} or its dvd2", folder.display()))?;
        let (path, mut spare_eyes) = (folder.join(COORDINATES), HashMap::new());
        if path.exists() {
            for mut words in text(&path)?.lines().map(str::split_whitespace) {
                let Some(stem) = words.next() else { continue };
                let eyes = two_points(words.take(4));
                spare_eyes
                    .insert(stem.into(), eyes.with_context(|| format!("{COORDINATES}: {stem}"))?);
            }
        }
        Ok(Self { root, spare_eyes })
    }

    /// The aligned crop, or `None` if the eyes are not known.
    fn face(&self, stem: &str, anchors: [Point; 2]) -> Result<Option<Input<'static>>> {
        let person = stem.get(..PERSON).context("not the name of a FERET image")?;
        let name = format!("data/images/{stem}.tif.bz2");
        let path = self.find(&name).with_context(|| format!("neither disc has {name}"))?;
        let Some(mut eyes) = self.eyes(stem)? else {
            return Ok(None);
        };
        // The files name the subject's left and right.
        eyes.sort_by(|a, b| a.x.total_cmp(&b.x));
        let tiff = decompress(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let face = image::decode(&tiff, GREY)?.image.align(eyes, anchors, FACE)?;
        Ok(Some(Input::image(face, person)))
    }

    fn eyes(&self, stem: &str) -> Result<Option<[Point; 2]>> {
        let path = self.find(&format!("data/ground_truths/name_value/{stem}.gnd"));
        let truth = path.map(|path| text(&path)).transpose()?.unwrap_or_default();
        let coordinates: Vec<_> = (truth.lines())
            .filter_map(|line| line.split_once('='))
            .filter(|(key, _)| matches!(key.trim(), "left_eye_coords" | "right_eye_coords"))
            .flat_map(|(_, value)| value.split_whitespace())
            .collect();
        if coordinates.len() < 4 {
            return Ok(self.spare_eyes.get(stem).copied());
        }
        two_points(coordinates.into_iter()).map(Some)
    }

    /// A file on either disc.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let mut paths = DISCS.iter().map(|disc| self.root.join(disc).join(name));
        paths.find(|path| path.is_file())
    }
}

fn text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn decompress(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    MultiBzDecoder::new(File::open(path)?).read_to_end(&mut bytes)?;
    Ok(bytes)
}
