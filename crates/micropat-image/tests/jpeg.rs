//! JPEG's sampling factors, scales and endings.

mod common;

use common::*;
use image::ImageFormat;
use micropat_image::{Error, ReadOptions, Warning, decode};

#[test]
fn jpeg_luma_does_not_depend_on_colour() {
    let file = encoded(&photo(), ImageFormat::Jpeg);
    for (shrink_to, size) in [(None, "80x48"), (Some(25), "80x48"), (Some(12), "20x12")] {
        let [colour, grey] = [true, false]
            .map(|colour| decode(&file, ReadOptions { colour, shrink_to }).unwrap().image);
        assert_eq!(colour.luma(), grey.luma());
        assert_eq!(grey.size().to_string(), size);
        assert!(colour.chroma().is_some() && grey.chroma().is_none());
    }
    let elsewhere = as_array(&image::load_from_memory(&file).unwrap());
    assert!(largest_difference(&decoded(&file).image, &elsewhere) <= 1.0);
}

#[test]
fn luma_alone_is_read_when_only_the_rows_of_chroma_are_halved() {
    let (_, file) = &cases("jpeg-440")[0];
    let expected = decoded(&expected_file("jpeg-440")).image;
    for colour in [true, false] {
        let image = decode(file, ReadOptions { colour, shrink_to: None }).unwrap().image;
        assert!(largest_difference(&image, &expected) <= 3.0);
    }
}

/// Baseline and progressive JPEGs, with restart markers and without.
fn kinds() -> impl Iterator<Item = Vec<u8>> {
    let others = cases("colour").into_iter().filter(|(name, _)| name.ends_with("jpg"));
    others.map(|(_, file)| file).chain([encoded(&photo(), ImageFormat::Jpeg)])
}

#[test]
fn every_kind_gives_the_same_luma_alone() {
    for file in kinds() {
        let alone = decode(&file, ReadOptions { colour: false, shrink_to: None }).unwrap().image;
        assert_eq!((alone.luma(), alone.chroma()), (decoded(&file).image.luma(), None));
    }
}

#[test]
fn whole_scans_need_no_end_marker() {
    for whole in kinds() {
        let trailers: [&[u8]; 5] = [b"", &b"trailer".repeat(30), &[0; 99], &[0xff; 99], &whole];
        for trailer in trailers {
            let file = decoded(&[&whole[..whole.len() - 2], trailer].concat());
            assert_eq!(file.image, decoded(&whole).image);
            assert_eq!(file.warnings, [Warning::NoEndMarker]);
        }
    }
}

#[test]
fn a_file_that_lacks_any_of_its_pixels_is_cut_off() {
    for whole in kinds() {
        let is_cut_off = |&length: &usize| {
            matches!(decode(&whole[..length], ReadOptions::default()), Err(Error::CutOff))
        };
        let missed: Vec<_> = (3..whole.len() - 2).filter(|length| !is_cut_off(length)).collect();
        assert_eq!(missed, [], "of {}", whole.len());
    }
}

#[test]
fn the_zeros_of_an_unfinished_download_are_not_pixels() {
    let whole = encoded(&photo(), ImageFormat::Jpeg);
    assert_eq!(reason(&[&whole[..whole.len() - 50], &[0; 9999]].concat()), "the file is cut off");
}
