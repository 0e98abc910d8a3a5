//! Vectors that were computed elsewhere.

use micropat::index::Error;
use micropat::{Decision, Describer};
use ndarray::s;

use super::*;

#[test]
fn batches_of_vectors_give_the_index_that_the_images_would() {
    for descriptor in [WHITENED, PLAIN] {
        let (work, other) = (Work::new(), Work::new());
        work.draw(0..6, 0..50);
        let images = work.files("images");
        let describer = Describer::fit(descriptor.parse().unwrap(), &images).unwrap();
        let vectors = describer.describe(&images).unwrap().vectors;
        let files = images.inputs().iter().map(|input| input.entry().unwrap());
        let (paths, labels): (Vec<_>, Vec<_>) =
            files.map(|file| (file.path.clone(), file.label.clone())).unzip();

        let mut index = work.index(descriptor);
        for rows in [0..100, 0..100, 100..300, 100..300] {
            let batch = vectors.slice(s![rows.clone(), ..]);
            index.add_vectors(&describer, &paths[rows.clone()], &labels[rows], batch).unwrap();
        }
        let mut direct = other.index(descriptor);
        add(&mut direct, &images);
        let queries = in_memory(0..6, 60..61);
        assert_eq!(
            index.search(&queries, 300, false).unwrap(),
            direct.search(&queries, 300, false).unwrap()
        );
        assert_eq!(add(&mut index, &images), Added { unchanged: 300, ..Added::default() });
        assert_eq!(index.identify(&queries, Decision::default()).is_ok(), descriptor == PLAIN);
    }
}

#[test]
fn vectors_that_do_not_belong_are_refused_and_urls_are_kept() {
    let work = Work::new();
    let fit =
        |classes| Describer::fit(WHITENED.parse().unwrap(), &in_memory(classes, 0..8)).unwrap();
    let (describer, mut index) = (fit(0..4), work.index(WHITENED));
    let vector = describer.describe(&in_memory(0..1, 0..1)).unwrap().vectors;
    let url = [PathBuf::from("s3://bucket/1.jpg")];
    let mut send = |describer: &Describer, rows: Array2<f32>| {
        index.add_vectors(describer, &url, &[label(0)], rows.view())
    };
    assert!(matches!(send(&describer, Array2::zeros((1, 3))), Err(Error::VectorLength { .. })));
    send(&describer, vector.clone()).unwrap();
    assert!(matches!(
        send(&describer, Array2::zeros((2, vector.ncols()))),
        Err(Error::VectorCount { .. })
    ));
    assert!(matches!(send(&describer, &vector * f32::NAN), Err(Error::Matching(_))));
    assert!(matches!(send(&fit(1..5), vector.clone()), Err(Error::OtherModel)));

    let pruned = index.add(&Collection::from_iter([]), AddOptions { prune: true, refit: false });
    assert_eq!(pruned.unwrap(), Added::default());
    let hits = index.search_vectors(vector.view(), 5, false).unwrap().remove(0);
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.item.name())), ["s3://bucket/1.jpg"]);
}
