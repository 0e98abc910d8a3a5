//! Beyond the papers: whether `identify` keeps strangers out of small galleries.

use anyhow::Result;
use micropat::image::Entry;
use micropat::{AddOptions, Answer, Decision, Index};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::draws::{Choice, Class, Draw, classes, collection, means};
use super::presets::{TILE, entries};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Set, Sets};
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

const PLAIN_FACE: &str = "lbp:bins=u2,grid=4x4";

const PROTOCOL: &str = "Some random labels are enrolled in an index: people by 5 random images, \
    and textures by 8 of their 16 tiles. Their other images and those of all other labels are then \
    identified at the default false-accept rate of 1%. Each figure is the mean over 10 seeded \
    galleries, 30 for two labels, and 60 for lbp. With a second camera, 20 people of one set are \
    enrolled beside one to three of the other, and all queries are from that other. Yale B is each \
    person’s first 10 files. Among ORL it is enrolled by the first 5, or by any 5, which leaves \
    harder lighting among the queries. The thresholds’ constants were chosen on other draws from \
    these same sets, and adjusted after these figures were seen, so the figures may flatter them.";

/// Makes a gallery and its queries.
type Drawing<'a> = &'a dyn Fn(&mut ChaCha8Rng) -> Draw<'a>;

pub fn run(Sets { orl, yale, vistex, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("Beyond the papers: strangers", PROTOCOL);
    let (orl_people, yale_people, textures) =
        (&classes(&entries(orl)?)?, &classes(&first_ten(yale)?)?, &tiles(vistex)?);

    let people = |labels| move |rng: &mut _| Draw::new(orl_people, labels, 5, rng);
    let twice = |rng: &mut _| {
        let draw = people(20)(rng);
        Draw { gallery: [&draw.gallery[..]; 2].concat(), ..draw }
    };
    let rows: [(_, _, _, Drawing); _] = [
        ("face, 20 people", "face", 10, &people(20)),
        ("face, 20 people, every file twice", "face", 10, &twice),
        ("face, 2 people", "face", 30, &people(2)),
        ("lbp in a grid, 20 people", PLAIN_FACE, 60, &people(20)),
    ];
    chapter.table(table(orl, "ORL", !orl_people.is_empty(), &rows)?);

    let joined = |first, second, choice| {
        move |rng: &mut ChaCha8Rng| {
            let mut draw = Draw::choosing(second, rng.random_range(1..=3), 5, choice, rng);
            draw.gallery.extend(Draw::new(first, 20, 5, rng).gallery);
            draw
        }
    };
    let rows: [(_, _, _, Drawing); _] = [
        ("face, Yale B among ORL", "face", 10, &joined(orl_people, yale_people, Choice::First)),
        ("face, Yale B by any 5", "face", 10, &joined(orl_people, yale_people, Choice::Random)),
        ("face, ORL among Yale B", "face", 10, &joined(yale_people, orl_people, Choice::Random)),
    ];
    let has_both = !(orl_people.is_empty() || yale_people.is_empty());
    chapter.table(table(yale, "A second camera", has_both, &rows)?);

    let many = |rng: &mut ChaCha8Rng| Draw::new(textures, rng.random_range(10..=34), 8, rng);
    let two = |rng: &mut _| Draw::new(textures, 2, 8, rng);
    let rows: [(_, _, _, Drawing); _] = [
        ("texture, 10 to 34 textures", "texture", 10, &many),
        ("texture, 2 textures", "texture", 30, &two),
        ("lbp, 10 to 34 textures", "lbp", 60, &many),
        ("lbp, 2 textures", "lbp", 60, &two),
    ];
    chapter.table(table(vistex, "VisTex", !textures.is_empty(), &rows)?);
    Ok(chapter)
}

fn first_ten(set: &Set) -> Result<Vec<Entry>> {
    let entries = entries(set)?;
    let people = entries.chunk_by(|a, b| a.label == b.label);
    Ok(people.flat_map(|files| files.iter().take(10)).cloned().collect())
}

/// Each image of a set is a class of its tiles.
fn tiles(set: &Set) -> Result<Vec<Class>> {
    let cut = |entry: &Entry| {
        let whole = &classes(std::slice::from_ref(entry))?[0].images[0];
        let images = whole.tiles(TILE)?.into_iter().map(|(_, tile)| tile.into_owned()).collect();
        Ok(Class { label: entry.name.to_string_lossy().into(), images })
    };
    entries(set)?.iter().map(cut).collect()
}

/// A row has a name, a descriptor and a number of draws.
fn table(
    set: &Set,
    title: &str,
    is_present: bool,
    rows: &[(&str, &str, u64, Drawing)],
) -> Result<Table> {
    let columns = [("accepted", "Strangers accepted"), ("named", "Members named")];
    let columns = columns.map(|(metric, heading)| Column::new(set, metric, heading, Percent));
    let mut table = Table::new("identify", format!("{title}, identify: %"), columns);
    for &(name, descriptor, draws, drawing) in rows {
        let measured = is_present.then(|| means(draws, |rng| rates(descriptor, drawing(rng))));
        table.push(name, measured.transpose()?.into_iter().flatten());
    }
    Ok(table)
}

/// The share of the strangers that are named at all, and of the members that are named rightly.
fn rates(descriptor: &str, draw: Draw) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir()?;
    let mut index = Index::open_or_create(folder.path().join("index"), Some(descriptor.parse()?))?;
    index.add(&collection(draw.gallery), AddOptions::default())?;
    let mut share = |queries, counts: fn(&&Answer) -> bool| {
        let answers = index.identify(&collection(queries), Decision::default())?.answers;
        anyhow::Ok(answers.iter().filter(counts).count() as f64 / answers.len() as f64)
    };
    Ok([
        share(draw.strangers, |answer| answer.accepted)?,
        share(draw.members, |answer| answer.label() == Some(&answer.query.label))?,
    ])
}
