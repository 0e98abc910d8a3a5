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
    /// Its stamp is left to whoever reads the file.
    pub entry: Entry,
    pub state: Option<FileState>,
}

/// What a file is recognised by at another path.
#[derive(PartialEq, Eq, Hash)]
enum Content<'a> {
    Hash(Hash),
    /// Length, time and name, for an entry without a hash.
    Likeness(u64, i64, &'a [u8]),
}

pub(crate) fn plan(offers: Vec<Offer>, stored: &[(Id, Entry)], disk: &impl Disk) -> Plan {
    let Merged { mut offers, conflicts, aliases } = merge(offers, stored);
    let presences = locate(&mut offers, stored, disk);
    let mut plan = Plan { conflicts, aliases, ..Plan::default() };

    let is_as_stamped = |(offer, own): &(Offer, Option<usize>)| {
        let known = own.and_then(|at| stored[at].1.stamp).filter(|known| known.hash.is_some());
        known.is_some_and(|known| offer.state.is_some_and(|now| stamp(now, known.hash) == known))
    };
    let gone = Vec::from_iter((0..stored.len()).filter(|&at| presences[at] == Presence::Gone));
    let (untouched, touched): (Vec<_>, Vec<_>) = offers.iter().partition(|it| is_as_stamped(it));
    // Only a file that has the length of a loose entry can be that entry's.
    let loose = touched.iter().filter_map(|(_, own)| *own).chain(gone.iter().copied());
    let lengths: FxHashSet<_> = loose.filter_map(|at| Some(stored[at].1.stamp?.bytes)).collect();
    let files = touched.iter().filter_map(|(offer, _)| Some((offer.input, offer.state?)));
    let hashes = disk.hashes(files.filter(|(_, state)| lengths.contains(&state.bytes)).collect());
    let stamp_of = |offer: &Offer| offer.state.map(|now| stamp(now, hashes.get(&now).copied()));

    for (offer, own) in untouched {
        let own = &stored[own.expect("it has a stamp")];
        plan.keep(offer, own, own.1.stamp);
    }
    let mut changed = Vec::new();
    for (offer, own) in touched {
        match own.map(|at| &stored[at]).filter(|(_, entry)| is_same(entry.stamp, stamp_of(offer))) {
            Some(own) => plan.keep(offer, own, stamp_of(offer)),
            None => changed.push((offer, *own)),
        }
    }

    let mut loose = FxHashMap::<_, VecDeque<usize>>::default();
    for at in changed.iter().filter_map(|(_, own)| *own).chain(gone.iter().copied()) {
        let Entry { origin, stamp, .. } = &stored[at].1;
        if let Some(content) = contents(origin, *stamp).next() {
            loose.entry((content, cut(origin))).or_default().push_back(at);
        }
    }
    let sources = Vec::from_iter(changed.iter().map(|&(offer, _)| {
        let mut contents = contents(&offer.origin, stamp_of(offer));
        contents.find_map(|content| loose.get_mut(&(content, cut(&offer.origin)))?.pop_front())
    }));
    let moved: FxHashSet<_> = sources.iter().flatten().collect();
    for (&(offer, own), source) in changed.iter().zip(&sources) {
        let replaced = own.filter(|at| !moved.contains(at)).map(|at| stored[at].0);
        let Some(source @ (id, entry)) = source.map(|at| &stored[at]) else {
            plan.describe(offer, replaced, own.map(|at| &stored[at].1));
            continue;
        };
        plan.superseded.extend(replaced);
        if entry.stamp.is_some_and(|known| known.hash.is_some()) {
            plan.keep(offer, source, stamp_of(offer));
        } else {
            plan.describe(offer, Some(*id), Some(entry));
        }
    }
    let vanished = gone.iter().filter(|at| !moved.contains(at));
    plan.vanished = vanished.map(|&at| (stored[at].0, stored[at].1.origin.clone())).collect();
    plan.tasks.sort_by_key(|task| task.input);
    plan
}

/// Looks for the files of the entries that no offer names. An offer that reaches such a file by
/// another path becomes that entry's.
fn locate(
    offers: &mut [(Offer, Option<usize>)],
    stored: &[(Id, Entry)],
    disk: &impl Disk,
) -> Vec<Presence> {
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

/// The surest first.
fn contents(origin: &Origin, stamp: Option<Stamp>) -> impl Iterator<Item = Content<'_>> {
    let name = match origin {
        Origin::File { path, .. } => path.rsplit(|&byte| byte == b'/').next().unwrap_or_default(),
        Origin::Memory(_) => &[],
    };
    let likeness = stamp.map(|stamp| Content::Likeness(stamp.bytes, stamp.modified, name));
    stamp.and_then(|stamp| stamp.hash).map(Content::Hash).into_iter().chain(likeness)
}
