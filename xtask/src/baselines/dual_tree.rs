//! Kingsbury's dual-tree complex wavelet transform, as far as the sub-band magnitudes.
//!
//! Two real wavelet trees run along each axis, half a sample apart, on the even and the odd samples
//! of one array. Every 2×2 block of a high-pass output thus holds one value from each pair of trees;
//! their sums and differences are two complex coefficients of mirrored orientations.
//!
//! Level 1 uses the near-symmetric (13, 19)-tap filters and later levels the 14-tap Q-shift filters.
//! Edges are mirrored, with the end samples repeated.

use std::f64::consts::FRAC_1_SQRT_2;

use anyhow::{Result, ensure};
use ndarray::{Array2, ArrayView2, Zip};

/// From the first tap to the centre.
const NEAR_SYMMETRIC_LOW: [f64; 7] =
    [-0.0017578125, 0.0, 0.022265625, -0.046875, -0.0482421875, 0.296875, 0.55546875];
const NEAR_SYMMETRIC_HIGH: [f64; 10] = [
    -7.062639508928571e-05,
    0.0,
    0.0013419015066964285,
    -0.0018833705357142855,
    -0.007156808035714285,
    0.023856026785714284,
    0.05564313616071428,
    -0.05168805803571428,
    -0.29975760323660716,
    0.5594308035714286,
];
/// One tree's low-pass filter; the other three follow by reversing it and alternating its signs.
const Q_SHIFT_LOW: [f64; 14] = [
    0.003253142763653182,
    -0.00388321199915849,
    0.03466034684485349,
    -0.03887280126882779,
    -0.11720388769911527,
    0.27529538466888204,
    0.7561456438925225,
    0.5688104207121227,
    0.011866092033797,
    -0.1067118046866654,
    0.023825384794920298,
    0.01702522388155399,
    -0.005439475937274115,
    -0.004556895628475491,
];

/// The magnitudes of six sub-bands a level, finest level first, at about 15°, 45°, ... 165°.
pub(super) fn magnitudes(image: ArrayView2<u8>, levels: u32) -> Result<Vec<Array2<f64>>> {
    let (height, width) = image.dim();
    ensure!(levels > 0, "a wavelet transform needs at least one level");
    ensure!(
        !image.is_empty() && (height | width).trailing_zeros() >= levels,
        "a {width}×{height} image cannot be halved {levels} times"
    );
    let (first, later) = (Filter::near_symmetric(), Filter::q_shift());
    let mut smooth = image.mapv(f64::from);
    let mut bands = Vec::new();
    for level in 0..levels {
        let [low, high] = if level == 0 { &first } else { &later };
        let (low_columns, high_columns) = (low.apply(&smooth), high.apply(&smooth));
        let [at_15, at_165] = mirrored_pair(&low.apply(&high_columns));
        let [at_45, at_135] = mirrored_pair(&high.apply(&high_columns));
        let [at_75, at_105] = mirrored_pair(&high.apply(&low_columns));
        bands.extend([at_15, at_45, at_75, at_105, at_135, at_165]);
        smooth = low.apply(&low_columns);
    }
    Ok(bands)
}

fn mirrored_pair(trees: &Array2<f64>) -> [Array2<f64>; 2] {
    [1.0, -1.0].map(|sign| {
        Zip::from(trees.exact_chunks((2, 2))).map_collect(|block| {
            let real = block[[0, 0]] - sign * block[[1, 1]];
            let imaginary = block[[0, 1]] + sign * block[[1, 0]];
            (real * real + imaginary * imaginary).sqrt() * FRAC_1_SQRT_2
        })
    })
}

/// The position of the first tap, and the taps, for each of the interleaved outputs.
///
/// Level 1 has one phase and keeps every sample, which is what creates the two trees. Later levels
/// have two, each of which reads its own tree's samples and halves their number.
struct Filter(Vec<(isize, Vec<f64>)>);

impl Filter {
    /// The low-pass and high-pass filters of level 1.
    fn near_symmetric() -> [Self; 2] {
        [&NEAR_SYMMETRIC_LOW[..], &NEAR_SYMMETRIC_HIGH].map(|half| {
            let taps = half.iter().chain(half.iter().rev().skip(1));
            Self(vec![(1 - half.len() as isize, taps.copied().collect())])
        })
    }

    /// The low-pass and high-pass filters of the later levels.
    fn q_shift() -> [Self; 2] {
        let reversed = |taps: &[f64]| taps.iter().rev().copied().collect::<Vec<_>>();
        let signs = [1.0, -1.0].iter().cycle();
        let low = Q_SHIFT_LOW.to_vec();
        let high: Vec<_> = low.iter().rev().zip(signs).map(|(tap, sign)| tap * sign).collect();
        let even = 2 - low.len() as isize;
        [
            Self(vec![(even, low.clone()), (even + 1, reversed(&low))]),
            Self(vec![(even + 1, reversed(&high)), (even, high)]),
        ]
    }

    /// Filters the columns and transposes, so that a second call filters the rows.
    fn apply(&self, input: &Array2<f64>) -> Array2<f64> {
        let input = input.as_standard_layout();
        let phases = self.0.len();
        let mut output = Array2::zeros((input.nrows() / phases, input.ncols()));
        for (index, mut row) in output.outer_iter_mut().enumerate() {
            let (offset, taps) = &self.0[index % phases];
            let start = (index / phases * phases * phases) as isize + offset;
            for (position, &tap) in (start..).step_by(phases).zip(taps) {
                row.scaled_add(tap, &input.row(mirror(position, input.nrows())));
            }
        }
        output.reversed_axes()
    }
}

fn mirror(position: isize, length: usize) -> usize {
    let wrapped = position.rem_euclid(2 * length as isize) as usize;
    wrapped.min(2 * length - 1 - wrapped)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::baselines::noise::noise;

    /// From the `dtcwt` Python package 0.14 with `near_sym_b` and `qshift_b`: the magnitude at the
    /// top right of each sub-band, one row per level.
    #[rustfmt::skip]
    const ORACLE: [[f64; 6]; 4] = [
        [48.1687618, 22.7039669, 87.0409270, 102.3164524, 10.8605860, 53.6540042],
        [26.2820730, 57.7886557, 39.7643385, 46.4943831, 70.1246866, 49.5704530],
        [55.2808063, 112.1619527, 70.3504501, 26.9300500, 67.6785484, 42.6045281],
        [96.5576521, 68.0892786, 53.5878902, 38.2522646, 54.6883277, 127.5572135],
    ];

    #[test]
    fn magnitudes_equal_those_of_dtcwt() {
        let bands = magnitudes(noise((32, 48), 1).view(), 4).unwrap();
        assert_eq!(bands.len(), 24);
        for (index, (band, &expected)) in bands.iter().zip(ORACLE.as_flattened()).enumerate() {
            assert_eq!(band.dim(), (16 >> (index / 6), 24 >> (index / 6)));
            assert_abs_diff_eq!(band[[0, band.ncols() - 1]], expected, epsilon = 1e-7);
        }
    }

    #[test]
    fn sizes_that_do_not_halve_are_errors() {
        for (shape, levels) in [((24, 32), 4), ((0, 0), 1), ((32, 32), 0), ((32, 32), 99)] {
            assert!(magnitudes(noise(shape, 0).view(), levels).is_err());
        }
    }
}
