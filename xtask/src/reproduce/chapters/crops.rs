//! Beyond the papers: `face` on loose crops, with few images of each person.

use anyhow::Result;
use micropat::image::{Region, Size};
use micropat::{Trial, evaluate};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::draws::{Class, Draw, classes, collection, means};
use super::presets::entries;
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::Sets;
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

const DRAWS: u64 = 5;

const PROTOCOL: &str = "Everyone is enrolled with the face preset by a few random images, and the \
    other images are the probes. Each figure is the mean over 5 seeded galleries. Loose Yale B is \
    every third file of Yale B, cropped at random to 84–94% of its sides, as a face detector \
    might. The preset was tuned on other draws and crops of these same people, so the figures may \
    flatter it.";

pub fn run(Sets { orl, yale, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("Beyond the papers: loose crops of faces", PROTOCOL);
    let columns = [
        Column::new(orl, "rank1", "ORL", Percent),
        Column::new(yale, "rank1", "Loose Yale B", Percent),
    ];
    let mut table = Table::new("crops", "face: rank-1, %", columns);
    let thirds = Vec::from_iter(entries(yale)?.into_iter().step_by(3));
    let sets = [classes(&entries(orl)?)?, loosened(classes(&thirds)?)?];
    for enrolled in [1, 3] {
        let rates = sets.iter().map(|people| rank1(people, enrolled));
        table.push(&format!("{enrolled} enrolled"), rates.collect::<Result<Vec<_>>>()?);
    }
    chapter.table(table);
    Ok(chapter)
}

fn loosened(mut people: Vec<Class>) -> Result<Vec<Class>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for image in people.iter_mut().flat_map(|person| &mut person.images) {
        let Size { width, height } = image.size();
        let [(x, width), (y, height)] = [width, height].map(|side| {
            let kept = (side as f64 * rng.random_range(0.84..0.94)) as usize;
            (rng.random_range(0..=side - kept), kept)
        });
        *image = image.crop(Region { x, y, width, height })?.into_owned();
    }
    Ok(people)
}

/// `None` if there are no people.
fn rank1(people: &[Class], enrolled: usize) -> Result<Option<f64>> {
    let measure = |rng: &mut ChaCha8Rng| {
        let Draw { gallery, members, .. } = Draw::new(people, people.len(), enrolled, rng);
        let trial = Trial::probes(collection(gallery), collection(members));
        Ok([evaluate(&"face".parse()?, &trial)?.metrics.rank1])
    };
    Ok((!people.is_empty()).then(|| means(DRAWS, measure)).transpose()?.map(|[rate]| rate))
}
