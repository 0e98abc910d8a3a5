use micropat::{AddOptions, Collection, Decision, Index};
use ndarray::{Array2, s};
use tempfile::TempDir;

use crate::{collection, input, l1, plain, save, vector, waves};

fn barred(pixels: &Array2<u8>, bar: usize) -> Array2<u8> {
    let mut all = Array2::zeros((pixels.nrows() + 2 * bar, pixels.ncols()));
    all.slice_mut(s![bar..bar + pixels.nrows(), ..]).assign(pixels);
    all
}

#[test]
fn bars_change_nothing_whether_or_not_the_picture_is_shrunk() {
    let pixels = waves(1, 0, 96);
    for descriptor in ["texture", "texture:within=60", "texture:within=40"] {
        assert_eq!(vector(descriptor, &barred(&pixels, 20)), vector(descriptor, &pixels));
    }
    // Here the bars lengthen the shorter side, so far that blocks would be taken.
    let wide = pixels.slice(s![..60, ..]).to_owned();
    assert_eq!(vector("texture:within=40", &barred(&wide, 14)), vector("texture:within=40", &wide));
    assert_ne!(vector("lbp:within=200", &barred(&pixels, 20)), vector("lbp:within=200", &pixels));
}

#[test]
fn altered_copies_find_their_picture_in_an_index_that_grows_from_two() {
    type Alter = fn(&Array2<u8>) -> Array2<u8>;
    let alterations: [Alter; 4] = [
        |pixels| pixels.mapv(|value| value / 2),
        |pixels| pixels.slice(s![30..80, 10..60]).to_owned(),
        |pixels| {
            Array2::from_shape_fn((96, 95), |(y, x)| pixels[[y, x]].midpoint(pixels[[y, x + 1]]))
        },
        |pixels| barred(&pixels.mapv(|value| value.saturating_add(20)), 12),
    ];
    let work = TempDir::new().unwrap();
    let mut index = Index::open_or_create(work.path().join("a.index"), None).unwrap();
    let library = Vec::from_iter((0..6).map(|class| waves(class, 0, 96)));
    for (class, pixels) in library.iter().enumerate() {
        index.add(&Collection::from_iter([input(pixels, class)]), AddOptions::default()).unwrap();
        for (kind, alter) in alterations.iter().enumerate() {
            let queries: Collection =
                library[..=class].iter().map(|it| input(&alter(it), 0)).collect();
            for (own, found) in index.search(&queries, 1, false).unwrap().iter().enumerate() {
                assert_eq!(
                    found.hits[0].item.label,
                    own.to_string(),
                    "kind {kind} among {}",
                    class + 1
                );
            }
        }
    }
}

#[test]
fn a_letterboxed_jpeg_is_described_at_the_scale_of_its_picture() {
    let (work, picture) = (TempDir::new().unwrap(), waves(1, 0, 800));
    let picture = picture.slice(s![..528, ..]).to_owned();
    save(&work.path().join("barred.jpg"), &barred(&picture, 96));
    save(&work.path().join("plain.jpg"), &picture);
    let files = Collection::open(&[work.path().into()]).unwrap();
    let rows = plain("texture").describe(&files).unwrap().vectors;
    assert!(l1(&rows.row(0).to_vec(), &rows.row(1).to_vec()) < 0.01);
}

#[test]
fn a_handful_of_images_does_not_take_strangers_for_its_own() {
    for (labels, each) in [(1, 2), (1, 6), (2, 3)] {
        let work = TempDir::new().unwrap();
        let mut index = Index::open_or_create(work.path().join("a.index"), None).unwrap();
        index.add(&collection(labels, 0..each), AddOptions::default()).unwrap();
        let strangers: Collection =
            (2..6).map(|class| input(&waves(class, 0, 40), class)).collect();
        let answers = index.identify(&strangers, Decision::default()).unwrap().answers;
        assert!(answers.iter().all(|answer| !answer.accepted), "{labels}×{each}");
    }
}
