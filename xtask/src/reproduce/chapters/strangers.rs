//! Beyond the papers: whether `identify` keeps strangers out of a small gallery of faces.

use anyhow::Result;
use micropat::image::Entry;
use micropat::{AddOptions, Decision, Index};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::presets::{collection, entries};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::Sets;
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

const DRAWS: u32 = 20;
const ENROLLED_IMAGES: usize = 6;

const PROTOCOL: &str = "Some of ORL’s people are enrolled in an index with the face preset, by \
    their first 6 images. Their other images and all those of the other people are then identified \
    at the default false-accept rate of 1%. Each figure is the mean over 20 seeded choices of the \
    people. The threshold’s model was chosen among a dozen by trials on these same people, so the \
    figures may flatter it.";

pub fn run(Sets { orl, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("Beyond the papers: strangers", PROTOCOL);
    let columns = [("named", "Own images named"), ("accepted", "Strangers accepted")];
    let mut table = Table::new(
        "identify",
        "ORL, identify: %",
        columns.map(|(metric, heading)| Column::new(orl, metric, heading, Percent)),
    );
    let entries = entries(orl)?;
    let people: Vec<_> = entries.chunk_by(|a, b| a.label == b.label).collect();
    for enrolled in [20, 10, 5, 3, 2] {
        table.push(&format!("{enrolled} people"), mean_rates(&people, enrolled)?);
    }
    chapter.table(table);
    Ok(chapter)
}

/// Empty if there are no people.
fn mean_rates(people: &[&[Entry]], enrolled: usize) -> Result<Vec<f64>> {
    if people.is_empty() {
        return Ok(Vec::new());
    }
    let mut means = vec![0.0; 2];
    for seed in 0..DRAWS {
        let mut people = people.to_vec();
        people.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.into()));
        let (known, strangers) = people.split_at(enrolled);
        for (mean, rate) in means.iter_mut().zip(rates(known, strangers)?) {
            *mean += rate / f64::from(DRAWS);
        }
    }
    Ok(means)
}

/// The share of the known people's other images that are named rightly, and of the strangers' that
/// are named at all.
fn rates(known: &[&[Entry]], strangers: &[&[Entry]]) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir()?;
    let mut index =
        Index::open_or_create(folder.path().join("faces.index"), Some("face".parse()?))?;
    index.add(
        &collection(known.iter().flat_map(|images| &images[..ENROLLED_IMAGES])),
        AddOptions::default(),
    )?;

    let mut identify = |queries| index.identify(&queries, Decision::Far(Decision::DEFAULT_FAR));
    let own =
        identify(collection(known.iter().flat_map(|images| &images[ENROLLED_IMAGES..])))?.answers;
    let others = identify(collection(strangers.iter().copied().flatten()))?.answers;
    let named = own.iter().filter(|answer| answer.label() == Some(&answer.query.label)).count();
    let accepted = others.iter().filter(|answer| answer.accepted).count();
    Ok([named as f64 / own.len() as f64, accepted as f64 / others.len() as f64])
}
