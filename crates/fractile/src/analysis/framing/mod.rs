//! Choosing a grid by any mix of centre, span, origin and step, as every front lets its users do.

mod globe;
mod region;

use fractile_fields::{Grid, Point};

use crate::{Crs, Error, Field, Recipe};

/// A view that is zoomed to a region is this many times as wide or as tall as the region.
const ROOM: f64 = 1.125;

/// A region is looked for with the detail of a picture this many pixels wide.
const PIXELS: f64 = 1024.0;

/// Where a grid lies, so far as a user has said. The recipe's [view](Recipe::view) supplies the rest.
///
/// ```
/// use fractile::{Framing, Recipe};
///
/// let world = Recipe::new("view(center: (100, 0), span: 64); x")?;
/// let framing = Framing::new([32, 16, 1]);
/// assert_eq!(framing.grid(&world)?.origin, [68.0, 16.0, 0.0]);
/// assert_eq!(framing.with_step(0.5).grid(&world)?.origin, [92.0, 4.0, 0.0]);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Framing {
    /// Columns, rows and slices.
    pub size: [usize; 3],
    /// The middle.
    pub center: Option<[f64; 3]>,
    /// The width, in world units.
    pub span: Option<f64>,
    /// The position of the sample at offset zero, in place of `center`.
    pub origin: Option<[f64; 3]>,
    /// The distance between samples, in place of `span`. With an `origin` and no `span`, it defaults to 1.
    pub step: Option<f64>,
    /// The column, row and slice of the first sample.
    pub offset: [i64; 3],
    /// The time of every sample, and of a view that moves.
    pub time: f64,
    /// Whether both edges of the span are sampled, as a mesh needs.
    pub inclusive: bool,
}

impl Framing {
    /// This many columns, rows and slices of the recipe's own view.
    pub fn new(size: [usize; 3]) -> Self {
        Self { size, ..Self::default() }
    }

    /// The same, with this middle, in place of any `origin`. Pass `[x, y]` or `[x, y, z]`.
    #[must_use]
    pub fn with_center(self, center: impl Into<Point>) -> Self {
        Self { center: Some(position(center.into())), origin: None, ..self }
    }

    /// The same, with the sample at offset zero here, in place of any `center`.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<Point>) -> Self {
        Self { origin: Some(position(origin.into())), center: None, ..self }
    }

    /// The same, but this wide in world units, in place of any `step`.
    #[must_use]
    pub fn with_span(self, span: f64) -> Self {
        Self { span: Some(span), step: None, ..self }
    }

    /// The same, with samples this far apart, in place of any `span`.
    #[must_use]
    pub fn with_step(self, step: f64) -> Self {
        Self { step: Some(step), span: None, ..self }
    }

    /// The same, but starting at this column, row and slice.
    #[must_use]
    pub fn with_offset(self, offset: [i64; 3]) -> Self {
        Self { offset, ..self }
    }

    /// The same, at this time.
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// The same, but both edges of the span are sampled if `inclusive`.
    #[must_use]
    pub fn with_inclusive(self, inclusive: bool) -> Self {
        Self { inclusive, ..self }
    }

    /// The same, but centred on the region of `regions` that lies at `point`, at this `time`. Unless there is a `span`
    /// or a `step`, it is as wide as shows all pieces of the region, with a margin.
    ///
    /// The region is found by sampling, so a piece or a tip may be left out if it is narrower than about a 40th of
    /// its distance from the middle, or a 5th beyond twelve widths. The centre and span are rounded to about a 1000th of the width.
    ///
    /// ```
    /// use fractile::{Framing, Recipe};
    ///
    /// let world = Recipe::new("squares = classes(floor(x / 100) + 1000 * floor(y / 100)).where(abs(x) < 900)")?;
    /// let framing = Framing::new([512, 512, 1]).zoom_to(&world, &world.regions()?, [210.0, 390.0])?;
    /// assert_eq!((framing.center, framing.span), (Some([250.0, 350.0, 0.0]), Some(112.0)));
    /// # Ok::<(), fractile::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is a `center` or an `origin`, the field is not regions, no region lies at the point, or that region
    /// has no end, as the outermost of a site list and all with a `period` do not.
    pub fn zoom_to(self, recipe: &Recipe, regions: &Field, point: impl Into<Point>) -> Result<Self, Error> {
        self.check()?;
        if self.center.or(self.origin).is_some() {
            return Err(Error::Invalid(
                "a view that zooms to a region takes no `center` or `origin`".to_owned(),
            ));
        }
        let (mut at, view) = (point.into(), recipe.view(self.time)?);
        (at.t, at.pixel) = (self.time, view.span / PIXELS);
        let mut extent = region::extent(regions, at, view.span)?;
        if regions.uses_pixel() {
            // Seen this near, borders have more detail.
            at.pixel = extent.longer_side() / PIXELS;
            extent = region::extent(regions, at, view.span)?;
        }
        let [columns, rows, _] =
            self.size.map(|side| side.saturating_sub(usize::from(self.inclusive)).max(1));
        let ([x, y], [width, height]) = (extent.center(), extent.sides());
        let fitted = ROOM * width.max(height * columns as f64 / rows as f64);
        let [x, y, span] = [x, y, fitted].map(|number| rounded(number, ROOM * extent.longer_side()));
        let span = self.span.or(self.step.is_none().then_some(span));
        Ok(Self { center: Some([x, y, at.z]), span, ..self })
    }

    /// The samples that this means in `recipe`.
    ///
    /// On a planet's map, each sample lies in the middle of its cell, unless there is an `origin` or both edges are sampled.
    ///
    /// # Errors
    /// If both `center` and `origin`, or both `span` and `step`, are given; a number is not finite; the span or
    /// step is not above 0; or the grid reaches past the largest f64.
    pub fn grid(&self, recipe: &Recipe) -> Result<Grid, Error> {
        let mut grid = self.grid_of_corners(recipe)?;
        if recipe.projection().is_some() && self.origin.is_none() && !self.inclusive {
            (grid.origin[0], grid.origin[1]) =
                (grid.origin[0] + grid.step / 2.0, grid.origin[1] - grid.step / 2.0);
        }
        Ok(grid)
    }

    /// The grid whose first sample is on the view's north-west corner, even on a planet's map.
    ///
    /// # Errors
    /// As [`grid`](Self::grid).
    #[doc(hidden)]
    pub fn grid_of_corners(&self, recipe: &Recipe) -> Result<Grid, Error> {
        self.check()?;
        let [columns, rows, slices] = self.size;
        let blank = Grid::new(columns, rows).with_slices(slices).with_time(self.time);
        let spanning = |center: [f64; 3], span: f64| {
            if self.inclusive { blank.centered_inclusive(center, span) } else { blank.centered(center, span) }
        };
        let own_center = || recipe.view(self.time).map(|view| [view.center[0], view.center[1], 0.0]);
        let center = || self.center.map_or_else(own_center, Ok);
        let mut grid = match (self.origin, self.step, self.span) {
            (Some(origin), _, Some(span)) => spanning([0.0; 3], span).with_origin(origin),
            (Some(origin), step, None) => blank.with_origin(origin).with_step(step.unwrap_or(1.0)),
            (None, Some(step), _) => {
                // Laid out at step 1 and scaled, so that the step is exactly the one asked for.
                let gaps = columns.saturating_sub(usize::from(self.inclusive)).max(1);
                let (unit, center) = (spanning([0.0; 3], gaps as f64).origin, center()?);
                blank.with_origin([0, 1, 2].map(|axis| center[axis] + unit[axis] * step)).with_step(step)
            }
            (None, None, Some(span)) => spanning(center()?, span),
            (None, None, None) => spanning(center()?, recipe.view(self.time)?.span),
        };
        grid.offset = self.offset;
        let corners = [grid.x(0), grid.x(columns), grid.y(0), grid.y(rows)];
        if !(corners.iter().all(|at| at.is_finite()) && grid.step > 0.0) {
            return Err(Error::Invalid("the view is too wide or too narrow for 64-bit numbers".to_owned()));
        }
        Ok(grid)
    }

    /// The grid whose [polygons](crate::Field::polygons) cover what this means in `recipe`. They run to the sample
    /// after a grid's last, so if both edges are sampled, it is a column and a row smaller than [`grid`](Self::grid).
    /// If the recipe is in [degrees](Recipe::crs), it ends where the globe does.
    ///
    /// # Errors
    /// As [`grid`](Self::grid).
    pub fn polygon_grid(&self, recipe: &Recipe) -> Result<Grid, Error> {
        let [columns, rows, _] = self.size.map(|side| side.saturating_sub(usize::from(self.inclusive)));
        let grid = self.grid_of_corners(recipe)?.window(0, 0, columns, rows);
        if !recipe.crs().is_some_and(Crs::is_geographic) {
            return Ok(grid);
        }
        let is_placed = self.center.or(self.origin).is_some() || recipe.states_view();
        if self.origin.is_none() && recipe.projection().is_some_and(|map| map.goes_round(columns, grid.step))
        {
            // Round the whole globe, polygons are cut only at the antimeridian. The view's own edges would cut them again.
            let west = -0.5 * columns as f64 * grid.step;
            let centred =
                grid.with_origin([west, grid.origin[1], grid.origin[2]]).with_offset(0, grid.offset[1]);
            return Ok(globe::cut_to_globe(centred, [-180.0, 180.0], false));
        }
        let longitudes =
            if recipe.projection().is_some() { [-180.0, 180.0] } else { recipe.earth().longitudes() };
        Ok(globe::cut_to_globe(grid, longitudes, is_placed))
    }

    fn check(&self) -> Result<(), Error> {
        let mut positions = self.center.into_iter().chain(self.origin).flatten().chain([self.time]);
        let problem = if self.center.is_some() && self.origin.is_some() {
            "give `center` or `origin`, not both"
        } else if self.span.is_some() && self.step.is_some() {
            "give `span` or `step`, not both"
        } else if self.span.or(self.step).is_some_and(|length| !(length.is_finite() && length > 0.0)) {
            "`span` and `step` must be finite and above 0"
        } else if !positions.all(f64::is_finite) {
            "`center`, `origin` and `time` must be finite"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem.to_owned()))
    }
}

fn position(point: Point) -> [f64; 3] {
    [point.x, point.y, point.z]
}

/// `number` to the decimal place of the third digit of `scale`, so that a user can type it.
fn rounded(number: f64, scale: f64) -> f64 {
    let decimal = || {
        let place = format!("{scale:e}").split_once('e')?.1.parse::<i32>().ok()? - 2;
        let units = (number / format!("1e{place}").parse::<f64>().ok()?).round();
        // Adding 0 makes -0 the same as 0.
        format!("{}e{place}", units + 0.0).parse().ok()
    };
    decimal().unwrap_or(number)
}
