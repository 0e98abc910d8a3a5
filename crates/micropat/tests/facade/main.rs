//! Descriptor strings, describing, fitting and evaluating, on generated images.

mod describing;
mod fitting;
mod strings;
mod white;

use micropat::image::Image;
use micropat::{Collection, Describer, Input};
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
