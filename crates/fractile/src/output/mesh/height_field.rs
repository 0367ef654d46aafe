//! The surface z = h(x, y) over a grid.

use fractile_fields::Grid;

use super::{Mesh, greedy, unit};
use crate::data::vector::Vector;
use crate::{Error, Field, limits};

/// Positions are in world coordinates while f32 can place them to this share of a step.
const PLACEMENT: f64 = 1.0 / 64.0;

/// How to mesh a height field. See [`Mesh::height_field`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct HeightFieldBuilder<'f> {
    heights: &'f Field,
    grid: Grid,
    colours: Option<&'f Field>,
    max_error: Option<f64>,
    closed: bool,
    base: Option<f64>,
}

impl Mesh {
    /// Starts the mesh of `heights`, with a vertex at each sample of `grid`, north row first.
    ///
    /// Normals are central differences, taken beyond the edge where need be. So grids that share an
    /// origin and a whole side give meshes with the same vertices and normals along it, simplified or not.
    ///
    /// ```
    /// use fractile::{Grid, Mesh, Recipe};
    ///
    /// let heights = Recipe::new("20 * brownian(size: 64, hurst: 0.9)")?.output()?;
    /// let mesh = Mesh::height_field(&heights, &Grid::new(65, 65)).max_error(0.5).build()?;
    /// assert!(mesh.triangles.len() < 2 * 64 * 64);
    /// # Ok::<(), fractile::Error>(())
    /// ```
    pub fn height_field<'f>(heights: &'f Field, grid: &Grid) -> HeightFieldBuilder<'f> {
        HeightFieldBuilder { heights, grid: *grid, colours: None, max_error: None, closed: false, base: None }
    }
}

impl<'f> HeightFieldBuilder<'f> {
    /// Gives each vertex this field's colour.
    pub fn colour(self, colour: &'f Field) -> Self {
        Self { colours: Some(colour), ..self }
    }

    /// Leaves vertices out, so long as no sample is more than this far above or below the mesh.
    pub fn max_error(self, max_error: f64) -> Self {
        Self { max_error: Some(max_error), ..self }
    }

    /// Adds walls and a floor, which make a solid for printing. It has no normals. The floor is a
    /// fiftieth of the longer side below the lowest sample.
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }

    /// Like [`closed`](Self::closed), with the floor at this height.
    pub fn base(self, height: f64) -> Self {
        Self { base: Some(height), ..self.closed() }
    }

    /// The mesh.
    ///
    /// # Errors
    /// If a field is of the wrong kind, a height is not finite, the base is not below all heights, or the
    /// grid is not one slice of 2 by 2 to [`limits::MESH_SAMPLES`] samples.
    pub fn build(&self) -> Result<Mesh, Error> {
        self.check()?;
        let surface = Surface::sample(self.heights, &self.grid)?;
        let [columns, rows, _] = self.grid.size;
        let (samples, triangles) = match self.max_error {
            Some(error) => {
                let height = |column, row| surface.height(column, row);
                greedy::simplify(&height, [columns, rows], error, &|| self.heights.is_interrupted())
            }
            None => ((0..self.grid.len() as u32).collect(), all_triangles(columns as u32, rows as u32)),
        };
        self.heights.check_not_interrupted()?;
        let cells = || samples.iter().map(|&sample| (sample as usize % columns, sample as usize / columns));

        let origin = self.origin()?;
        let position = |(column, row)| {
            let (x, y) = (self.grid.x(column) - origin[0], self.grid.y(row) - origin[1]);
            [x as f32, y as f32, surface.height(column, row)]
        };
        let mut mesh = Mesh { origin, ..Mesh::new(cells().map(position).collect(), triangles) };
        if let Some(field) = self.colours {
            let mut all = vec![[0; 4]; self.grid.len()];
            field.grid(&self.grid, &mut all)?;
            mesh.colours = Some(samples.iter().map(|&sample| all[sample as usize]).collect());
        }
        if self.closed {
            self.close(&mut mesh, rim(cells(), columns, rows))?;
        } else {
            mesh.normals = Some(cells().map(|(column, row)| surface.normal(column, row)).collect());
        }
        Ok(mesh)
    }

    fn check(&self) -> Result<(), Error> {
        let [columns, rows, slices] = self.grid.size;
        self.heights.check_number()?;
        self.colours.map(Field::check_colour).transpose()?;
        let problem = if columns < 2 || rows < 2 || slices != 1 {
            "a height field's mesh needs at least 2x2 samples, in one slice".to_owned()
        } else if self.grid.len() > limits::MESH_SAMPLES {
            format!("that is past a mesh's limit of {} samples; make it in tiles", limits::MESH_SAMPLES)
        } else if self.grid.step.is_nan() || self.grid.step <= 0.0 {
            "a mesh needs a step above 0".to_owned()
        } else if let Some(error) = self.max_error.filter(|error| error.is_nan() || *error < 0.0) {
            format!("the greatest error is 0 or more, not {error}")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// Zero, or the north-west corner where f32 would be too coarse.
    fn origin(&self) -> Result<[f64; 3], Error> {
        let Self { grid, .. } = self;
        let ([columns, rows, _], corner) = (grid.size, [grid.x(0), grid.y(0), 0.0]);
        let farthest = |[x, y, _]: [f64; 3]| {
            let sides = [grid.x(0) - x, grid.x(columns) - x, grid.y(0) - y, grid.y(rows) - y];
            sides.into_iter().fold(0.0, |far: f64, side| far.max(side.abs()))
        };
        let spacing = |far: f64| f64::from((far as f32).next_up() - far as f32);
        if spacing(farthest([0.0; 3])) <= PLACEMENT * grid.step {
            return Ok([0.0; 3]);
        }
        if spacing(farthest(corner)) < grid.step && farthest([0.0; 3]) * f64::EPSILON < grid.step {
            return Ok(corner);
        }
        Err(Error::Invalid("a mesh's 32-bit positions cannot tell this view's samples apart".to_owned()))
    }

    /// Drops a wall from each edge of `rim`, and fans a floor out from its middle.
    fn close(&self, mesh: &mut Mesh, rim: Vec<u32>) -> Result<(), Error> {
        let [low, high] = mesh.bounds().unwrap_or_default();
        let thickness = (high[0] - low[0]).max(high[1] - low[1]) / 50.0;
        let floor = self.base.map_or((low[2] - thickness).min(low[2].next_down()), |base| base as f32);
        if !(floor.is_finite() && floor < low[2]) {
            return Err(Error::Invalid(format!(
                "the base must be below the lowest height, which is {}",
                low[2]
            )));
        }
        let (first, count) = (mesh.positions.len() as u32, rim.len() as u32);
        for (index, &top) in (0..).zip(&rim) {
            let next = (index + 1) % count;
            let ([x, y, _], next_top) = (mesh.positions[top as usize], rim[next as usize]);
            let (foot, next_foot, middle) = (first + index, first + next, first + count);
            mesh.positions.push([x, y, floor]);
            mesh.triangles.extend([
                [top, foot, next_foot],
                [top, next_foot, next_top],
                [middle, next_foot, foot],
            ]);
        }
        mesh.positions.push([low[0].midpoint(high[0]), low[1].midpoint(high[1]), floor]);
        if let Some(colours) = &mut mesh.colours {
            rim.iter().chain(&rim[..1]).for_each(|&top| colours.push(colours[top as usize]));
        }
        Ok(())
    }
}

fn all_triangles(columns: u32, rows: u32) -> Vec<[u32; 3]> {
    let mut triangles = Vec::with_capacity(2 * (columns as usize - 1) * (rows as usize - 1));
    for north in (0..rows - 1).flat_map(|row| row * columns..(row + 1) * columns - 1) {
        let south = north + columns;
        triangles.extend([[north, south, south + 1], [north, south + 1, north + 1]]);
    }
    triangles
}

/// The vertices on the edge, counter-clockwise from the north-west corner.
fn rim(cells: impl Iterator<Item = (usize, usize)>, columns: usize, rows: usize) -> Vec<u32> {
    let (east, south) = (columns - 1, rows - 1);
    let way_round = |(column, row)| match (column, row) {
        (0, _) => Some(row),
        _ if row == south => Some(south + column),
        _ if column == east => Some(2 * south + east - row),
        (_, 0) => Some(2 * (south + east) - column),
        _ => None,
    };
    let mut rim: Vec<_> =
        cells.zip(0..).filter_map(|(cell, vertex)| Some((way_round(cell)?, vertex))).collect();
    rim.sort_unstable();
    rim.into_iter().map(|(_, vertex)| vertex).collect()
}

/// A grid's heights, with one more on every side.
struct Surface {
    heights: Vec<f32>,
    stride: usize,
    step: f64,
}

impl Surface {
    fn sample(field: &Field, grid: &Grid) -> Result<Self, Error> {
        let [columns, rows, _] = grid.size;
        let wider = grid.window(-1, -1, columns + 2, rows + 2);
        let mut surface = Self { heights: vec![0.0; wider.len()], stride: columns + 2, step: grid.step };
        field.grid(&wider, &mut surface.heights)?;
        let mut cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        match cells.find(|&(column, row)| !surface.height(column, row).is_finite()) {
            None => Ok(surface),
            Some((column, row)) => Err(Error::Invalid(format!(
                "`{}` is {} at ({}, {}), and a mesh needs a finite height everywhere",
                field,
                surface.height(column, row),
                grid.x(column),
                grid.y(row)
            ))),
        }
    }

    #[inline]
    fn index(&self, column: usize, row: usize) -> usize {
        (row + 1) * self.stride + column + 1
    }

    #[inline]
    fn height(&self, column: usize, row: usize) -> f32 {
        self.heights[self.index(column, row)]
    }

    fn normal(&self, column: usize, row: usize) -> [f32; 3] {
        let at = self.index(column, row);
        // Past the edge the field may have no value, and then the difference is one-sided.
        let fall = |from: usize, to: usize| match [from, at, to].map(|index| f64::from(self.heights[index])) {
            [before, here, after] if !before.is_finite() && after.is_finite() => here - after,
            [before, here, after] if !after.is_finite() => before - here,
            [before, _, after] => (before - after) / 2.0,
        };
        unit(Vector([fall(at - 1, at + 1), fall(at + self.stride, at - self.stride), self.step]))
    }
}
