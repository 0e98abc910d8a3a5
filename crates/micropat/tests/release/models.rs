//! The model files that the release wrote.

use std::fs;

use micropat::Describer;

use crate::drawing::Depth::{self, Colour, Grey, Grey12, Grey16};
use crate::drawing::{draw, in_memory};
use crate::records::{ROUNDED, check, path};
use crate::words;

/// Each file, and the depths that it is applied to.
const MODELS: [(&str, &[Depth]); 7] = [
    ("texture", &[Colour, Grey]),
    ("face", &[Grey]),
    ("dct", &[Grey]),
    // `dct+lbp:bins=riu2+pca:dims=6`
    ("dct-pca", &[Grey]),
    // `lbp:bins=riu2,cell=24`, which learns nothing.
    ("lbp", &[Grey]),
    // `ltp:bins=u2+whiten:dims=8`, fitted on 16-bit frames, whose white a dark frame takes.
    ("16-bit", &[Grey16, Grey12]),
    // `dct:normalize=false`, whose file does not hold the white of its frames.
    ("16-bit-dct", &[Grey16]),
];

#[test]
fn each_gives_the_recorded_vectors_also_when_saved_again() {
    for (name, depths) in MODELS {
        let bytes = fs::read(path(&format!("models/{name}.model"))).unwrap();
        let old = Describer::from_bytes(&bytes).unwrap();
        let saved_again = Describer::from_bytes(&old.to_bytes()).unwrap();
        for &depth in depths {
            let images = in_memory(&draw(depth, (48, 48), 1..3, 7..8));
            let vectors = old.describe(&images).unwrap().vectors;
            let found = format!("{}\n{}", old.metric(), words::rounded(&vectors));
            check("models", &format!("{name} on {depth:?}"), &found, ROUNDED);
            assert_eq!(saved_again.describe(&images).unwrap().vectors, vectors, "{name}");
            assert_eq!(saved_again.metric(), old.metric(), "{name}");
        }
    }
}
