//! A pretrained network, whitened as `texture` is.

use anyhow::{Result, bail};
use micropat::describe::ALTERATIONS;
use micropat::image::{Image, Region, Size};
use micropat::learn::{Fit, Projection, Reduction};
use ndarray::{Array2, Array4, Axis, concatenate};
use rayon::prelude::*;
use serde_json::json;

use super::tasks::Task;
use crate::compare::python::Python;

pub struct Network {
    pub title: &'static str,
    /// At huggingface.co.
    pub name: &'static str,
    /// The side that it gives a patch of texture, and a whole picture.
    pub sides: [usize; 2],
}

pub const NETWORKS: [Network; 3] = [
    Network {
        title: "MobileNetV3-small",
        name: "timm/mobilenetv3_small_100.lamb_in1k",
        sides: [128, 224],
    },
    Network { title: "ResNet-18", name: "timm/resnet18.a1_in1k", sides: [128, 224] },
    Network { title: "DINOv2-small", name: "facebook/dinov2-small", sides: [140, 140] },
];

/// A network is scored under each of these ridges, and its best counts.
const RIDGES: [f32; 4] = [0.002, 0.01, 0.05, 0.25];

/// A fit has up to this many altered copies in all, as that of `texture` has.
const COPIES: usize = 3000;

impl Network {
    /// Its best scores: unwhitened, or under either whitening with the size of `reduction`.
    pub fn best_scores(
        &self,
        task: &Task,
        reduction: Reduction,
        python: &mut Python,
    ) -> Result<Vec<f64>> {
        let Reduction::Whiten { fit, neighbours, .. } = reduction else { bail!("texture whitens") };
        let side = self.sides[usize::from(task.has_pictures())];
        let mut features = |images: &[Image], side| self.features(images, side, python);
        let sets = task.sets().map(|images| features(images, side)).collect::<Result<Vec<_>>>()?;
        let nuisance = nuisance(&task.examples, &sets[0], side, features)?;

        let mut best = task.score(&sets)?;
        let whitenings = [Projection::robust_whitening, Projection::whitening];
        for (whitening, ridge) in
            whitenings.into_iter().flat_map(|it| RIDGES.map(|ridge| (it, ridge)))
        {
            let projection =
                whitening(sets[0].view(), nuisance.view(), neighbours, Fit { ridge, ..fit })?;
            let vectors = sets.iter().map(|rows| projection.apply(rows.view()));
            let scores = task.score(&vectors.collect::<Result<Vec<_>, _>>()?)?;
            if scores[0] > best[0] {
                best = scores;
            }
        }
        Ok(best)
    }

    pub fn features(
        &self,
        images: &[Image],
        side: usize,
        python: &mut Python,
    ) -> Result<Array2<f32>> {
        let pixels = python.array("pixels", &squares(images, side)?)?;
        python.prepare("networks.features", json!([self.name, side, pixels]))?;
        let values = python.result()?.mapv(|value| value as f32);
        let shape = (images.len(), values.len() / images.len());
        Ok(values.into_shape_with_order(shape)?)
    }
}

/// Images × rows × columns × RGB, with their bars cut off. Enlarging is left to PyTorch's bicubic filter where it can be.
pub fn squares(images: &[Image], most: usize) -> Result<Array4<u8>> {
    let side = images.iter().map(|image| image.size().width).fold(1, usize::max).min(most);
    let square = |image: &Image| {
        Ok(image.crop(image.inside_bars())?.resize(Size { width: side, height: side })?.to_rgb8())
    };
    let squares: Vec<_> = images.par_iter().map(square).collect::<Result<_>>()?;
    Ok(ndarray::stack(Axis(0), &Vec::from_iter(squares.iter().map(|it| it.view())))?)
}

/// The differences among the quarters of each image, and from the images to altered copies.
fn nuisance(
    images: &[Image],
    own: &Array2<f32>,
    side: usize,
    mut features: impl FnMut(&[Image], usize) -> Result<Array2<f32>>,
) -> Result<Array2<f32>> {
    let mut quarters = Vec::new();
    for index in 0..4 {
        let quarter = |image| Image::crop(image, Region::quarter(image.size(), index));
        quarters
            .push(features(&images.iter().map(quarter).collect::<Result<Vec<_>, _>>()?, side / 2)?);
    }
    let mean = (&quarters[0] + &quarters[1] + &quarters[2] + &quarters[3]) / 4.0;
    let mut rows = Vec::from_iter(quarters.into_iter().map(|quarter| (quarter - &mean) / 2.0));

    let each = images.len().min(COPIES / ALTERATIONS.len());
    for (kind, alteration) in ALTERATIONS.iter().enumerate() {
        let copy = |at: usize| {
            let source = (at * images.len() / each + kind) % images.len();
            Some((source, alteration.apply(&images[source], (kind * each + at) as u64)?))
        };
        let (sources, copies): (Vec<_>, Vec<_>) = (0..each).filter_map(copy).unzip();
        let weight = alteration.weight * images.len() as f32 / each as f32;
        rows.push((features(&copies, side)? - own.select(Axis(0), &sources)) * weight.sqrt());
    }
    Ok(concatenate(Axis(0), &Vec::from_iter(rows.iter().map(|it| it.view())))?)
}
