//! When a growing index keeps its model, and when it fits another.

use micropat::{Decision, Refit};

use super::*;

fn model(index: &mut Index) -> Vec<u8> {
    index.describer().unwrap().to_bytes()
}

#[test]
fn a_small_batch_refits_only_if_it_is_unlike_the_rest() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    add(&mut index, &in_memory(0..8, 0..20));
    assert_eq!(add(&mut index, &in_memory(0..8, 20..21)).refit, Refit::NotNeeded);
    assert_eq!(add(&mut index, &in_memory(10..11, 0..8)).refit, Refit::Done);

    let other = Work::new();
    let batches = [in_memory(0..8, 0..20), in_memory(0..8, 20..21), in_memory(10..11, 0..8)];
    let all = Collection::from_iter(batches.iter().flat_map(|batch| batch.inputs().to_vec()));
    let mut fresh = other.index(WHITENED);
    add(&mut fresh, &all);
    assert_eq!(model(&mut index), model(&mut fresh));
}

#[test]
fn unlike_images_that_come_one_by_one_add_up() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    add(&mut index, &in_memory(0..8, 0..20));
    let refits = (0..8).map(|at| add(&mut index, &in_memory(10..11, at..at + 1)).refit);
    assert_eq!(refits.filter(|refit| *refit == Refit::Done).count(), 1);
}

#[test]
fn a_large_gallery_takes_an_image_without_a_refit_and_still_forgets_it() {
    let work = Work::new();
    let mut index = work.index(ROBUST_GALLERY);
    add(&mut index, &in_memory(0..16, 0..15));
    let fitted = model(&mut index);
    for image in [in_memory(0..1, 15..16), in_memory(20..21, 0..1)] {
        assert_eq!(add(&mut index, &image).refit, Refit::NotNeeded);
        let answer = &index.identify(&image, Decision::default()).unwrap().answers[0];
        assert_eq!(answer.label(), Some(&answer.query.label[..]));
    }
    assert_eq!(model(&mut index), fitted);

    assert_eq!(index.remove(&[], &[label(20)]).unwrap(), 1);
    assert!(!work.bytes().windows(7).any(|bytes| bytes == label(20).as_bytes()));
    assert_eq!(add(&mut index, &in_memory(0..5, 16..17)).refit, Refit::Done);
}

#[test]
fn neither_a_removal_nor_a_missing_file_hides_an_unlike_batch() {
    let work = Work::new();
    work.draw(0..8, 0..20);
    let mut index = work.index(WHITENED);
    add(&mut index, &work.files("images"));
    index.remove(&[], &[label(7)]).unwrap();
    fs::rename(work.path("images/class00/0.png"), work.path("away.png")).unwrap();
    assert!(matches!(add(&mut index, &in_memory(10..11, 0..10)).refit, Refit::Postponed(_)));
    fs::rename(work.path("away.png"), work.path("images/class00/0.png")).unwrap();
    assert_eq!(add(&mut index, &work.files("images/class00")).refit, Refit::Done);
}

#[test]
fn a_second_label_brings_a_rate() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    add(&mut index, &in_memory(0..1, 0..40));
    assert_eq!(index.info().unwrap().far, None);
    assert_eq!(add(&mut index, &in_memory(1..2, 0..3)).refit, Refit::NotNeeded);
    assert_eq!(index.info().unwrap().far, Some(Decision::DEFAULT_FAR));
}
