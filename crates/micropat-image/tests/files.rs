//! Files to images. The tests make their own files.

mod common;

use common::*;
use image::{ImageFormat, RgbaImage};
use micropat_image::{Error, ReadOptions, Warning, read};
use ndarray::array;

const LOSSLESS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Tiff, ImageFormat::Bmp, ImageFormat::Pnm, ImageFormat::WebP];

#[test]
fn a_lossless_file_equals_its_array_at_any_depth() {
    let deep = [
        (photo().to_rgb16().into(), ImageFormat::Png),
        (photo().to_rgb32f().into(), ImageFormat::Tiff),
    ];
    for (image, format) in LOSSLESS.map(|format| (photo(), format)).into_iter().chain(deep) {
        let file = decoded(&encoded(&image, format));
        assert_eq!((file.image, file.warnings), (as_array(&photo()), vec![]), "{format:?}");
    }
}

#[test]
fn pnm_keeps_its_values_and_its_white() {
    let image = decoded(b"P5\n# a comment\n2 1\n1023\n\x01\x01\x03\xfe").image;
    assert_eq!((image.luma(), image.white()), (&array![[257_u16, 1022]].into(), 1023.0));
    assert_eq!(decoded(b"P2 2 1 15 1 15 ").image.luma(), &array![[17_u8, 255]].into());
}

#[test]
fn png_significant_bits_give_white_whether_or_not_samples_were_scaled() {
    for (sample, white) in [(1001_u16, 1023.0), (2001, 65535.0)] {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 1, 1);
        encoder.set_depth(png::BitDepth::Sixteen);
        let mut writer = encoder.write_header().unwrap();
        writer.write_chunk(png::chunk::sBIT, &[10]).unwrap();
        writer.write_image_data(&sample.to_be_bytes()).unwrap();
        writer.finish().unwrap();
        assert_eq!(decoded(&file).image.white(), white);
    }
}

#[test]
fn alpha_that_hides_the_picture_is_mentioned_but_a_cut_out_is_not() {
    let colours = photo().into_rgb8();
    let warnings = |pixel: &dyn Fn(u32, [u8; 3]) -> [u8; 4]| {
        let image = RgbaImage::from_fn(80, 48, |x, y| pixel(x, colours[(x, y)].0).into());
        decoded(&encoded(&image.into(), ImageFormat::Png)).warnings
    };
    let faint = |x, [r, g, b]: [u8; 3]| [r, g, b, if x < 4 { 255 } else { x as u8 / 4 }];
    assert_eq!(warnings(&faint), [Warning::HiddenByAlpha]);
    assert_eq!(warnings(&|x, [r, g, b]| if x < 4 { [r, g, b, 255] } else { [0; 4] }), []);
    assert_eq!(warnings(&|_, [r, g, b]| [r, g, b, 200]), []);

    let tiff = strip(16, 1, &[(277, &[2]), (338, &[2])], &[9, 9, 0, 5, 7, 7, 0, 5]);
    assert_eq!(decoded(&tiff).warnings, [Warning::HiddenByAlpha]);
}

#[test]
fn later_frames_are_mentioned() {
    let mut file = Vec::new();
    let frames = [0, 255].map(|level| {
        image::Frame::new(image::RgbaImage::from_pixel(1, 1, [level, level, level, 255].into()))
    });
    image::codecs::gif::GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    let gif = decoded(&file);
    assert_eq!(
        (gif.image.luma(), gif.warnings),
        (&array![[0_u8]].into(), vec![Warning::FirstFrame])
    );
}

#[test]
fn each_bad_file_has_its_own_reason() {
    for format in LOSSLESS.into_iter().chain([ImageFormat::Jpeg, ImageFormat::Gif]) {
        let file = encoded(&photo(), format);
        assert_eq!(reason(&file[..file.len() * 9 / 10]), "the file is cut off", "{format:?}");
    }
    for (offset, byte, feature) in [(1, 0xc9, "arithmetic"), (4, 12, "12-bit JPEG")] {
        let mut file = encoded(&photo(), ImageFormat::Jpeg);
        let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        file[frame + 1] = 0xc1;
        file[frame + offset] = byte;
        assert!(reason(&file).starts_with(feature), "{}", reason(&file));
    }
    assert_eq!(reason(b""), "the file is empty");
    assert!(reason(b"P1 is the first patient").starts_with("not a JPEG"));
    assert!(reason(b"\0\0\0\x18ftypheic").starts_with("HEIC is not supported"));
    assert!(reason(b"\0\0\0\x18ftypavif").starts_with("AVIF is not supported"));
    assert!(reason(&strip(8, 1, &[(50706, &[1])], &[0, 0])).starts_with("camera raw"));
    assert!(reason(b"P5 50000 50000 255 ").starts_with("50000x50000 is over the limit"));
}

#[test]
fn content_decides_the_format_except_for_raw_previews() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |name, format| {
        let path = folder.path().join(name);
        std::fs::write(&path, encoded(&photo(), format)).unwrap();
        read(path, ReadOptions::default())
    };
    for name in ["a.jpg", "b.PNG", "c", "d.heic"] {
        assert_eq!(saved(name, ImageFormat::Png).unwrap().image, as_array(&photo()));
    }
    assert!(matches!(saved("e.NEF", ImageFormat::Tiff), Err(Error::Unsupported(_))));
    assert!(matches!(
        read(folder.path().join("f.png"), ReadOptions::default()),
        Err(Error::Missing)
    ));
}
