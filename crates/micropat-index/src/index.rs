//! The calls that an index answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use micropat_describe::{self as describe, Collection, Describer, Descriptor};
use micropat_image::{Depth, FileState};
use micropat_store::{self as store, Store};
use ndarray::ArrayView2;

use crate::file::File;
use crate::query::{Judge, item, rank};
use crate::session::{Session, require_descriptor};
use crate::settings::Settings;
use crate::{
    AddOptions, Added, Answer, Decision, Error, Found, Hit, Identified, Info, Result, add, import,
    remove,
};

/// Images, their vectors and the model that made those, in one file.
///
/// Every change is a transaction, so a failure or a kill loses nothing that was committed. Any
/// number of handles and processes can read while one writes. A handle keeps the vectors in memory
/// from its first query, and loads them again when another has changed the file.
#[derive(Debug)]
pub struct Index {
    /// As the caller gave it, for messages.
    name: PathBuf,
    path: PathBuf,
    file: Option<File>,
    /// The descriptor of a file that this handle has made, until the first images are in it.
    unproven: Option<Descriptor>,
}

impl Index {
    /// Opens an index that exists.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut index = Self::at(path.as_ref(), None);
        index.with_file(|_, _| Ok(()))?;
        Ok(index)
    }

    /// Opens an index, or makes an empty one. `None` stands for the descriptor that the index has,
    /// or for [`Descriptor::DEFAULT`] in a new one; any other than it has is an error.
    pub fn open_or_create(path: impl AsRef<Path>, descriptor: Option<Descriptor>) -> Result<Self> {
        let first = descriptor.clone().map_or_else(|| Descriptor::DEFAULT.parse(), Ok)?;
        let mut index = Self::at(path.as_ref(), Some(first));
        index.with_file(|_, _| Ok(()))?;
        if let Some(asked) = descriptor {
            require_descriptor(&index.describer()?, &asked)?;
        }
        Ok(index)
    }

    /// Describes the images that are new or have changed, and commits them in batches: after an
    /// interruption, the same call carries on where it stopped.
    ///
    /// A file counts once however it is reached, and its entry follows it when it moves. Each box of
    /// a file is an image, and one in memory is always new. A folder's name never replaces a label
    /// that was given. The first call sets the tile size for good. The model is fitted then, and
    /// again when the collection has outgrown it or the new images are unlike the old.
    ///
    /// If the first call on a new index fails because of its images, the file is deleted, so that
    /// another descriptor can be tried.
    pub fn add(&mut self, collection: &Collection, options: AddOptions) -> Result<Added> {
        let mut was_empty = false;
        let done = self.with_file(|file, path| {
            let own = file.state;
            file.change(path, |session| {
                was_empty = session.is_empty();
                add::add(session, collection, options, own)
            })
        });
        let is_in_vain = match &done {
            Err(Error::Describe(cause)) => !matches!(cause, describe::Error::Cancelled),
            Err(cause) => matches!(cause, Error::Masks),
            Ok(done) => done.added == 0,
        };
        if was_empty && is_in_vain && self.unproven.is_some() {
            // Under the lock, so that no other writer is left with a file that has no name. Windows
            // deletes a file only once it is closed.
            let delete = || std::fs::remove_file(&self.path).is_ok();
            let is_open = self
                .file
                .take()
                .is_some_and(|mut file| file.store.write().is_ok_and(|_lock| !delete()));
            if is_open {
                delete();
            }
        } else {
            self.unproven = None;
        }
        done
    }

    /// Adds one batch of vectors that `describer` made elsewhere, a row for each whole image, in
    /// one transaction. Entries of the same paths are replaced, so a batch may be sent again.
    ///
    /// An empty index adopts the describer, and any other must have it already. A path need not
    /// exist here, and may be a URL. A fitted model brings no threshold for
    /// [`identify`](Self::identify); a refit makes one.
    pub fn add_vectors(
        &mut self,
        describer: &Describer,
        paths: &[PathBuf],
        labels: &[String],
        vectors: ArrayView2<f32>,
    ) -> Result<()> {
        self.change(|session| import::import(session, describer, paths, labels, vectors))
    }

    /// Removes the images that are, or lie under, one of `paths`, and those with one of `labels`.
    /// The files need not exist. Tells how many images went. If some names match and others do
    /// not, nothing is removed.
    ///
    /// A gallery is fitted again in the same transaction, and the file is then rewritten, so that
    /// no byte of their names or vectors remains in it.
    pub fn remove(&mut self, paths: &[PathBuf], labels: &[String]) -> Result<usize> {
        self.change(|session| remove::remove(session, paths, labels))
    }

    /// The `k` nearest entries of each query that can be read, found exactly, and with `rerank`
    /// improved by [diffusion](micropat_match::nearest_reranked).
    ///
    /// Queries are not cut into the index's tiles unless their collection is tiled too.
    pub fn search(&mut self, queries: &Collection, k: usize, rerank: bool) -> Result<Vec<Found>> {
        let (rows, hits) =
            self.with_file(|file, _| file.query(|snapshot| rank(snapshot, queries, k, rerank)))?;
        Ok(rows
            .into_iter()
            .zip(hits)
            .map(|(row, hits)| Found { query: item(queries, row), hits })
            .collect())
    }

    /// As [`search`](Self::search), for rows that the index's [describer](Self::describer) made.
    pub fn search_vectors(
        &mut self,
        queries: ArrayView2<f32>,
        k: usize,
        rerank: bool,
    ) -> Result<Vec<Vec<Hit>>> {
        let ((), hits) = self.with_file(|file, _| {
            file.query(|snapshot| {
                let queries =
                    import::checked(&snapshot.describer, snapshot.settings.dimension, queries)?;
                Ok(((), snapshot.nearest(&queries, k, rerank)?))
            })
        })?;
        Ok(hits)
    }

    /// The label of each query that can be read, or that it is unknown. A flat image is always unknown.
    pub fn identify(&mut self, queries: &Collection, decision: Decision) -> Result<Identified> {
        let ((judge, rows), hits) = self.with_file(|file, _| {
            file.query(|snapshot| {
                let judge = decision.judge(snapshot)?;
                rank(snapshot, queries, 1, false).map(|(rows, rankings)| ((judge, rows), rankings))
            })
        })?;
        let answers = rows.into_iter().zip(hits.into_iter().flatten()).map(|(row, nearest)| {
            let threshold = judge.as_ref().map(|judge| judge.limit(&nearest.item.label));
            let accepted = !row.flat && threshold.is_none_or(|most| nearest.distance <= most);
            Answer { query: item(queries, row), nearest, threshold, accepted }
        });
        Ok(Identified {
            answers: answers.collect(),
            threshold: judge.as_ref().map(Judge::threshold),
        })
    }

    /// The model that made the vectors. It describes an image as the index does.
    pub fn describer(&mut self) -> Result<Describer> {
        self.with_file(|file, _| Ok(Describer::from_bytes(&file.store.read()?.model()?)?))
    }

    /// What the index holds. This checks the whole file.
    pub fn info(&mut self) -> Result<Info> {
        self.with_file(|file, _| {
            let (format_version, file) = (file.store.version()?, file.store.read()?);
            file.verify()?;
            let (describer, Settings { dimension, tile, calibration, .. }) =
                (Describer::from_bytes(&file.model()?)?, file.settings()?);
            let mut labels = BTreeMap::new();
            file.for_each_entry(|_, entry| *labels.entry(entry.label).or_default() += 1)?;
            let store::Contents { images, vectors: entries, .. } = file.contents();
            let mut whites = [Depth::U16, Depth::F32]
                .into_iter()
                .filter_map(|it| describer.recipe().white().of(it));
            let (white, float_white, descriptor) =
                (whites.next(), whites.next(), describer.descriptor().clone());
            Ok(Info {
                images,
                entries,
                labels,
                descriptor,
                dimension,
                tile,
                far: calibration.and_then(|it| it.threshold(Decision::DEFAULT_FAR, entries).far),
                white,
                float_white,
                format_version,
            })
        })
    }

    fn at(name: &Path, unproven: Option<Descriptor>) -> Self {
        let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
        Self { name: name.into(), path, file: None, unproven }
    }

    fn change<T>(&mut self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        self.with_file(|file, path| file.change(path, work))
    }

    /// Works on the file that is at the path now.
    fn with_file<T>(&mut self, work: impl FnOnce(&mut File, &Path) -> Result<T>) -> Result<T> {
        let current = self
            .file
            .take()
            .filter(|file| FileState::of(&self.path).is_ok_and(|now| now == file.state));
        let file = current.map_or_else(|| self.reopen(), Ok);
        file.and_then(|file| work(self.file.insert(file), &self.path))
            .map_err(|cause| cause.in_file(&self.name))
    }

    fn reopen(&mut self) -> Result<File> {
        if let Some(descriptor) = self.unproven.take() {
            let model = Describer::new(descriptor.clone()).to_bytes();
            self.unproven =
                Store::create(&self.path, &model, &Settings::default())?.then_some(descriptor);
        }
        File::open(&self.path)
    }
}
