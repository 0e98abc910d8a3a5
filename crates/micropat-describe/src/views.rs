//! Other views of a picture that should be described alike: the nuisance for whitening.

use micropat_image::{Image, Mask, Point, Region, Size};
use micropat_learn::Reduction;
use ndarray::{Array2, Axis};

use crate::{Extractor, Picture, Result};

/// The most rows of nuisance that one example gives.
pub(crate) const MOST: usize = 7;

/// How much more white the dimmed view has, and the scale of the shrunken one.
const DIMMED: f32 = 1.25;
const SHRUNK: f64 = 0.75;

/// The weight of a whole changed view, where the four quarters have 1 together.
const VIEW_WEIGHT: f32 = 0.3;

/// The differences among the square roots of the quarters of each `kept` object, and from those of
/// its `histograms` to those of a dimmed, a shrunken and perhaps a turned copy. A view too small to
/// be described is left out. There are none unless the descriptor whitens.
pub(crate) fn nuisance(
    extractor: &Extractor,
    picture: &Picture,
    kept: &[usize],
    histograms: &Array2<f32>,
) -> Result<Array2<f32>> {
    let descriptor = extractor.recipe().descriptor();
    let mut nuisance = Array2::zeros((0, histograms.ncols()));
    let turn = match &descriptor.learned {
        Some(term) if matches!(term.reduction, Reduction::Whiten { .. }) => term.turn,
        _ => return Ok(nuisance),
    };
    let own = &histograms.sqrt();

    // Views are cut from the picture at its working size, or they would each be scaled anew.
    let parts = &descriptor.parts;
    let frame = parts[0].preparation.apply(picture)?;
    let has_one_size =
        parts.iter().all(|part| part.preparation.scale == parts[0].preparation.scale);
    let image = if has_one_size { frame.image() } else { picture.image.view() };
    let describe = |image: &Image, mask: Option<&Mask>, exposure| {
        let view =
            extractor.histograms(&Picture { mask, exposure, ..Picture::from(image) }).ok()?;
        (view.values.ncols() == own.ncols()).then(|| view.values.select(Axis(0), kept).sqrt())
    };

    let quarter = |index| match picture.mask {
        Some(mask) => describe(&image, Some(&quarter_of_objects(mask, index)), 1.0),
        None => describe(&image.crop(quarter_of(image.size(), index)).ok()?, None, 1.0),
    };
    let mut differences = Vec::new();
    if let Some(quarters) = (0..4).map(quarter).collect::<Option<Vec<_>>>() {
        let mean = (&quarters[0] + &quarters[1] + &quarters[2] + &quarters[3]) / 4.0;
        differences.extend(quarters.into_iter().map(|quarter| (quarter - &mean) / 2.0));
    }

    let Size { width, height } = image.size();
    let [width, height] = [width, height].map(|len| (len as f64 * SHRUNK) as usize);
    let views = [
        describe(&image, picture.mask, 1.0 / DIMMED),
        image
            .resize(Size { width, height })
            .ok()
            .and_then(|shrunk| describe(&shrunk, picture.mask, 1.0)),
        (turn && picture.mask.is_none()).then(|| describe(&turned(&image)?, None, 1.0)).flatten(),
    ];
    differences.extend(views.into_iter().flatten().map(|view| (view - own) * VIEW_WEIGHT.sqrt()));
    for rows in differences {
        nuisance.append(Axis(0), rows.view()).expect("views of other widths were left out");
    }
    Ok(nuisance)
}

fn quarter_of(size: Size, index: usize) -> Region {
    let (width, height) = (size.width / 2, size.height / 2);
    Region { x: index % 2 * width, y: index / 2 * height, width, height }
}

/// The mask with only one quarter left of each object, cut at the object's centroid.
fn quarter_of_objects(mask: &Mask, index: usize) -> Mask {
    let mut sums = vec![[0; 3]; mask.values.len() + 1];
    for ((y, x), &label) in mask.labels.indexed_iter() {
        let [across, down, pixels] = sums[label as usize];
        sums[label as usize] = [across + x, down + y, pixels + 1];
    }
    let labels = Array2::from_shape_fn(mask.labels.dim(), |(y, x)| {
        let label = mask.labels[[y, x]];
        let [across, down, pixels] = sums[label as usize];
        if usize::from(x * pixels > across) + 2 * usize::from(y * pixels > down) == index {
            label
        } else {
            0
        }
    });
    Mask { labels, values: mask.values.clone(), warnings: Vec::new() }
}

/// The largest central square that is still inside after a turn of 30°, which no ring repeats in.
fn turned(image: &Image) -> Option<Image<'static>> {
    let Size { width, height } = image.size();
    let (sin, cos) = 30f64.to_radians().sin_cos();
    let side = (width.min(height) as f64 / (sin + cos)) as usize;
    let (x, y, middle) = (width as f64 / 2.0, height as f64 / 2.0, side as f64 / 2.0);
    let from = [Point { x, y }, Point { x: x + cos, y: y + sin }];
    let to = [Point { x: middle, y: middle }, Point { x: middle + 1.0, y: middle }];
    image.align(from, to, Size { width: side, height: side }).ok()
}
