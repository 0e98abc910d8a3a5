//! What the disk says about a collection's files and an index's entries.

use std::io::ErrorKind;

use micropat_describe::Collection;
use micropat_image::FileState;
use micropat_store::Origin;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::paths::{Base, is_url};
use crate::plan::{Disk, Offer, Presence};

pub(crate) struct Files<'a> {
    pub base: &'a Base,
    pub collection: &'a Collection<'a>,
}

impl<'a> Files<'a> {
    /// The chosen inputs. Those in memory are counted on from `numbered`.
    pub fn offers(&self, numbered: &mut u64) -> Vec<Offer<'a>> {
        let (inputs, mut origin_of) = (self.collection.inputs(), self.base.origins());
        let origins = inputs.iter().map(|input| {
            input.entry().map(&mut origin_of).unwrap_or_else(|| {
                *numbered += 1;
                Origin::Memory(*numbered - 1)
            })
        });
        let chosen = self.collection.chosen();
        let is_chosen = |(input, _): &(usize, Origin)| {
            chosen.len() == inputs.len() || chosen.binary_search(input).is_ok()
        };
        // The state is taken before a file is read, so that the next run notices a change in between.
        let offer = |(input, origin): (usize, Origin)| {
            let state = inputs[input].entry().and_then(|file| FileState::of(&file.path).ok());
            Offer {
                input,
                origin,
                state,
                label: &inputs[input].label,
                labelled: inputs[input].is_labelled(),
            }
        };
        let origins = Vec::from_iter(origins.enumerate().filter(is_chosen));
        origins.into_par_iter().with_min_len(256).map(offer).collect()
    }
}

impl Disk for Files<'_> {
    fn presence(&self, origin: &Origin) -> Presence {
        match self.base.path(origin).filter(|path| !is_url(path)).map(|path| FileState::of(&path)) {
            Some(Ok(state)) => Presence::There(state),
            Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => Presence::Gone,
            _ => Presence::Unknown,
        }
    }

    fn is_alias(&self, input: usize) -> bool {
        self.collection.inputs()[input].entry().is_some_and(|file| file.is_alias())
    }

    fn hashes(&self, inputs: Vec<(usize, FileState)>) -> FxHashMap<FileState, [u8; 16]> {
        let files: FxHashMap<_, _> =
            inputs.into_iter().map(|(input, state)| (state, input)).collect();
        let hash = |(state, input): (FileState, usize)| {
            let file = self.collection.inputs()[input].entry();
            let file = file.filter(|_| !self.collection.observer().cancelled())?;
            Some((state, state.content_hash(&file.path)?))
        };
        Vec::from_iter(files).into_par_iter().filter_map(hash).collect()
    }
}
