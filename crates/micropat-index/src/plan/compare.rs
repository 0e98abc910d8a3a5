//! Finds the entry of each offer: by its path, else by its file, else by its content.

use std::collections::VecDeque;

use micropat_image::FileState;
use micropat_store::{Entry, Id, Origin, Stamp};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::offers::{Merged, Offer, cut, merge};

type Hash = [u8; 16];

/// What a plan needs to know about files.
pub(crate) trait Disk: Sync {
    fn presence(&self, origin: &Origin) -> Presence;

    /// Whether a symbolic link gives an input another name than its own.
    fn is_alias(&self, _input: usize) -> bool {
        false
    }

    /// The hash of each of these inputs that can be read.
    fn hashes(&self, inputs: Vec<(usize, FileState)>) -> FxHashMap<FileState, Hash>;
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    There(FileState),
    Gone,
    /// It has no file here, or one that cannot be looked at.
    Unknown,
}

/// What must be done for an index to hold what is offered.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Plan {
    /// The images to describe, in input order.
    pub tasks: Vec<Task>,
    /// Entries whose vectors hold, with their new path, label or stamp.
    pub amended: Vec<(Id, Entry)>,
    /// How many of those have a new path or label.
    pub updated: usize,
    /// How many have a new label.
    pub relabelled: usize,
    pub unchanged: usize,
    /// Entries whose file was overwritten by that of another entry.
    pub superseded: Vec<Id>,
    /// Entries whose file is gone.
    pub vanished: Vec<(Id, Origin)>,
    /// Inputs that give a file a second label.
    pub conflicts: Vec<usize>,
    /// Inputs that reach a file a second time, through a folder of another name.
    pub aliases: Vec<usize>,
}

/// An image to describe.
#[derive(Debug, PartialEq)]
pub(crate) struct Task {
    pub input: usize,
    /// The entry that it replaces.
    pub id: Option<Id>,
    /// Its new stamp is left to whoever reads the file.
    pub entry: Entry,
    pub state: Option<FileState>,
}

impl Task {
    /// The hash that its entry has, if the file has not changed since.
    pub fn known_hash(&self) -> Option<Hash> {
        hash_of(self.entry.stamp, self.state)
    }
}

/// An offer, with the position of the entry that has its path or its file.
type Matched<'a> = (Offer<'a>, Option<usize>);

pub(crate) fn plan(offers: Vec<Offer>, stored: &[(Id, Entry)], disk: &impl Disk) -> Plan {
    let Merged { mut offers, conflicts, aliases } =
        merge(offers, stored, &|input| disk.is_alias(input));
    let presences = locate(&mut offers, stored, disk);
    let gone = Vec::from_iter((0..stored.len()).filter(|&at| presences[at] == Presence::Gone));
    let mut plan = Plan { conflicts, aliases, ..Plan::default() };

    let mut touched = Vec::new();
    for matched @ (offer, own) in &offers {
        match own
            .map(|at| &stored[at])
            .filter(|(_, entry)| hash_of(entry.stamp, offer.state).is_some())
        {
            Some(own) => plan.keep(offer, own, own.1.stamp),
            None => touched.push(matched),
        }
    }
    // Only a file that has the length of a loose entry can be that entry's.
    let lengths: FxHashSet<_> =
        loose(&touched, &gone).filter_map(|at| Some(stored[at].1.stamp?.bytes)).collect();
    let files = touched.iter().filter_map(|(offer, _)| Some((offer.input, offer.state?)));
    let hashes = disk.hashes(files.filter(|(_, state)| lengths.contains(&state.bytes)).collect());
    let stamp_of = |offer: &Offer| offer.state.map(|now| stamp(now, hashes.get(&now).copied()));

    let mut changed = Vec::new();
    for matched @ (offer, own) in touched {
        match own.map(|at| &stored[at]).filter(|(_, entry)| is_same(entry.stamp, stamp_of(offer))) {
            Some(own) => plan.keep(offer, own, stamp_of(offer)),
            None => changed.push(matched),
        }
    }
    let sources = sources(&changed, stored, loose(&changed, &gone), stamp_of);
    let moved: FxHashSet<_> = sources.iter().flatten().collect();
    for ((offer, own), source) in changed.into_iter().zip(&sources) {
        let replaced = own.filter(|at| !moved.contains(at)).map(|at| stored[at].0);
        match source {
            Some(at) => {
                plan.superseded.extend(replaced);
                plan.keep(offer, &stored[*at], stamp_of(offer));
            }
            None => plan.describe(offer, replaced, own.map(|at| &stored[at].1)),
        }
    }
    let vanished = gone.iter().filter(|at| !moved.contains(at));
    plan.vanished = vanished.map(|&at| (stored[at].0, stored[at].1.origin.clone())).collect();
    plan.tasks.sort_by_key(|task| task.input);
    plan
}

/// The entries whose content may now be elsewhere: those of these offers, and those that are gone.
fn loose(offers: &[&Matched], gone: &[usize]) -> impl Iterator<Item = usize> {
    offers.iter().filter_map(|(_, own)| *own).chain(gone.iter().copied())
}

/// For each offer, the loose entry that has its content. No entry is given twice.
fn sources(
    offers: &[&Matched],
    stored: &[(Id, Entry)],
    loose: impl Iterator<Item = usize>,
    stamp_of: impl Fn(&Offer) -> Option<Stamp>,
) -> Vec<Option<usize>> {
    let mut by_content = FxHashMap::<_, VecDeque<usize>>::default();
    for at in loose {
        let Entry { origin, stamp, .. } = &stored[at].1;
        if let Some(hash) = stamp.and_then(|stamp| stamp.hash) {
            by_content.entry((hash, cut(origin))).or_default().push_back(at);
        }
    }
    let source = offers.iter().map(|(offer, _)| {
        by_content.get_mut(&(stamp_of(offer)?.hash?, cut(&offer.origin)))?.pop_front()
    });
    source.collect()
}

/// Looks for the files of the entries that no offer names. An offer that reaches such a file by
/// another path becomes that entry's.
fn locate(offers: &mut [Matched], stored: &[(Id, Entry)], disk: &impl Disk) -> Vec<Presence> {
    let mut offered = vec![false; stored.len()];
    for (offer, own) in offers.iter_mut() {
        *own = own.filter(|_| offer.state.is_some());
        own.iter().for_each(|&at| offered[at] = true);
    }
    let look = |((_, entry), offered): (&(Id, Entry), bool)| match offered {
        true => Presence::Unknown,
        false => disk.presence(&entry.origin),
    };
    let presences: Vec<_> = stored.par_iter().zip(offered).with_min_len(256).map(look).collect();

    let files = presences.iter().enumerate().filter_map(|(at, presence)| match presence {
        Presence::There(state) => Some(((*state, cut(&stored[at].1.origin)), at)),
        _ => None,
    });
    let files: FxHashMap<_, _> = files.collect();
    for (offer, own) in offers.iter_mut().filter(|(_, own)| own.is_none()) {
        *own = offer.state.and_then(|state| files.get(&(state, cut(&offer.origin))).copied());
        own.iter().for_each(|&at| offer.origin = stored[at].1.origin.clone());
    }
    presences
}

impl Plan {
    /// The entry's vectors are those of the offer.
    fn keep(&mut self, offer: &Offer, (id, old): &(Id, Entry), stamp: Option<Stamp>) {
        let (label, labelled) = label(offer, Some(old));
        let is_updated = (&offer.origin, label) != (&old.origin, &old.label[..]);
        self.relabelled += usize::from(label != old.label);
        *(if is_updated { &mut self.updated } else { &mut self.unchanged }) += 1;
        if is_updated || (labelled, stamp) != (old.labelled, old.stamp) {
            let origin = offer.origin.clone();
            self.amended.push((*id, Entry { origin, label: label.into(), labelled, stamp }));
        }
    }

    fn describe(&mut self, offer: &Offer, id: Option<Id>, old: Option<&Entry>) {
        let ((label, labelled), origin) = (label(offer, old), offer.origin.clone());
        let entry = Entry { origin, label: label.into(), labelled, stamp: None };
        self.tasks.push(Task { input: offer.input, id, entry, state: offer.state });
    }
}

/// Only a given label replaces a given one. One that came from a folder follows the file.
fn label<'a>(offer: &Offer<'a>, old: Option<&'a Entry>) -> (&'a str, bool) {
    match old.filter(|old| !offer.labelled && (old.labelled || old.origin == offer.origin)) {
        Some(old) => (&old.label, old.labelled),
        None => (offer.label, offer.labelled),
    }
}

pub(crate) fn stamp(state: FileState, hash: Option<Hash>) -> Stamp {
    Stamp { bytes: state.bytes, modified: state.modified, changed: Some(state.changed), hash }
}

/// The hash in a stamp, if the file has not been touched since.
fn hash_of(known: Option<Stamp>, now: Option<FileState>) -> Option<Hash> {
    let known = known?;
    known.hash.filter(|_| now.is_some_and(|now| stamp(now, known.hash) == known))
}

/// Whether a file still has the content that it was stamped with.
fn is_same(known: Option<Stamp>, now: Option<Stamp>) -> bool {
    known.zip(now).is_some_and(|(known, now)| match known.hash {
        Some(hash) => now.hash == Some(hash),
        None => {
            (known.bytes, known.modified) == (now.bytes, now.modified)
                && known.changed.is_none_or(|time| Some(time) == now.changed)
        }
    })
}
