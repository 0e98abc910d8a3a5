//! Flat bars round a picture are found, and nothing else is taken for one.

mod common;

use common::*;
use image::{GrayImage, ImageFormat};
use micropat_image::{Image, Region};
use ndarray::{Array2, s};

const WHOLE: Region = Region { x: 0, y: 0, width: 120, height: 90 };

fn texture(y: usize, x: usize) -> u8 {
    70 + ((x * x + 3 * y * y + x * y) % 97) as u8
}

fn inside(pixels: &Array2<u8>) -> Region {
    Image::from_grey(pixels.view()).unwrap().inside_bars()
}

fn framed(Region { x, y, width, height }: Region, level: u8) -> Array2<u8> {
    let mut pixels = Array2::from_elem((90, 120), level);
    let picture = Array2::from_shape_fn((height, width), |(y, x)| texture(y, x));
    pixels.slice_mut(s![y..y + height, x..x + width]).assign(&picture);
    pixels
}

#[test]
fn bars_of_any_level_are_found_on_any_sides_even_in_a_jpeg() {
    for picture in [
        Region { y: 13, height: 60, ..WHOLE },
        Region { x: 21, width: 99, ..WHOLE },
        Region { x: 19, y: 11, width: 70, height: 50 },
        WHOLE,
    ] {
        for level in [0, 16, 255] {
            let pixels = framed(picture, level);
            assert_eq!(inside(&pixels), picture);
            let deep = pixels.mapv(|level| u16::from(level) * 3 + 1);
            assert_eq!(Image::from_grey(deep.view()).unwrap().inside_bars(), picture);
            let grey = GrayImage::from_vec(120, 90, pixels.into_iter().collect()).unwrap();
            assert_eq!(
                decoded(&encoded(&grey.into(), ImageFormat::Jpeg)).image.inside_bars(),
                picture
            );
        }
    }
}

#[test]
fn backgrounds_stripes_and_gradients_are_no_bars() {
    let disc = |y: usize, x: usize| y.abs_diff(45).pow(2) + x.abs_diff(60).pow(2) < 900;
    let pictures: [&dyn Fn(usize, usize) -> u8; 5] = [
        &|_, _| 9,
        &|y, x| if disc(y, x) { texture(y, x) } else { 0 },
        &|y, _| [20, 220][y / 10 % 2],
        &|y, x| (y / 2 + x / 40) as u8,
        &|y, x| if (40..48).contains(&y) { texture(y, x) } else { 0 },
    ];
    for picture in pictures {
        assert_eq!(inside(&Array2::from_shape_fn((90, 120), |(y, x)| picture(y, x))), WHOLE);
    }
}

#[test]
fn a_picture_whose_edge_is_dark_is_cut_at_that_edge() {
    let level = |y: usize, x: usize| (12 + 20 * y.min(9) + x * y % 7 + x % 9) as u8;
    let pixels =
        Array2::from_shape_fn((80, 60), |(y, x)| y.checked_sub(10).map_or(0, |y| level(y, x)));
    let inside = Image::from_grey(pixels.view()).unwrap().inside_bars();
    assert_eq!((inside.y, inside.height), (10, 70));
}
