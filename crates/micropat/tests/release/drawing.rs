//! Synthetic textures. They take integer arithmetic only, so every machine draws the same pixels.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use micropat::image::Image;
use micropat::{Collection, Input};
use ndarray::Array3;

/// The channels and sample type of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Grey,
    Colour,
    /// `u16` up to 4095: a 12-bit camera's frame, or a dark one from a 16-bit camera.
    Grey12,
    Grey16,
    Colour16,
    /// From 0 to 1.
    Float,
}

/// Noisy waves. The class sets their direction, length and tint; the number, all else.
#[derive(Clone, Copy, Debug)]
pub struct Drawing {
    pub depth: Depth,
    pub width: usize,
    pub height: usize,
    pub class: usize,
    pub number: usize,
}

/// These numbers of each class.
pub fn draw(
    depth: Depth,
    (width, height): (usize, usize),
    classes: Range<usize>,
    numbers: Range<usize>,
) -> Vec<Drawing> {
    let of_class =
        |class| numbers.clone().map(move |number| Drawing { depth, width, height, class, number });
    classes.flat_map(of_class).collect()
}

pub fn in_memory(drawings: &[Drawing]) -> Collection<'static> {
    drawings.iter().map(|drawing| Input::image(drawing.image(), drawing.label())).collect()
}

impl Drawing {
    pub fn label(&self) -> String {
        format!("class{}", self.class)
    }

    /// Its file, relative to a folder of images.
    pub fn name(&self) -> String {
        format!("{}/{}.pnm", self.label(), self.number)
    }

    pub fn image(&self) -> Image<'static> {
        let samples = self.samples();
        match self.depth {
            Depth::Grey | Depth::Colour => {
                Image::from_channels(samples.mapv(|v| v as u8).view(), true).map(Image::into_owned)
            }
            Depth::Float => {
                let floats = samples.mapv(|v| f32::from(v) / 65536.0);
                Image::from_channels(floats.view(), true).map(Image::into_owned)
            }
            _ => Image::from_channels(samples.view(), true).map(Image::into_owned),
        }
        .unwrap()
    }

    /// Writes its file, with the length and time that the old indexes know. It declares no white.
    pub fn save(&self, folder: &Path) -> PathBuf {
        let samples = self.samples();
        let (most, bytes): (_, Vec<_>) = match self.depth {
            Depth::Grey | Depth::Colour => (255, samples.iter().map(|&v| v as u8).collect()),
            _ => (65535, samples.iter().flat_map(|v| v.to_be_bytes()).collect()),
        };
        let magic = if samples.dim().2 == 1 { "P5" } else { "P6" };
        let header = format!("{magic} {} {} {most}\n", self.width, self.height);

        let path = folder.join(self.name());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = File::create(&path).unwrap();
        file.write_all(&[header.as_bytes(), &bytes].concat()).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_700_000_000)).unwrap();
        path
    }

    fn samples(&self) -> Array3<u16> {
        let (channels, bits) = match self.depth {
            Depth::Grey => (1, 8),
            Depth::Colour => (3, 8),
            Depth::Grey12 => (1, 12),
            Depth::Grey16 | Depth::Float => (1, 16),
            Depth::Colour16 => (3, 16),
        };
        Array3::from_shape_fn((self.height, self.width, channels), |(y, x, channel)| {
            self.level(x, y, channel) >> (16 - bits)
        })
    }

    fn level(&self, x: usize, y: usize, channel: usize) -> u16 {
        let Self { class, number, .. } = *self;
        let (across, down) = [(4, 0), (3, 3), (0, 4), (1, 4), (4, 2)][class % 5];
        let half = 10 + class * 3 % 23;
        let phase = (x * across + y * down + hash([class, number]) % 64) % (2 * half);
        // Crests are cut flat and have no noise, so that neighbours tie.
        let wave = phase.abs_diff(half) * 36_000 / half;
        let noise = hash([class, number, x, y, channel]) % (5_000 + number % 3 * 2_000);
        let tint = channel * (hash([class, channel]) % 6_000);
        let light = 4_000 + hash([number, class, 1]) % 10_000;
        (light + tint + (wave + noise).min(36_000)) as u16
    }
}

fn hash<const N: usize>(values: [usize; N]) -> usize {
    let mix = |state: u32, value: usize| {
        let state = (state ^ value as u32).wrapping_mul(0x9e37_79b1);
        (state ^ state >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    values.into_iter().fold(1, mix) as usize
}
