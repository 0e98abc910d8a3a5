//! The `images` argument as a collection, and the running of work on one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use micropat::image::Entry;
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
    pub fn collection(&self) -> PyResult<Collection<'_>> {
        let mut inputs: Vec<_> = match &self.listed {
            Some(path) => list(path)?.into_iter().map(Input::from).collect(),
            None => self.items.iter().map(Item::input).collect(),
        };
        if let Some(labels) = &self.labels {
            if labels.len() != inputs.len() {
                let (labels, images) = (labels.len(), inputs.len());
                return Err(PyValueError::new_err(format!("{labels} labels for {images} images")));
            }
            inputs.iter_mut().zip(labels).for_each(|(input, label)| input.set_label(label));
        }
        Ok(inputs.into_iter().collect())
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

fn list(path: &Path) -> PyResult<Vec<Entry>> {
    let entries = micropat::image::list(&[path.into()]).map_err(raise)?.entries;
    if entries.is_empty() {
        return Err(PyValueError::new_err(format!("no images in {}", path.display())));
    }
    Ok(entries)
}

/// The path and label of each image in a folder or list.
#[pyfunction]
pub fn list_images(py: Python, path: PathBuf) -> PyResult<Vec<(OsString, String)>> {
    let entries = py.detach(|| list(&path))?;
    if entries.iter().any(|entry| entry.region.is_some() || entry.points.is_some()) {
        return Err(PyValueError::new_err(format!(
            "{} has boxes or alignment points, which paths alone would lose",
            path.display()
        )));
    }
    Ok(entries.into_iter().map(|entry| (entry.path.into(), entry.label)).collect())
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
        let collection = images.collection()?;
        // Skipping the one image that a path names would leave only a vaguer error.
        let lone_file = images.listed.is_some() && collection.inputs().len() == 1;
        Ok(collection.strict(strict || lone_file).observed(self.clone()))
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
        let warnings = std::mem::take(&mut self.notices.lock().expect("no holder panics").warnings);
        warnings.into_iter().try_for_each(|message| warn(py, message))?;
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
