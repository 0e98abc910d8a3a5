//! The lighting correction of Tan and Triggs (2010), with their default settings.

use ndarray::{Array2, ArrayView2};

use crate::Plane;

const GAMMA: f32 = 0.2;
const SIGMAS: [f32; 2] = [1.0, 2.0];
/// The exponent of the means that measure contrast. It is low, so highlights count for little.
const ALPHA: f32 = 0.1;
/// The largest contrast that is kept, in units of the typical one.
const TAU: f32 = 10.0;

impl Plane<'_> {
    /// Removes shading and shadows: gamma correction, a difference of Gaussians, then contrast
    /// equalisation. The result is 8-bit, with 128 where the image is flat, and does not depend on
    /// the exposure.
    pub fn correct_lighting(&self) -> Plane<'static> {
        let compress = |value: f32| value.max(0.0).powf(GAMMA);
        let compressed = match self {
            Self::U8(samples) => {
                let table: [f32; 256] = std::array::from_fn(|level| compress(level as f32));
                samples.mapv(|level| table[usize::from(level)])
            }
            Self::U16(samples) => samples.mapv(|level| compress(level.into())),
            Self::F32(samples) => samples.mapv(compress),
        };
        let [fine, coarse] = SIGMAS.map(|sigma| blur(compressed.view(), sigma));
        let detail = fine - coarse;

        let powers = detail.mapv(|value| value.abs().powf(ALPHA));
        let mean = |cap: f32| {
            (powers.iter().map(|&power| f64::from(power.min(cap))).sum::<f64>()
                / powers.len() as f64) as f32
        };
        let contrast =
            mean(TAU.powf(ALPHA) * mean(f32::INFINITY)).powf(ALPHA.recip()).max(f32::MIN_POSITIVE);
        // 255 × (1 + tanh x) / 2, through the cheaper exponential.
        let level =
            |value: f32| (255.0 / (1.0 + (-2.0 * value / (TAU * contrast)).exp()) + 0.5) as u8;
        detail.mapv(level).into()
    }
}

/// A Gaussian blur with replicated edges, down and then across. The result is in standard layout.
fn blur(image: ArrayView2<f32>, sigma: f32) -> Array2<f32> {
    blur_down(blur_down(image, sigma).t(), sigma).t().as_standard_layout().into_owned()
}

/// It sums differences from the centre, so a flat region stays exactly as it is and no rounding
/// noise is later amplified.
fn blur_down(image: ArrayView2<f32>, sigma: f32) -> Array2<f32> {
    let image = image.as_standard_layout();
    let reach = (4.0 * sigma) as isize;
    let bell = |offset: isize| (-0.5 * (offset as f32 / sigma).powi(2)).exp();
    let total: f32 = (-reach..=reach).map(bell).sum();
    let weights: Vec<_> = (1..=reach).map(|offset| bell(offset) / total).collect();

    let rows = Vec::from_iter(image.rows().into_iter().filter_map(|row| row.to_slice()));
    let mut blurred = image.to_owned();
    for (y, out) in blurred.rows_mut().into_iter().filter_map(|row| row.into_slice()).enumerate() {
        for (offset, weight) in (1..).zip(&weights) {
            let (above, below) = (y.saturating_sub(offset), (y + offset).min(rows.len() - 1));
            let all = out.iter_mut().zip(rows[above]).zip(rows[y]).zip(rows[below]);
            for (((out, above), centre), below) in all {
                *out += weight * ((above - centre) + (below - centre));
            }
        }
    }
    blurred
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(plane: Plane) -> Array2<i32> {
        let Plane::U8(levels) = plane.correct_lighting() else { panic!("not 8-bit") };
        levels.mapv(i32::from)
    }

    #[test]
    fn a_flat_image_is_mid_grey() {
        for level in [0, 1, 117, 255u8] {
            assert_eq!(
                levels(Array2::from_elem((9, 7), level).into()),
                Array2::from_elem((9, 7), 128)
            );
        }
    }

    #[test]
    fn exposure_and_shading_hardly_matter() {
        let texture =
            Array2::from_shape_fn((60, 60), |(y, x)| 100.0 + ((x * 7 + y * y) % 11) as f32 * 9.0);
        let shaded =
            Array2::from_shape_fn((60, 60), |(y, x)| texture[[y, x]] * (0.3 + x as f32 / 90.0));
        let plain = levels(texture.view().into());
        let gap = |other: Array2<f32>| {
            (levels(other.into()) - &plain).mapv(i32::abs).sum() as f32 / 3600.0
        };
        assert!(plain.mapv(|level| (level - 128).abs()).sum() > 10 * 3600);
        assert!(gap(&texture / 300.0) < 0.1);
        assert!(gap(shaded) < 2.0);
    }
}
