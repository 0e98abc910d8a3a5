//! Grey images, divided into a gallery and its probes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use micropat::image::{self, Image, Plane, ReadOptions, Size};
use micropat::{Collection, Input, Source, Trial};
use ndarray::ArrayView2;

/// The CDP paper's face crop.
pub(super) const FACE: Size = Size { width: 88, height: 88 };

pub(super) const GREY: ReadOptions = ReadOptions { colour: false, shrink_to: None };

/// Grey images, ready to be described.
pub struct Split {
    pub gallery: Collection<'static>,
    /// One for each of [`Set::probe_sets`].
    pub probes: Vec<Collection<'static>>,
    /// Where the protocol could not be kept.
    pub(super) caveat: Option<String>,
}

impl Split {
    pub(super) fn new(
        gallery: Vec<Input<'static>>,
        probes: Vec<Vec<Input<'static>>>,
    ) -> Result<Self> {
        let enrolled = |probe: &Input| gallery.iter().any(|image| image.label == probe.label);
        ensure!(
            probes.iter().all(|probes| probes.iter().any(enrolled)),
            "a probe set has no image whose label is in the gallery"
        );
        let collect = |inputs| Collection::from_iter(inputs).strict(true);
        Ok(Self {
            gallery: collect(gallery),
            probes: probes.into_iter().map(collect).collect(),
            caveat: None,
        })
    }

    /// The first `count` images of each label against the rest.
    pub(super) fn first(count: usize, images: Vec<Input<'static>>) -> Result<Self> {
        let (mut gallery, mut probes) = (Vec::<Input>::new(), Vec::new());
        for image in images {
            let enrolled = gallery.iter().filter(|other| other.label == image.label);
            let side = if enrolled.count() < count { &mut gallery } else { &mut probes };
            side.push(image);
        }
        Self::new(gallery, vec![probes])
    }

    pub(super) fn trials(&self) -> Vec<Trial<'static>> {
        if self.probes.is_empty() {
            return vec![Trial::retrieval(self.gallery.clone())];
        }
        let trial =
            |probes: &Collection<'static>| Trial::probes(self.gallery.clone(), probes.clone());
        self.probes.iter().map(trial).collect()
    }

    pub(super) fn usage(&self) -> String {
        let count = |images: &Collection| images.inputs().len().to_string();
        let mut usage = format!("{} gallery images", count(&self.gallery));
        if !self.probes.is_empty() {
            let probes = Vec::from_iter(self.probes.iter().map(count));
            usage += &format!(" and {} probes", probes.join(" + "));
        }
        usage.extend(self.caveat.iter().flat_map(|caveat| ["; ", caveat]));
        usage + "."
    }
}

/// The images of one side of a [`Split`].
pub fn images<'a>(side: &'a Collection<'static>) -> impl Iterator<Item = &'a Image<'static>> {
    side.inputs().iter().filter_map(|input| match &input.source {
        Source::Image(image) => Some(&**image),
        _ => None,
    })
}

/// The same as the baselines take them.
pub fn pixels<'a>(side: &'a Collection<'static>) -> Result<Vec<ArrayView2<'a, u8>>> {
    let samples = images(side).map(|image| match image.luma() {
        Plane::U8(samples) => Ok(samples.view()),
        _ => bail!("the baselines need 8-bit images"),
    });
    samples.collect()
}

pub(super) fn read_grey(path: &Path) -> Result<Image<'static>> {
    let decoded = image::read(path, GREY).with_context(|| path.display().to_string())?;
    Ok(decoded.image)
}
