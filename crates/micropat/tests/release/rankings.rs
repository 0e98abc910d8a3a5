//! Evaluations, and the answers of new indexes.

use micropat::{AddOptions, Index, Trial, evaluate};
use tempfile::TempDir;

use crate::drawing::Depth::Colour;
use crate::drawing::{draw, in_memory};
use crate::records::{FITTED, ROUNDED, check, descriptor};
use crate::words;

/// Every metric and every kind of model, with the number of classes in its gallery. With more of
/// them, the presets have near ties that processors break differently.
const DESCRIPTORS: [(&str, usize, f32); 12] = [
    ("lbp:bins=riu2", 6, ROUNDED),
    ("cdp:bins=16,metric=chi-square", 6, ROUNDED),
    ("ltp:bins=riu2,metric=hellinger", 6, ROUNDED),
    ("clbp:bins=riu2,metric=l2", 6, ROUNDED),
    ("color:metric=cosine", 6, ROUNDED),
    ("dct", 6, ROUNDED),
    ("lbp:bins=u2+pca:dims=6", 6, FITTED),
    ("ltp:bins=u2+whiten:dims=6", 6, FITTED),
    ("lbp:bins=u2+lda:dims=6", 12, FITTED),
    ("texture", 3, FITTED),
    ("face", 6, FITTED),
    ("face-aligned", 3, FITTED),
];

const SIZE: (usize, usize) = (32, 32);

#[test]
fn evaluations_are_as_recorded() {
    for (text, classes, tolerance) in DESCRIPTORS {
        let gallery = in_memory(&draw(Colour, SIZE, 0..classes, 0..3));
        let probes = in_memory(&draw(Colour, SIZE, 0..classes + 1, 3..4));
        let trials = [
            ("retrieval", Trial::retrieval(gallery.clone())),
            ("re-ranked retrieval", Trial::retrieval(gallery.clone()).reranked(true)),
            ("probes", Trial::probes(gallery, probes)),
        ];
        for (name, trial) in &trials {
            let scores = evaluate(&descriptor(text), trial).unwrap().metrics;
            let (rank1, arr, map) = (scores.rank1, scores.arr, scores.map);
            let eer = scores.eer.pairwise.unwrap().rate;
            let nearest = words::line(scores.nearest.iter().map(|it| it.index.to_string()));
            let found = format!("rank1 {rank1:.6} arr {arr:.6} map {map:.6} eer {eer:.6}");
            let found = format!("{found}\nnearest {nearest}");
            check("rankings", &format!("{text}, {name}"), &found, tolerance);
        }
    }
}

#[test]
fn new_indexes_answer_as_recorded() {
    for (text, classes, tolerance) in DESCRIPTORS {
        let gallery = in_memory(&draw(Colour, SIZE, 0..classes, 0..3));
        let queries = in_memory(&draw(Colour, SIZE, classes - 2..classes + 1, 3..4));
        let work = TempDir::new().unwrap();
        let path = work.path().join("new.index");
        let mut index = Index::open_or_create(path, Some(descriptor(text))).unwrap();
        index.add(&gallery, AddOptions::default()).unwrap();
        let answers = words::answers(&mut index, work.path(), &queries);
        // A new index has stricter thresholds than the release had.
        let answers = answers.lines().filter(|line| !line.contains("threshold")).map(String::from);
        check("rankings", &format!("{text}, index"), &words::lines(answers), tolerance);
    }
}
