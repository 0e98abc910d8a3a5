use micropat_image::{FileId, FileState};
use micropat_store::{Entry, Id, Origin};
use rustc_hash::FxHashMap;

use super::{Disk, Offer, Plan, Presence, plan, stamp};

/// Paths, each with the number of its file and that file's content. All have one length and time.
struct Files(&'static [(&'static str, u64, u8)]);

const BEFORE: Files = Files(&[("oak/1", 1, b'x'), ("oak/2", 2, b'y')]);

fn origin(path: &str) -> Origin {
    Origin::File { path: path.into(), cut: None }
}

fn state(file: u64, content: u8) -> FileState {
    FileState { id: FileId::new_inode(0, file), bytes: 9, modified: 0, changed: content.into() }
}

impl Disk for Files {
    fn presence(&self, wanted: &Origin) -> Presence {
        let file = self.0.iter().find(|(path, ..)| origin(path) == *wanted);
        file.map_or(Presence::Gone, |&(_, file, content)| Presence::There(state(file, content)))
    }

    fn hashes(&self, inputs: Vec<(usize, FileState)>) -> FxHashMap<FileState, [u8; 16]> {
        inputs.into_iter().map(|(_, state)| (state, [state.changed as u8; 16])).collect()
    }
}

impl Files {
    fn offers(&self) -> Vec<Offer<'static>> {
        let offer = |(input, &(path, file, content)): (usize, &(&'static str, u64, u8))| {
            let (label, state) = (&path[..3], Some(state(file, content)));
            Offer { input, origin: origin(path), state, label, labelled: false }
        };
        self.0.iter().enumerate().map(offer).collect()
    }

    fn stored(&self) -> Vec<(Id, Entry)> {
        let entry = |Offer { origin, state, label, labelled, .. }| {
            let stamp = state.map(|state: FileState| stamp(state, Some([state.changed as u8; 16])));
            Entry { origin, label: label.into(), labelled, stamp }
        };
        (1..).zip(self.offers().into_iter().map(entry)).collect()
    }

    fn plan(&self) -> Plan {
        plan(self.offers(), &BEFORE.stored(), self)
    }
}

fn amended(plan: &Plan) -> Vec<(Id, Origin, &str)> {
    plan.amended.iter().map(|(id, entry)| (*id, entry.origin.clone(), &entry.label[..])).collect()
}

fn tasks(plan: &Plan) -> Vec<(usize, Option<Id>)> {
    plan.tasks.iter().map(|task| (task.input, task.id)).collect()
}

#[test]
fn an_unchanged_rerun_reads_no_file() {
    struct Closed;
    impl Disk for Closed {
        fn presence(&self, _: &Origin) -> Presence {
            panic!("every entry was offered")
        }
        fn hashes(&self, inputs: Vec<(usize, FileState)>) -> FxHashMap<FileState, [u8; 16]> {
            assert_eq!(inputs, []);
            FxHashMap::default()
        }
    }
    assert_eq!(
        plan(BEFORE.offers(), &BEFORE.stored(), &Closed),
        Plan { unchanged: 2, ..Plan::default() }
    );
}

#[test]
fn a_replaced_file_is_described_again_and_a_copy_is_new() {
    let plan = Files(&[("oak/1", 1, b'z'), ("oak/2", 2, b'y'), ("elm/2", 3, b'y')]).plan();
    assert_eq!(tasks(&plan), [(0, Some(1)), (2, None)]);
}

#[test]
fn an_entry_follows_its_file_and_keeps_only_a_given_label() {
    let (now, mut stored) = (Files(&[("elm/a", 7, b'x'), ("elm/b", 8, b'y')]), BEFORE.stored());
    stored[1].1.labelled = true;
    let plan = plan(now.offers(), &stored, &now);
    assert_eq!(amended(&plan), [(1, origin("elm/a"), "elm"), (2, origin("elm/b"), "oak")]);
    assert_eq!((plan.updated, plan.relabelled, plan.tasks, plan.vanished), (2, 1, vec![], vec![]));
}

#[test]
fn files_may_change_places_or_overwrite_each_other() {
    let swapped = Files(&[("oak/1", 2, b'y'), ("oak/2", 1, b'x')]).plan();
    assert_eq!(amended(&swapped), [(2, origin("oak/1"), "oak"), (1, origin("oak/2"), "oak")]);
    assert_eq!((swapped.tasks, swapped.superseded), (vec![], vec![]));

    let overwritten = Files(&[("oak/2", 1, b'x')]).plan();
    assert_eq!(amended(&overwritten), [(1, origin("oak/2"), "oak")]);
    assert_eq!((overwritten.superseded, overwritten.vanished), (vec![2], vec![]));
}

#[test]
fn a_file_counts_once_under_the_path_that_the_index_knows() {
    let now = Files(&[("elm/link", 1, b'x'), ("oak/1", 1, b'x'), ("oak/2", 2, b'y')]);
    assert_eq!(now.plan(), Plan { unchanged: 2, aliases: vec![0], ..Plan::default() });
    let only_link = plan(now.offers()[..1].into(), &BEFORE.stored(), &now);
    assert_eq!(only_link, Plan { unchanged: 1, ..Plan::default() });
    assert_eq!(tasks(&plan(now.offers(), &[], &now)), [(0, None), (2, None)]);
}

#[test]
fn an_entry_without_a_hash_gets_one() {
    let mut stored = BEFORE.stored();
    stored.iter_mut().flat_map(|(_, entry)| &mut entry.stamp).for_each(|stamp| stamp.hash = None);
    let plan = plan(BEFORE.offers(), &stored, &BEFORE);
    assert_eq!(plan, Plan { unchanged: 2, amended: BEFORE.stored(), ..Plan::default() });
}
