//! Orientation, wherever a format keeps it.

mod common;

use common::*;
use image::{DynamicImage, ImageFormat, metadata::Orientation};
use micropat_image::Warning;

/// Checks that `file` is `stored` turned as the orientation `value` says.
#[track_caller]
fn assert_turned(file: &[u8], stored: &DynamicImage, value: u8) {
    let mut upright = stored.clone();
    upright.apply_orientation(Orientation::from_exif(value).unwrap());
    let file = decoded(file);
    assert!(largest_difference(&file.image, &as_array(&upright)) <= 1.0, "{value}");
    assert_eq!(file.warnings, []);
}

fn xmp(value: u8) -> [String; 3] {
    [
        format!(r#"<rdf:Description tiff:Orientation="{value}"/>"#),
        format!("<rdf:Description tiff:Orientation = '{value}'/>"),
        format!("<tiff:Orientation>{value}</tiff:Orientation>"),
    ]
}

#[test]
fn a_jpeg_is_turned_by_its_first_exif_or_else_by_xmp() {
    let jpeg = encoded(&photo(), ImageFormat::Jpeg);
    let stored = image::load_from_memory(&jpeg).unwrap();
    let silent = tiff(&[(296, &[2])], &[]);
    for value in 1..=8 {
        let (own, other) = (exif(value), 9 - value);
        let later = [
            jpeg.clone(),
            with_exif(&jpeg, &silent),
            with_exif(&jpeg, &exif(other)),
            with_xmp(&jpeg, &xmp(other)[0]),
        ];
        for rest in later {
            assert_turned(&with_exif(&rest, &own), &stored, value);
        }
        assert_turned(&with_exif(&with_exif(&jpeg, &own[12..]), &own[..12]), &stored, value);
        for text in xmp(value) {
            assert_turned(&with_xmp(&jpeg, &text), &stored, value);
            assert_turned(&with_exif(&with_xmp(&jpeg, &text), &silent), &stored, value);
        }
    }
}

#[test]
fn a_png_is_turned_by_any_kind_of_text() {
    for kind in [Text::Plain, Text::Compressed, Text::International] {
        for value in 1..=8 {
            for exif in [exif(value), [b"Exif\0\0", &exif(value)[..]].concat()] {
                let file = png_with_text(kind, "Raw profile type exif", &raw_profile(&exif));
                assert_turned(&file, &photo(), value);
            }
            let file = png_with_text(kind, "XML:com.adobe.xmp", &xmp(value)[0]);
            assert_turned(&file, &photo(), value);
        }
    }
}

/// A lossless WebP with these flags in its header, and these chunks after its pixels.
fn webp(flags: u8, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |name: &[u8; 4], body: &[u8]| {
        [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    let header = chunk(b"VP8X", &[flags, 0, 0, 0, 79, 0, 0, 47, 0, 0]);
    let mut body = [b"WEBP", &header[..], &encoded(&photo(), ImageFormat::WebP)[12..]].concat();
    body.extend(chunks.iter().flat_map(|(name, bytes)| chunk(name, bytes)));
    chunk(b"RIFF", &body)
}

#[test]
fn a_webp_is_turned_by_the_chunks_that_it_has_whatever_it_promises() {
    for flags in [0b1000, 0b0100, 0b1100] {
        assert_turned(&webp(flags, &[]), &photo(), 1);
        assert_turned(&webp(flags, &[(b"EXIF", &exif(6))]), &photo(), 6);
        assert_turned(&webp(flags, &[(b"XMP ", xmp(8)[0].as_bytes())]), &photo(), 8);
    }
}

#[test]
fn broken_exif_warns() {
    let jpeg = encoded(&photo(), ImageFormat::Jpeg);
    for exif in [b"MM\0*\xff\xff\xff\xff".to_vec(), exif(9)] {
        let file = decoded(&with_exif(&jpeg, &exif));
        assert_eq!((file.image, file.warnings), (decoded(&jpeg).image, vec![Warning::BrokenExif]));
    }
    let png = png_with_text(Text::Plain, "Raw profile type exif", "\nexif\n4\nnot hexadecimal");
    assert_eq!(decoded(&png).warnings, [Warning::BrokenExif]);
}
