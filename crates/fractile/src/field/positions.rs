//! A grid or a batch of points as one type, for fronts that sample both into the same kinds of array.

use fractile_fields::{Grid, Points};

use super::Field;
use crate::{Error, Sample};

/// Where a field is to be sampled.
#[derive(Clone, Copy, Debug)]
pub enum Positions<'p> {
    /// As [`Field::grid`] takes them.
    Grid(Grid),
    /// As [`Field::batch`] takes them.
    Points(Points<'p>),
}

impl Positions<'_> {
    /// How many samples there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.len(),
            Self::Points(points) => points.len(),
        }
    }

    /// Writes the sample of `field` at each position to `out`.
    ///
    /// # Errors
    /// As [`Field::grid`] or [`Field::batch`].
    pub fn fill<T: Sample>(self, field: &Field, out: &mut [T]) -> Result<(), Error> {
        match self {
            Self::Grid(grid) => field.grid(&grid, out),
            Self::Points(points) => field.batch(points, out),
        }
    }

    /// The samples of `field`, in a new vector.
    ///
    /// # Errors
    /// As [`fill`](Self::fill).
    pub fn samples<T: Sample>(self, field: &Field) -> Result<Vec<T>, Error> {
        let mut out = vec![T::default(); self.count()];
        self.fill(field, &mut out)?;
        Ok(out)
    }
}
