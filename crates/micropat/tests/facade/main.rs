//! Descriptor strings, describing, fitting and evaluating, on generated images.

mod copies;
mod describing;
mod energy;
mod fitting;
mod parts;
mod strings;
mod white;

use micropat::image::Image;
use micropat::{Collection, Describer, Input};
use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Noisy waves whose direction and length depend on the class, under a random light.
fn waves(class: usize, index: usize, side: usize) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64((class * 1000 + index) as u64);
    let (sin, cos) = (class as f32 * 0.5 + rng.random_range(-0.1..0.1)).sin_cos();
    let (length, phase, gain) =
        (1.0 + (class % 3) as f32 * 0.7, rng.random_range(0.0..6.0), rng.random_range(0.5..1.0));
    Array2::from_shape_fn((side, side), |(y, x)| {
        let wave = ((x as f32 * cos + y as f32 * sin) / length + phase).sin();
        (gain * (128.0 + 50.0 * wave + rng.random_range(-50.0..50.0))) as u8
    })
}

fn input(pixels: &Array2<u8>, label: usize) -> Input<'static> {
    Input::image(Image::from_grey(pixels.view()).unwrap().into_owned(), label.to_string())
}

fn collection(classes: usize, images: std::ops::Range<usize>) -> Collection<'static> {
    (0..classes)
        .flat_map(|class| images.clone().map(move |index| input(&waves(class, index, 40), class)))
        .collect()
}

fn plain(descriptor: &str) -> Describer {
    Describer::new(descriptor.parse().unwrap())
}

fn fitted(descriptor: &str, collection: &Collection) -> Describer {
    Describer::fit(descriptor.parse().unwrap(), collection).unwrap()
}

fn vector<T: micropat::image::Sample>(descriptor: &str, pixels: &Array2<T>) -> Vec<f32> {
    plain(descriptor).describe_image(&Image::from_grey(pixels.view()).unwrap()).unwrap()
}

fn l1(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn save(path: &std::path::Path, pixels: &Array2<u8>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::GrayImage::from_fn(pixels.ncols() as u32, pixels.nrows() as u32, |x, y| {
        [pixels[[y as usize, x as usize]]].into()
    })
    .save(path)
    .unwrap();
}
