//! TIFF's many ways to store a picture.

mod common;

use common::*;
use image::{DynamicImage, GrayImage, ImageFormat, Luma, Rgb, RgbImage};
use micropat_image::{Depth, Plane, Warning};
use ndarray::{Array2, array};

#[test]
fn tiff_variants() {
    let cases: [(Vec<u8>, Plane); 6] = [
        (strip(12, 1, &[], &[0x12, 0x3f, 0xfe]), array![[0x123_u16, 0xffe]].into()),
        (strip(8, 0, &[], &[0, 55]), array![[255_u8, 200]].into()),
        (strip(1, 3, &[(320, &[0x0a0a, 0xc8c8].repeat(3))], &[0x80]), array![[200_u8, 10]].into()),
        (strip(16, 1, &[(339, &[2])], &[0xff, 0xff, 1, 0]), array![[-1.0_f32, 256.0]].into()),
        (strip(8, 1, &[(277, &[2]), (338, &[1])], &[24, 35, 7, 255]), array![[244_u8, 7]].into()),
        (strip(8, 5, &[(277, &[4])], &[0, 0, 0, 55, 255, 0, 0, 0]), array![[200_u8, 179]].into()),
    ];
    for (file, luma) in cases {
        assert_eq!(decoded(&file).image.luma(), &luma);
    }
    assert_eq!(decoded(&strip(16, 1, &[(281, &[1023])], &[0, 1, 1, 3])).image.white(), 1023.0);
    assert_eq!(
        decoded(&strip(8, 1, &[(277, &[2])], &[1, 2, 3, 4])).warnings,
        [Warning::FirstChannel]
    );
}

#[test]
fn planar_tiles_lose_their_padding() {
    let data = [[10; 256], [20; 256], [30; 256]].concat();
    let shape: [(u16, &[u16]); 6] =
        [(256, &[3]), (257, &[2]), (258, &[8; 3]), (262, &[2]), (277, &[3]), (284, &[2])];
    let tiles: [(u16, &[u16]); 4] =
        [(322, &[16]), (323, &[16]), (324, &[8, 264, 520]), (325, &[256; 3])];
    let expected = as_array(&RgbImage::from_pixel(3, 2, Rgb([10, 20, 30])).into());
    assert_eq!(decoded(&tiff(&[&shape[..], &tiles].concat(), &data)).image, expected);
}

#[test]
fn every_encoding_gives_its_picture() {
    for folder in ["tiff-lzw-tiled", "tiff-group-3-fax", "colour", "deep", "bilevel"] {
        let expected = decoded(&expected_file(folder)).image;
        for (name, file) in cases(folder) {
            let image = decoded(&file).image;
            let rounding = if name.contains("jpeg") || name.ends_with("jpg") { 4.0 } else { 0.0 };
            assert!(largest_difference(&image, &expected) <= rounding, "{name}");
            assert_eq!(image.white(), expected.white(), "{name}");
            assert!(rounding > 0.0 || image.chroma() == expected.chroma(), "{name}");
        }
    }
}

#[test]
fn every_encoding_knows_when_it_is_cut_off() {
    for (name, file) in ["colour", "deep", "bilevel"].into_iter().flat_map(cases) {
        assert_eq!(reason(&file[..file.len() * 6 / 10]), "the file is cut off", "{name}");
    }
}

#[test]
fn channels_beyond_the_colours_are_left_out() {
    let extra = [(277, &[4][..]), (338, &[0]), (317, &[2])];
    let file = decoded(&strip(8, 2, &extra, &[10, 10, 10, 1, 5, 5, 5, 1]));
    assert_eq!(file.image.luma(), &array![[10_u8, 15]].into());
    assert_eq!(file.warnings, [Warning::ExtraChannels]);
}

#[test]
fn empty_tiles_are_zeros_or_no_data() {
    for (no_data, blank) in [("", 0), ("99", 99)] {
        let expected = Array2::from_shape_fn((16, 40), |(_, x)| [blank, 7_u8, blank][x / 16]);
        assert_eq!(decoded(&sparse_tiles(&[(42113, no_data)])).image.luma(), &expected.into());
    }
}

#[test]
fn a_negative_is_inverted_about_its_depth_however_dark_it_is() {
    let sixteen = decoded(&strip(16, 0, &[(281, &[4095])], &[0, 1, 3, 232])).image;
    assert_eq!((sixteen.luma(), sixteen.white()), (&array![[65534_u16, 64535]].into(), 65535.0));
    let twelve = decoded(&strip(12, 0, &[], &[0, 0x10, 2])).image;
    assert_eq!((twelve.luma(), twelve.white()), (&array![[4094_u16, 4093]].into(), 4095.0));
}

/// One JPEG as the only strip, of which the file says that it has `length` bytes.
fn jpeg_strip(width: u16, jpeg: &[u8], length: usize) -> Vec<u8> {
    let shape: [Tag; 5] = [(256, &[width]), (257, &[8]), (258, &[8]), (259, &[7]), (262, &[1])];
    tiff(&[&shape[..], &[(273, &[8]), (279, &[length as u16])]].concat(), jpeg)
}

#[test]
fn a_jpeg_strip_shorter_than_a_marker_is_an_error() {
    for data in [&[][..], &[0xff]] {
        let file = strip(8, 1, &[(259, &[7]), (279, &[1])], data);
        let error = micropat_image::decode(&file, Default::default()).unwrap_err();
        assert!(!error.to_string().contains("gave up"), "{error}");
    }
}

#[test]
fn a_jpeg_strip_may_be_wide_but_not_incomplete() {
    let picture = DynamicImage::from(GrayImage::from_fn(16400, 8, |x, _| Luma([(x / 70) as u8])));
    let jpeg = encoded(&picture, ImageFormat::Jpeg);
    assert_eq!(decoded(&jpeg_strip(16400, &jpeg, jpeg.len())).image, decoded(&jpeg).image);
    assert!(reason(&jpeg_strip(16400, &jpeg, jpeg.len() / 2)).ends_with("ends too soon"));
    let tall = encoded(&GrayImage::new(16, 1030).into(), ImageFormat::Jpeg);
    assert_eq!(decoded(&jpeg_strip(16, &tall, tall.len())).image.size().height, 8);
    assert!(reason(&jpeg_strip(16000, &jpeg, jpeg.len())).ends_with("its strip or tile"));
}

/// A chain of pages of one pixel, each with its `NewSubfileType`. Previews have 16 bits.
fn pages(kinds: &[u16]) -> Vec<u8> {
    let mut file = [b"MM\0*\0\0\0\0", &[0, 10, 20, 30, 40, 50][..]].concat();
    let mut link = 4;
    for (index, &kind) in (1..).zip(kinds) {
        let (bits, offset) = ([if kind == 1 { 16 } else { 8 }], [8 + index]);
        let tags: [Tag; 6] =
            [(254, &[kind]), (256, &[1]), (257, &[1]), (258, &bits), (262, &[1]), (273, &offset)];
        let start = file.len() as u32;
        file[link..][..4].copy_from_slice(&start.to_be_bytes());
        file.extend(&tiff(&tags, &[])[8..]);
        link = file.len() - 4;
    }
    file
}

#[test]
fn previews_and_masks_are_not_pages() {
    let cases: [(&[u16], u8, &[Warning]); 4] = [
        (&[1, 0], 20, &[]),
        (&[1, 1, 0, 4], 30, &[]),
        (&[0, 1], 10, &[]),
        (&[1, 2, 1, 2], 20, &[Warning::FirstFrame]),
    ];
    for (kinds, level, warnings) in cases {
        let file = decoded(&pages(kinds));
        assert_eq!((file.image.luma(), &*file.warnings), (&array![[level]].into(), warnings));
        assert_eq!(Depth::of_bytes(&pages(kinds)), Some(Depth::U8));
    }
    let whole = pages(&[1, 0]);
    assert_eq!(reason(&whole[..whole.len() - 20]), "the file is cut off");
}

#[test]
fn a_loop_of_directories_ends() {
    let mut file = pages(&[0]);
    let link = file.len() - 4;
    file.copy_within(4..8, link);
    assert_eq!(decoded(&file).warnings, []);
}

#[test]
fn planes_in_one_directory_are_mentioned() {
    let warnings = |text| decoded(&described(1, text)).warnings;
    assert_eq!(warnings("ImageJ=1.54f\nimages=4\nslices=4\n"), [Warning::FirstFrame]);
    assert_eq!(warnings(r#"{"shape": [4, 1, 2], "truncated": true}"#), [Warning::FirstFrame]);
    assert_eq!(warnings("ImageJ=1.54f\nimages=1\n"), []);
    let volume = strip(8, 1, &[(32997, &[2]), (32998, &[2])], &[1, 2, 3, 4]);
    assert_eq!(decoded(&volume).warnings, [Warning::FirstFrame]);
}

/// The bytes 0 and 1, with a description and a palette that runs from white to black.
fn described(photometric: u16, description: &str) -> Vec<u8> {
    with_palette(photometric, description, &Vec::from_iter((0..256).rev()))
}

fn with_palette(photometric: u16, description: &str, greys: &[u16]) -> Vec<u8> {
    let palette = greys.repeat(3);
    let shape: [Tag; 4] = [(256, &[2]), (257, &[1]), (258, &[8]), (273, &[8])];
    let colours: [Tag; 2] = [(262, &[photometric]), (320, &palette)];
    tiff_with_text(&[&shape[..], &colours].concat(), &[(270, description)], &[0, 1])
}

#[test]
fn imagej_lookup_tables_are_for_display() {
    for photometric in [0, 3] {
        let file = decoded(&described(photometric, "ImageJ=1.54f\n"));
        assert_eq!(file.image.luma(), &array![[0_u8, 1]].into());
        assert_eq!(file.warnings, [Warning::LookupTable]);
    }
    assert_eq!(decoded(&described(3, "A map")).image.luma(), &array![[255_u8, 254]].into());
    let indexed = decoded(&with_palette(3, "ImageJ=1.54f\n", &[200, 100].repeat(128)));
    assert_eq!(indexed.image.luma(), &array![[200_u8, 100]].into());
    assert_eq!(indexed.warnings, [Warning::IndexedColours]);
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    let page: [Tag; 4] = [(256, &[1000]), (257, &[1000]), (258, &[8]), (262, &[1])];
    let channels = tiff(&[&page[..], &[(273, &[0]), (277, &[3000])]].concat(), &[]);
    assert!(reason(&channels).contains("3000 interleaved channels"));

    // A Zstandard frame of a hundred blocks, each of 128 KB of sevens, for a strip of two pixels.
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x88][..], &[2, 0, 0x10, 7].repeat(100)].concat();
    assert!(reason(&strip(8, 1, &[(259, &[50000])], &frame)).ends_with("more than it should"));
}

#[test]
fn a_strip_that_ends_too_soon_is_refused() {
    let page: [Tag; 4] = [(256, &[64]), (257, &[64]), (258, &[1]), (262, &[1])];
    for compression in [2, 3, 4, 5, 32773] {
        let strip: [Tag; 3] = [(259, &[compression]), (273, &[8]), (279, &[2])];
        let reason = reason(&tiff(&[&page[..], &strip].concat(), &[0x80, 0]));
        assert!(reason.contains("damaged"), "{compression}: {reason}");
    }
}

#[test]
fn orientation_is_in_its_tag_or_else_in_xmp() {
    let xmp = [(700, r#"<a tiff:Orientation="2"/>"#)];
    let tags: [Tag; 6] =
        [(256, &[2]), (257, &[1]), (258, &[8]), (262, &[1]), (273, &[8]), (274, &[6])];
    let luma = |tags| decoded(&tiff_with_text(tags, &xmp, &[1, 2])).image.luma().clone();
    assert_eq!(luma(&tags), array![[1_u8], [2]].into());
    assert_eq!(luma(&tags[..5]), array![[2_u8, 1]].into());
}
