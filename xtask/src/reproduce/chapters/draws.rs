//! Seeded random galleries, for the chapters that average over many.

use anyhow::Result;
use micropat::image::{self, Entry, Image, ReadOptions};
use micropat::{Collection, Input};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

/// The images of a person or a texture.
#[derive(Clone)]
pub(super) struct Class {
    pub label: String,
    pub images: Vec<Image<'static>>,
}

/// Reads files that are in the order of their labels.
pub(super) fn classes(entries: &[Entry]) -> Result<Vec<Class>> {
    let read = |entry: &Entry| Ok(image::read(&entry.path, ReadOptions::default())?.image);
    let class = |files: &[Entry]| {
        let images = files.iter().map(read).collect::<Result<_>>()?;
        Ok(Class { label: files[0].label.clone(), images })
    };
    entries.chunk_by(|a, b| a.label == b.label).map(class).collect()
}

/// Which of a label's images are enrolled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    First,
    Random,
}

/// What is enrolled, the other images of the same labels, and those of all other labels.
#[derive(Default)]
pub(super) struct Draw<'a> {
    pub gallery: Vec<Input<'a>>,
    pub members: Vec<Input<'a>>,
    pub strangers: Vec<Input<'a>>,
}

impl<'a> Draw<'a> {
    /// Enrols random `images` of each of some random `labels`.
    pub fn new(classes: &'a [Class], labels: usize, images: usize, rng: &mut ChaCha8Rng) -> Self {
        Self::choosing(classes, labels, images, Choice::Random, rng)
    }

    pub fn choosing(
        classes: &'a [Class],
        labels: usize,
        images: usize,
        choice: Choice,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let (mut draw, mut classes) = (Self::default(), Vec::from_iter(classes));
        classes.shuffle(rng);
        for (rank, class) in classes.into_iter().enumerate() {
            let inputs = class.images.iter().map(|image| Input::image(image.view(), &class.label));
            let mut inputs = Vec::from_iter(inputs);
            if rank < labels {
                if choice == Choice::Random {
                    inputs.shuffle(rng);
                }
                draw.members.extend(inputs.split_off(images));
                draw.gallery.extend(inputs);
            } else {
                draw.strangers.extend(inputs);
            }
        }
        draw
    }
}

pub(super) fn collection(inputs: Vec<Input>) -> Collection {
    Collection::from_iter(inputs).strict(true)
}

/// The means of some figures over the seeds from 0.
pub(super) fn means<const N: usize>(
    draws: u64,
    measure: impl Fn(&mut ChaCha8Rng) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let all = (0..draws).map(|seed| measure(&mut ChaCha8Rng::seed_from_u64(seed)));
    let all = all.collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|at| all.iter().map(|one| one[at]).sum::<f64>() / draws as f64))
}
