use micropat::dct::Grey;
use micropat::dct::energy::Energies;
use micropat::describe::{Extractor, Picture, Recipe};
use micropat::image::{Image, Mask};
use ndarray::{Array2, Array3, Axis, s};

use crate::{l1, plain, vector, waves};

fn under_mask(descriptor: &str, pixels: &Array2<u8>, labels: Array2<u32>) -> Array2<f32> {
    let values = Vec::from_iter(1..=labels.fold(0, |most, &label| label.max(most)));
    let (image, mask) =
        (Image::from_grey(pixels.view()).unwrap(), Mask { labels, values, warnings: Vec::new() });
    let extractor = Extractor::new(Recipe::new(descriptor.parse().unwrap()), Vec::new());
    extractor.histograms(&Picture { mask: Some(&mask), ..Picture::from(&image) }).unwrap().values
}

#[test]
fn each_column_is_the_statistic_that_it_is_named_for() {
    let (pixels, describer) = (waves(1, 0, 50), plain("energy:pyramid=0,color=false"));
    let values = describer.describe_image(&Image::from_grey(pixels.view()).unwrap()).unwrap();
    let names = describer.column_names(&Default::default()).unwrap();
    assert_eq!((names.len(), values.len()), (189, 189));
    let column = |name: &str| 189.0 * values[names.iter().position(|it| it == name).unwrap()];

    let map = Energies::new().map(Grey::from(pixels.view())).unwrap();
    let logs = |channel| map.index_axis(Axis(0), channel).mapv(|energy| (energy / 4.0).ln_1p());
    let [across, down] = [logs(1), logs(8)];
    let [a, b] = [&across, &down].map(|cells| cells - cells.mean().unwrap());
    let [aa, bb, ab] = [&a * &a + 0.02, &b * &b + 0.02, &a * &b].map(|it| it.mean().unwrap());
    for (name, expected) in [
        ("energy_l0_u1v0_mean", (across.mean().unwrap() / 2.0).powi(2)),
        ("energy_l0_u0v2_variance", bb),
        ("energy_l0_u0v2_u1v0", 1.44 * (1.0 - ab / (aa * bb).sqrt())),
    ] {
        approx::assert_relative_eq!(column(name), expected, max_relative = 1e-3);
    }
}

#[test]
fn every_depth_gives_nearly_the_same_values() {
    let colour = Array3::from_shape_fn((48, 48, 3), |(y, x, c)| (x * y * (c + 1) % 200) as u8);
    let describe =
        |image: Result<Image, _>| plain("energy").describe_image(&image.unwrap()).unwrap();
    let bytes = describe(Image::from_channels(colour.view(), true));
    let deep = colour.mapv(|value| 16 * u16::from(value) + 1);
    let floats = colour.mapv(|value| (f32::from(value) + 0.1) / 255.0);
    assert!(l1(&bytes, &describe(Image::from_channels(deep.view(), true))) < 0.02);
    assert!(l1(&bytes, &describe(Image::from_channels(floats.view(), true))) < 0.02);
    assert!(l1(&bytes, &vector("energy", &waves(0, 0, 48))) > 0.1);
}

#[test]
fn an_object_is_described_by_its_own_cells_however_small_it_is() {
    let (mut pixels, other) = (waves(0, 0, 128), waves(2, 0, 128));
    let whole = under_mask("energy", &pixels, Array2::ones((128, 128)));
    assert!(whole.iter().eq(&vector("energy", &pixels)));

    let mut labels = Array2::zeros((128, 128));
    labels.slice_mut(s![.., ..48]).fill(1);
    labels[[9, 9]] = 2;
    labels[[100, 100]] = 3;
    let before = under_mask("energy", &pixels, labels.clone());
    pixels.slice_mut(s![.., 64..]).assign(&other.slice(s![.., 64..]));
    let after = under_mask("energy", &pixels, labels);
    assert_eq!(before.slice(s![..2, ..]), after.slice(s![..2, ..]));
    assert_ne!(before.row(2), after.row(2));
    assert!(after.rows().into_iter().all(|row| row.sum() > 0.5));
}

#[test]
fn any_size_and_level_gives_finite_values() {
    for (height, width) in [(1, 1), (3, 70), (9, 5), (1030, 1030)] {
        let pixels = Array2::from_shape_fn((height, width), |(y, x)| (x * y) as u8);
        let values = vector("energy:pyramid=6-7+energy:pyramid=0,step=2,rotation=any", &pixels);
        assert!(
            values.len() == 2 * 230 + 54 && values.iter().all(|it| it.is_finite() && *it >= 0.0)
        );
    }
}
