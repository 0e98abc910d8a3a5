//! The `energy` term: the means, variances and correlations of the cells of an energy map.

use micropat_dct::energy::{CHANNELS, Energies, MEAN};
use micropat_image::{Plane, Size};
use ndarray::{Array2, Array3, ArrayView2, Axis, s};

use crate::frame::{Component, Frame, WORKING_BYTES, for_dct};
use crate::{Result, require_memory};

/// Energies and mean levels below these are taken for noise, in 8-bit levels.
const ENERGY_FLOOR: f32 = 4.0;
const MEAN_FLOOR: f32 = 8.0;

/// What brings brightness and chroma to the spread of the logarithms of the energies.
const MEAN_GAIN: f32 = 2.0;
const CHROMA_GAIN: f32 = 1.0 / 6.0;

/// Every variance is this much larger, so that a constant channel correlates with nothing.
const LEAST_VARIANCE: f32 = 0.02;

/// The weights of squared means and of correlations, where variances have 1.
const MEAN_WEIGHT: f32 = 0.25;
const CORRELATION_WEIGHT: f32 = 1.44;

/// An object with fewer cells than this is described at a finer level.
const MIN_CELLS: usize = 4;

/// Coefficients of about the same frequency, in any direction, and then the spots.
const BANDS: [&[usize]; 7] =
    [&[MEAN], &[1, 4], &[2, 5, 8], &[3, 6, 9, 12], &[7, 10, 11, 13, 14, 15], &[16], &[17]];

#[derive(Clone, Debug)]
pub(crate) struct Energy {
    /// The first and the last level of the pyramid.
    pub levels: (usize, usize),
    pub is_sparse: bool,
    pub has_colour: bool,
    /// Whether energies are summed over directions.
    pub is_isotropic: bool,
}

impl Energy {
    /// The length of a row.
    pub fn width(&self) -> usize {
        let channels = self.channels();
        (self.levels.1 + 1 - self.levels.0) * channels * (channels + 3) / 2
    }

    /// Adds its values to the row of each object. They sum to about `share`.
    pub fn append(&self, rows: &mut [Vec<f32>], frame: &Frame, share: f32) -> Result<()> {
        let gain = share / self.width() as f32;
        let mut objects = Vec::new();
        for level in self.levels.0..=self.levels.1 {
            objects = self.cells_of_objects(frame, level, objects)?;
            for (row, cells) in rows.iter_mut().zip(&objects) {
                let start = row.len();
                self.append_statistics(row, cells.view())?;
                row[start..].iter_mut().for_each(|value| *value *= gain);
            }
        }
        Ok(())
    }

    pub fn column_names(&self) -> Vec<String> {
        let mut channels = vec!["y".to_owned()];
        match self.is_isotropic {
            true => channels.extend((1..=4).map(|band| format!("band{band}"))),
            false => channels.extend((1..16).map(|at| format!("u{}v{}", at % 4, at / 4))),
        }
        channels.extend(["bright", "dark", "cb", "cr"].map(String::from));
        channels.truncate(self.channels());

        let mut names = Vec::new();
        for level in self.levels.0..=self.levels.1 {
            for (at, channel) in channels.iter().enumerate() {
                let others = channels[..at].iter().map(String::as_str);
                let name = |what| format!("energy_l{level}_{channel}_{what}");
                names.extend(["mean", "variance"].into_iter().chain(others).map(name));
            }
        }
        names
    }

    fn channels(&self) -> usize {
        let of_luma = if self.is_isotropic { BANDS.len() } else { CHANNELS };
        of_luma + if self.has_colour { 2 } else { 0 }
    }

    /// Each value is the square of what is to be compared, as a histogram is of its roots.
    fn append_statistics(&self, row: &mut Vec<f32>, cells: ArrayView2<f32>) -> Result<()> {
        if cells.is_empty() {
            row.resize(row.len() + self.channels() * (self.channels() + 3) / 2, 0.0);
            return Ok(());
        }
        let (means, covariances) = Energies::new().moments(cells)?;
        let variances = &covariances.diag() + LEAST_VARIANCE;
        let gains = variances.sqrt().recip();
        for (at, covariances) in covariances.rows().into_iter().enumerate() {
            row.extend([MEAN_WEIGHT * means[at].powi(2), variances[at]]);
            let correlation = |other| covariances[other] * gains[at] * gains[other];
            let unlikeness = |other| CORRELATION_WEIGHT * f32::max(1.0 - correlation(other), 0.0);
            row.extend((0..at).map(unlikeness));
        }
        Ok(())
    }

    /// Channels × cells for each object. Without a mask the picture is one object. `finer` is
    /// the same for the level before, or empty if that has not been made.
    fn cells_of_objects(
        &self,
        frame: &Frame,
        level: usize,
        mut finer: Vec<Array2<f32>>,
    ) -> Result<Vec<Array2<f32>>> {
        let map = self.map(frame, level)?;
        let (channels, height, width) = map.dim();
        let cells = map.into_shape_with_order((channels, height * width)).expect("a new array");
        let (Some(mask), Some((labels, objects))) =
            (frame.mask, frame.labels(Size { width, height }))
        else {
            return Ok(vec![cells]);
        };
        let mut members = vec![Vec::new(); objects + 1];
        labels.iter().enumerate().for_each(|(cell, &label)| members[label as usize].push(cell));

        let is_small = |members: &Vec<usize>| members.len() < MIN_CELLS;
        if level > 0 && finer.is_empty() && members[1..].iter().any(is_small) {
            finer = self.cells_of_objects(frame, level - 1, finer)?;
        }
        if level == 0 && members[1..].iter().any(Vec::is_empty) {
            // An object that covers the centre of no cell takes the cell of its first pixel.
            let (rows, columns) = mask.labels.dim();
            for ((y, x), &label) in mask.labels.indexed_iter() {
                if members[label as usize].is_empty() {
                    members[label as usize].push(y * height / rows * width + x * width / columns);
                }
            }
        }
        let own = |(object, members): (usize, &Vec<usize>)| match finer.get_mut(object) {
            Some(finer) if is_small(members) => std::mem::take(finer),
            _ => Array2::from_shape_fn((channels, members.len()), |(channel, at)| {
                cells[[channel, members[at]]]
            }),
        };
        Ok(members[1..].iter().enumerate().map(own).collect())
    }

    /// Channels × rows × columns: brightness and energies as logarithms, and then chroma.
    fn map(&self, frame: &Frame, level: usize) -> Result<Array3<f32>> {
        let (energies, luma) =
            (Energies::new().sparse(self.is_sparse), frame.plane(Component::Y, level));
        require_memory(luma.size().pixels() * WORKING_BYTES)?;
        let mut map = energies.map(for_dct(&luma, frame.white(Component::Y)))?;
        let (_, height, width) = map.dim();
        if self.is_isotropic {
            let mut bands = Array3::zeros((BANDS.len(), height, width));
            for (mut band, channels) in bands.outer_iter_mut().zip(BANDS) {
                channels.iter().for_each(|&channel| band += &map.slice(s![channel, .., ..]));
            }
            map = bands;
        }
        let (means, rest) = map.as_slice_mut().expect("a new array").split_at_mut(height * width);
        energies.compress(means, MEAN_FLOOR);
        means.iter_mut().for_each(|mean| *mean *= MEAN_GAIN);
        energies.compress(rest, ENERGY_FLOOR);

        for component in [Component::Cb, Component::Cr].into_iter().filter(|_| self.has_colour) {
            let (plane, size) = (frame.plane(component, level + 2), Size { width, height });
            let plane: Plane = if plane.size() == size { plane } else { plane.resize(size)? };
            let (neutral, gain) = (plane.neutral(), 255.0 / frame.white(component));
            let scaled =
                |value: f32| CHROMA_GAIN * (128.0 + (value - neutral) * gain).clamp(0.0, 255.0);
            map.push(Axis(0), plane.to_floats().mapv_into(scaled).view())
                .expect("it has that size");
        }
        Ok(map)
    }
}
