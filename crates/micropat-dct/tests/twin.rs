//! The fused kernel against a plain twin that is built on the `rustdct` transform.

use std::collections::BTreeMap;

use approx::assert_abs_diff_eq;
use micropat_dct::*;
use ndarray::{Array2, ArrayView2};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};

/// Every block's AC pattern, and every inner block's DC pattern.
fn patterns(image: &Array2<u8>, p: &Params, collection_mean: f64) -> [Vec<Vec<i16>>; 2] {
    let coefficients = block_dct(image.mapv(f64::from).view(), 4).unwrap();
    let dcs = Array2::from_shape_fn((image.nrows() / 4, image.ncols() / 4), |(y, x)| {
        coefficients[[4 * y, 4 * x]]
    });
    let gain = if p.normalise_luminance { collection_mean / dcs.mean().unwrap() } else { 1.0 };
    let quantise = |value: f64, step: f32| match p.rounding {
        Rounding::Nearest => (value * gain / f64::from(step)).round() as i16,
        Rounding::Truncate => (value * gain / f64::from(step)).trunc() as i16,
    };
    let ac = |block: ArrayView2<f64>| {
        let mut scan: Vec<_> = block.indexed_iter().skip(1).collect();
        if p.ac == AcPattern::AdjacentZigZag {
            scan.sort_by_key(|&((y, x), _)| (y + x, if (y + x) % 2 == 1 { y } else { x }));
        }
        let group = |(y, x): (usize, usize)| {
            let terms = (1..=p.nc).map(|k| block[[k * y, k * x]]);
            let terms = terms.map(|c| if p.ac == AcPattern::Signed { c } else { c.abs() });
            match p.quantise {
                Quantise::Sums => quantise(terms.sum(), p.qp_ac),
                Quantise::Coefficients => terms.map(|c| quantise(c, p.qp_ac)).sum(),
            }
        };
        match p.ac {
            AcPattern::Magnitudes | AcPattern::Signed => {
                [(0, 1), (1, 0), (1, 1)].map(group).to_vec()
            }
            _ => scan[..p.nc].iter().map(|&(_, &c)| quantise(c, p.qp_ac)).collect(),
        }
    };
    let dc = |w: ArrayView2<f64>| {
        let ring = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0], [1, 0]];
        let others =
            ring.map(|at| w[at]).into_iter().chain(p.dc_mean_direction.then(|| w.sum() / 9.0));
        let differences = others.map(|other| match p.dc_difference {
            DcDifference::Absolute => (other - w[[1, 1]]).abs(),
            DcDifference::Signed => other - w[[1, 1]],
        });
        let mut ranked: Vec<_> = differences.zip(0..).collect();
        if p.dc_ties == DcTies::Later {
            ranked.reverse();
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked[..p.gamma].iter().map(|&(_, direction)| direction).collect()
    };
    let dcs = dcs.mapv(|dc| f64::from(quantise(dc, p.qp_dc)));
    [
        coefficients.exact_chunks((4, 4)).into_iter().map(ac).collect(),
        dcs.windows((3, 3)).into_iter().map(dc).collect(),
    ]
}

fn describe(image: &Array2<u8>, model: &Model) -> Vec<f32> {
    let p = model.params();
    let histogram = |patterns: &[Vec<i16>], bins: &[Bin], len, weight: f32| {
        let count = |bin: &Bin| {
            patterns.iter().filter(|&q| *q == bin.pattern || bin.merged.contains(q)).count()
        };
        let mut counts: Vec<_> = bins.iter().map(count).collect();
        counts.resize(len, 0);
        let total = match p.divisor {
            Divisor::Blocks => patterns.len(),
            Divisor::Kept => counts.iter().sum::<usize>().max(1),
        };
        counts.iter().map(|&count| weight * count as f32 / total as f32).collect::<Vec<_>>()
    };
    let [ac, dc] = patterns(image, p, model.collection_mean_dc());
    [
        histogram(&ac, model.ac_vocabulary(), p.ac_bins, 1.0 - p.alpha),
        histogram(&dc, model.dc_vocabulary(), p.dc_bins, p.alpha),
    ]
    .concat()
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    lower.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

fn random_params(rng: &mut ChaCha8Rng) -> Params {
    let ac = AcPattern::NAMES.choose(rng).unwrap().1;
    let grouped = matches!(ac, AcPattern::Magnitudes | AcPattern::Signed);
    let dc_mean_direction = rng.random();
    Params {
        nc: rng.random_range(1..=if grouped { 3 } else { 15 }),
        qp_ac: rng.random_range(20.0..200.0),
        qp_dc: rng.random_range(10.0..120.0),
        gamma: rng.random_range(1..=8 + usize::from(dc_mean_direction)),
        ac_bins: rng.random_range(1..200),
        dc_bins: rng.random_range(1..200),
        alpha: rng.random(),
        ac,
        normalise_luminance: rng.random(),
        drop_most_frequent: rng.random(),
        divisor: Divisor::NAMES.choose(rng).unwrap().1,
        rounding: Rounding::NAMES.choose(rng).unwrap().1,
        quantise: Quantise::NAMES.choose(rng).unwrap().1,
        dc_mean_direction,
        dc_difference: DcDifference::NAMES.choose(rng).unwrap().1,
        dc_ties: DcTies::NAMES.choose(rng).unwrap().1,
    }
}

#[test]
fn descriptors_match_at_every_level_and_width() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for width in 12..150 {
        let params = random_params(&mut rng);
        let images = [255, 150].map(|top| {
            Array2::from_shape_simple_fn((12 + width % 11, width), || rng.random_range(0..=top))
        });
        let model =
            Model::fit(params, &images.each_ref().map(|image| image.view().into())).unwrap();
        let image = Grey::from(images[1].view());
        let descriptor = model.describe(image).unwrap();
        assert_abs_diff_eq!(descriptor[..], describe(&images[1], &model)[..], epsilon = 1e-6);
        for level in levels() {
            assert_eq!(model.clone().with_level(level).describe(image).unwrap(), descriptor);
        }
    }
}

#[test]
fn bands_and_threads_lose_no_block() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    // Two grey levels give few distinct sums, so none falls where f32 and f64 round differently.
    let pixels = Array2::from_shape_simple_fn((803, 701), || 255 * u8::from(rng.random::<bool>()));
    let params = Params { qp_ac: 61.3, qp_dc: 97.1, ac_bins: 9, dc_bins: 9, ..Params::default() };
    let [(model, descriptor), parallel] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let model = Model::fit(params, &[pixels.view().into()]).unwrap();
            let descriptor = model.describe(pixels.view().into()).unwrap();
            (model, descriptor)
        })
    });
    assert_abs_diff_eq!(descriptor[..], describe(&pixels, &model)[..], epsilon = 1e-6);
    let expected = patterns(&pixels, &params, model.collection_mean_dc());
    for (patterns, bins) in expected.iter().zip([model.ac_vocabulary(), model.dc_vocabulary()]) {
        let mut counts = BTreeMap::new();
        patterns.iter().for_each(|pattern| *counts.entry(pattern).or_insert(0) += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        assert_eq!(
            bins.iter().map(|bin| (&bin.pattern, bin.count)).collect::<Vec<_>>(),
            counts[1..10]
        );
    }
    assert_eq!((model, descriptor), parallel);
}

#[test]
fn the_transform_follows_its_equation_and_inverts() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let image = Array2::from_shape_simple_fn((19, 23), || rng.random::<f64>());
    for n in 1..=17 {
        let basis = Array2::from_shape_fn((n, n), |(k, i)| {
            let scale = (if k == 0 { 1.0 } else { 2.0 } / n as f64).sqrt();
            scale * (std::f64::consts::PI * k as f64 * (i as f64 + 0.5) / n as f64).cos()
        });
        let coefficients = block_dct(image.view(), n).unwrap();
        assert_eq!(coefficients.dim(), (19 / n * n, 23 / n * n));
        for (block, pixels) in
            coefficients.exact_chunks((n, n)).into_iter().zip(image.exact_chunks((n, n)))
        {
            assert!((basis.dot(&pixels).dot(&basis.t()) - block).iter().all(|e| e.abs() < 1e-9));
        }
        for (at, &value) in inverse_block_dct(coefficients.view(), n).unwrap().indexed_iter() {
            assert_abs_diff_eq!(value, image[at], epsilon = 1e-9);
        }
    }
    assert!(matches!(block_dct(image.view(), 0), Err(Error::Parameter { .. })));
    assert!(matches!(block_dct(image.view(), 20), Err(Error::TooSmall { .. })));
}
