//! Damaged files give an image or an error: no panic, no hang and no endless allocation.
//!
//! The cases are seeded. A fixed number are run, or as many as fit in `MICROPAT_FUZZ_SECONDS`:
//!
//! ```sh
//! (ulimit -v 4194304; MICROPAT_FUZZ_SECONDS=600 cargo test -p micropat-image --test fuzz)
//! ```

mod common;

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use common::*;
use image::ImageFormat;
use micropat_image::{Depth, ReadOptions, decode, read_mask};

const QUICK_CASES: u64 = 5000;
/// Far more than any case needs, even on a busy machine.
const HANG: Duration = Duration::from_secs(20);

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// A position in a file, most often near an end, where headers and directories are.
    fn position(&mut self, length: usize) -> usize {
        match self.below(3) {
            0 => self.below(length.min(300)),
            1 => length - 1 - self.below(length.min(300)),
            _ => self.below(length),
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let folders = ["bilevel", "colour", "deep", "jpeg-440", "tiff-group-3-fax"];
    let mut seeds: Vec<_> = folders.into_iter().flat_map(cases).map(|(_, file)| file).collect();
    let (jpeg, exif) = (encoded(&photo(), ImageFormat::Jpeg), exif(6));
    let xmp = r#"<a tiff:Orientation="3"/>"#;
    seeds.extend([
        with_exif(&with_xmp(&jpeg, xmp), &exif),
        [&jpeg[..jpeg.len() - 2], b"a trailer"].concat(),
        png_with_text(Text::Plain, "Raw profile type exif", &raw_profile(&exif)),
        png_with_text(Text::Compressed, "Raw profile type exif", &raw_profile(&exif)),
        png_with_text(Text::International, "XML:com.adobe.xmp", xmp),
        expected_file("bilevel"),
        expected_file("deep"),
        strip(12, 1, &[(274, &[6]), (254, &[1]), (330, &[0])], &[1, 2, 3]),
        strip(1, 3, &[(320, &[9; 6]), (32997, &[1])], &[0x80]),
        strip(8, 6, &[(277, &[3]), (530, &[1, 1])], &[1, 2, 3, 4, 5, 6]),
        strip(8, 5, &[(277, &[5]), (338, &[1])], &[7; 10]),
        strip(16, 0, &[(277, &[2]), (338, &[2]), (339, &[3])], &[7; 8]),
        sparse_tiles(&[]),
    ]);
    seeds
}

fn mutate(file: &mut Vec<u8>, random: &mut Random) {
    const EDGES: [u32; 12] = [0, 1, 2, 3, 7, 16, 32, 64, 255, 0xffff, i32::MAX as u32, u32::MAX];
    let (at, edge) = (random.position(file.len()), *random.pick(&EDGES));
    let from = random.position(file.len());
    let piece: Vec<u8> = file[from..].iter().take(1 + random.below(24)).copied().collect();
    let mut overwrite = |bytes: &[u8]| file[at..].iter_mut().zip(bytes).for_each(|(a, b)| *a = *b);
    match random.below(12) {
        0..=2 => overwrite(&[random.below(256) as u8]),
        3..=5 => overwrite(&[edge as u8]),
        6 => overwrite(&edge.to_le_bytes()),
        7 => overwrite(&edge.to_be_bytes()),
        8 => overwrite(&piece),
        9 => file[at] ^= 1 << random.below(8),
        10 => drop(file.splice(at..=at, piece)),
        _ => file.truncate(at + 1),
    }
}

/// Gives a PNG's chunks their right checksums, so that damage gets past that test.
fn mend_checksums(file: &mut [u8]) -> Option<()> {
    let mut rest = file.strip_prefix(b"\x89PNG").is_some().then_some(file)?.get_mut(8..)?;
    loop {
        let length = u32::from_be_bytes(*rest.split_off_mut(..4)?.first_chunk()?);
        let mut checksum = flate2::Crc::new();
        checksum.update(rest.split_off_mut(..length as usize + 4)?);
        rest.split_off_mut(..4)?.copy_from_slice(&checksum.sum().to_be_bytes());
    }
}

/// Reads the file in every way, and says whether a decoder panicked, which the reader catches.
fn panics(file: &[u8], path: &Path, random: &mut Random) -> bool {
    let shrink_to = *random.pick(&[None, None, Some(2), Some(10)]);
    let _ = Depth::of_bytes(file);
    let image = decode(file, ReadOptions { colour: random.below(2) == 0, shrink_to });
    let mask = read_mask(path);
    [image.err(), mask.err()].iter().flatten().any(|error| error.to_string().contains("gave up"))
}

#[test]
fn damaged_files_give_an_image_or_an_error() {
    let seconds = std::env::var("MICROPAT_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let (seeds, start) = (seeds(), Instant::now());
    let goes_on = |&case: &u64| match seconds {
        Some(seconds) => start.elapsed().as_secs() < seconds,
        None => case < QUICK_CASES,
    };
    // Even after an abort, this file holds the input that caused it.
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzzed-image");
    let cases = (0..).take_while(goes_on).inspect(|&case| {
        let mut random = Random(case);
        let mut file = random.pick(&seeds).clone();
        for _ in 0..=random.below(4) {
            mutate(&mut file, &mut random);
        }
        mend_checksums(&mut file);
        // Some file systems wait for the disk when a file is overwritten.
        let _ = std::fs::remove_file(&path);
        std::fs::write(&path, &file).unwrap();

        let ((done, outcome), copy) = (mpsc::channel(), path.clone());
        thread::spawn(move || done.send(panics(&file, &copy, &mut random)));
        assert_eq!(outcome.recv_timeout(HANG), Ok(false), "case {case}: {}", path.display());
    });
    println!("{} cases", cases.count());
}
