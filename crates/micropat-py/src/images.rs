//! The `images` argument as a collection, and the running of work on one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use micropat::image::{Entry, Exclusions};
use micropat::{Collection, Input, Notice, Observer, Source};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};

use crate::error::raise;
use crate::pixels::Array;
use crate::threads::{Stop, Threads, run, run_brief};

/// What `_images.Images` holds.
#[derive(FromPyObject)]
pub struct Images<'py> {
    /// An image, folder or list that stands for all the images. There are no `items` then.
    listed: Option<PathBuf>,
    items: Vec<Item<'py>>,
    labels: Option<Vec<String>>,
    exclude: Vec<String>,
    label_pattern: Option<String>,
}

enum Item<'py> {
    Path(PathBuf),
    Bytes(PyBackedBytes),
    Array(Array<'py>),
}

impl<'py> FromPyObject<'_, 'py> for Item<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(if object.is_instance_of::<PyString>() {
            Self::Path(object.extract()?)
        } else if object.is_instance_of::<PyBytes>() {
            Self::Bytes(object.extract()?)
        } else {
            Self::Array(object.extract()?)
        })
    }
}

impl Images<'_> {
    /// Borrows the images. Nothing is converted before it is needed.
    fn collection(&self, strict: bool, watch: &Arc<Watch>) -> PyResult<Collection<'_>> {
        let exclusions = Exclusions::new(&self.exclude).map_err(raise)?;
        let mut collection = match &self.listed {
            Some(path) => list(path, &exclusions)?,
            None => self.items.iter().map(Item::input).collect(),
        };
        // Skipping the one image that a path names would leave only a vaguer error.
        let lone_file = self.listed.is_some() && collection.inputs().len() == 1;
        collection = collection.strict(strict || lone_file).observed(watch.clone());
        if self.listed.is_none() && !self.exclude.is_empty() {
            let path = |at: usize| Some(&*collection.inputs()[at].entry()?.path);
            let mut kept = exclusions.keeps((0..self.items.len()).filter_map(path)).into_iter();
            let is_kept = |&at: &usize| path(at).is_none() || kept.next() == Some(true);
            collection = collection.only((0..self.items.len()).filter(is_kept).collect());
        }
        if let Some(pattern) = &self.label_pattern {
            collection = collection.labelled_by(&pattern.parse().map_err(raise)?).map_err(raise)?;
        }
        if let Some(labels) = &self.labels {
            let images = collection.inputs().len();
            if labels.len() != images {
                return Err(PyValueError::new_err(format!(
                    "{} labels for {images} images",
                    labels.len()
                )));
            }
            collection =
                collection.labelled(|_, input| Ok(labels[input].clone())).map_err(raise)?;
        }
        collection.remarks().iter().for_each(|remark| watch.warn(remark.to_string()));
        Ok(collection)
    }

    /// Whether an image that fails ends the call. One that a folder or list brought is skipped.
    pub fn strict(&self) -> bool {
        self.listed.is_none()
    }

    /// The pixels of the only image, if there is just one and it is an array.
    pub fn lone_pixels(&self) -> Option<usize> {
        match &self.items[..] {
            [Item::Array(array)] => Some(array.view().pixels()),
            _ => None,
        }
    }
}

impl Item<'_> {
    fn input(&self) -> Input<'_> {
        let source = match self {
            Self::Path(path) => return Entry::new(path).into(),
            Self::Bytes(bytes) => Source::Bytes(bytes),
            Self::Array(array) => Source::Pixels(Arc::new(array.view())),
        };
        Input { source, label: String::new() }
    }
}

fn list(path: &Path, exclusions: &Exclusions) -> PyResult<Collection<'static>> {
    let collection = Collection::open_excluding(&[path.into()], exclusions).map_err(raise)?;
    if collection.inputs().is_empty() {
        return Err(PyValueError::new_err(format!("no images in {}", path.display())));
    }
    Ok(collection)
}

/// The path and label of each image in a folder or list.
#[pyfunction]
pub fn list_images(py: Python, images: Images) -> PyResult<Vec<(OsString, String)>> {
    let watch = Watch::new();
    let collection = watch.over(&images, false)?;
    let inputs = collection.chosen().iter().map(|&input| &collection.inputs()[input]);
    let files = Vec::from_iter(inputs.filter_map(|input| Some((input.entry()?, &input.label))));
    if files
        .iter()
        .any(|(file, _)| file.region.is_some() || file.points.is_some() || file.mask.is_some())
    {
        return Err(PyValueError::new_err(
            "the list has boxes, alignment points or masks, which paths alone would lose",
        ));
    }
    watch.pass_on(py)?;
    Ok(files.into_iter().map(|(file, label)| (file.path.clone().into(), label.clone())).collect())
}

/// Carries Ctrl-C to the work on collections, and its notices back.
#[derive(Default)]
pub struct Watch {
    stop: Stop,
    quiet: bool,
    notices: Mutex<Notices>,
}

#[derive(Default)]
struct Notices {
    warnings: Vec<String>,
    /// The reasons, by position.
    skipped: BTreeMap<usize, String>,
}

impl Observer for Watch {
    fn notice(&self, input: usize, name: &str, notice: Notice) {
        let mut notices = self.notices.lock().expect("no holder panics");
        match notice {
            Notice::Warning(warning) => notices.warnings.push(format!("{name}: {warning}")),
            Notice::Skipped(cause) => {
                notices.skipped.insert(input, cause.to_string());
                if !self.quiet {
                    notices.warnings.push(format!("skipped {name}: {cause}"));
                }
            }
        }
    }

    fn cancelled(&self) -> bool {
        self.stop.requested()
    }
}

impl Watch {
    pub fn new() -> Arc<Self> {
        Arc::default()
    }

    /// For a caller that reports the [skipped](Self::skipped) images itself.
    pub fn quiet() -> Arc<Self> {
        Arc::new(Self { quiet: true, ..Self::default() })
    }

    /// The images as a collection that reports here.
    pub fn over<'a>(
        self: &Arc<Self>,
        images: &'a Images,
        strict: bool,
    ) -> PyResult<Collection<'a>> {
        images.collection(strict, self)
    }

    /// Keeps a warning for Python.
    pub fn warn(&self, message: String) {
        self.notices.lock().expect("no holder panics").warnings.push(message);
    }

    fn pass_on(&self, py: Python) -> PyResult<()> {
        let warnings = std::mem::take(&mut self.notices.lock().expect("no holder panics").warnings);
        warnings.into_iter().try_for_each(|message| warn(py, message))
    }

    /// Runs the work, then passes its warnings on to Python.
    pub fn run<T: Send, E: Send + Into<micropat::Error>>(
        &self,
        py: Python,
        threads: Threads,
        lone_pixels: Option<usize>,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let result = match lone_pixels {
            Some(pixels) => run_brief(py, threads, pixels, work),
            None => run(py, threads, &self.stop, work),
        }?;
        self.pass_on(py)?;
        result.map_err(raise)
    }

    /// The reason of each image that was skipped, by position.
    pub fn skipped(&self) -> BTreeMap<usize, String> {
        self.notices.lock().expect("no holder panics").skipped.clone()
    }
}

/// Blames the caller of the package's own function.
fn warn(py: Python, message: String) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message, py.None(), 2)).map(drop)
}
