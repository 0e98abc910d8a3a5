//! Distances and neighbours against their equations.

use approx::assert_relative_eq;
use micropat_match::{Element, Error, Level, Matcher, Metric, distances, nearest};
use ndarray::{Array2, ArrayView1, Axis, Slice, array};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::ThreadPoolBuilder;

const SIGNED: [Metric; 3] = [Metric::L1, Metric::L2, Metric::Cosine];

fn random<T>(rows: usize, columns: usize, value: impl Fn(u8) -> T) -> Array2<T> {
    let mut rng = ChaCha8Rng::seed_from_u64((rows * 1000 + columns) as u64);
    Array2::from_shape_simple_fn((rows, columns), || value(rng.random()))
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    lower.into_iter().flatten().chain([Level::baseline()]).collect()
}

fn equation<T: Element>(metric: Metric, a: ArrayView1<T>, b: ArrayView1<T>) -> f64 {
    let wide = |&value: &T| f64::from(Into::<f32>::into(value));
    let sum = |term: fn(f64, f64) -> f64| -> f64 {
        a.iter().zip(b).map(|(a, b)| term(wide(a), wide(b))).sum()
    };
    match metric {
        Metric::Intersection => sum(|a, b| (a + b) / 2.0 - a.min(b)),
        Metric::L1 => sum(|a, b| (a - b).abs()),
        Metric::ChiSquare => sum(|a, b| if a == b { 0.0 } else { (a - b).powi(2) / (a + b) }),
        Metric::Hellinger => (sum(|a, b| (a.sqrt() - b.sqrt()).powi(2)) / 2.0).sqrt(),
        Metric::L2 => sum(|a, b| (a - b).powi(2)).sqrt(),
        Metric::Cosine => match (sum(|a, _| a * a), sum(|_, b| b * b)) {
            (0.0, 0.0) => 0.0,
            (0.0, _) | (_, 0.0) => 1.0,
            (aa, bb) => 1.0 - sum(|a, b| a * b) / (aa * bb).sqrt(),
        },
    }
}

fn check_every_shape<T: Element>(metrics: &[Metric], value: impl Fn(u8) -> T) {
    for width in [1, 3, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 300, 4100] {
        let (queries, gallery) = (random(6, width, &value), random(35, width, &value));
        let (queries, gallery) = (queries.view(), gallery.view());
        for &metric in metrics {
            let found = distances(queries, gallery, metric).unwrap();
            for ((query, row), &distance) in found.indexed_iter() {
                let (a, b) = (queries.row(query), gallery.row(row));
                let expected = equation(metric, a, b) as f32;
                assert_relative_eq!(distance, expected, epsilon = 2e-6, max_relative = 1e-5);
                let (a, b) = (a.to_slice().unwrap(), b.to_slice().unwrap());
                assert_eq!(metric.distance(a, b), Ok(distance));
                assert_eq!(metric.distance(b, b), Ok(0.0));
            }
            assert_eq!(distances(gallery, queries, metric).unwrap().t(), found);
            for level in levels() {
                let at_level = Matcher { metric, level }.distances(queries, gallery);
                assert_eq!(at_level.unwrap(), found, "{metric}, {width}, {level:?}");
            }
        }
    }
}

#[test]
fn floats_follow_the_equations_at_every_level() {
    check_every_shape(&Metric::ALL, |byte| f32::from(byte.saturating_sub(60)) / 77.0);
    check_every_shape(&SIGNED, |byte| f32::from(byte as i8) / 77.0);
    // The bins of a long, normalised histogram.
    check_every_shape(&[Metric::ChiSquare], |byte| f32::from(byte) * 1e-6);
}

#[test]
fn bytes_follow_the_equations_at_every_level() {
    check_every_shape(&Metric::ALL, |byte| byte);
    check_every_shape(&Metric::ALL, |byte| (byte / 2) as i8);
    check_every_shape(&SIGNED, |byte| byte as i8);
}

#[test]
fn two_histograms() {
    let (a, b) = ([0.5, 0.5, 0.0, 0.0], [0.25, 0.25, 0.5, 0.0]);
    assert_eq!(Metric::Intersection.distance(&a, &b), Ok(0.5));
    assert_eq!(Metric::L1.distance(&a, &b), Ok(1.0));
    assert_relative_eq!(Metric::ChiSquare.distance(&a, &b).unwrap(), 2.0 / 3.0);
}

#[test]
fn zero_and_extreme_rows() {
    let rows = array![[0.0, -0.0], [Metric::MAX_VALUE, 0.0], [0.0, 1e-15], [1e-44, 0.0]];
    for metric in Metric::ALL {
        let found = distances(rows.view(), rows.view(), metric).unwrap();
        assert!(found.iter().all(|d| d.is_finite() && d.is_sign_positive()));
        assert_eq!(found.diag().to_vec(), [0.0; 4]);
    }
    assert_eq!(Metric::Cosine.distance(&[0i8, 0], &[3, -4]), Ok(1.0));
}

#[test]
fn long_byte_rows_do_not_overflow() {
    for width in [1 << 15, 1 << 18] {
        let [black, white] = [0u8, 255].map(|value| vec![value; width]);
        let l2 = Metric::L2.distance(&black, &white).unwrap();
        assert_relative_eq!(l2, 255.0 * (width as f32).sqrt(), max_relative = 1e-3);
        let [low, high] = [i8::MIN, i8::MAX].map(|value| vec![value; width]);
        let cosine = Metric::Cosine.distance(&low, &high).unwrap();
        assert_relative_eq!(cosine, 2.0, max_relative = 1e-3);
    }
}

#[test]
fn layout_changes_nothing() {
    let values = random(90, 70, f32::from);
    let views = [
        values.t(),
        values.slice_axis(Axis(0), Slice::new(0, None, -1)),
        values.slice_axis(Axis(1), Slice::new(0, None, -2)),
        values.slice_axis(Axis(1), Slice::from(3..40)),
    ];
    for (view, metric) in views.iter().flat_map(|&view| Metric::ALL.map(|metric| (view, metric))) {
        let copy = view.as_standard_layout();
        let expected = distances(copy.view(), copy.view(), metric).unwrap();
        assert_eq!(distances(view, view, metric).unwrap(), expected);
    }
}

#[test]
fn ties_come_in_gallery_order_on_any_threads() {
    for (queries, rows) in [(1, 70_001), (70, 1001), (800, 101)] {
        let [queries, gallery] = [queries, rows].map(|rows| random(rows, 64, |byte| byte / 240));
        let (queries, gallery) = (queries.view(), gallery.view());
        let all = Array2::from_shape_fn((queries.nrows(), rows), |(query, row)| {
            equation(Metric::L1, queries.row(query), gallery.row(row)) as f32
        });
        for (threads, k) in [(1, 10), (2, 1), (3, 10), (5, usize::MAX)] {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| distances(queries, gallery, Metric::L1)).unwrap(), all);
            let hits = pool.install(|| nearest(queries, gallery, k, Metric::L1)).unwrap();
            for (query, line) in all.outer_iter().enumerate() {
                let mut order = Vec::from_iter(0..rows);
                order.sort_by(|&a, &b| line[a].total_cmp(&line[b]));
                order.truncate(k);
                assert_eq!(hits.indices.row(query).to_vec(), order);
                assert_eq!(hits.distances.row(query), line.select(Axis(0), &order));
            }
        }
    }
}

#[test]
fn empty_input_gives_empty_results() {
    let (some, none) = (random(3, 5, |byte| byte), random(0, 5, |byte| byte));
    for (queries, gallery, k) in [(&some, &none, 2), (&none, &some, 2), (&some, &some, 0)] {
        let hits = nearest(queries.view(), gallery.view(), k, Metric::L1).unwrap();
        assert_eq!(hits.indices.dim(), (queries.nrows(), k.min(gallery.nrows())));
        let all = distances(queries.view(), gallery.view(), Metric::L1).unwrap();
        assert_eq!(all.dim(), (queries.nrows(), gallery.nrows()));
    }
}

#[test]
fn bad_values_are_named() {
    let queries = random(2, 20, f32::from);
    for metric in Metric::ALL {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1.0] {
            let mut gallery = random(500, 20, f32::from);
            gallery[(499, 19)] = bad;
            match nearest(queries.view(), gallery.view(), 1, metric) {
                Ok(_) => assert!(bad == -1.0 && SIGNED.contains(&metric)),
                Err(error) => {
                    assert!(error.to_string().starts_with("gallery row 499, column 19"));
                    assert_eq!(matches!(error, Error::Negative { .. }), bad == -1.0);
                }
            }
        }
    }
    let error = Metric::Intersection.distance(&[1i8, -2], &[1, 2]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "query row 0, column 1 is -2; intersection takes no negative values"
    );
}

#[test]
fn bad_shapes_are_errors() {
    let mismatch = Error::WidthMismatch { queries: 1, gallery: 2 };
    assert_eq!(Metric::L1.distance(&[1u8], &[1, 2]), Err(mismatch));
    assert_eq!(Metric::L1.distance::<u8>(&[], &[]), Err(Error::NoColumns));
    let one = array![[1u8]];
    let endless = one.broadcast((usize::MAX / 4, 1)).unwrap();
    assert!(matches!(distances(endless, endless, Metric::L1), Err(Error::TooLarge { .. })));
}

#[test]
fn names_round_trip_and_typos_list_the_choices() {
    for metric in Metric::ALL {
        assert_eq!(metric.to_string().parse(), Ok(metric));
    }
    assert_eq!(
        "l3".parse::<Metric>().unwrap_err().to_string(),
        "unknown metric `l3`; choose from intersection, l1, chi-square, hellinger, l2, cosine"
    );
}
