//! Adding, refitting, and what a search then finds.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use micropat::image::Region;
use micropat::index::Error;
use micropat::matching::{Metric, nearest, quantise};
use micropat::{Describer, Observer, Refit, describe};

use super::*;

const PRUNE: AddOptions = AddOptions { prune: true, refit: false };
const REFIT: AddOptions = AddOptions { prune: false, refit: true };

/// Counts the images that are read, and cancels at a limit.
struct Counter(AtomicUsize, usize);

impl Observer for Counter {
    fn advance(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) >= self.1
    }
}

fn counter(limit: usize) -> Arc<Counter> {
    Arc::new(Counter(AtomicUsize::new(0), limit))
}

#[test]
fn a_search_equals_fitting_describing_and_matching_by_hand() {
    let (work, gallery, queries) = (Work::new(), in_memory(0..6, 0..50), in_memory(0..6, 50..52));
    let mut index = work.index(WHITENED);
    add(&mut index, &gallery);

    let describer = Describer::fit(WHITENED.parse().unwrap(), &gallery).unwrap();
    let [ours, theirs] =
        [&queries, &gallery].map(|set| quantise(describer.describe(set).unwrap().vectors.view()));
    let expected = nearest(ours.view(), theirs.view(), 5, Metric::Cosine).unwrap();
    let hits = index.search(&queries, 5, false).unwrap().into_iter().flat_map(|found| found.hits);
    let hits: Vec<_> = hits.map(|hit| (hit.item.number.unwrap(), hit.distance)).collect();
    assert_eq!(hits, Vec::from_iter(expected.indices.into_iter().zip(expected.distances)));
}

#[test]
fn a_rerun_describes_only_what_is_new_or_changed() {
    for descriptor in [WHITENED, PLAIN, "dct"] {
        let work = Work::new();
        work.draw(0..4, 0..5);
        let mut index = work.index(descriptor);
        add(&mut index, &work.files("images"));
        let before = work.bytes();
        assert_eq!(add(&mut index, &work.files("images")).unchanged, 20);
        assert_eq!(work.bytes(), before);

        work.draw(0..1, 5..6);
        work.save("images/class01/0.png", waves(1, 99));
        let read = counter(usize::MAX);
        let done = add(&mut index, &work.files("images").observed(read.clone()));
        assert_eq!(done, Added { added: 1, updated: 1, unchanged: 19, ..Added::default() });
        assert_eq!(read.0.load(Ordering::Relaxed), 2);
        assert_eq!(index.info().unwrap().images, 21);
        assert_holds(&mut index, &work.files("images"));
    }
}

#[test]
fn a_cancelled_run_keeps_its_batches_and_the_next_does_the_rest() {
    let work = Work::new();
    work.draw(0..4, 0..20);
    let mut index = work.index(PLAIN);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let stopped = pool
        .install(|| index.add(&work.files("images").observed(counter(40)), AddOptions::default()));
    assert!(matches!(stopped, Err(Error::Describe(describe::Error::Cancelled))));
    let kept = index.info().unwrap().images;
    assert!((1..=40).contains(&kept));
    let done = add(&mut index, &work.files("images"));
    assert_eq!((done.unchanged, done.added), (kept, 80 - kept));
}

#[test]
fn an_outgrown_model_is_replaced_by_that_of_a_fresh_index() {
    for descriptor in [WHITENED, "dct"] {
        let (grown, fresh) = (Work::new(), Work::new());
        grown.draw(0..1, 0..3);
        let mut index = grown.index(descriptor);
        add(&mut index, &grown.files("images"));
        grown.draw(1..6, 0..3);
        assert_eq!(add(&mut index, &grown.files("images")).refit, Refit::Done);
        assert_holds(&mut index, &grown.files("images"));

        let mut other = fresh.index(descriptor);
        add(&mut other, &grown.files("images"));
        assert_eq!(index.describer().unwrap().to_bytes(), other.describer().unwrap().to_bytes());
    }
}

#[test]
fn images_from_memory_are_refitted_from_what_the_index_kept() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    add(&mut index, &in_memory(0..1, 0..4));
    assert_eq!(add(&mut index, &in_memory(1..6, 0..4)).refit, Refit::Done);
    let all = in_memory(0..6, 0..4);
    let expected = Describer::fit(WHITENED.parse().unwrap(), &all).unwrap();
    assert_eq!(index.describer().unwrap().to_bytes(), expected.to_bytes());
    assert_holds(&mut index, &all);
}

#[test]
fn without_its_sources_an_index_keeps_its_model_and_entries_until_it_is_pruned() {
    let work = Work::new();
    work.draw(0..4, 0..4);
    let mut index = work.index(WHITENED);
    add(&mut index, &work.files("images"));
    let before = work.bytes();

    fs::write(work.path("images/class03/3.png"), "no longer an image").unwrap();
    let done = index.add(&work.files("images"), REFIT).unwrap();
    assert!(matches!(&done.refit, Refit::Postponed(reason) if reason.contains("3.png")));
    assert_eq!(done.skipped, 1);

    fs::remove_dir_all(work.path("images/class03")).unwrap();
    let done = index.add(&work.files("images"), REFIT).unwrap();
    assert!(matches!(done, Added { vanished: 4, refit: Refit::Postponed(_), .. }));
    assert!(index.add(&work.files("mistyped"), PRUNE).is_err());
    assert_eq!(index.info().unwrap().images, 16);
    assert_eq!(work.bytes().len(), before.len());
    assert_holds(&mut index, &work.files("images"));

    assert_eq!(index.add(&work.files("images"), PRUNE).unwrap().pruned, 4);
    assert_eq!(index.add(&work.files("images"), REFIT).unwrap().refit, Refit::Done);
    assert_holds(&mut index, &work.files("images"));
}

#[test]
fn a_folder_moves_with_its_index() {
    let work = Work::new();
    work.save("old/images/a/1.png", waves(0, 0));
    fs::create_dir(work.path("old/out")).unwrap();
    let mut index = Index::open_or_create(work.path("old/out/i"), None).unwrap();
    add(&mut index, &work.files("old/out/../images"));
    drop(index);

    fs::rename(work.path("old"), work.path("new")).unwrap();
    let mut index = Index::open(work.path("new/out/i")).unwrap();
    assert_eq!(
        add(&mut index, &work.files("new/images")),
        Added { unchanged: 1, ..Added::default() }
    );
    assert_holds(&mut index, &work.files("new/images"));
}

#[test]
fn tiles_and_boxes_name_their_regions_and_the_settings_stay() {
    let work = Work::new();
    work.draw(0..2, 0..1);
    fs::write(work.path("tile.csv"), "path,x,y,width,height\nimages/class01/0.png,24,0,24,24")
        .unwrap();
    let mut index = work.index(PLAIN);
    add(&mut index, &work.files("images/class00").tiled(Some(24)));
    add(&mut index, &work.files("images"));
    assert_eq!(index.info().unwrap().entries, 8);

    let found = index.search(&work.files("tile.csv"), 1, true).unwrap().remove(0);
    let region = Some(Region { x: 24, y: 0, width: 24, height: 24 });
    assert_eq!((found.query.region, found.hits[0].item.region), (region, region));
    assert_eq!(found.query.path, found.hits[0].item.path);

    let tiles = index.add(&work.files("images").tiled(Some(16)), AddOptions::default());
    assert!(matches!(tiles, Err(Error::Mismatch { .. })));
    let other = Index::open_or_create(work.path("test.index"), "cdp".parse().ok());
    assert!(matches!(other, Err(Error::Mismatch { .. })));
}

#[test]
fn each_box_of_a_file_is_an_entry_and_a_repeated_one_is_not() {
    let work = Work::new();
    work.save("a.png", waves(0, 0));
    let list =
        "path,label,x,y,width,height\na.png,l,0,0,24,48\na.png,r,24,0,24,48\na.png,l,0,0,24,48";
    fs::write(work.path("list.csv"), list).unwrap();
    let mut index = work.index(PLAIN);
    assert_eq!(add(&mut index, &work.files("list.csv")).added, 2);
    fs::write(work.path("list.csv"), list.replace(",r,", ",right,")).unwrap();
    assert_eq!(add(&mut index, &work.files("list.csv")).updated, 1);
    assert!(index.info().unwrap().labels.into_keys().eq(["l", "right"]));
}

#[test]
fn a_handle_sees_the_commits_of_another_and_equal_hits_come_in_order() {
    let (work, image) = (Work::new(), in_memory(0..1, 0..1));
    let (mut writer, mut reader) = (work.index(PLAIN), work.index(PLAIN));
    assert!(reader.search(&image, 1, false).is_err());
    for count in 1..4 {
        std::thread::scope(|scope| scope.spawn(|| add(&mut writer, &image)).join().unwrap());
        let hits = reader.search(&image, 9, false).unwrap().remove(0).hits;
        assert!(hits.iter().map(|hit| hit.item.number.unwrap()).eq(0..count));
    }
}

#[test]
fn a_probe_that_cannot_be_compared_is_an_error() {
    let work = Work::new();
    let mut index = work.index("lbp:cell=8");
    add(&mut index, &in_memory(0..2, 0..1));
    for side in [1, 24] {
        let pixels = Array2::<u8>::zeros((side, side));
        let probe =
            Collection::from_iter([Input::image(Image::from_grey(pixels.view()).unwrap(), "")]);
        assert!(index.search(&probe, 1, false).is_err());
        assert!(index.add(&probe, AddOptions::default()).is_err());
    }
}

#[test]
fn a_folder_keeps_the_labels_that_a_list_gave() {
    let work = Work::new();
    work.draw(0..1, 0..2);
    let mut index = work.index(PLAIN);
    let list = |label: &str| {
        let rows =
            format!("path,label\nimages/class00/0.png,{label}\nimages/class00/1.png,{label}");
        fs::write(work.path("list.csv"), rows).unwrap();
        work.files("list.csv")
    };
    add(&mut index, &list("oak"));

    work.save("images/class00/1.png", waves(3, 1));
    let done = add(&mut index, &work.files("images"));
    assert_eq!((done.unchanged, done.updated), (1, 1));
    assert!(index.info().unwrap().labels.into_keys().eq(["oak"]));

    assert_eq!(add(&mut index, &list("class00")).updated, 2);
    assert!(index.info().unwrap().labels.into_keys().eq(["class00"]));
}

#[test]
fn a_list_labels_the_folder_that_it_is_given_with() {
    for order in [["images", "list.csv"], ["list.csv", "images"]] {
        let work = Work::new();
        work.draw(0..1, 0..2);
        fs::write(work.path("list.csv"), "path,label\nimages/class00/1.png,oak").unwrap();
        let both = Collection::open(&order.map(|name| work.path(name))).unwrap().strict(true);
        let mut index = work.index(PLAIN);
        assert_eq!(add(&mut index, &both).added, 2);
        assert!(index.info().unwrap().labels.into_keys().eq(["class00", "oak"]));
    }
}

#[test]
fn a_first_run_that_fails_leaves_nothing_and_the_corrected_one_works() {
    let (work, small) = (Work::new(), Array2::<u8>::zeros((24, 24)));
    let odd = Input::image(Image::from_grey(small.view()).unwrap(), "");
    let images: Collection = in_memory(0..2, 0..40).inputs().iter().cloned().chain([odd]).collect();
    let mut index = work.index("lbp:cell=8");
    assert!(index.add(&images, AddOptions::default()).unwrap_err().to_string().contains("size="));
    assert_eq!(fs::read_dir(work.path("")).unwrap().count(), 0);
    assert_eq!(add(&mut work.index("lbp:cell=8,size=48x48"), &images).added, 81);
}

#[test]
fn sqlite_lists_the_images_and_their_labels() {
    let work = Work::new();
    work.draw(0..1, 0..2);
    add(&mut work.index(PLAIN), &work.files("images"));
    let mut store = micropat::store::Store::open(&work.path("test.index")).unwrap();
    let query = "SELECT group_concat(id || ' ' || path || ' ' || label), (SELECT json ->> 'dimension' \
                 FROM settings WHERE name = 'index') FROM images WHERE path LIKE '%.png'";
    let found: (String, i64) =
        store.write().unwrap().connection().query_row(query, [], |row| row.try_into()).unwrap();
    assert_eq!(found, ("1 images/class00/0.png class00,2 images/class00/1.png class00".into(), 59));
}
