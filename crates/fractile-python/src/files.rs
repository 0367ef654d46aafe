//! The files that a recipe names, as `fractile._files.Files` supplies them.

use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use fractile::{Column, CoordinateColumns, Crs, InputError, Inputs, Raster, RawLayout, SiteTable};
use fractile_formats::RasterFormat;
use numpy::{Element, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::raise;

type Numbers<'py> = PyReadonlyArray1<'py, f64>;

/// A file's name and contents.
type Contents = (String, PyBackedBytes);

#[derive(FromPyObject)]
enum SiteSource<'py> {
    File(Contents),
    Table {
        x: Numbers<'py>,
        y: Numbers<'py>,
        velocity: Option<[Numbers<'py>; 2]>,
        columns: Vec<(String, Vec<String>, Option<Numbers<'py>>)>,
        y_name: String,
    },
}

/// Rows of heights, north first, with any strides.
#[derive(FromPyObject)]
pub(crate) enum Heights<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

impl Heights<'_> {
    pub(crate) fn raster(&self) -> Result<Raster, fractile::Error> {
        fn copy<T: Element + Copy + Into<f64>>(
            array: &PyReadonlyArray2<'_, T>,
        ) -> Result<Raster, fractile::Error> {
            let (py, rows) = (array.py(), array.as_array());
            py.detach(|| {
                let mut builder = Raster::builder(rows.ncols(), rows.nrows())?;
                builder.extend(rows.iter().map(|&height| height.into()));
                builder.build()
            })
        }
        match self {
            Self::Single(array) => copy(array),
            Self::Double(array) => copy(array),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Files {
    supplier: Py<PyAny>,
    /// What the supplier last raised. The checker keeps only its text.
    raised: Mutex<Option<PyErr>>,
}

impl Files {
    pub(crate) fn new(supplier: Py<PyAny>) -> Self {
        Self { supplier, raised: Mutex::default() }
    }

    /// The exception for a recipe that was refused, with what the supplier raised as its cause.
    pub(crate) fn explain(&self, py: Python<'_>, error: fractile::Error) -> PyErr {
        let cause = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        match cause {
            // Ctrl-C is no mistake in the recipe.
            Some(cause) if !cause.is_instance_of::<PyException>(py) => cause,
            cause => {
                let exception = raise(error);
                exception.set_cause(py, cause);
                exception
            }
        }
    }

    fn keep(&self, py: Python<'_>, exception: PyErr) -> InputError {
        let text = exception.value(py).to_string();
        *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(exception);
        text.into()
    }
}

impl Inputs for Files {
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        Python::attach(|py| {
            let (supplier, keep) = (self.supplier.bind(py), |exception| self.keep(py, exception));
            let source = supplier.call_method1("sites", (name, &columns.x, &columns.y));
            match source.and_then(|source| source.extract()).map_err(keep)? {
                SiteSource::File((path, bytes)) => {
                    let read = py.detach(|| fractile_formats::read_sites(&bytes, columns));
                    let read = read.map_err(|error| format!("{path}: {error}"))?;
                    for warning in read.warnings {
                        supplier.call_method1("warn", (format!("{path}: {warning}"),)).map_err(keep)?;
                    }
                    Ok(read.table)
                }
                SiteSource::Table { x, y, velocity, columns, y_name } => {
                    let mut table = SiteTable::new(copy(x), copy(y));
                    table.crs = Crs::of_degrees(&table.x, &table.y)
                        .filter(|_| fractile_formats::is_latitude(&y_name));
                    table.velocity = velocity.map(|parts| parts.map(copy));
                    for (name, cells, numbers) in columns {
                        let mut column = Column::new(name);
                        cells.iter().for_each(|cell| column.push(cell));
                        table.columns.push(numbers.map(copy).into_iter().fold(column, Column::with_numbers));
                    }
                    Ok(table)
                }
            }
        })
    }

    fn recipe(&self, name: &str) -> Result<String, InputError> {
        Python::attach(|py| {
            let bytes = self
                .supplier
                .call_method1(py, "recipe", (name,))
                .and_then(|bytes| Ok(bytes.extract::<PyBackedBytes>(py)?));
            Ok(decode(&bytes.map_err(|exception| self.keep(py, exception))?))
        })
    }

    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        Python::attach(|py| {
            let keep = |exception| self.keep(py, exception);
            let source = self.supplier.bind(py).call_method1("raster", (name,)).map_err(keep)?;
            let Ok((path, bytes)) = source.extract::<Contents>() else {
                return Ok(source.extract::<Heights<'_>>().map_err(keep)?.raster()?);
            };
            let mut beside = |other: &str| {
                let found: PyResult<Option<Vec<u8>>> =
                    Python::attach(|py| self.supplier.call_method1(py, "beside", (name, other))?.extract(py));
                found.ok().flatten()
            };
            let read = py.detach(|| {
                RasterFormat::of(&path)?.read_placed(&path, Cursor::new(bytes), layout, &mut beside)
            });
            Ok(read.map_err(|error| format!("cannot read {path}: {error}"))?)
        })
    }
}

/// The text of a recipe's file, as the command line reads it.
#[pyfunction]
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The two of these names that a file's header would have as x and y.
#[pyfunction]
pub(crate) fn usual_coordinates(names: Vec<String>) -> Option<(String, String)> {
    let [x, y] = fractile_formats::usual_coordinates(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
    Some((names[x].clone(), names[y].clone()))
}

fn copy(numbers: Numbers<'_>) -> Vec<f64> {
    numbers.as_array().to_vec()
}
