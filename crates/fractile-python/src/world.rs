//! A checked recipe.

use std::sync::Arc;

use fractile::{Framing, Recipe};
use pyo3::prelude::*;

use crate::error::raise;
use crate::field::{Field, kind_name};
use crate::files::Files;
use crate::grid::Grid;

/// A param's name, value, default and range.
type Param = (String, f64, f64, Option<(f64, f64)>);

#[pyclass(frozen, module = "fractile._native")]
#[derive(Debug)]
pub(crate) struct World {
    recipe: Arc<Recipe>,
    files: Arc<Files>,
}

#[pymethods]
impl World {
    #[new]
    fn new(
        py: Python<'_>,
        text: &str,
        name: &str,
        seed: u64,
        params: Vec<(String, f64)>,
        files: Py<PyAny>,
    ) -> PyResult<Self> {
        let files = Arc::new(Files::new(files));
        let builder = Recipe::builder(text).name(name).seed(seed).inputs(files.clone());
        let builder = params.into_iter().fold(builder, |builder, (name, value)| builder.param(name, value));
        let recipe = py.detach(|| builder.build()).map_err(|error| files.explain(py, error))?;
        Ok(Self { recipe: Arc::new(recipe), files })
    }

    fn params(&self) -> Vec<Param> {
        let describe =
            |param: &fractile::Param| (param.name.clone(), param.value, param.default, param.range);
        self.recipe.params().iter().map(describe).collect()
    }

    fn fields(&self) -> Vec<(&str, &'static str)> {
        self.recipe.fields().map(|(name, kind)| (name, kind_name(kind))).collect()
    }

    fn view(&self, time: f64) -> PyResult<((f64, f64), f64)> {
        self.recipe.view(time).map(|view| (view.center.into(), view.span)).map_err(raise)
    }

    fn field(&self, py: Python<'_>, expression: Option<&str>) -> PyResult<Field> {
        let field =
            py.detach(|| expression.map_or_else(|| self.recipe.output(), |text| self.recipe.field(text)));
        Ok(Field {
            field: field.map_err(|error| self.files.explain(py, error))?,
            recipe: self.recipe.clone(),
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are the parts of a `Framing`")]
    fn grid(
        &self,
        size: (usize, usize, usize),
        center: Option<(f64, f64, f64)>,
        span: Option<f64>,
        origin: Option<(f64, f64, f64)>,
        step: Option<f64>,
        offset: (i64, i64, i64),
        time: f64,
        inclusive: bool,
    ) -> PyResult<Grid> {
        let mut framing = Framing::new(size.into());
        (framing.center, framing.origin) = (center.map(Into::into), origin.map(Into::into));
        (framing.span, framing.step, framing.offset) = (span, step, offset.into());
        (framing.time, framing.inclusive) = (time, inclusive);
        framing.grid(&self.recipe).map(Grid).map_err(raise)
    }
}
