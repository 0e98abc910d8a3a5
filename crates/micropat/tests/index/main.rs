//! The index, on generated images.

mod adding;
mod damage;
mod galleries;
mod growing;
mod identity;
mod vectors;
mod white;

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use micropat::image::Image;
use micropat::{AddOptions, Added, Collection, Found, Hit, Index, Input};
use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

/// Short descriptors of each kind: one that learns without labels, two galleries, and plain histograms.
const WHITENED: &str = "lbp:bins=u2,pyramid=0-1+whiten:dims=16";
const GALLERY: &str = "lbp:bins=u2,pyramid=0-1+lda:dims=16";
const ROBUST_GALLERY: &str = "lbp:bins=u2,pyramid=0-1+lda:dims=16,robust=true";
const PLAIN: &str = "lbp:bins=u2";

const SIDE: usize = 48;

/// Noisy waves whose direction and length depend on the class.
fn waves(class: usize, number: usize) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64((class * 10_000 + number) as u64);
    let (sin, cos) = (class as f32 * 0.7).sin_cos();
    let (length, phase) = (0.8 + (class % 4) as f32 * 0.6, rng.random_range(0.0..6.0));
    Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
        let wave = ((x as f32 * cos + y as f32 * sin) / length + phase).sin();
        (128.0 + 80.0 * wave + rng.random_range(-15.0..15.0)) as u8
    })
}

fn label(class: usize) -> String {
    format!("class{class:02}")
}

fn in_memory(classes: Range<usize>, numbers: Range<usize>) -> Collection<'static> {
    let input = |class, number| {
        let pixels = waves(class, number);
        Input::image(Image::from_grey(pixels.view()).unwrap().into_owned(), label(class))
    };
    let of_class = |class| numbers.clone().map(move |number| input(class, number));
    classes.flat_map(of_class).collect()
}

/// A folder for `test.index` and `images/classNN/N.png`.
struct Work(TempDir);

impl Work {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn save(&self, name: &str, pixels: Array2<u8>) {
        let (path, side) = (self.path(name), SIDE as u32);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        image::save_buffer(path, pixels.as_slice().unwrap(), side, side, image::ColorType::L8)
            .unwrap();
    }

    fn draw(&self, classes: Range<usize>, numbers: Range<usize>) {
        for class in classes {
            for number in numbers.clone() {
                self.save(&format!("images/{}/{number}.png", label(class)), waves(class, number));
            }
        }
    }

    fn files(&self, name: &str) -> Collection<'static> {
        Collection::open(&[self.path(name)]).unwrap()
    }

    fn index(&self, descriptor: &str) -> Index {
        Index::open_or_create(self.path("test.index"), Some(descriptor.parse().unwrap())).unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(self.path("test.index")).unwrap()
    }
}

fn add(index: &mut Index, collection: &Collection) -> Added {
    index.add(collection, AddOptions::default()).unwrap()
}

/// Every image finds itself, at no distance.
fn assert_holds(index: &mut Index, collection: &Collection) {
    let found = index.search(collection, usize::MAX, false).unwrap();
    assert_eq!(found.len(), collection.inputs().len());
    for Found { query, hits } in found {
        let is_own = |hit: &&Hit| (&hit.item.path, &hit.item.label) == (&query.path, &query.label);
        assert!(hits.iter().find(is_own).unwrap().distance < 1e-6, "{query:?}");
    }
}
