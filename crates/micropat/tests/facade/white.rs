//! One white for a collection of deep images.

use micropat::image::Image;
use micropat::{Collection, Describer, Input, Trial, evaluate};
use ndarray::Array2;

use crate::{fitted, input, plain, waves};

const BRIGHT: u16 = 250;
/// Such a frame stays under 4096.
const DIM: u16 = 15;

fn frame(class: usize, side: usize, gain: u16) -> Input<'static> {
    let pixels = waves(class, 0, side).mapv(|level| u16::from(level) * gain + 1);
    Input::image(Image::from_grey(pixels.view()).unwrap().into_owned(), class.to_string())
}

/// Each frame has a size of its own.
fn frames(gains: &[u16]) -> Collection<'static> {
    gains.iter().enumerate().map(|(at, &gain)| frame(at % 3, 40 + at, gain)).collect()
}

fn rows(describer: &Describer, images: &Collection) -> Array2<f32> {
    describer.describe(&images.clone().strict(true)).unwrap().vectors
}

#[test]
fn frames_of_any_sizes_share_the_white_of_the_brightest() {
    for name in ["texture", "ltp", "intensity"] {
        for (gains, white, wrong) in [([DIM, 1, BRIGHT], 65535, 4095), ([1, DIM, DIM], 4095, 65535)]
        {
            let stated = |white| rows(&plain(&format!("{name}:white={white}")), &frames(&gains));
            assert_eq!(rows(&plain(name), &frames(&gains)), stated(white), "{name}");
            assert_ne!(stated(white), stated(wrong), "{name}");
        }
    }
}

#[test]
fn an_8_bit_image_among_deep_ones_keeps_its_own_white() {
    let shallow = input(&waves(0, 0, 40), 0);
    let mixed =
        rows(&plain("intensity"), &Collection::from_iter([shallow.clone(), frame(0, 40, BRIGHT)]));
    assert_eq!(mixed.row(0), rows(&plain("intensity"), &Collection::from_iter([shallow])).row(0));
}

#[test]
fn each_frame_can_be_judged_alone() {
    let both = Collection::from_iter([frame(0, 40, 256), frame(0, 40, 16)]);
    let each = rows(&plain("intensity:white=each"), &both);
    assert_eq!(each.row(0), each.row(1));
}

#[test]
fn every_saved_model_keeps_its_white() {
    let (bright, dim) = (frames(&[BRIGHT; 9]), Collection::from_iter([frame(0, 64, DIM)]));
    for descriptor in ["texture:color=true", "dct:normalize=false", "dct:normalize=true", "ltp:p=8"]
    {
        let saved = Describer::from_bytes(&fitted(descriptor, &bright).to_bytes()).unwrap();
        let stated = fitted(&format!("{descriptor},white=65535"), &bright);
        assert_eq!(rows(&saved, &dim), rows(&stated, &dim), "{descriptor}");
        assert_eq!(rows(&saved, &frames(&[BRIGHT, DIM])), rows(&stated, &frames(&[BRIGHT, DIM])));
    }
}

#[test]
fn gallery_and_probes_share_one_white() {
    let trial = Trial::probes(frames(&[DIM; 6]), frames(&[DIM, BRIGHT, DIM]));
    let [settled, stated] = ["intensity", "intensity:white=65535"]
        .map(|text| evaluate(&text.parse().unwrap(), &trial).unwrap().metrics.nearest);
    assert_eq!((settled.len(), settled), (3, stated));
}
