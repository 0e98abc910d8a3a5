//! The one white of a collection's deep images.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use micropat_image::{Depth, Guess, ReadOptions};
use rayon::prelude::*;

use crate::{Collection, Error, Result, Stage};

/// The pixel value of white in those deep images of a collection that do not state their own.
///
/// It is the first step of the ladder that holds the largest sample of them all, so a dark frame
/// stays dark. 16-bit and float images have other units, so each kind has its own. The white of a
/// kind is open until an image of it has been seen, and then never changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CollectionWhite {
    pub(crate) settled: BTreeMap<Kind, f32>,
    /// Whether each image size is a kind of its own, as some stored recipes require.
    pub(crate) by_size: bool,
}

/// Whether samples are floats, and the width and height if they matter.
pub(crate) type Kind = (bool, Option<[usize; 2]>);

impl CollectionWhite {
    /// The white of images of this depth, once it is settled.
    pub fn of(&self, depth: Depth) -> Option<f32> {
        self.settled.get(&(depth == Depth::F32, None)).copied().filter(|_| depth != Depth::U8)
    }

    /// Whether no deep image has been seen.
    pub fn is_open(&self) -> bool {
        self.settled.is_empty()
    }

    /// Whether both give the same white to every kind of image that both have seen.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self.settled.iter().all(|(kind, ours)| other.settled.get(kind).is_none_or(|it| it == ours))
    }

    /// The white of an image. While that of its kind is open, it is a collection by itself.
    pub(crate) fn for_image(&self, guess: Guess) -> Result<f32> {
        match self.settled.get(&self.kind(guess)).copied().unwrap_or(guess.white) {
            known if known < guess.white => Err(Error::AboveWhite { found: guess.white, known }),
            white => Ok(white),
        }
    }

    /// Settles what is open from these images. Of an 8-bit file only the header is read.
    pub(crate) fn survey(&self, collections: &[&Collection]) -> Result<Self> {
        let mut found = BTreeMap::new();
        for collection in collections {
            for guess in self.evidence(collection)? {
                let white = found.entry(self.kind(guess)).or_insert(guess.white);
                *white = guess.white.max(*white);
            }
        }
        found.extend(&self.settled);
        Ok(Self { settled: found, ..*self })
    }

    fn evidence(&self, collection: &Collection) -> Result<Vec<Guess>> {
        let (observer, inputs) = (collection.observer(), collection.inputs());
        let mut files = HashSet::new();
        let mut chosen = collection.chosen().to_vec();
        chosen.retain(|&input| inputs[input].part_of().is_none_or(|file| files.insert(&file.path)));
        let if_open = |&input: &usize| {
            let depth = (!observer.cancelled()).then(|| inputs[input].source.depth())??;
            (depth != Depth::U8 && self.of(depth).is_none()).then_some((input, depth))
        };
        let deep: Vec<_> = chosen.par_iter().with_min_len(64).filter_map(if_open).collect();
        if !deep.is_empty() {
            observer.begin(Stage::Fitting, deep.len());
        }

        // One bright 16-bit frame settles them all.
        let at_top = AtomicBool::new(false);
        let look = |&(input, depth): &(usize, Depth)| {
            observer.advance();
            if observer.cancelled() || depth == Depth::U16 && at_top.load(Ordering::Relaxed) {
                return None;
            }
            let luma = ReadOptions { colour: false, shrink_to: None };
            let guess = inputs[input].source.read(luma, |image, _| image.evidence()).ok()??;
            let is_top = self.kind(guess) == (false, None) && guess.white == f32::from(u16::MAX);
            at_top.fetch_or(is_top, Ordering::Relaxed);
            Some(guess)
        };
        let guesses = deep.par_iter().filter_map(look).collect();
        if observer.cancelled() { Err(Error::Cancelled) } else { Ok(guesses) }
    }

    fn kind(&self, guess: Guess) -> Kind {
        (guess.float, self.by_size.then_some([guess.size.width, guess.size.height]))
    }
}
