//! Ways to make files and to compare what is read from them.

#![allow(dead_code, reason = "each test uses a part")]

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use micropat_image::{Decoded, Image, Plane, ReadOptions, decode};
use ndarray::{Array2, ArrayView3};

pub fn photo() -> DynamicImage {
    RgbImage::from_fn(80, 48, |x, y| Rgb([40 + 2 * x as u8, 50 + 3 * y as u8, 200 - (x + y) as u8]))
        .into()
}

pub fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn decoded(file: &[u8]) -> Decoded {
    decode(file, ReadOptions::default()).unwrap()
}

pub fn reason(file: &[u8]) -> String {
    decode(file, ReadOptions::default()).unwrap_err().to_string()
}

pub fn as_array(image: &DynamicImage) -> Image<'static> {
    let shape = (image.height() as usize, image.width() as usize, 3);
    Image::from_channels(ArrayView3::from_shape(shape, image.as_bytes()).unwrap(), true)
        .unwrap()
        .into_owned()
}

pub fn largest_difference(a: &Image, b: &Image) -> f32 {
    let floats = |image: &Image| -> Array2<f32> {
        match image.luma() {
            Plane::U8(samples) => samples.mapv(f32::from),
            Plane::U16(samples) => samples.mapv(f32::from),
            Plane::F32(samples) => samples.to_owned(),
        }
    };
    assert_eq!(a.size(), b.size());
    (floats(a) - floats(b)).fold(0.0, |most, difference| difference.abs().max(most))
}

fn data(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(folder)
}

pub fn expected_file(folder: &str) -> Vec<u8> {
    std::fs::read(data(folder).join("expected.png")).unwrap()
}

/// The name and content of each file of a folder that should give its `expected.png`.
pub fn cases(folder: &str) -> Vec<(String, Vec<u8>)> {
    let files = data(folder).read_dir().unwrap().map(Result::unwrap);
    let mut cases: Vec<_> = files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .filter(|(name, _)| name != "expected.png")
        .collect();
    cases.sort();
    cases
}

/// A TIFF tag with its 16-bit values.
pub type Tag<'a> = (u16, &'a [u16]);

/// A big-endian TIFF with its data at byte 8.
pub fn tiff(tags: &[Tag], data: &[u8]) -> Vec<u8> {
    tiff_with_text(tags, &[], data)
}

pub fn tiff_with_text(numbers: &[Tag], texts: &[(u16, &str)], data: &[u8]) -> Vec<u8> {
    let mut heap = data.to_vec();
    let mut table = ((numbers.len() + texts.len()) as u16).to_be_bytes().to_vec();
    let mut add = |tag: u16, kind: u8, count: usize, mut bytes: Vec<u8>| {
        if bytes.len() > 4 {
            let offset = 8 + heap.len() as u32;
            heap.append(&mut bytes);
            bytes.extend(offset.to_be_bytes());
        }
        bytes.resize(4, 0);
        let count = (count as u32).to_be_bytes();
        table.extend([&tag.to_be_bytes()[..], &[0, kind], &count, &bytes].concat());
    };
    for &(tag, values) in numbers {
        add(tag, 3, values.len(), values.iter().flat_map(|value| value.to_be_bytes()).collect());
    }
    for &(tag, text) in texts {
        add(tag, 2, text.len() + 1, [text.as_bytes(), &[0]].concat());
    }
    [b"MM\0*", &(8 + heap.len() as u32).to_be_bytes()[..], &heap, &table, &[0; 4]].concat()
}

/// A TIFF of two pixels in a row.
pub fn strip(bits: u16, photometric: u16, more: &[Tag], data: &[u8]) -> Vec<u8> {
    let shape: [Tag; 4] = [(256, &[2]), (257, &[1]), (258, &[bits]), (262, &[photometric])];
    tiff(&[&shape, &[(273, &[8][..]), (279, &[data.len() as u16])][..], more].concat(), data)
}

/// A 40×16 TIFF of three tiles. The middle one is all 7, and the others are left out.
pub fn sparse_tiles(texts: &[(u16, &str)]) -> Vec<u8> {
    let shape: [Tag; 4] = [(256, &[40]), (257, &[16]), (258, &[8]), (262, &[1])];
    let tiles: [Tag; 4] = [(322, &[16]), (323, &[16]), (324, &[0, 8, 0]), (325, &[0, 256, 0])];
    tiff_with_text(&[shape, tiles].concat(), texts, &[7; 256])
}

pub fn exif(orientation: u8) -> Vec<u8> {
    tiff(&[(274, &[orientation.into()])], &[])
}

/// The JPEG with EXIF before its other segments.
pub fn with_exif(jpeg: &[u8], exif: &[u8]) -> Vec<u8> {
    with_app1(jpeg, &[b"Exif\0\0", exif].concat())
}

pub fn with_xmp(jpeg: &[u8], xmp: &str) -> Vec<u8> {
    with_app1(jpeg, format!("http://ns.adobe.com/xap/1.0/\0{xmp}").as_bytes())
}

fn with_app1(jpeg: &[u8], body: &[u8]) -> Vec<u8> {
    [&jpeg[..2], &[0xff, 0xe1], &(body.len() as u16 + 2).to_be_bytes(), body, &jpeg[2..]].concat()
}

/// PNG's three chunks for text.
#[derive(Clone, Copy)]
pub enum Text {
    Plain,
    Compressed,
    International,
}

/// [`photo`] with one text.
pub fn png_with_text(kind: Text, keyword: &str, text: &str) -> Vec<u8> {
    let (mut file, photo) = (Vec::new(), photo());
    let mut encoder = png::Encoder::new(&mut file, photo.width(), photo.height());
    encoder.set_color(png::ColorType::Rgb);
    let add = match kind {
        Text::Plain => png::Encoder::add_text_chunk,
        Text::Compressed => png::Encoder::add_ztxt_chunk,
        Text::International => png::Encoder::add_itxt_chunk,
    };
    add(&mut encoder, keyword.to_owned(), text.to_owned()).unwrap();
    encoder.write_header().unwrap().write_image_data(photo.as_bytes()).unwrap();
    file
}

/// EXIF as ImageMagick puts it in a PNG's text.
pub fn raw_profile(exif: &[u8]) -> String {
    let line = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let lines: Vec<_> = exif.chunks(12).map(line).collect();
    format!("\nexif\n{:8}\n{}\n", exif.len(), lines.join("\n"))
}
