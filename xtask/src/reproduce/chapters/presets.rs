//! Beyond the papers: the presets, on the files as `micropat evaluate` reads them.

use anyhow::Result;
use micropat::image::{self, Entry, Image, Point, ReadOptions, Size};
use micropat::matching::metrics::Evaluation;
use micropat::{Collection, Describer, Input, Trial, evaluate, evaluate_with};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Set, Sets};
use crate::reproduce::table::Unit::{Fraction, Percent};
use crate::reproduce::table::{Column, Table};

pub(super) const TILE: usize = 128;
/// The largest square that stays inside a tile at any angle.
const INNER: usize = 90;

const TEXTURES: &str = "The texture preset uses no labels, but it is fitted on the collection that \
    it searches. Its recipe was tuned on steel, EuroSAT, the butterflies and 34 other VisTex \
    textures, so the figures for steel and EuroSAT may flatter it. These 40 had a part in two \
    choices. Its colour terms were revised after Leaves.0012, whose blue channel is two rows out \
    of register in its lower half, was seen to split in two. And its whitening was tuned a second \
    time, on the other sets, after a fit on 20 of the 40 had scored 96.9. The tuning textures \
    also have 16 tiles each, which suits the sizes of neighbourhood that were chosen.";

const TURNS: &str = "Each tile is turned by its own random angle. For angles other than multiples \
    of 90°, only the central 90×90 pixels stay inside a tile, so they are compared with the same \
    square unturned.";

const FACES: &str = "The face preset was tuned on all of ORL’s people, and face-aligned on the \
    first half of Yale B’s. The second half of each is also reported on its own. Both presets are \
    fitted on the gallery alone.";

pub fn run(Sets { vistex, tuning, steel, eurosat, orl, yale, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("Beyond the papers: the presets", TEXTURES);
    chapter.table(textures(vistex, tuning)?);
    chapter.table(classes([steel, eurosat])?);
    chapter.text(TURNS);
    chapter.table(turns(vistex)?);
    chapter.text(FACES);
    chapter.table(faces(orl, "face", "ORL, first 6 images enrolled", |_, index| index < 6)?);
    let is_frontal = |entry: &Entry, _| entry.name.to_string_lossy().ends_with("A+000E+00.pgm");
    chapter.table(faces(
        yale,
        "face-aligned",
        "Yale B, the frontally lit image enrolled",
        is_frontal,
    )?);
    Ok(chapter)
}

/// The files of a set; none if it is absent.
pub(super) fn entries(set: &Set) -> Result<Vec<Entry>> {
    Ok(image::list(set.folder.as_slice())?.entries)
}

pub(super) fn collection<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Collection<'static> {
    entries.into_iter().cloned().map(Input::from).collect::<Collection>().strict(true)
}

fn textures(vistex: &Set, tuning: &Set) -> Result<Table> {
    let columns = [("arr", "ARR"), ("arr-reranked", "Re-ranked")]
        .map(|(metric, heading)| Column::new(vistex, metric, heading, Percent));
    let mut table = Table::new("presets", "VisTex: ARR, %", columns);
    let others = collection(&entries(tuning)?).tiled(Some(TILE));
    let entries = entries(vistex)?;
    let tiles = |skip, step| collection(entries.iter().skip(skip).step_by(step)).tiled(Some(TILE));
    let (all, odd, even) = (tiles(0, 1), tiles(0, 2), tiles(1, 2));
    for (method, descriptor, fitted_on, searched) in [
        ("texture", "texture", &all, &all),
        ("texture:color=false", "texture:color=false", &all, &all),
        ("texture:rotation=any", "texture:rotation=any", &all, &all),
        ("texture, not fitted", "texture:metric=hellinger", &all, &all),
        ("texture, fitted on 34 other textures", "texture", &others, &all),
        ("texture, fitted on 20 textures, searching all 40", "texture", &odd, &all),
        ("texture, fitted on 20, searching the other 20", "texture", &odd, &even),
        ("texture, fitted on those other 20 themselves", "texture", &even, &even),
    ] {
        let mut rates = Vec::new();
        if !(entries.is_empty() || fitted_on.chosen().is_empty()) {
            let describer = Describer::fit(descriptor.parse()?, fitted_on)?;
            for rerank in [false, true] {
                rates.push(
                    evaluate_with(
                        &describer,
                        &Trial::retrieval(searched.clone()).reranked(rerank),
                    )?
                    .metrics
                    .arr,
                );
            }
        }
        table.push(method, rates);
    }
    Ok(table)
}

fn classes(sets: [&Set; 2]) -> Result<Table> {
    let columns = sets.map(|set| Column::new(set, "arr", set.title, Percent));
    let mut table = Table::new("presets", "Sets with a few large classes: ARR, %", columns);
    let rates = sets.map(|set| set.measure("texture", |metrics| Some(metrics.arr)));
    table.push("texture", rates.into_iter().collect::<Result<Vec<_>>>()?);
    Ok(table)
}

fn turns(vistex: &Set) -> Result<Table> {
    let column = Column::new(vistex, "arr", "ARR", Percent);
    let mut table = Table::new("presets-turned", "VisTex, texture:rotation=any: ARR, %", [column]);
    for (method, side, step) in [
        ("Turned by multiples of 90°", TILE, 90),
        ("Central square, unturned", INNER, 360),
        ("Central square, at any angle", INNER, 1),
    ] {
        let (mut rng, mut tiles) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
        for entry in entries(vistex)? {
            for (_, tile) in image::read(&entry.path, ReadOptions::default())?.image.tiles(TILE)? {
                let degrees = f64::from(rng.random_range(0..360 / step) * step);
                tiles.push(Input::image(turn(&tile, degrees, side)?, entry.name.to_string_lossy()));
            }
        }
        let trial = (!tiles.is_empty())
            .then(|| Trial::retrieval(Collection::from_iter(tiles).strict(true)));
        let outcome =
            trial.map(|trial| evaluate(&"texture:rotation=any".parse()?, &trial)).transpose()?;
        table.push(method, outcome.map(|outcome| outcome.metrics.arr));
    }
    Ok(table)
}

/// The central square of a tile, turned about its middle.
fn turn(tile: &Image, degrees: f64, side: usize) -> Result<Image<'static>> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let [from, to] = [TILE, side].map(|len| (len - 1) as f64 / 2.0);
    let from = [Point { x: from, y: from }, Point { x: from + 32.0 * cos, y: from + 32.0 * sin }];
    let to = [Point { x: to, y: to }, Point { x: to + 32.0, y: to }];
    Ok(tile.align(from, to, Size { width: side, height: side })?)
}

/// `enrol` is given each of a person's images, with its position among them.
fn faces(
    set: &Set,
    preset: &str,
    title: &str,
    enrol: impl Fn(&Entry, usize) -> bool,
) -> Result<Table> {
    let columns = [
        Column::new(set, "rank1", "Rank-1, %", Percent),
        Column::new(set, "eer-pairwise", "Pairwise EER", Fraction),
    ];
    let mut table = Table::new("presets", title, columns);
    let entries = entries(set)?;
    let people: Vec<_> = entries.chunk_by(|a, b| a.label == b.label).collect();
    for (method, people) in [
        (preset.to_owned(), &people[..]),
        (format!("{preset}, second half of the people"), &people[people.len() / 2..]),
    ] {
        let side = |enrolled| {
            let images = people.iter().flat_map(|images| images.iter().enumerate());
            collection(
                images
                    .filter(|&(index, entry)| enrol(entry, index) == enrolled)
                    .map(|(_, entry)| entry),
            )
        };
        let trial = (!people.is_empty()).then(|| Trial::probes(side(true), side(false)));
        let outcome = trial.map(|trial| evaluate(&preset.parse()?, &trial)).transpose()?;
        let figures =
            |Evaluation { rank1, eer, .. }| [Some(rank1), eer.pairwise.map(|eer| eer.rate)];
        table.push(&method, outcome.into_iter().flat_map(|outcome| figures(outcome.metrics)));
    }
    Ok(table)
}
