//! A checked recipe.

use std::sync::Arc;

use fractile::{Framing, Recipe};
use pyo3::prelude::*;

use crate::error::{raise, warn_of};
use crate::field::Field;
use crate::field_set::FieldSet;
use crate::files::Files;
use crate::grid::Grid;

/// A param's name, value, default, range and choices.
type Param = (String, f64, f64, Option<(f64, f64)>, Vec<String>);

#[derive(FromPyObject)]
enum ParamValue {
    Number(f64),
    Word(String),
}

#[pyclass(frozen, module = "fractile._native")]
#[derive(Debug)]
pub(crate) struct World {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) files: Arc<Files>,
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (text, name, seed, params, files, projection=None))]
    fn new(
        py: Python<'_>,
        text: &str,
        name: &str,
        seed: u64,
        params: Vec<(String, ParamValue)>,
        files: Py<PyAny>,
        projection: Option<&str>,
    ) -> PyResult<Self> {
        let files = Arc::new(Files::new(files));
        let builder = Recipe::builder(text).name(name).seed(seed).inputs(files.clone());
        let builder = params.into_iter().fold(builder, |builder, (name, value)| match value {
            ParamValue::Number(number) => builder.param(name, number),
            ParamValue::Word(word) => builder.choice(name, word),
        });
        let recipe = py.detach(|| builder.build()).map_err(|error| files.explain(py, error))?;
        let recipe = match projection {
            Some(name) => name.parse().and_then(|projection| recipe.projected(projection)).map_err(raise)?,
            None => recipe,
        };
        Ok(Self { recipe: Arc::new(recipe), files })
    }

    /// Issues the warnings about the recipe's text.
    fn warn(&self, py: Python<'_>) -> PyResult<()> {
        self.recipe.warnings().iter().try_for_each(|warning| warn_of(py, warning))
    }

    fn planet_radius(&self) -> Option<f64> {
        self.recipe.planet_radius()
    }

    fn params(&self) -> Vec<Param> {
        let describe = |param: &fractile::Param| {
            (param.name.clone(), param.value, param.default, param.range, param.choices.clone())
        };
        self.recipe.params().iter().map(describe).collect()
    }

    fn fields(&self) -> Vec<(&str, &'static str)> {
        self.recipe.fields().map(|(name, kind)| (name, kind.name())).collect()
    }

    fn view(&self, time: f64) -> PyResult<((f64, f64), f64)> {
        self.recipe.view(time).map(|view| (view.center.into(), view.span)).map_err(raise)
    }

    fn field(&self, py: Python<'_>, expression: Option<&str>) -> PyResult<Field> {
        self.compile(py, |recipe| expression.map_or_else(|| recipe.output(), |text| recipe.field(text)))
    }

    fn field_set(&self, py: Python<'_>, expressions: Vec<String>) -> PyResult<FieldSet> {
        let expressions: Vec<&str> = expressions.iter().map(String::as_str).collect();
        py.detach(|| self.recipe.field_set(&expressions))
            .map(FieldSet)
            .map_err(|error| self.files.explain(py, error))
    }

    fn eroded(&self, py: Python<'_>) -> PyResult<Field> {
        self.compile(py, Recipe::eroded)
    }

    fn regions(&self, py: Python<'_>) -> PyResult<Field> {
        self.compile(py, Recipe::regions)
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
        for_polygons: bool,
    ) -> PyResult<Grid> {
        let mut framing = Framing::new(size.into());
        (framing.center, framing.origin) = (center.map(Into::into), origin.map(Into::into));
        (framing.span, framing.step, framing.offset) = (span, step, offset.into());
        (framing.time, framing.inclusive) = (time, inclusive);
        let grid = if for_polygons { framing.polygon_grid(&self.recipe) } else { framing.grid(&self.recipe) };
        grid.map(Grid).map_err(raise)
    }
}

impl World {
    fn compile(
        &self,
        py: Python<'_>,
        choose: impl FnOnce(&Recipe) -> Result<fractile::Field, fractile::Error> + Send,
    ) -> PyResult<Field> {
        let field = py.detach(|| choose(&self.recipe)).map_err(|error| self.files.explain(py, error))?;
        field.warnings().iter().try_for_each(|warning| warn_of(py, warning))?;
        Ok(Field { field, recipe: self.recipe.clone() })
    }
}
