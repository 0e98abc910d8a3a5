//! Deep frames in an index.

use micropat::Refit;
use ndarray::s;

use super::*;

const BRIGHT: u16 = 250;
/// Such a frame stays under 4096.
const DIM: u16 = 15;

fn pixels(class: usize, gain: u16) -> Array2<u16> {
    waves(class, 0).mapv(|level| u16::from(level) * gain + 1)
}

/// The top left corners of some classes' frames.
fn frames(classes: Range<usize>, gain: u16, side: usize) -> Collection<'static> {
    let frame = |class| {
        let image = pixels(class, gain).slice_move(s![..side, ..side]);
        Input::image(Image::from_grey(image.view()).unwrap().into_owned(), label(class))
    };
    classes.map(frame).collect::<Collection>().strict(true)
}

impl Work {
    fn expose(&self, classes: Range<usize>, gain: u16) {
        for class in classes {
            let path = self.path(&format!("images/{}/0.png", label(class)));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let values = pixels(class, gain).into_raw_vec_and_offset().0;
            let image = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(
                SIDE as u32,
                SIDE as u32,
                values,
            );
            image.unwrap().save(path).unwrap();
        }
    }
}

fn distances(index: &mut Index, queries: &Collection) -> Vec<f32> {
    let found = index.search(queries, 99, false).unwrap();
    found.into_iter().flat_map(|one| one.hits).map(|hit| hit.distance).collect()
}

#[test]
fn darker_frames_and_cropped_queries_take_the_white_of_the_index() {
    for descriptor in ["texture:color=true", "intensity:bins=64", "dct:normalize=false"] {
        let [settled, stated] =
            [descriptor, &format!("{descriptor},white=65535")].map(|descriptor| {
                let work = Work::new();
                add(&mut work.index(descriptor), &frames(0..8, BRIGHT, SIDE));
                let mut index = work.index(descriptor);
                add(&mut index, &frames(8..16, DIM, SIDE));
                distances(&mut index, &frames(8..16, DIM, SIDE - 5))
            });
        assert_eq!(settled, stated, "{descriptor}");
    }
}

#[test]
fn the_describer_of_an_index_describes_as_the_index_does() {
    for descriptor in ["texture", "intensity", "dct:normalize=false"] {
        let (work, query) = (Work::new(), frames(0..1, DIM, SIDE - 5));
        let mut index = work.index(descriptor);
        add(&mut index, &frames(0..9, BRIGHT, SIDE));
        let vectors = index.describer().unwrap().describe(&query).unwrap().vectors;
        let hits = index.search_vectors(vectors.view(), 9, false).unwrap();
        assert_eq!(hits[0], index.search(&query, 9, false).unwrap()[0].hits, "{descriptor}");
    }
}

#[test]
fn a_late_dim_frame_fails_no_run_and_its_white_may_then_be_stated() {
    for name in ["face", "dct", "ltp", "intensity"] {
        let work = Work::new();
        work.expose(0..9, BRIGHT);
        work.expose(9..10, DIM);
        assert_eq!(add(&mut work.index(name), &work.files("images")).added, 10);
        let mut index = work.index(&format!("{name}:white=65535"));
        assert_eq!(add(&mut index, &work.files("images")).unchanged, 10);
        let other = format!("{name}:white=4095").parse().ok();
        // `face` corrects the lighting, and so has no use for a white.
        assert_eq!(Index::open_or_create(work.path("test.index"), other).is_ok(), name == "face");
    }
}

#[test]
fn a_frame_above_the_white_is_skipped_until_a_refit() {
    for descriptor in ["intensity", "texture", "ltp:bins=u2+lda"] {
        let (work, fresh) = (Work::new(), Work::new());
        work.expose(0..4, DIM);
        let mut index = work.index(descriptor);
        add(&mut index, &work.files("images"));
        work.expose(4..5, BRIGHT);
        assert_eq!(add(&mut index, &work.files("images")).skipped, 1);
        assert_eq!(index.info().unwrap().white, Some(4095.0));
        let refusal = index.search(&frames(0..1, BRIGHT, SIDE), 1, false).unwrap_err();
        assert!(refusal.to_string().contains("--refit"), "{refusal}");

        let done =
            index.add(&work.files("images"), AddOptions { refit: true, prune: false }).unwrap();
        assert_eq!((done.added, done.refit), (1, Refit::Done));
        let mut other = fresh.index(descriptor);
        add(&mut other, &work.files("images"));
        assert_eq!(
            distances(&mut index, &work.files("images")),
            distances(&mut other, &work.files("images"))
        );
    }
}
