//! What an image editor does to RGB pixels.

use std::f32::consts::PI;
use std::path::Path;

use anyhow::Result;
use image::RgbImage;
use jpeg_encoder::{ColorType, Encoder};
use micropat::image::Image;
use ndarray::{Array2, ArrayView3, Axis, s};

/// Rows of RGB pixels.
pub struct Photo(Array2<[u8; 3]>);

impl From<RgbImage> for Photo {
    fn from(image: RgbImage) -> Self {
        let shape = (image.height() as usize, image.width() as usize);
        Self(Array2::from_shape_vec(shape, image.as_chunks().0.into()).expect("a pixel each"))
    }
}

impl Photo {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(image::open(path)?.into_rgb8().into())
    }

    pub fn image(&self) -> Result<Image<'static>> {
        let samples = ArrayView3::from_shape((self.0.nrows(), self.0.ncols(), 3), self.bytes())?;
        Ok(Image::from_channels(samples, true)?.into_owned())
    }

    /// Through a JPEG file.
    pub fn compressed(&self, quality: u8) -> Result<Self> {
        let (mut file, (height, width)) = (Vec::new(), self.0.dim());
        let encoder = Encoder::new(&mut file, quality);
        encoder.encode(self.bytes(), width.try_into()?, height.try_into()?, ColorType::Rgb)?;
        Ok(image::load_from_memory(&file)?.into_rgb8().into())
    }

    /// `change` is given each pixel with its place, which runs from −1 to 1 across and down.
    pub fn mapped(&self, mut change: impl FnMut([f32; 2], [f32; 3]) -> [f32; 3]) -> Self {
        let (height, width) = self.0.dim();
        let place = |at: usize, len: usize| (2 * at + 1) as f32 / len as f32 - 1.0;
        Self(Array2::from_shape_fn((height, width), |(y, x)| {
            rounded(change([place(x, width), place(y, height)], self.0[[y, x]].map(f32::from)))
        }))
    }

    /// A share of each side. `place` runs from 0 to 1 across and down.
    pub fn cropped(&self, share: f32, place: [f32; 2]) -> Self {
        let range = |len: usize, place: f32| {
            let kept = (len as f32 * share).round() as usize;
            let start = ((len - kept) as f32 * place).round() as usize;
            start..start + kept
        };
        let (rows, columns) = (range(self.0.nrows(), place[1]), range(self.0.ncols(), place[0]));
        Self(self.0.slice(s![rows, columns]).as_standard_layout().into_owned())
    }

    /// With two black bars, each a share of the picture: above and below it, or else beside it.
    pub fn barred(&self, is_letterbox: bool, share: f32) -> Self {
        let (axis, mut shape) = (usize::from(!is_letterbox), [self.0.nrows(), self.0.ncols()]);
        let (len, bar) = (shape[axis], (shape[axis] as f32 * share) as usize);
        shape[axis] += 2 * bar;
        let mut all = Array2::from_elem(shape, [0; 3]);
        all.slice_axis_mut(Axis(axis), (bar..bar + len).into()).assign(&self.0);
        Self(all)
    }

    /// With Lanczos's filter of two lobes.
    pub fn scaled(&self, factor: f32) -> Self {
        let sinc = |x: f32| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let width = factor.recip().max(1.0);
        let weight = |distance: f32| sinc(distance / width) * sinc(distance / width / 2.0);
        self.filtered(factor, 2.0 * width, &weight).filtered(factor, 2.0 * width, &weight)
    }

    pub fn blurred(&self, sigma: f32) -> Self {
        let weight = |distance: f32| (-0.5 * (distance / sigma).powi(2)).exp();
        self.filtered(1.0, 3.0 * sigma, &weight).filtered(1.0, 3.0 * sigma, &weight)
    }

    /// The central share, turned and enlarged to the full size.
    pub fn turned(&self, degrees: f32, share: f32) -> Self {
        let ((height, width), (sin, cos)) = (self.0.dim(), degrees.to_radians().sin_cos());
        let [across, down] = [width, height].map(|len| (len - 1) as f32 / 2.0);
        Self(Array2::from_shape_fn((height, width), |(y, x)| {
            let (u, v) = (share * (x as f32 - across), share * (y as f32 - down));
            let x = (across + cos * u - sin * v).clamp(0.0, 2.0 * across - 0.01);
            let y = (down + sin * u + cos * v).clamp(0.0, 2.0 * down - 0.01);
            let (left, top, mut sum) = (x as usize, y as usize, [0.0; 3]);
            for (row, column) in
                [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)]
            {
                let weight = (1.0 - (x - column as f32).abs()) * (1.0 - (y - row as f32).abs());
                add(&mut sum, self.0[[row, column]], weight);
            }
            rounded(sum)
        }))
    }

    /// Scales and filters the rows, which become the columns of the result.
    fn filtered(&self, factor: f32, reach: f32, weight: &dyn Fn(f32) -> f32) -> Self {
        let (height, width) = self.0.dim();
        let (len, mut pixels) = ((width as f32 * factor).round() as usize, Vec::new());
        for at in 0..len {
            let centre = (at as f32 + 0.5) / factor - 0.5;
            let taps = (centre - reach).ceil() as usize..width.min((centre + reach) as usize + 1);
            let weights = Vec::from_iter(taps.clone().map(|x| weight(x as f32 - centre)));
            let total: f32 = weights.iter().sum();
            for row in self.bytes().as_chunks().0.chunks(width) {
                let mut sum = [0.0; 3];
                row[taps.clone()]
                    .iter()
                    .zip(&weights)
                    .for_each(|(&rgb, &by)| add(&mut sum, rgb, by));
                pixels.push(rounded(sum.map(|value| value / total)));
            }
        }
        Self(Array2::from_shape_vec((len, height), pixels).expect("a pixel for each row"))
    }

    fn bytes(&self) -> &[u8] {
        self.0.as_slice().expect("rows follow each other").as_flattened()
    }
}

fn add([red, green, blue]: &mut [f32; 3], [r, g, b]: [u8; 3], weight: f32) {
    *red += weight * f32::from(r);
    *green += weight * f32::from(g);
    *blue += weight * f32::from(b);
}

fn rounded([red, green, blue]: [f32; 3]) -> [u8; 3] {
    [(red + 0.5) as u8, (green + 0.5) as u8, (blue + 0.5) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn geometry_keeps_a_ramp_in_its_place() {
        let ramp = Photo(Array2::from_shape_fn((40, 60), |(y, x)| [4 * x as u8, 4 * y as u8, 9]));
        assert_eq!(ramp.scaled(0.5).0[[5, 10]], [82, 42, 9]);
        assert_eq!(ramp.scaled(2.0).0.dim(), (80, 120));
        assert_eq!(ramp.blurred(1.0).0[[20, 30]], [120, 80, 9]);
        assert_eq!(ramp.cropped(0.5, [1.0, 0.0]).0[[0, 0]], [120, 0, 9]);
        assert_eq!(ramp.turned(90.0, 1.0).0[[19, 39]], [120, 116, 9]);
        assert_eq!(
            ramp.barred(true, 0.1).0.column(1).slice(s![3..5]).to_vec(),
            [[0; 3], [4, 0, 9]]
        );
    }
}
