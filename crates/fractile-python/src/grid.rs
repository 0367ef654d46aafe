//! Where the samples of a request lie.

use pyo3::prelude::*;

/// A framing that its recipe has completed.
#[pyclass(frozen, module = "fractile._native")]
#[derive(Debug)]
pub(crate) struct Grid(pub(crate) fractile::Grid);

#[pymethods]
impl Grid {
    #[getter]
    fn size(&self) -> (usize, usize, usize) {
        self.0.size.into()
    }

    #[getter]
    fn origin(&self) -> (f64, f64, f64) {
        self.0.origin.into()
    }

    #[getter]
    fn step(&self) -> f64 {
        self.0.step
    }

    #[getter]
    fn offset(&self) -> (i64, i64, i64) {
        self.0.offset.into()
    }

    #[getter]
    fn time(&self) -> f64 {
        self.0.time
    }
}
