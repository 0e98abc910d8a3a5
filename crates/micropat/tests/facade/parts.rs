//! The same pixels give the same vector, and a file is decoded once for all its parts.

use std::fs;

use micropat::image::Masks;
use micropat::{Collection, Trial, evaluate};
use ndarray::{Array2, s};
use tempfile::tempdir;

use crate::{l1, plain, save, vector, waves};

#[test]
fn a_mask_that_covers_everything_changes_nothing_at_any_size() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for (height, width) in [(40, 40), (400, 500), (520, 361)] {
        let pixels = waves(1, 0, 520).slice_move(s![..height, ..width]);
        save(&path("images/a.png"), &pixels);
        save(&path("masks/a.png"), &Array2::ones((height, width)));
        let images = Collection::open(&[path("images")])
            .unwrap()
            .masked(Masks::open(path("masks")).unwrap());
        for descriptor in ["texture", "lbp:within=30+cdp", "lbp:size=20x30"] {
            assert_eq!(
                plain(descriptor).describe(&images).unwrap().vectors.row(0).to_vec(),
                vector(descriptor, &pixels)
            );
        }
    }
}

#[test]
fn only_the_large_objects_of_a_mask_are_shrunk() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let labels = Array2::from_shape_fn((96, 96), |(y, x)| match (y, x) {
        (..64, ..64) => 1,
        (70..90, 70..90) => 2,
        _ => 0,
    });
    save(&path("images/a.png"), &waves(1, 0, 96));
    save(&path("masks/a.png"), &labels);
    let images =
        Collection::open(&[path("images")]).unwrap().masked(Masks::open(path("masks")).unwrap());
    let [limited, native, halved] = ["lbp:within=32", "lbp", "lbp:pyramid=1"]
        .map(|text| plain(text).describe(&images).unwrap().vectors);
    assert_eq!((limited.row(0), limited.row(1)), (halved.row(0), native.row(1)));
}

#[test]
fn a_large_jpeg_gives_nearly_the_vector_of_its_pixels() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.jpg");
    let (coarse, fine) = (waves(1, 0, 200), waves(2, 0, 64));
    let level =
        |(y, x): (usize, usize)| coarse[[y / 9, x / 9]] / 4 * 3 + fine[[y % 64, x % 64]] / 4;
    save(&path, &Array2::from_shape_fn((1501, 1603), level));
    let decoded = micropat::image::read(&path, Default::default()).unwrap().image;
    for descriptor in ["texture", "lbp:size=64x64", "lbp:within=100", "face"] {
        let from_file = plain(descriptor)
            .describe(&Collection::open(std::slice::from_ref(&path)).unwrap())
            .unwrap()
            .vectors;
        let gap =
            l1(from_file.as_slice().unwrap(), &plain(descriptor).describe_image(&decoded).unwrap());
        assert!(gap < 0.05, "{descriptor}: {gap}");
    }
}

#[test]
fn boxes_of_several_files_come_in_the_order_of_their_list() {
    let folder = tempdir().unwrap();
    let pixels = [waves(0, 0, 60), waves(1, 0, 60)];
    save(&folder.path().join("0.png"), &pixels[0]);
    save(&folder.path().join("1.png"), &pixels[1]);
    let rows =
        String::from_iter((0..40).map(|at| format!("{}.png,{at},0,{},20\n", at % 2, at + 20)));
    fs::write(folder.path().join("list.csv"), format!("path,xmin,ymin,xmax,ymax\n{rows}")).unwrap();
    let described = plain("lbp")
        .describe(&Collection::open(&[folder.path().join("list.csv")]).unwrap())
        .unwrap();
    assert_eq!(described.rows.len(), 40);
    for (at, row) in described.vectors.rows().into_iter().enumerate() {
        assert_eq!(
            row.to_vec(),
            vector("lbp", &pixels[at % 2].slice(s![..20, at..at + 20]).to_owned())
        );
    }
}

#[test]
fn an_evaluation_finds_the_copies_among_its_queries() {
    let folder = tempdir().unwrap();
    for (name, class, number) in
        [("g/a/1", 0, 0), ("g/b/1", 1, 0), ("h/a/1", 0, 1), ("h/b/copy", 1, 0)]
    {
        save(&folder.path().join(format!("{name}.png")), &waves(class, number, 30));
    }
    let [g, h, both] =
        ["g", "h", ""].map(|name| Collection::open(&[folder.path().join(name)]).unwrap());
    let copies = |trial| evaluate(&"lbp".parse().unwrap(), &trial).unwrap().copies;
    assert_eq!(copies(Trial::probes(g, h)), [(1, 1)]);
    assert_eq!(copies(Trial::retrieval(both)), [(1, 3), (3, 1)]);
}
