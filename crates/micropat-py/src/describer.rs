//! Fitting, describing and evaluating.

use std::collections::BTreeMap;

use micropat::describe::Error;
use micropat::{Described, Layout, Split, Trial};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use crate::error::raise;
use crate::images::{Images, Watch};
use crate::threads::Threads;

type Vectors<'py> = Bound<'py, PyArray2<f32>>;

/// A descriptor and what it has learned. Python holds layouts as JSON, to pickle them.
#[pyclass(frozen, module = "micropat._native")]
pub struct Describer(pub micropat::Describer);

#[derive(FromPyObject)]
enum Origin<'py> {
    Descriptor(String),
    Model(Bound<'py, pyo3::types::PyBytes>),
}

#[pymethods]
impl Describer {
    #[new]
    fn new(origin: Origin) -> PyResult<Self> {
        let describer = match origin {
            Origin::Descriptor(text) => text.parse().map(micropat::Describer::new),
            Origin::Model(bytes) => micropat::Describer::from_bytes(bytes.as_bytes()),
        };
        describer.map(Self).map_err(raise)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.to_bytes(),)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[getter]
    fn descriptor(&self) -> String {
        self.0.descriptor().to_string()
    }

    #[getter]
    fn metric(&self) -> String {
        self.0.metric().to_string()
    }

    fn fit(&self, py: Python, images: Images, threads: Threads, strict: bool) -> PyResult<Self> {
        let (watch, descriptor) = (Watch::new(), self.0.descriptor().clone());
        let collection = watch.over(&images, strict)?;
        watch.run(py, threads, None, || micropat::Describer::fit(descriptor, &collection).map(Self))
    }

    /// That of the images which it was fitted on.
    #[getter]
    fn layout(&self) -> Option<String> {
        self.0.layout.as_ref().map(|layout| json!(layout).to_string())
    }

    /// One row for each image, and their layout.
    fn describe<'py>(
        &self,
        py: Python<'py>,
        images: Images,
        threads: Threads,
    ) -> PyResult<(Vectors<'py>, String)> {
        let watch = Watch::new();
        let collection = watch.over(&images, true)?;
        let Described { vectors, layout, .. } =
            watch.run(py, threads, images.lone_pixels(), || self.0.describe(&collection))?;
        Ok((vectors.into_pyarray(py), json!(layout).to_string()))
    }

    /// One row for each image that can be used, and the reasons of the others.
    fn describe_readable<'py>(
        &self,
        py: Python<'py>,
        images: Images,
        threads: Threads,
    ) -> PyResult<(Vectors<'py>, BTreeMap<usize, String>)> {
        let watch = Watch::quiet();
        let collection = watch.over(&images, false)?;
        let vectors = watch.run(py, threads, None, || match self.0.describe(&collection) {
            Err(Error::NoImages) => Ok(Array2::zeros((0, 0))),
            other => other.map(|all| all.vectors),
        })?;
        Ok((vectors.into_pyarray(py), watch.skipped()))
    }

    fn column_names(&self, layout: &str) -> PyResult<Vec<String>> {
        self.0.column_names(&parse(layout)?).map_err(raise)
    }
}

fn parse(layout: &str) -> PyResult<Layout> {
    serde_json::from_str(layout).map_err(|cause| PyValueError::new_err(format!("layout: {cause}")))
}

/// The keyword arguments of `micropat.evaluate` that make its trial.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Protocol<'py> {
    probes: Option<Images<'py>>,
    first: Option<usize>,
    tile: Option<usize>,
    rerank: bool,
}

/// The outcome of a trial, as JSON.
#[pyfunction]
pub fn evaluate(
    py: Python,
    descriptor: &str,
    images: Images,
    protocol: Protocol,
    threads: Threads,
) -> PyResult<String> {
    let Protocol { probes, first, tile, rerank } = protocol;
    let (descriptor, watch) = (descriptor.parse().map_err(raise)?, Watch::new());
    let open = |images| PyResult::Ok(watch.over(images, Images::strict(images))?.tiled(tile));
    let (images, probes) = (open(&images)?, probes.as_ref().map(open).transpose()?);
    let split = probes.map(Split::Probes).or(first.map(Split::First)).unwrap_or(Split::None);
    let outcome = watch.run(py, threads, None, || {
        micropat::evaluate(&descriptor, &Trial::new(images, split)?.reranked(rerank))
    })?;
    Ok(outcome.to_json(&descriptor).to_string())
}
