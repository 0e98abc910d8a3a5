use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use image::codecs::png::PngEncoder;
use image::{ImageBuffer, Luma, Primitive};
use micropat::{Descriptor, Notice, Observer};
use ndarray::{ArrayView2, Axis};
use serde_json::json;

use crate::context::Context;
use crate::draft::write_file;
use crate::npy::Npy;
use crate::output::{self, Format};

/// Write the code of each pixel as an image or an array
///
/// A descriptor with several patterns gives them side by side in a PNG, and along the first axis
/// of an array.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat codes face.png -d cdp:order=2 -o cdp.png
  micropat codes bark.tif -d lbp:p=24,r=3,bins=riu2 -o codes.npy")]
pub struct Codes {
    /// An image file
    image: PathBuf,
    /// The pattern to compute
    #[arg(short, long, default_value = "lbp")]
    descriptor: Descriptor,
    /// A .png or .npy file
    #[arg(short, long, value_name = "FILE", value_parser = output::with_extension(&[("png", Format::Png), ("npy", Format::Npy)]))]
    output: (PathBuf, Format),
}

impl Codes {
    pub fn run(self, context: &Context) -> Result<()> {
        let (path, format) = &self.output;
        output::spare_inputs(path, [&self.image])?;
        let name = self.image.display().to_string();
        let decoded = micropat::image::read(&self.image, self.descriptor.read_options())
            .context(name.clone())?;
        decoded
            .warnings
            .iter()
            .for_each(|warning| context.terminal.notice(0, &name, Notice::Warning(warning)));
        let images = self.descriptor.code_images(&decoded.image).context(name)?;

        let planes: Vec<_> = images.iter().map(|image| image.codes.view()).collect();
        let (height, width) = planes[0].dim();
        ensure!(
            planes.iter().all(|plane| plane.dim() == (height, width)),
            "the code images differ in size; name one pattern on one pyramid level, such as -d lbp:pyramid=1"
        );
        let labels = images.iter().map(|image| image.labels).max().unwrap_or(0);
        write_file(path, |out| {
            if *format == Format::Png {
                return write_png(&planes, labels, out);
            }
            let mut npy = Npy::new(out)?;
            match &planes[..] {
                [only] => npy.append(only.view())?,
                all => all.iter().try_for_each(|plane| npy.append(plane.insert_axis(Axis(0))))?,
            }
            Ok(npy.finish()?)
        })?;

        if context.json {
            let patterns: Vec<_> = images.iter().map(|image| &image.name).collect();
            output::print_json(&json!({
                "descriptor": self.descriptor.to_string(),
                "output": path.to_string_lossy(),
                "width": width,
                "height": height,
                "patterns": patterns,
                "labels": labels,
            }))?;
        }
        Ok(())
    }
}

/// The pixel values are the labels themselves, in 8 bits if they fit and otherwise in 16.
fn write_png(planes: &[ArrayView2<u32>], labels: u64, out: &mut impl Write) -> Result<()> {
    let png = PngEncoder::new(out);
    match labels {
        ..=0x100 => side_by_side(planes, |code| code as u8)?.write_with_encoder(png)?,
        0x101..=0x1_0000 => side_by_side(planes, |code| code as u16)?.write_with_encoder(png)?,
        _ => bail!(
            "a PNG cannot hold {labels} labels; write a .npy file, or use a mapping such as bins=u2"
        ),
    }
    Ok(())
}

fn side_by_side<T: Primitive>(
    planes: &[ArrayView2<u32>],
    narrow: impl Fn(u32) -> T,
) -> Result<ImageBuffer<Luma<T>, Vec<T>>> {
    let (height, width) = planes[0].dim();
    let mut samples = Vec::with_capacity(height * width * planes.len());
    for row in (0..height).flat_map(|row| planes.iter().map(move |plane| plane.row(row))) {
        samples.extend(row.iter().map(|&code| narrow(code)));
    }
    ImageBuffer::from_raw((width * planes.len()).try_into()?, height.try_into()?, samples)
        .context("too large for a PNG")
}
