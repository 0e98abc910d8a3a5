use micropat::image::Image;
use micropat::{Collection, Describer, Input, Trial, evaluate, evaluate_with};
use ndarray::{Array2, Array3};

use crate::{collection, fitted, input, plain, waves};

fn relabelled(images: &Collection<'static>, label: impl Fn(usize) -> usize) -> Collection<'static> {
    images
        .inputs()
        .iter()
        .enumerate()
        .map(|(index, input)| Input { label: label(index).to_string(), ..input.clone() })
        .collect()
}

#[test]
fn fitting_helps_on_unseen_images_or_at_least_does_no_harm() {
    let rates = |classes, each| {
        let trial = Trial::probes(collection(classes, 0..each), collection(classes, 10..16));
        [evaluate(&"texture".parse().unwrap(), &trial), evaluate_with(&plain("texture"), &trial)]
            .map(|outcome| outcome.unwrap().metrics.arr)
    };
    for (classes, each) in [(2, 1), (2, 5), (10, 1)] {
        let [with, without] = rates(classes, each);
        assert!(with >= without - 0.01, "{classes}×{each}: {with} against {without}");
    }
    let [with, without] = rates(10, 5);
    assert!(with > without + 0.03, "{with} against {without}");
}

#[test]
fn texture_ignores_labels_and_threads_and_takes_128_bytes() {
    let images = collection(4, 0..4);
    let on = |threads, images: &Collection| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fitted("texture:color=false", images).to_bytes())
    };
    assert!(on(1, &images) == on(3, &relabelled(&images, |index| index % 3)));
    assert_eq!(
        evaluate(&"texture".parse().unwrap(), &Trial::retrieval(images)).unwrap().bytes,
        128
    );
}

#[test]
fn awkward_collections_give_finite_vectors() {
    let colour =
        Array3::from_shape_fn((30, 30, 3), |(y, x, channel)| (y * x * (channel + 1)) as u8);
    let colour = Input::image(Image::from_channels(colour.view(), true).unwrap().into_owned(), "0");
    let collections: [Collection; 5] = [
        (0..20).map(|index| input(&waves(0, 0, 30), index / 2)).collect(),
        (0..20).map(|index| input(&Array2::zeros((30, 30)), index / 2)).collect(),
        (0..20)
            .map(|index| input(&Array2::from_elem((30, 30), index as u8 * 12), index / 2))
            .collect(),
        (0..10)
            .map(|index| input(&waves(index, 0, 12 + index * 9), index))
            .chain([colour])
            .collect(),
        collection(2, 0..1),
    ];
    for images in &collections {
        for descriptor in ["texture:rotation=any", "face", "dct+pca"] {
            let describer = fitted(descriptor, images);
            for images in [images, &collection(2, 0..1)] {
                assert!(
                    describer
                        .describe(images)
                        .unwrap()
                        .vectors
                        .iter()
                        .all(|value| value.is_finite())
                );
            }
        }
    }
}

#[test]
fn lda_is_used_only_where_labels_show_that_it_helps() {
    let uses_lda = |images: &Collection| {
        fitted("lbp:bins=u2+intensity+lda:dims=16", images)
            .describe(images)
            .unwrap()
            .vectors
            .ncols()
            == 16
    };
    for people in [1, 2, 3, 5] {
        assert!(!uses_lda(&collection(people, 0..8)));
    }
    assert!(!uses_lda(&collection(12, 0..1)));
    assert!(uses_lda(&collection(12, 0..6)));
    // Labels that are each a near-duplicate pair are already perfectly apart.
    let brightness = |index: usize| {
        input(&waves(0, index / 2, 40).mapv(|v| v / 8 + (index / 2) as u8 * 16), index / 2)
    };
    assert!(!uses_lda(&(0..24).map(brightness).collect()));
}

#[test]
fn a_quarter_turn_hardly_changes_the_rotation_invariant_preset() {
    let pixels = waves(1, 0, 64);
    let turned = Array2::from_shape_fn((64, 64), |(y, x)| pixels[[x, 63 - y]]);
    let gap = |descriptor| {
        let [a, b] = [&pixels, &turned].map(|pixels| {
            plain(descriptor).describe_image(&Image::from_grey(pixels.view()).unwrap()).unwrap()
        });
        a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>()
    };
    // Only the energy map differs, whose cells then lie a pixel off.
    let [any, fixed] = ["texture:rotation=any", "texture"].map(gap);
    assert!(any < fixed / 5.0, "{any} against {fixed}");
}

#[test]
fn a_saved_model_gives_the_same_vectors_and_a_damaged_one_an_error() {
    let images = collection(3, 0..4);
    let describer = fitted("lbp:bins=riu2+dct:ac-bins=5,dc-bins=5+whiten:dims=3", &images);
    let bytes = describer.to_bytes();
    assert_eq!(
        Describer::from_bytes(&bytes).unwrap().describe(&images).unwrap().vectors,
        describer.describe(&images).unwrap().vectors
    );

    for at in 0..bytes.len() {
        assert!(Describer::from_bytes(&bytes[..at]).is_err());
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x11;
        assert!(Describer::from_bytes(&damaged).is_err(), "byte {at}");
    }
}

#[test]
fn retrieval_never_scores_lda_on_the_labels_that_it_learned() {
    let (images, descriptor) = (collection(12, 0..6), "lbp:bins=u2+intensity+lda:dims=16");
    assert_eq!(fitted(descriptor, &images).describe(&images).unwrap().vectors.ncols(), 16);
    assert_eq!(
        evaluate(&descriptor.parse().unwrap(), &Trial::retrieval(images)).unwrap().dimension,
        59 + 32
    );
}

#[test]
fn whitening_does_not_depend_on_the_order_of_terms() {
    let trial = Trial::retrieval(collection(6, 0..4));
    let [a, b] = ["lbp:size=16x16+cdp+whiten", "cdp+lbp:size=16x16+whiten"]
        .map(|text| evaluate(&text.parse().unwrap(), &trial).unwrap().metrics.map);
    approx::assert_abs_diff_eq!(a, b, epsilon = 0.01);
}
