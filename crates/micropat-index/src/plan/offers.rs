//! The images that a run offers, each file once however often it is named.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use micropat_image::FileState;
use micropat_store::{Entry, Id, Origin};
use rustc_hash::FxHashMap;

/// One input of a collection.
#[derive(Clone, Debug)]
pub(crate) struct Offer<'a> {
    pub input: usize,
    pub origin: Origin,
    /// That of its file, if it has one that is there.
    pub state: Option<FileState>,
    pub label: &'a str,
    pub labelled: bool,
}

/// The offers that are left once repeats are merged.
#[derive(Default)]
pub(super) struct Merged<'a> {
    /// Each with the position of the stored entry that has its path.
    pub offers: Vec<(Offer<'a>, Option<usize>)>,
    /// Inputs that give a file a second label.
    pub conflicts: Vec<usize>,
    /// Inputs that reach a file a second time, through a folder of another name.
    pub aliases: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    File(FileState, Option<String>),
    Name(Origin),
}

/// A file keeps the path that the index knows it by, or else its own rather than a link's, and the
/// first label that is given for it.
pub(super) fn merge<'a>(
    offers: Vec<Offer<'a>>,
    stored: &[(Id, Entry)],
    is_alias: &dyn Fn(usize) -> bool,
) -> Merged<'a> {
    let by_origin: FxHashMap<_, _> =
        stored.iter().map(|(_, entry)| &entry.origin).zip(0..).collect();
    let mut firsts =
        FxHashMap::<_, usize>::with_capacity_and_hasher(offers.len(), Default::default());
    let (mut merged, mut claims) = (Merged::default(), vec![None; stored.len()]);
    for offer in offers {
        let (own, next) = (by_origin.get(&offer.origin).copied(), merged.offers.len());
        let identity = match offer.state {
            Some(state) => Identity::File(state, cut(&offer.origin).map(Into::into)),
            None => Identity::Name(offer.origin.clone()),
        };
        let earlier = match firsts.entry(identity) {
            // Two entries that have become one file are both kept.
            Occupied(first) => {
                let both_stored = own.is_some() && merged.offers[*first.get()].1.is_some();
                own.and_then(|at: usize| claims[at]).or((!both_stored).then_some(*first.get()))
            }
            Vacant(first) => {
                first.insert(next);
                own.and_then(|at| claims[at])
            }
        };
        own.into_iter().for_each(|at| claims[at] = earlier.or(Some(next)));
        match earlier {
            Some(earlier) => merged.fold_into(earlier, offer, own, is_alias),
            None => merged.offers.push((offer, own)),
        }
    }
    merged
}

impl<'a> Merged<'a> {
    fn fold_into(
        &mut self,
        earlier: usize,
        mut repeat: Offer<'a>,
        own: Option<usize>,
        is_alias: &dyn Fn(usize) -> bool,
    ) {
        let (first, stored) = &mut self.offers[earlier];
        if first.labelled && repeat.labelled && first.label != repeat.label {
            self.conflicts.push(repeat.input);
        }
        let given = [&*first, &repeat].into_iter().find(|it| it.labelled).map(|it| it.label);
        if stored.is_none() && (own.is_some() || is_alias(first.input) && !is_alias(repeat.input)) {
            std::mem::swap(first, &mut repeat);
            *stored = own;
        }
        match given {
            Some(label) => (first.label, first.labelled) = (label, true),
            None if first.label != repeat.label && first.origin != repeat.origin => {
                self.aliases.push(repeat.input)
            }
            None => {}
        }
    }
}

pub(super) fn cut(origin: &Origin) -> Option<&str> {
    match origin {
        Origin::File { cut, .. } => cut.as_deref(),
        Origin::Memory(_) => None,
    }
}
