//! Identifying, and removing without a trace.

use micropat::index::Error;
use micropat::{Decision, Refit};

use super::*;

#[test]
fn a_stranger_is_unknown_with_its_nearest_label_still_shown() {
    for descriptor in [GALLERY, WHITENED, PLAIN] {
        let work = Work::new();
        let mut index = work.index(descriptor);
        add(&mut index, &in_memory(0..10, 0..6));
        let known = index.identify(&in_memory(0..10, 6..8), Decision::Far(0.1)).unwrap().answers;
        let named = known.iter().filter(|answer| answer.label() == Some(&answer.query.label));
        let named = named.count();
        assert!(named >= 18, "{descriptor}: {named}");

        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let noise = Array2::from_shape_simple_fn((SIDE, SIDE), || rng.random::<u8>());
        let noise =
            Collection::from_iter([Input::image(Image::from_grey(noise.view()).unwrap(), "")]);
        let open = index.identify(&noise, Decision::default()).unwrap();
        let closed = index.identify(&noise, Decision::ClosedSet).unwrap();
        assert_eq!(open.answers[0].label(), None, "{descriptor}");
        assert_eq!(open.answers[0].nearest, closed.answers[0].nearest);
        assert!(closed.answers[0].accepted && closed.threshold.is_none());
    }
}

#[test]
fn a_small_gallery_says_which_rate_it_can_show() {
    let (work, probe) = (Work::new(), in_memory(0..1, 9..10));
    let mut index = work.index(GALLERY);
    let far = |index: &mut Index, far| {
        Ok(index.identify(&probe, Decision::Far(far))?.threshold.unwrap().far)
    };
    add(&mut index, &in_memory(0..1, 0..1));
    assert!(matches!(far(&mut index, 0.01), Err(Error::NoThreshold)));
    add(&mut index, &in_memory(0..1, 1..3));
    assert_eq!(far(&mut index, 0.01).unwrap(), None);
    add(&mut index, &in_memory(1..3, 0..3));
    assert!(far(&mut index, 1e-6).unwrap().unwrap() >= 0.01);
    assert_eq!(index.info().unwrap().far, far(&mut index, Decision::DEFAULT_FAR).unwrap());
    assert_eq!(far(&mut index, 0.5).unwrap(), Some(0.5));
    for bad in [0.0, 1.0, f64::NAN] {
        assert!(matches!(far(&mut index, bad), Err(Error::Far(_))));
    }
}

#[test]
fn two_labels_keep_strangers_out() {
    for descriptor in [GALLERY, ROBUST_GALLERY, WHITENED, PLAIN] {
        let work = Work::new();
        let mut index = work.index(descriptor);
        add(&mut index, &in_memory(0..2, 0..8));
        assert!(named(&mut index, &in_memory(0..2, 8..18)) >= 14, "{descriptor}");
        assert_eq!(named(&mut index, &in_memory(2..9, 0..6)), 0, "{descriptor}");
    }
}

#[test]
fn an_answer_is_accepted_up_to_its_own_threshold_which_follows_the_rate() {
    let work = Work::new();
    let mut index = work.index(ROBUST_GALLERY);
    add(&mut index, &in_memory(0..6, 0..6));
    let [strict, usual, loose] = [0.005, 0.01, 0.2]
        .map(|far| index.identify(&in_memory(0..12, 6..8), Decision::Far(far)).unwrap());
    for (at, answer) in usual.answers.iter().enumerate() {
        let threshold = answer.threshold.unwrap();
        assert_eq!(answer.accepted, answer.nearest.distance <= threshold);
        assert!(threshold <= usual.threshold.unwrap().distance);
        assert!(strict.answers[at].threshold < Some(threshold));
        assert!(Some(threshold) < loose.answers[at].threshold);
    }
    assert!(usual.answers.iter().any(|it| it.threshold != usual.answers[0].threshold));
}

#[test]
fn copies_change_no_threshold() {
    for (descriptor, labels) in [(ROBUST_GALLERY, 5), (PLAIN, 5), (PLAIN, 1)] {
        let [once, thrice] = [1, 3].map(|times| {
            let work = Work::new();
            let mut index = work.index(descriptor);
            (0..times).for_each(|_| _ = add(&mut index, &in_memory(0..labels, 0..5)));
            index.identify(&in_memory(0..8, 5..7), Decision::default()).unwrap().answers
        });
        for (once, thrice) in once.iter().zip(thrice) {
            let ratio = once.threshold.unwrap() / thrice.threshold.unwrap();
            assert!((ratio - 1.0).abs() < 1e-3, "{descriptor}: {ratio}");
        }
    }
}

#[test]
fn a_renamed_label_keeps_its_threshold_and_a_removed_one_leaves_no_name() {
    let work = Work::new();
    work.draw(0..4, 0..8);
    let mut index = work.index(WHITENED);
    let threshold = |index: &mut Index| {
        add(index, &work.files("images"));
        let all = index.identify(&in_memory(3..4, 9..10), Decision::default()).unwrap();
        all.answers[0].threshold.unwrap()
    };
    let before = threshold(&mut index);
    fs::rename(work.path("images/class03"), work.path("images/renamed")).unwrap();
    assert_eq!(threshold(&mut index), before);
    assert_eq!(index.remove(&[], &["renamed".into()]).unwrap(), 8);
    assert!(!work.bytes().windows(7).any(|bytes| bytes == b"renamed"));
}

#[test]
fn one_label_keeps_most_unlike_images_out() {
    let work = Work::new();
    let mut index = work.index("texture");
    add(&mut index, &in_memory(0..1, 0..12));
    assert!(named(&mut index, &in_memory(0..1, 12..32)) >= 10);
    let strangers = named(&mut index, &in_memory(1..11, 0..2));
    assert!(strangers <= 5, "{strangers} of 20");
}

fn named(index: &mut Index, queries: &Collection) -> usize {
    let all = index.identify(queries, Decision::default()).unwrap();
    all.answers.iter().filter(|answer| answer.accepted).count()
}

#[test]
fn a_gallery_follows_every_change_without_its_files() {
    let work = Work::new();
    work.draw(0..10, 0..4);
    let mut index = work.index(GALLERY);
    add(&mut index, &work.files("images"));
    let enrolled = index.describer().unwrap().to_bytes();
    fs::remove_dir_all(work.path("images")).unwrap();

    assert_eq!(add(&mut index, &in_memory(10..11, 0..4)).refit, Refit::Done);
    assert_ne!(index.describer().unwrap().to_bytes(), enrolled);
    assert_eq!(index.remove(&[], &[label(10)]).unwrap(), 4);
    assert_eq!(index.describer().unwrap().to_bytes(), enrolled);
    assert_eq!(
        index
            .remove(&[work.path("images/class03"), work.path("images/class04/1.png")], &[])
            .unwrap(),
        5
    );
}

#[test]
fn no_byte_of_a_removed_label_remains() {
    for descriptor in [GALLERY, ROBUST_GALLERY, PLAIN] {
        let work = Work::new();
        work.draw(0..10, 0..30);
        let mut index = work.index(descriptor);
        for class in 0..10 {
            add(&mut index, &work.files(&format!("images/{}", label(class))));
        }
        let plain = micropat::Describer::new(descriptor.parse().unwrap());
        let histograms = plain.describe(&work.files("images/class04")).unwrap().vectors;
        let start = |row: ndarray::ArrayView1<f32>| {
            row.iter().take(32).flat_map(|value| value.to_le_bytes()).collect()
        };
        let mut traces: Vec<Vec<u8>> = histograms.rows().into_iter().map(start).collect();
        traces.push(label(4).into());
        let present = || {
            let file = work.bytes();
            traces
                .iter()
                .filter(|trace| file.windows(trace.len()).any(|bytes| bytes == *trace))
                .count()
        };
        // A few may straddle two pages.
        assert!(present() > 25);

        assert_eq!(index.remove(&[], &[label(4)]).unwrap(), 30);
        assert_eq!(present(), 0);
        assert_eq!(fs::read_dir(work.path("")).unwrap().count(), 2, "a journal is left");
        let found = index.search(&work.files("images/class04/0.png"), 999, false).unwrap();
        assert_eq!(found[0].hits.len(), 270);
        assert!(found[0].hits.iter().all(|hit| hit.item.label != label(4)));
    }
}

#[test]
fn an_emptied_index_forgets_its_model_and_can_be_filled_again() {
    let work = Work::new();
    let mut index = work.index(WHITENED);
    let unfitted = index.describer().unwrap().to_bytes();
    add(&mut index, &in_memory(0..1, 0..10));
    assert_eq!(index.remove(&["".into()], &[label(1)]).unwrap(), 0);
    assert_eq!(index.remove(&[], &[label(0)]).unwrap(), 10);
    assert_eq!(index.describer().unwrap().to_bytes(), unfitted);
    add(&mut index, &in_memory(1..3, 0..2));
    assert_holds(&mut index, &in_memory(1..3, 0..2));
}
