//! The options that choose which samples of a world a job takes.

use fractile::{Framing, Grid, Recipe};
use fractile_formats::{decimal, decimals};

use super::{choose, precision};
use crate::run::error::Result;
use crate::run::job::Job;
use crate::run::limits;

/// The columns and rows of a view whose size is not given.
const USUAL_SIZE: [usize; 2] = [1024, 1024];

/// Which part of a world a job samples. What is left out comes from the recipe's view, as in a [`Framing`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// Columns and rows of samples. Each job has its own default.
    pub size: Option<[usize; 2]>,
    /// The middle.
    pub center: Option<[f64; 3]>,
    /// The width, in world units.
    pub span: Option<f64>,
    /// The position of the sample at offset zero, in place of `center`.
    pub origin: Option<[f64; 3]>,
    /// The distance between samples, in place of `span`.
    pub step: Option<f64>,
    /// The column, row and slice of the first sample. Giving it says that the output is one tile of several.
    pub offset: Option<[i64; 3]>,
    /// Fits the view to a region, in place of `center` and `origin`. See [`Framing::zoom_to`].
    pub zoom_to: Option<RegionAt>,
    /// The slices of a volume.
    #[doc(hidden)]
    pub slices: Option<usize>,
    /// Whether both edges of the span are sampled. Meshes and terrains always do so.
    #[doc(hidden)]
    pub inclusive: bool,
}

/// The region that a field has at a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RegionAt {
    /// The regions, by name or as an expression. The default is the last that the recipe defines.
    pub field: Option<String>,
    /// The point's x and y.
    pub point: [f64; 2],
    /// The point's z, if it is not 0.
    pub z: Option<f64>,
}

impl RegionAt {
    /// The region that the recipe's last regions have at `point`.
    pub fn new(point: [f64; 2]) -> Self {
        Self { field: None, point, z: None }
    }
}

impl Viewport {
    /// The samples at `time`, 1024 by 1024 unless the size is given.
    ///
    /// # Errors
    /// As [`Framing::grid`] and [`Framing::zoom_to`].
    #[doc(hidden)]
    pub fn grid(&self, job: &Job<'_>, recipe: &Recipe, time: f64) -> Result<Grid> {
        grid_at(job, recipe, self.framing(job, recipe, time)?, time)
    }

    /// The grid whose polygons cover the view.
    pub(crate) fn polygon_grid(&self, job: &Job<'_>, recipe: &Recipe, time: f64) -> Result<Grid> {
        let grid = self.framing(job, recipe, time)?.polygon_grid(recipe)?;
        precision::warn_if_unresolved(job, &grid);
        Ok(grid)
    }

    /// As [`Framing::grid_of_corners`].
    pub(crate) fn grid_of_corners(&self, job: &Job<'_>, recipe: &Recipe, time: f64) -> Result<Grid> {
        let grid = self.framing(job, recipe, time)?.grid_of_corners(recipe)?;
        precision::warn_if_unresolved(job, &grid);
        Ok(grid)
    }

    /// The same view, with this size unless it has one.
    pub(crate) fn or_size(&self, size: [usize; 2]) -> Self {
        Self { size: self.size.or(Some(size)), ..self.clone() }
    }

    /// The same view, with both edges of the span sampled.
    pub(crate) fn with_both_edges(&self) -> Self {
        Self { inclusive: true, ..self.clone() }
    }

    /// Columns, rows and slices.
    pub(crate) fn sides(&self) -> [usize; 3] {
        let [columns, rows] = self.size.unwrap_or(USUAL_SIZE);
        [columns, rows, self.slices.unwrap_or(1)]
    }

    /// The framing that the options give. `zoom_to` fits its region as that region is at `time`.
    pub(crate) fn framing(&self, job: &Job<'_>, recipe: &Recipe, time: f64) -> Result<Framing> {
        limits::check_sides("size", &self.sides())?;
        self.framing_of(job, recipe, self.sides(), time)
    }

    /// The same, with these `sides` in place of the options' own.
    pub(crate) fn framing_of(
        &self,
        job: &Job<'_>,
        recipe: &Recipe,
        sides: [usize; 3],
        time: f64,
    ) -> Result<Framing> {
        let mut framing = Framing::new(sides);
        framing.center = self.center;
        framing.span = self.span;
        framing.origin = self.origin;
        framing.step = self.step;
        framing.offset = self.offset.unwrap_or_default();
        framing.time = time;
        framing.inclusive = self.inclusive;
        let Some(RegionAt { field, point: [x, y], z }) = &self.zoom_to else { return Ok(framing) };

        let regions = choose::regions(job, recipe, field.as_deref(), "zoom_to REGIONS@X,Y")?;
        let framing = framing.zoom_to(recipe, &regions, [*x, *y, z.unwrap_or(0.0)])?;
        let center = decimals(&framing.center.unwrap_or_default()[..if z.is_some() { 3 } else { 2 }]);
        let span = framing.span.map(decimal);
        let mut settings = vec![("center", center.as_str())];
        settings.extend(span.as_deref().map(|span| ("span", span)));
        job.note(&format!("the view is `{}`", job.settings(&settings)));
        Ok(framing)
    }
}

/// The samples of `framing` at `time`, which matters if the recipe's view moves.
pub(crate) fn grid_at(job: &Job<'_>, recipe: &Recipe, mut framing: Framing, time: f64) -> Result<Grid> {
    framing.time = time;
    let grid = framing.grid(recipe)?;
    precision::warn_if_unresolved(job, &grid);
    Ok(grid)
}
