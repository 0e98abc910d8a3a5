//! Code images with scikit-image's labels and border.

use micropat::patterns::{self, Border, Grey, Mapping, Operator, Ring};
use ndarray::{Array2, Axis};
use numpy::{Element, IntoPyArray, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::raise;
use crate::pixels::{Array, View, narrow};
use crate::threads::{Threads, run_brief};

/// One of scikit-image's methods on a ring, for LBP or, given an order, for CDP.
#[pyclass(frozen, module = "micropat._native")]
pub struct Pattern(patterns::Pattern);

#[pymethods]
impl Pattern {
    #[new]
    fn new(points: u32, radius: f64, method: &str, order: Option<u32>) -> PyResult<Self> {
        let operator = order.map_or(Operator::Lbp, |order| Operator::Cdp { order });
        let (operator, mapping) = match method {
            "default" => (operator, Mapping::Codes),
            "ror" => (operator, Mapping::Ri),
            "uniform" => (operator, Mapping::Riu2),
            "nri_uniform" => (operator, Mapping::U2),
            "var" => (Operator::Variance, Mapping::Codes),
            _ => {
                return Err(PyValueError::new_err(format!(
                    "method must be default, ror, uniform, nri_uniform or var, not {method:?}"
                )));
            }
        };
        let pattern = Ring::new(points, radius)
            .and_then(|ring| patterns::Pattern::new(operator, ring)?.with_mapping(mapping));
        Ok(Self(pattern.map_err(raise)?.with_border(Border::Zero)))
    }

    /// One more than the largest code, or none for a pattern that gives measures.
    #[getter]
    fn labels(&self) -> Option<u64> {
        self.0.labels().ok()
    }

    fn codes<'py>(
        &self,
        py: Python<'py>,
        image: Array,
        threads: Threads,
    ) -> PyResult<Bound<'py, PyArray2<u32>>> {
        map(py, image.view(), threads, |grey| self.0.codes(grey))
    }

    fn measures<'py>(
        &self,
        py: Python<'py>,
        image: Array,
        threads: Threads,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        map(py, image.view(), threads, |grey| self.0.measures(grey))
    }
}

fn map<'py, T: Element>(
    py: Python<'py>,
    image: View,
    threads: Threads,
    apply: impl Fn(Grey) -> patterns::Result<Array2<T>> + Sync,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    const CHANNELS: Axis = Axis(2);
    let work = || {
        micropat::Result::Ok(match image {
            View::U8(view) => apply(view.remove_axis(CHANNELS).into()),
            View::U16(view) => apply(view.remove_axis(CHANNELS).into()),
            View::F32(view) => apply(view.remove_axis(CHANNELS).into()),
            View::F64(view) => apply(narrow(view)?.view().remove_axis(CHANNELS).into()),
        }?)
    };
    let named = |cause| raise(micropat::describe::Error::Input { name: "image".into(), cause });
    let output = run_brief(py, threads, image.pixels(), work)?;
    Ok(output.map_err(Box::new).map_err(named)?.into_pyarray(py))
}
