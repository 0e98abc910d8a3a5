//! Copies of a picture as people bring them: recompressed, shrunk, cropped or photographed again.
//!
//! A fit makes copies of its own. These share no code with those, so that it cannot learn them.

mod photo;

use std::path::PathBuf;

use anyhow::Result;
use micropat::image::Image;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::photo::Photo;

type Alter = fn(&Photo, &mut ChaCha8Rng) -> Result<Photo>;

/// Each kind of copy, with its name.
pub const KINDS: [(&str, Alter); 10] = [
    ("JPEG at quality 30", |photo, _| photo.compressed(30)),
    ("Shrunk to a half", |photo, _| Ok(photo.scaled(0.5))),
    ("Shrunk to a quarter", |photo, _| Ok(photo.scaled(0.25))),
    ("Cropped to 70%, anywhere", |photo, rng| Ok(photo.cropped(0.7, rng.random()))),
    ("Cropped to the central 40%", |photo, _| Ok(photo.cropped(0.4, [0.5; 2]))),
    ("The central half, enlarged twice", |photo, _| Ok(photo.cropped(0.5, [0.5; 2]).scaled(2.0))),
    ("Darkened to 0.6", |photo, _| Ok(photo.mapped(|_, rgb| rgb.map(|value| 0.6 * value)))),
    ("Made grey", |photo, _| {
        Ok(photo.mapped(|_, [r, g, b]| [0.299 * r + 0.587 * g + 0.114 * b; 3]))
    }),
    ("Given black bars", |photo, rng| photo.barred(rng.random(), 0.15).compressed(90)),
    ("Photographed again", photographed_again),
];

/// Pictures in memory, from which copies can be made.
pub struct Library(Vec<Photo>);

impl Library {
    /// Reads some files.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        paths.par_iter().map(|path| Photo::read(path)).collect::<Result<_>>().map(Self)
    }

    /// The pictures as they are.
    pub fn originals(&self) -> Result<Vec<Image<'static>>> {
        self.0.par_iter().map(Photo::image).collect()
    }

    /// A copy of each picture, the same on every run.
    pub fn copies(&self, alter: Alter) -> Result<Vec<Image<'static>>> {
        let copy =
            |(seed, photo)| alter(photo, &mut ChaCha8Rng::seed_from_u64(seed as u64))?.image();
        self.0.par_iter().enumerate().map(copy).collect()
    }
}

/// Turned by 2° to 6°, cropped to 80%, enlarged, blurred, unevenly lit, tinted, noisy and compressed.
fn photographed_again(photo: &Photo, rng: &mut ChaCha8Rng) -> Result<Photo> {
    let degrees = rng.random_range(2.0..6.0) * if rng.random() { 1.0 } else { -1.0 };
    let [across, down, warmth] = [0.2, 0.2, 0.1].map(|most: f32| rng.random_range(-most..most));
    let shot = photo.turned(degrees, 0.8).blurred(0.9).mapped(|[x, y], rgb| {
        let light = 0.95 * (1.0 + across * x + down * y);
        let mut sensed = [1.0 + warmth, 1.0, 1.0 - warmth];
        for (sensed, value) in sensed.iter_mut().zip(rgb) {
            *sensed = *sensed * light * value + rng.random_range(-7.0..7.0);
        }
        sensed
    });
    shot.compressed(70)
}
