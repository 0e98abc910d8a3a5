//! Beyond the papers: finding a picture from an altered copy of it.

use anyhow::Result;
use micropat::image::Image;
use micropat::{Collection, Describer, Input};

use super::presets::entries;
use crate::altered::{KINDS, Library};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Set, Sets};
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

const INTRODUCTION: &str = "A library holds one picture of each thing, and texture is fitted on it \
    as an index would be. Each query is an altered copy of one picture. It is made with other \
    code than the fit’s own copies, whose strengths are random and which have no JPEG. The \
    libraries are the 74 whole VisTex images and the 300 butterfly photos. The recipe was tuned \
    on the butterflies and on 34 of the 74, with copies of these kinds, so the figures may \
    flatter it.";

pub fn run(Sets { vistex, tuning, butterflies, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("Beyond the papers: altered copies", INTRODUCTION);
    let columns = [(tuning, "VisTex"), (butterflies, "Butterflies")]
        .map(|(set, heading)| Column::new(set, "rank1", heading, Percent));
    let mut table = Table::new("copies", "Right first hit, %", columns);
    let libraries = [first_hits(&[vistex, tuning])?, first_hits(&[butterflies])?];
    for (kind, (name, _)) in KINDS.into_iter().enumerate() {
        table.push(name, libraries.iter().map(|rates| rates.get(kind).copied()));
    }
    let mean =
        |rates: &Vec<f64>| rates.iter().map(|rate| rate / KINDS.len() as f64).reduce(|a, b| a + b);
    table.push("Mean", libraries.iter().map(mean));
    table.push("Worst kind", libraries.iter().map(|rates| rates.iter().copied().reduce(f64::min)));
    chapter.table(table);
    Ok(chapter)
}

/// The rate for each kind of copy; none if a set is absent.
fn first_hits(sets: &[&Set]) -> Result<Vec<f64>> {
    if sets.iter().any(|set| set.folder.is_none()) {
        return Ok(Vec::new());
    }
    let files = sets.iter().map(|set| entries(set)).collect::<Result<Vec<_>>>()?;
    let library = Library::read(&Vec::from_iter(files.concat().into_iter().map(|it| it.path)))?;
    let collection = |images: Vec<Image<'static>>| {
        Collection::from_iter(images.into_iter().map(|image| Input::image(image, ""))).strict(true)
    };
    let originals = collection(library.originals()?);
    let describer = Describer::fit("texture".parse()?, &originals)?;
    let vectors = |images| anyhow::Ok(describer.pack(describer.describe(&images)?.vectors));
    let gallery = vectors(originals)?;
    let rate = |(_, alter)| {
        let hits =
            vectors(collection(library.copies(alter)?))?.nearest(&gallery, 1, false)?.indices;
        let right = hits.iter().enumerate().filter(|&(query, &hit)| query == hit).count();
        Ok(right as f64 / hits.len() as f64)
    };
    KINDS.into_iter().map(rate).collect()
}
