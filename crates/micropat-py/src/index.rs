//! The index file.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use micropat::image::Region;
use micropat::{AddOptions, Added, Decision, Hit, Item, Refit, table};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::describer::Describer;
use crate::error::raise;
use crate::files::write_file;
use crate::images::{Images, Watch};
use crate::threads::Threads;

/// Path, label, distance, number and region.
type HitFields = (Option<OsString>, String, f32, Option<usize>, Option<Corners>);
type Corners = (usize, usize, usize, usize);

/// A query, its nearest entry, whether that is accepted, and the threshold and rate of that.
type AnswerFields = (Query, HitFields, bool, Option<f32>, Option<f64>);

#[derive(IntoPyObject)]
enum Query {
    Path(OsString),
    Position(Option<usize>),
}

/// An open index. Python's threads take turns with it.
#[pyclass(frozen, module = "micropat._native")]
pub struct Index {
    index: Mutex<micropat::Index>,
    threads: Threads,
}

impl Index {
    fn run<T: Send>(
        &self,
        py: Python,
        watch: &Watch,
        work: impl FnOnce(&mut micropat::Index) -> micropat::index::Result<T> + Send,
    ) -> PyResult<T> {
        // A panic rolls its transaction back, so the index is still sound.
        let lock = || self.index.lock().unwrap_or_else(PoisonError::into_inner);
        watch.run(py, self.threads, None, || work(&mut lock()))
    }
}

#[pymethods]
impl Index {
    #[new]
    fn new(
        py: Python,
        path: PathBuf,
        descriptor: Option<&str>,
        create: bool,
        threads: Threads,
    ) -> PyResult<Self> {
        let descriptor = descriptor.map(str::parse).transpose().map_err(raise)?;
        let index = py.detach(|| match create {
            true => micropat::Index::open_or_create(path, descriptor),
            false => micropat::Index::open(path),
        });
        Ok(Self { index: index.map_err(raise)?.into(), threads })
    }

    /// The counts of `_index.Added`, and why a refit was postponed.
    fn add(
        &self,
        py: Python,
        images: Images,
        tile: Option<usize>,
        prune: bool,
        refit: bool,
    ) -> PyResult<([usize; 6], Option<String>)> {
        let (watch, options) = (Watch::new(), AddOptions { prune, refit });
        let collection = watch.over(&images, images.strict())?.tiled(tile);
        let Added { added, updated, unchanged, skipped, vanished, pruned, refit } =
            self.run(py, &watch, |index| index.add(&collection, options))?;
        let postponed = if let Refit::Postponed(reason) = refit { Some(reason) } else { None };
        Ok(([added, updated, unchanged, skipped, vanished, pruned], postponed))
    }

    fn add_vectors(
        &self,
        py: Python,
        describer: &Describer,
        paths: Vec<PathBuf>,
        labels: Vec<String>,
        vectors: PyReadonlyArray2<f32>,
    ) -> PyResult<()> {
        let vectors = vectors.as_array();
        self.run(py, &Watch::new(), |index| {
            index.add_vectors(&describer.0, &paths, &labels, vectors)
        })
    }

    fn search(
        &self,
        py: Python,
        queries: Images,
        k: usize,
        rerank: bool,
        output: Option<PathBuf>,
    ) -> PyResult<Vec<(Query, Vec<HitFields>)>> {
        let watch = Watch::new();
        let queries = watch.over(&queries, queries.strict())?;
        let found = self.run(py, &watch, |index| index.search(&queries, k, rerank))?;
        save(output, |out| table::search(&found, out))?;
        let found = found.into_iter();
        Ok(found.map(|it| (query(it.query), it.hits.into_iter().map(fields).collect())).collect())
    }

    /// No `far` is a closed set.
    fn identify(
        &self,
        py: Python,
        queries: Images,
        far: Option<f64>,
        output: Option<PathBuf>,
    ) -> PyResult<Vec<AnswerFields>> {
        let (watch, decision) = (Watch::new(), far.map_or(Decision::ClosedSet, Decision::Far));
        let queries = watch.over(&queries, queries.strict())?;
        let all = self.run(py, &watch, |index| index.identify(&queries, decision))?;
        save(output, |out| table::identification(&all, out))?;
        let far = all.threshold.and_then(|threshold| threshold.far);
        let answers = all.answers.into_iter();
        Ok(answers
            .map(|it| (query(it.query), fields(it.nearest), it.accepted, it.threshold, far))
            .collect())
    }

    fn remove(&self, py: Python, paths: Vec<PathBuf>, labels: Vec<String>) -> PyResult<usize> {
        self.run(py, &Watch::new(), |index| index.remove(&paths, &labels))
    }

    fn describer(&self, py: Python) -> PyResult<Describer> {
        self.run(py, &Watch::new(), micropat::Index::describer).map(Describer)
    }

    /// As JSON.
    fn info(&self, py: Python) -> PyResult<String> {
        let info = self.run(py, &Watch::new(), micropat::Index::info)?;
        Ok(info.to_json().to_string())
    }
}

fn save(
    path: Option<PathBuf>,
    write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    let (Some(path), mut bytes) = (path, Vec::new()) else { return Ok(()) };
    write(&mut bytes)?;
    write_file(path, &bytes)
}

fn query(Item { path, number, .. }: Item) -> Query {
    path.map_or(Query::Position(number), |path| Query::Path(path.into()))
}

fn fields(Hit { item, distance }: Hit) -> HitFields {
    let region = item.region.map(|Region { x, y, width, height }| (x, y, width, height));
    (item.path.map(Into::into), item.label, distance, item.number, region)
}
