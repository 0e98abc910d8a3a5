//! Top-10 search with each kernel, and evaluation, on small and large galleries.

use criterion::{Criterion, Throughput, criterion_main};
use micropat_match::metrics::{Protocol, evaluate};
use micropat_match::{Element, Metric, distances, nearest};
use ndarray::{Array2, Axis};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn random<T>(rows: usize, columns: usize, value: fn(u8) -> T) -> Array2<T> {
    let mut rng = ChaCha8Rng::seed_from_u64(rows as u64);
    Array2::from_shape_simple_fn((rows, columns), || value(rng.random()))
}

/// Each shape is queries, gallery rows and bins.
fn search<T: Element>(
    criterion: &mut Criterion,
    metrics: &[Metric],
    shapes: &[[usize; 3]],
    value: fn(u8) -> T,
) {
    let mut group = criterion.benchmark_group(format!("nearest/{}", std::any::type_name::<T>()));
    for &[count, rows, bins] in shapes {
        let (queries, gallery) = (random(count, bins, value), random(rows, bins, value));
        group.throughput(Throughput::Elements((count * rows * bins) as u64));
        for &metric in metrics {
            group.bench_function(format!("{metric}/{count}x{rows}x{bins}"), |bencher| {
                bencher.iter(|| nearest(queries.view(), gallery.view(), 10, metric).unwrap());
            });
        }
    }
}

fn evaluation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("evaluate");
    group.sample_size(10);
    for (len, classes) in [(640, 40), (5000, 500), (5000, 2)] {
        let items = random(len, 64, u8::cast_signed);
        let labels: Vec<_> = (0..len).map(|item| item * classes / len).collect();
        group.throughput(Throughput::Elements((len * len) as u64));
        group.bench_function(format!("{len}-items/{classes}-classes"), |bencher| {
            bencher.iter(|| {
                evaluate(&labels, &labels, Protocol::Retrieval, |queries| {
                    let queries = items.slice_axis(Axis(0), queries.into());
                    distances(queries, items.view(), Metric::Cosine)
                })
                .unwrap()
            });
        });
    }
}

fn benches() {
    let criterion = &mut Criterion::default().configure_from_args();
    let (small, large) = ([1, 100, 256], [64, 20_000, 256]);
    let l1 = [small, large, [64, 1000, 15_488], [1, 500_000, 256]];
    let embeddings = [[1, 100, 64], [64, 100_000, 64], [1, 1_000_000, 64], [1, 1_000_000, 128]];
    search(criterion, &[Metric::L1], &l1, u8::from);
    search(criterion, &[Metric::L2, Metric::Cosine], &[small, large], u8::from);
    search(criterion, &[Metric::Cosine], &embeddings, u8::cast_signed);
    search(criterion, &Metric::ALL, &[small, large], f32::from);
    evaluation(criterion);
}

criterion_main!(benches);
