//! The index files that the release wrote. Each is tried with its source files, and without them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use micropat::{AddOptions, Collection, Decision, Index, Item, Refit};
use tempfile::TempDir;

use crate::drawing::Depth::Grey;
use crate::drawing::{Drawing, draw, in_memory};
use crate::old_indexes::{self, Old, Source};
use crate::records::{ROUNDED, check, descriptor, path};
use crate::words;

/// A copy of an old index, in a folder where its source files belong under `images`.
struct Work {
    old: Old,
    index: Index,
    folder: PathBuf,
    _guard: TempDir,
}

impl Work {
    fn new(old: Old, with_sources: bool) -> Self {
        println!("{}, with its sources: {with_sources}", old.name);
        let guard = TempDir::new().unwrap();
        let folder = guard.path().canonicalize().unwrap();
        fs::copy(path(&format!("indexes/{}.index", old.name)), folder.join("old.index")).unwrap();
        if with_sources {
            old.source.collection(&old.images, &folder.join("images"));
        }
        Self { old, index: Index::open(folder.join("old.index")).unwrap(), folder, _guard: guard }
    }

    fn all() -> impl Iterator<Item = Self> {
        let all = |sources| old_indexes::all().into_iter().map(move |old| Self::new(old, sources));
        all(true).chain(all(false))
    }

    fn named(name: &str) -> Self {
        Self::new(old_indexes::all().into_iter().find(|old| old.name == name).unwrap(), true)
    }

    /// Drawings as the index would take them, but from another folder.
    fn queries(&mut self, drawings: &[Drawing]) -> Collection<'static> {
        let tile = self.index.info().unwrap().tile;
        self.old.source.collection(drawings, &self.folder.join("queries")).tiled(tile)
    }

    fn check_answers(&mut self) {
        let queries = self.queries(&self.old.queries.clone());
        let answers = words::answers(&mut self.index, &self.folder, &queries);
        check("indexes", &format!("{}, answers", self.old.name), &answers, ROUNDED);
    }

    fn items(&mut self) -> Vec<Item> {
        let query = in_memory(&self.old.queries[..1]);
        let hits = self.index.search(&query, usize::MAX, false).unwrap().remove(0).hits;
        hits.into_iter().map(|hit| hit.item).collect()
    }

    fn names<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> BTreeSet<String> {
        items.into_iter().map(|item| words::entry(item, &self.folder)).collect()
    }

    fn entries(&mut self) -> BTreeSet<String> {
        let items = self.items();
        self.names(&items)
    }

    /// The entries that these drawings find at no distance, which may be several for each.
    fn found_by(&mut self, drawings: &[Drawing]) -> BTreeSet<String> {
        if drawings.is_empty() {
            return BTreeSet::new();
        }
        let queries = self.queries(drawings);
        let found = self.index.search(&queries, usize::MAX, false).unwrap();
        let exact = found.iter().flat_map(|found| &found.hits).filter(|hit| hit.distance < 1e-5);
        self.names(exact.map(|hit| &hit.item))
    }

    /// The entries that its own images find. Those that had a second white need not be among them.
    fn found_by_own(&mut self) -> BTreeSet<String> {
        let mut images = self.old.images.clone();
        images.retain(|image| image.depth == self.old.images[0].depth);
        self.found_by(&images)
    }
}

#[test]
fn each_opens_whole_and_answers_as_recorded_without_being_changed() {
    for mut work in Work::all() {
        let (name, file) = (work.old.name, work.folder.join("old.index"));
        let info = work.index.info().unwrap();
        let contents = [
            format!("images {} entries {} dimension {}", info.images, info.entries, info.dimension),
            format!("tile {} found {}", info.tile.unwrap_or(0), work.found_by_own().len()),
            words::line(info.labels.iter().map(|(label, images)| format!("{label} {images}"))),
            words::lines(work.entries()),
        ];
        check("indexes", &format!("{name}, contents"), &words::lines(contents), ROUNDED);
        work.check_answers();
        Index::open_or_create(&file, Some(descriptor(work.old.descriptor))).unwrap();

        drop(work.index);
        let original = fs::read(path(&format!("indexes/{name}.index"))).unwrap();
        assert!(fs::read(file).unwrap() == original, "{name} was changed");
    }
}

#[test]
fn each_grows_and_shrinks_back() {
    for mut work in Work::all() {
        let (entries, found) = (work.entries(), work.found_by_own());
        let labels = work.index.info().unwrap().labels;

        // As many again, so that a refit is due.
        let mut new = [&work.old.images[..], &work.old.queries].concat();
        new.iter_mut().for_each(|drawing| drawing.class += 10);
        work.old.source.add(&mut work.index, &new, &work.folder.join("images"));
        work.index = Index::open(work.folder.join("old.index")).unwrap();
        assert_eq!(work.entries(), &entries | &work.found_by(&new));
        assert!(work.found_by_own().is_superset(&found));

        let mut new_labels = Vec::from_iter(work.index.info().unwrap().labels.into_keys());
        new_labels.retain(|label| !labels.contains_key(label));
        assert!(work.index.remove(&[], &new_labels).unwrap() >= new.len());
        assert_eq!(work.index.info().unwrap().labels, labels);
        assert_eq!(work.entries(), entries);
        assert!(work.found_by_own().is_superset(&found));
    }
}

#[test]
fn each_shrinks() {
    for mut work in Work::all() {
        let (items, found) = (work.items(), work.found_by_own());
        let Item { path, label, .. } = items[0].clone();
        let stays = |item: &&Item| match path {
            Some(_) => item.path != path,
            None => item.label != label,
        };
        let rest = work.names(items.iter().filter(stays));
        match path {
            Some(path) => work.index.remove(&[path], &[]).unwrap(),
            None => work.index.remove(&[], &[label]).unwrap(),
        };
        assert_eq!(work.entries(), rest);
        assert!(work.found_by_own().is_superset(&(&found & &rest)));
    }
}

#[test]
fn indexing_the_same_files_again_changes_no_ranking_and_renews_the_thresholds() {
    for old in old_indexes::all() {
        if matches!(old.source, Source::Memory | Source::Vectors) || old.images.is_empty() {
            continue;
        }
        let mut work = Work::new(old, true);
        let files = work.old.source.collection(&work.old.images, &work.folder.join("images"));
        let queries = work.queries(&work.old.queries.clone());
        let nearest = |index: &mut Index| {
            let found = index.search(&queries, 1, false).unwrap();
            Vec::from_iter(found.into_iter().map(|mut found| found.hits.remove(0).item))
        };
        let (before, recipe) = (nearest(&mut work.index), work.index.info().unwrap().descriptor);
        let done = work.index.add(&files, AddOptions::default()).unwrap();
        assert_eq!((done.added, done.skipped, done.vanished), (0, 0, 0));
        assert_eq!(nearest(&mut work.index), before);
        assert_eq!(work.index.info().unwrap().descriptor, recipe);
        let file = fs::read(work.folder.join("old.index")).unwrap();
        let has_limits = file.windows(8).any(|bytes| bytes == b"by_label");
        assert_eq!(has_limits, work.index.info().unwrap().far.is_some());
    }
}

#[test]
fn a_refit_from_files_or_kept_histograms_gives_a_working_index() {
    for name in ["texture", "face", "dct", "tiled", "boxes", "memory", "memory-gallery", "16-bit"] {
        let mut work = Work::named(name);
        let refit = AddOptions { refit: true, ..AddOptions::default() };
        assert_eq!(work.index.add(&in_memory(&[]), refit).unwrap().refit, Refit::Done);
        assert_eq!(work.found_by_own(), work.entries());
        let queries = work.queries(&work.old.queries.clone());
        assert!(work.index.identify(&queries, Decision::Far(0.2)).unwrap().threshold.is_some());
    }
}

#[test]
fn only_a_forced_refit_from_files_moves_an_index_to_todays_preset() {
    let recipe = |work: &mut Work| work.index.describer().unwrap().descriptor().clone();
    let refit = AddOptions { refit: true, ..AddOptions::default() };
    let mut work = Work::named("texture");
    let more = draw(Grey, (48, 48), 4..8, 0..3);
    work.old.source.add(&mut work.index, &more, &work.folder.join("images"));
    assert_eq!(recipe(&mut work), descriptor("texture"));
    work.index.add(&in_memory(&[]), refit).unwrap();
    assert_eq!(recipe(&mut work), "texture".parse().unwrap());
    assert_eq!(&work.found_by_own() | &work.found_by(&more), work.entries());

    let mut work = Work::named("texture-gone");
    work.index.add(&in_memory(&[]), refit).unwrap();
    assert_eq!(recipe(&mut work), descriptor("texture"));
    work.check_answers();
}

#[test]
fn an_old_gallery_still_answers_to_its_preset() {
    let work = Work::named("face");
    let path = work.folder.join("old.index");
    let mut index = Index::open_or_create(path, Some("face".parse().unwrap())).unwrap();
    assert_eq!(index.info().unwrap().descriptor, descriptor("face"));
}

#[test]
fn labels_from_a_list_outlast_indexing_the_folder() {
    let mut work = Work::named("labels");
    let entries = work.entries();
    let folder = Collection::open(&[work.folder.join("images")]).unwrap();
    work.index.add(&folder, AddOptions::default()).unwrap();
    assert_eq!(work.entries(), entries);
}

#[test]
fn pruning_takes_missing_files_but_no_urls_or_images_from_memory() {
    for (name, pruned, left) in [("texture-gone", 12, 1), ("urls", 0, 12), ("memory", 0, 12)] {
        let mut work = Work::named(name);
        // The files of a folder that is gone or empty may be on a drive that is unplugged.
        let paths = work.items().into_iter().filter_map(|item| item.path);
        for path in paths.filter(|path| path.starts_with(&work.folder)) {
            fs::create_dir_all(path.with_file_name("something else")).unwrap();
        }
        let prune = AddOptions { prune: true, ..AddOptions::default() };
        assert_eq!(work.index.add(&in_memory(&[]), prune).unwrap().pruned, pruned);
        assert_eq!(work.entries().len(), left);
    }
}

#[test]
fn entries_follow_a_folder_that_was_renamed_before_the_first_change() {
    for name in ["texture", "face", "tiled"] {
        let mut work = Work::named(name);
        let (before, first) = (work.index.info().unwrap(), work.items().remove(0));
        let images = work.folder.join("images");
        fs::rename(first.path.unwrap().parent().unwrap(), images.join("renamed")).unwrap();
        let done =
            work.index.add(&Collection::open(&[images]).unwrap(), AddOptions::default()).unwrap();
        assert_eq!((done.added, done.updated, done.vanished), (0, before.labels[&first.label], 0));
        assert_eq!(work.index.info().unwrap().labels["renamed"], done.updated);
    }
}

#[test]
fn an_empty_one_keeps_its_descriptor_and_can_be_filled() {
    let (images, source) = (draw(Grey, (48, 48), 0..2, 0..2), Source::Folder);
    let queries = images.clone();
    let old = Old { name: "empty", descriptor: "lbp:bins=riu2", source, images, queries };
    let mut work = Work::new(old, false);
    assert_eq!(work.index.info().unwrap().images, 0);
    source.add(&mut work.index, &work.old.images, &work.folder.join("images"));
    assert_eq!((work.found_by_own().len(), work.index.info().unwrap().dimension), (4, 10));
}
