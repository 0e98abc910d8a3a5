//! Inputs, fitting, storage and masks.

use micropat_dct::*;
use ndarray::{Array2, Axis, Slice};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

fn noise(seed: u64) -> Array2<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((42, 67), || rng.random())
}

fn model() -> Model {
    Model::fit(Params::default(), &[noise(0).view().into()]).unwrap()
}

#[test]
fn pixel_type_and_strides_do_not_matter() {
    let (model, pixels) = (model(), noise(1));
    let describe = |image: Grey| model.describe(image).unwrap();
    let expected = describe(pixels.view().into());
    assert_eq!(describe(pixels.mapv(|v| u16::from(v) * 257).view().into()), expected);
    assert_eq!(describe(pixels.mapv(|v| f32::from(v) / 255.0).view().into()), expected);
    assert_eq!(
        mean_dc(Grey::new(Array2::from_elem((12, 12), 1023_u16).view(), 1023.0)).map(f64::round),
        Ok(1020.0)
    );
    for view in [pixels.t(), pixels.slice_axis(Axis(1), Slice::new(0, None, -2))] {
        assert_eq!(describe(view.into()), describe(view.as_standard_layout().view().into()));
    }
}

#[test]
fn black_images_have_only_the_background_pattern() {
    let black = Array2::<u8>::zeros((12, 12));
    let model = Model::fit(Params::default(), &[black.view().into()]).unwrap();
    assert_eq!(model.describe(black.view().into()).unwrap(), [0.0; 140]);
    assert_eq!(model.column_names()[139], "dc_unused_69");

    let params = Params { drop_most_frequent: false, ac_bins: 1, dc_bins: 1, ..Params::default() };
    let model = Model::fit(params, &[black.view().into()]).unwrap();
    assert_eq!(model.describe(black.view().into()).unwrap(), [0.5, 0.5]);
    assert_eq!(model.column_names(), ["ac_0_0_0", "dc_nw_n"]);
}

#[test]
fn bad_input_is_named() {
    let model = model();
    let message = |image: Grey| model.describe(image).unwrap_err().to_string();
    let mut pixels = Array2::from_elem((13, 13), -1.0_f32);
    assert!(message(pixels.view().into()).contains("negative"));
    assert!(message(Grey::new(pixels.view(), 0.0)).contains("white"));
    pixels[[12, 3]] = f32::NAN;
    assert!(message(pixels.view().into()).contains("row 12, column 3 is NaN"));
    assert!(message(Array2::<u8>::zeros((11, 40)).view().into()).contains("40×11"));
    assert_eq!(Model::fit(Params::default(), &[]), Err(Error::NoImages));
    let error = Params { nc: 4, ..Params::default() }.validate().unwrap_err();
    assert_eq!(error.to_string(), "nc must be from 1 to 3, not 4");
}

#[test]
fn counts_merge_in_any_order_but_only_with_their_like() {
    let of = |seed, mean| {
        PatternCounts::of(noise(seed).view().into(), &Params::default(), mean).unwrap()
    };
    let merged = |seeds: [u64; 3]| {
        seeds
            .map(|seed| of(seed, 500.0))
            .into_iter()
            .try_fold(PatternCounts::default(), PatternCounts::merge)
            .unwrap()
    };
    assert_eq!(merged([1, 2, 3]), merged([3, 1, 2]));
    assert_eq!(of(1, 500.0).merge(of(2, 400.0)), Err(Error::CountsMismatch));
    assert_eq!(Model::from_counts(Params::orl(), 500.0, &of(1, 500.0)), Err(Error::CountsMismatch));
}

#[test]
fn adjacent_patterns_merge_into_the_more_frequent() {
    let params = Params {
        ac: AcPattern::AdjacentZigZag,
        nc: 1,
        normalise_luminance: false,
        drop_most_frequent: false,
        ..Params::default()
    };
    // An edge of height 32 gives a first coefficient of 59: one step.
    let steps = [1, 1, 1, 1, 0, 2, 3, 3, 4];
    let pixels = Array2::from_shape_fn((12, 12), |(y, x)| {
        if x % 4 < 2 { 32_u8 * steps[y / 4 * 3 + x / 4] } else { 0 }
    });
    let model = Model::fit(params, &[pixels.view().into()]).unwrap();
    let bins: Vec<_> =
        model.ac_vocabulary().iter().map(|bin| (bin.pattern[0], bin.count)).collect();
    assert_eq!(bins, [(1, 6), (3, 3)]);
}

#[test]
fn stored_models_come_back_unless_damaged() {
    let model = model();
    let stored = serde_json::to_value(&model).unwrap();
    assert_eq!(serde_json::from_value::<Model>(stored.clone()).unwrap(), model);
    for (path, value) in [
        ("/params/ac_bins", json!(2)),
        ("/params/gamma", json!(99)),
        ("/collection_mean_dc", json!(-1)),
        ("/ac/0/pattern", json!(vec![0; 20])),
        ("/ac/0", stored["ac"][1].clone()),
        ("/dc/0/pattern", json!([0, -1])),
    ] {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(path).unwrap() = value;
        assert!(serde_json::from_value::<Model>(damaged).is_err(), "{path}");
    }
}

#[test]
fn an_object_is_described_as_its_whole_blocks_alone() {
    let (model, mut pixels) = (model(), noise(1));
    pixels.slice_axis_mut(Axis(1), Slice::from(30..)).mapv_inplace(|v| v / 3);
    let labels = Array2::from_shape_fn(pixels.dim(), |(_, x)| match x {
        0..3 => 0,
        3..30 => 1,
        _ => 3,
    });
    let image = Grey::from(pixels.view());
    let rows = model.describe_regions(image, labels.view(), 3).unwrap();
    for (row, columns) in [(0, 4..28), (2, 32..64)] {
        let crop = pixels.slice_axis(Axis(1), Slice::from(columns));
        assert_eq!(rows.row(row).to_vec(), model.describe(crop.into()).unwrap());
    }
    assert_eq!(rows.row(1).to_vec(), [0.0; 140]);

    let error = |labels, count| model.describe_regions(image, labels, count).unwrap_err();
    assert_eq!(error(labels.view(), 2), Error::Label { label: 3, count: 2 });
    assert_eq!(error(labels.view(), usize::MAX), Error::TooManyObjects(usize::MAX));
    assert_eq!(
        error(labels.t(), 3).to_string(),
        "the mask is 42×67 pixels, but its image is 67×42"
    );
}
