//! Files that move, are replaced, are reached twice or are gone.

use micropat::Decision;

use super::*;

const PRUNE: AddOptions = AddOptions { prune: true, refit: false };

fn labels(index: &mut Index) -> Vec<(String, usize)> {
    index.info().unwrap().labels.into_iter().collect()
}

#[test]
fn a_renamed_folder_takes_its_entries_and_their_label_with_it() {
    for descriptor in [GALLERY, WHITENED, PLAIN] {
        let work = Work::new();
        work.draw(0..4, 0..5);
        let mut index = work.index(descriptor);
        add(&mut index, &work.files("images"));
        fs::rename(work.path("images/class02"), work.path("images/carol")).unwrap();
        let done = add(&mut index, &work.files("images"));
        assert_eq!((done.added, done.updated, done.unchanged, done.vanished), (0, 5, 15, 0));
        assert_holds(&mut index, &work.files("images"));

        assert_eq!(index.remove(&[], &["carol".into()]).unwrap(), 5);
        assert_eq!(labels(&mut index), [0, 1, 3].map(|class| (label(class), 5)));
    }
}

#[test]
fn a_file_that_is_replaced_with_its_length_and_time_is_read_again() {
    let work = Work::new();
    let (path, header) = (work.path("a.pgm"), b"P5 48 48 255\n".as_slice());
    let mut index = work.index(PLAIN);
    for (class, expected) in [(0, (1, 0)), (1, (0, 1))] {
        fs::write(&path, [header, waves(class, 0).as_slice().unwrap()].concat()).unwrap();
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        // The clock of a file system ticks every few milliseconds.
        std::thread::sleep(std::time::Duration::from_millis(20));
        let done = add(&mut index, &work.files("a.pgm"));
        assert_eq!((done.added, done.updated), expected);
        assert_holds(&mut index, &work.files("a.pgm"));
    }
}

#[cfg(unix)]
#[test]
fn a_file_counts_once_however_it_is_reached() {
    let work = Work::new();
    work.draw(0..2, 0..2);
    std::os::unix::fs::symlink(work.path("images"), work.path("link")).unwrap();
    std::os::unix::fs::symlink(work.path("images/class00/0.png"), work.path("soft.png")).unwrap();
    fs::hard_link(work.path("images/class01/0.png"), work.path("hard.png")).unwrap();
    let names = ["images", "link", "images/../images", "soft.png", "hard.png"];
    let mut index = work.index(PLAIN);
    assert_eq!(
        add(&mut index, &Collection::open(&names.map(|name| work.path(name))).unwrap()).added,
        4
    );
    for name in names {
        add(&mut index, &work.files(name));
        assert_eq!(labels(&mut index), [0, 1].map(|class| (label(class), 2)), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_gives_way_to_its_file_even_if_it_comes_first() {
    let work = Work::new();
    work.save("all/pine/1.png", waves(0, 0));
    work.save("all/oak/1.png", waves(1, 0));
    std::os::unix::fs::symlink("pine", work.path("all/latest")).unwrap();
    std::os::unix::fs::symlink("../pine/1.png", work.path("all/oak/0.png")).unwrap();
    let (mut index, all) = (work.index(PLAIN), work.files("all"));
    add(&mut index, &all);
    assert_eq!(labels(&mut index), [("oak".into(), 1), ("pine".into(), 1)]);
    let [once] = Collection::without_repeats([&all]);
    let kept = once.chosen().iter().map(|&input| &once.inputs()[input].label);
    assert_eq!(Vec::from_iter(kept), ["oak", "pine"]);
}

#[test]
fn pruning_spares_an_input_that_is_absent() {
    let work = Work::new();
    for (at, name) in ["a/x/1", "a/x/2", "a/y/1", "b/z/1", "b/2"].into_iter().enumerate() {
        work.save(&format!("{name}.png"), waves(at, 0));
    }
    let mut index = work.index(PLAIN);
    let mut prune = |names: &[&str]| {
        let inputs = Vec::from_iter(names.iter().map(|name| work.path(name)));
        let done = index.add(&Collection::open(&inputs).unwrap(), PRUNE).unwrap();
        (done.pruned, done.vanished)
    };
    assert_eq!(prune(&["a", "b"]), (0, 0));
    fs::rename(work.path("b"), work.path("away")).unwrap();
    fs::remove_dir_all(work.path("a/y")).unwrap();
    assert_eq!(prune(&["a", "b"]), (1, 2));
    assert_eq!([prune(&["a"]), prune(&[])], [(0, 2); 2]);

    // What is left where a drive was mounted.
    fs::create_dir(work.path("b")).unwrap();
    fs::write(work.path("b/.DS_Store"), "").unwrap();
    assert_eq!(prune(&["a", "b"]), (0, 2));

    fs::remove_dir_all(work.path("b")).unwrap();
    fs::remove_dir_all(work.path("away/z")).unwrap();
    fs::remove_file(work.path("away/2.png")).unwrap();
    fs::rename(work.path("away"), work.path("b")).unwrap();
    assert_eq!(prune(&["a", "b"]), (2, 0));
}

#[test]
fn pruning_spares_a_drive_inside_another_input_and_files_that_were_named() {
    for first in ["all/drive", "all/drive/1.png"] {
        let work = Work::new();
        work.save("all/1.png", waves(0, 0));
        work.save("all/drive/1.png", waves(1, 0));
        let mut index = work.index(PLAIN);
        add(&mut index, &work.files(first));
        fs::rename(work.path("all/drive"), work.path("away")).unwrap();
        fs::create_dir(work.path("all/drive")).unwrap();
        let later = if first == "all/drive" { "all" } else { "all/1.png" };
        let done = index.add(&work.files(later), PRUNE).unwrap();
        assert_eq!((done.pruned, done.vanished), (0, 1), "{first}");
    }
}

#[test]
fn a_handle_follows_a_file_that_is_replaced() {
    let (work, other) = (Work::new(), Work::new());
    let mut index = work.index(PLAIN);
    add(&mut index, &in_memory(0..1, 0..2));
    assert_holds(&mut index, &in_memory(0..1, 0..2));
    add(&mut other.index(PLAIN), &in_memory(1..2, 0..3));
    fs::rename(other.path("test.index"), work.path("test.index")).unwrap();
    assert_holds(&mut index, &in_memory(1..2, 0..3));
    add(&mut index, &in_memory(2..3, 0..1));
    assert_eq!(labels(&mut index), [(label(1), 3), (label(2), 1)]);
}

#[test]
fn a_flat_image_is_never_named() {
    let flat = |level: u8| {
        Input::image(
            Image::from_grey(Array2::from_elem((SIDE, SIDE), level).view()).unwrap().into_owned(),
            label(0),
        )
    };
    for descriptor in [GALLERY, WHITENED, PLAIN] {
        let work = Work::new();
        let mut index = work.index(descriptor);
        add(&mut index, &in_memory(0..4, 0..4).inputs().iter().cloned().chain([flat(0)]).collect());
        for decision in [Decision::default(), Decision::ClosedSet] {
            let answers = index
                .identify(&[0, 128, 255].map(flat).into_iter().collect(), decision)
                .unwrap()
                .answers;
            assert_eq!(Vec::from_iter(answers.iter().map(|answer| answer.label())), [None; 3]);
        }
    }
}

#[test]
fn reranking_keeps_the_true_distances() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    add(&mut index, &in_memory(0..5, 0..6));
    let [plain, reranked] = [false, true]
        .map(|rerank| index.search(&in_memory(7..8, 0..1), 30, rerank).unwrap().remove(0).hits);
    assert!(plain != reranked && reranked.iter().all(|hit| plain.contains(hit)));
}
