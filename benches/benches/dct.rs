//! The DCT descriptor, its fitting, the block transform and the energy map, at three sizes.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use micropat_dct::energy::Energies;
use micropat_dct::{Grey, Model, Params, PatternCounts, block_dct};
use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for (width, height) in [(92, 112), (128, 128), (1024, 1024)] {
        let pixels = Array2::from_shape_simple_fn((height, width), || rng.random::<u8>());
        let floats = pixels.mapv(f32::from);
        let image = Grey::from(pixels.view());
        let model = Model::fit(Params::default(), &[image]).unwrap();

        let mut group = criterion.benchmark_group(format!("dct/{width}x{height}"));
        group.throughput(Throughput::Elements(pixels.len() as u64));
        group.bench_function("describe", |b| b.iter(|| model.describe(black_box(image)).unwrap()));
        group.bench_function("count", |b| {
            b.iter(|| {
                PatternCounts::of(black_box(image), model.params(), model.collection_mean_dc())
                    .unwrap()
            })
        });
        group.bench_function("transform", |b| {
            b.iter(|| block_dct(black_box(floats.view()), 4).unwrap())
        });
        for (name, is_sparse) in [("energy", false), ("sparse-energy", true)] {
            let energies = Energies::new().sparse(is_sparse);
            group.bench_function(name, |b| b.iter(|| energies.map(black_box(image)).unwrap()));
        }
        group.finish();
    }
    criterion.final_summary();
}
