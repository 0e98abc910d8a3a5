//! Distances, nearest neighbours and metrics on arrays.

use micropat::matching::metrics::{self, Protocol};
use micropat::matching::{self, Element, Error, Metric};
use ndarray::{Array2, ArrayView2, Axis};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::raise;
use crate::threads::{Stop, Threads, run};

/// The values that each thread compares between two looks at Ctrl-C.
const STEP: usize = 1 << 32;

/// Queries and gallery, of one type.
#[derive(FromPyObject)]
pub enum Rows<'py> {
    F32(PyReadonlyArray2<'py, f32>, PyReadonlyArray2<'py, f32>),
    U8(PyReadonlyArray2<'py, u8>, PyReadonlyArray2<'py, u8>),
    I8(PyReadonlyArray2<'py, i8>, PyReadonlyArray2<'py, i8>),
}

/// Calls a generic function on the queries and gallery, whatever their type.
macro_rules! with_rows {
    ($rows:expr, $function:ident($($argument:expr),*)) => {
        match &$rows {
            Rows::F32(a, b) => $function($($argument,)* a.as_array(), b.as_array()),
            Rows::U8(a, b) => $function($($argument,)* a.as_array(), b.as_array()),
            Rows::I8(a, b) => $function($($argument,)* a.as_array(), b.as_array()),
        }
    };
}

type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

#[pyfunction]
pub fn nearest<'py>(
    py: Python<'py>,
    rows: Rows,
    k: usize,
    metric: &str,
    rerank: bool,
    threads: Threads,
) -> PyResult<(Matrix<'py, f32>, Matrix<'py, i64>)> {
    fn find<T: Element>(
        (py, threads): (Python, Threads),
        (k, metric, rerank): (usize, Metric, bool),
        queries: ArrayView2<T>,
        gallery: ArrayView2<T>,
    ) -> PyResult<(Array2<f32>, Array2<i64>)> {
        let search = if rerank { matching::nearest_reranked } else { matching::nearest };
        let (mut distances, mut indices) = (None, None);
        // Re-ranking costs each query about as much as a gallery of this many values.
        let cost = gallery.len() + usize::from(rerank) * (1 << 26);
        in_steps(py, threads, queries, cost, |queries| {
            let hits = search(queries, gallery, k, metric)?;
            append(&mut distances, hits.distances);
            append(&mut indices, hits.indices.mapv(|index| index as i64));
            Ok(())
        })?;
        Ok((distances.unwrap_or_default(), indices.unwrap_or_default()))
    }
    let options = (k, metric.parse().map_err(raise)?, rerank);
    let (distances, indices) = with_rows!(rows, find((py, threads), options))?;
    Ok((distances.into_pyarray(py), indices.into_pyarray(py)))
}

#[pyfunction]
pub fn distances<'py>(
    py: Python<'py>,
    rows: Rows,
    metric: &str,
    threads: Threads,
) -> PyResult<Matrix<'py, f32>> {
    fn compare<T: Element>(
        (py, threads): (Python, Threads),
        metric: Metric,
        queries: ArrayView2<T>,
        gallery: ArrayView2<T>,
    ) -> PyResult<Array2<f32>> {
        let mut all = None;
        in_steps(py, threads, queries, gallery.len(), |queries| {
            matching::distances(queries, gallery, metric).map(|more| append(&mut all, more))
        })?;
        Ok(all.unwrap_or_default())
    }
    let metric = metric.parse().map_err(raise)?;
    Ok(with_rows!(rows, compare((py, threads), metric))?.into_pyarray(py))
}

/// Hands the queries to `work` in steps, at least one, until Ctrl-C.
fn in_steps<T: Element>(
    py: Python,
    threads: Threads,
    queries: ArrayView2<T>,
    cost_of_query: usize,
    mut work: impl FnMut(ArrayView2<T>) -> matching::Result<()> + Send,
) -> PyResult<()> {
    let stop = Stop::default();
    let steps = || {
        let step = (STEP / cost_of_query.max(1) + 1).saturating_mul(rayon::current_num_threads());
        // The kernels share each pass over the gallery among 64 queries.
        let step = step.next_multiple_of(64);
        let firsts = (0..queries.nrows().max(1)).step_by(step);
        firsts.take_while(|_| !stop.requested()).try_for_each(|first| {
            let rows = first..queries.nrows().min(first + step);
            work(queries.slice_axis(Axis(0), rows.into())).map_err(|mut error| {
                if let Error::OutOfRange { side: "query", row, .. }
                | Error::Negative { side: "query", row, .. } = &mut error
                {
                    *row += first;
                }
                error
            })
        })
    };
    run(py, threads, &stop, steps)?.map_err(raise)
}

fn append<T: Clone>(all: &mut Option<Array2<T>>, more: Array2<T>) {
    match all {
        Some(all) => all.append(Axis(0), more.view()).expect("steps have equal widths"),
        None => *all = Some(more),
    }
}

/// The metrics of a distance matrix, as JSON. Without gallery classes, the trial is retrieval.
#[pyfunction]
pub fn score(
    py: Python,
    distances: PyReadonlyArray2<f32>,
    queries: Vec<usize>,
    gallery: Option<Vec<usize>>,
    threads: Threads,
) -> PyResult<String> {
    let (distances, stop) = (distances.as_array(), Stop::default());
    let (gallery, protocol) = match &gallery {
        Some(gallery) => (gallery, Protocol::Probes),
        None => (&queries, Protocol::Retrieval),
    };
    let (expected, found) = ((queries.len(), gallery.len()), distances.dim());
    if found != expected {
        return Err(raise(Error::BlockShape { expected, found }));
    }
    let evaluation = run(py, threads, &stop, || {
        metrics::evaluate(&queries, gallery, protocol, |rows| match stop.requested() {
            true => Err(Error::Cancelled),
            false => Ok(distances.slice_axis(Axis(0), rows.into()).to_owned()),
        })
    })?;
    Ok(micropat::rates_to_json(&evaluation.map_err(raise)?).to_string())
}

#[pyfunction]
pub fn equal_error_rate(
    py: Python,
    genuine: PyReadonlyArray1<f32>,
    impostor: PyReadonlyArray1<f32>,
) -> PyResult<(f64, f32, f64, f64)> {
    let (genuine, impostor) = (genuine.as_slice()?, impostor.as_slice()?);
    let eer = py.detach(|| metrics::equal_error_rate(genuine, impostor)).map_err(raise)?;
    Ok((eer.rate, eer.threshold, eer.far, eer.frr))
}

#[pyfunction]
pub fn roc(
    py: Python,
    genuine: PyReadonlyArray1<f32>,
    impostor: PyReadonlyArray1<f32>,
) -> PyResult<Vec<(f32, f64, f64)>> {
    let (genuine, impostor) = (genuine.as_slice()?, impostor.as_slice()?);
    let points = py.detach(|| metrics::roc(genuine, impostor)).map_err(raise)?;
    Ok(points.iter().map(|point| (point.threshold, point.far, point.frr)).collect())
}
