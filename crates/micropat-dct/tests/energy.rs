//! The energy map against a plain twin that is built on the `rustdct` transform.

use approx::assert_abs_diff_eq;
use micropat_dct::energy::{CHANNELS, Energies};
use micropat_dct::{Error, Grey, Level, block_dct};
use ndarray::{Array2, Array3, Axis, s};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn noise(height: usize, width: usize) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64((height * width) as u64);
    Array2::from_shape_simple_fn((height, width), || rng.random())
}

fn levels() -> Vec<Energies> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels.into_iter().map(|level| Energies::new().with_level(level)).collect()
}

fn plain_map(image: &Array2<u8>, step: usize) -> Array3<f64> {
    let (height, width) = image.dim();
    let mirrored = |at: usize, len: usize| match at as isize - 1 {
        ..0 => 0,
        at => at.min(2 * len as isize - 1 - at).max(0) as usize,
    };
    let mut map = Array3::zeros((CHANNELS, (height / 4).max(1), (width / 4).max(1)));
    let (_, rows, columns) = map.dim();
    for (top, left) in ndarray::indices((4 * rows, 4 * columns)) {
        if top % step + left % step > 0 {
            continue;
        }
        let block = Array2::from_shape_fn((4, 4), |(y, x)| {
            f64::from(image[[mirrored(top + y, height), mirrored(left + x, width)]])
        });
        let inner = block.slice(s![1..3, 1..3]).sum();
        let spot = (3.0 * inner - (block.sum() - inner)) / 48f64.sqrt();
        let coefficients = block_dct(block.view(), 4).unwrap().into_iter().skip(1);
        let energies = coefficients.chain([spot.max(0.0), spot.min(0.0)]).map(|it| it * it);
        for (channel, value) in [block.sum() / 16.0].into_iter().chain(energies).enumerate() {
            map[[channel, top / 4, left / 4]] += value * (step * step) as f64 / 16.0;
        }
    }
    map
}

#[test]
fn the_map_is_its_definition_at_every_size_and_level() {
    let widths = (1..10).chain([31, 32, 33, 36, 59, 60, 63, 64, 65, 68, 130]);
    for (width, height) in widths.zip([1, 2, 3, 4, 5, 7, 8, 13].into_iter().cycle()) {
        let image = noise(height, width);
        for step in [1, 2] {
            let map = |at: &Energies| at.sparse(step == 2).map(image.view().into()).unwrap();
            let (maps, expected) =
                (Vec::from_iter(levels().iter().map(map)), plain_map(&image, step));
            assert!(maps.iter().all(|map| map == maps[0]));
            assert_eq!(maps[0].dim(), expected.dim());
            for (&found, expected) in maps[0].iter().zip(expected) {
                assert_abs_diff_eq!(f64::from(found), expected, epsilon = 0.01 + expected * 1e-5);
            }
        }
    }
}

#[test]
fn depth_and_strides_do_not_matter() {
    let (bytes, energies) = (noise(20, 24), Energies::new());
    let (deep, floats) =
        (bytes.mapv(|it| u16::from(it) * 16), bytes.mapv(|it| f32::from(it) / 256.0));
    let transposed = bytes.t().as_standard_layout().into_owned();
    let expected = energies.map(bytes.view().into()).unwrap();
    for same in [
        Grey::new(deep.view(), 255.0 * 16.0),
        Grey::new(floats.view(), 255.0 / 256.0),
        Grey::from(transposed.t()),
    ] {
        assert_eq!(energies.map(same).unwrap(), expected);
    }
    let broken = Array2::from_elem((4, 4), f32::NAN);
    assert!(matches!(energies.map(broken.view().into()), Err(Error::NotFinite { .. })));
    assert!(matches!(energies.map(noise(0, 9).view().into()), Err(Error::TooSmall { .. })));
}

#[test]
fn compressing_takes_the_logarithm() {
    let values = Vec::from_iter((-200..400).map(|power| 1.05f32.powi(power)).chain([0.0, -3.0]));
    for energies in levels() {
        let mut found = values.clone();
        energies.compress(&mut found, 4.0);
        for (found, value) in found.into_iter().zip(&values) {
            assert_abs_diff_eq!(found, (value.max(0.0) / 4.0).ln_1p(), epsilon = 1e-5);
        }
    }
}

#[test]
fn moments_are_the_mean_and_the_covariance() {
    for (channels, count) in [(1, 1), (2, 7), (4, 8), (18, 257), (20, 1000)] {
        let cells = noise(channels, count).mapv(|it| 100.0 + f32::from(it) / 64.0);
        let exact = cells.mapv(f64::from);
        let means = exact.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
        let covariance = (&exact - &means).dot(&(&exact - &means).t()) / count as f64;

        let all = Vec::from_iter(levels().iter().map(|at| at.moments(cells.view()).unwrap()));
        assert!(all.iter().all(|moments| *moments == all[0]));
        for (&found, expected) in
            all[0].0.iter().chain(&all[0].1).zip(means.iter().chain(&covariance))
        {
            assert_abs_diff_eq!(f64::from(found), expected, epsilon = 1e-5);
        }
    }
    assert!(Energies::new().moments(Array2::zeros((3, 0)).view()).is_err());
}
