//! A grid or a batch of points as one type, for fronts that sample both into the same kinds of array.

use fractile_fields::engine::{split_axes, warm};
use fractile_fields::{Grid, Points};

use super::Field;
use crate::eval::task_len;
use crate::threads::for_each_task;
use crate::{Error, Sample};

/// Where a field is to be sampled.
#[derive(Clone, Copy, Debug)]
pub enum Positions<'p> {
    /// As [`Field::grid`] takes them.
    Grid(Grid),
    /// As [`Field::batch`] takes them.
    Points(Points<'p>),
    /// Points whose coordinates lie side by side, as in the rows of a NumPy array.
    Rows(PointRows<'p>),
}

/// The x, y and any z of one point after another.
#[derive(Clone, Copy, Debug)]
pub struct PointRows<'p> {
    /// There are `dims` for each point.
    pub coordinates: &'p [f64],
    /// 2 or 3.
    pub dims: usize,
    /// The time of every point.
    pub time: f64,
    /// As [`Points::pixel`].
    pub pixel: f64,
}

impl PointRows<'_> {
    /// Each thread takes the coordinates of a few points apart at a time, so that they never leave its cache.
    fn fill<T: Sample>(self, field: &Field, out: &mut [T]) -> Result<(), Error> {
        field.check::<T>(self.pixel)?;
        fractile_fields::Error::check_length("the output", self.coordinates.len() / self.dims, out.len())?;
        let alone = field.clone().single_threaded();
        // The evaluator takes 4,096 points at once. A lone generator is so quick that it gains from the first-level cache.
        let run = if alone.sampler.kernel::<T>().is_some() { 1024 } else { 4096 };
        let fill = |(coordinates, out): (&[f64], &mut [T])| {
            let mut axes = [(); 3].map(|()| Vec::new());
            let mut runs = coordinates.chunks(run * self.dims).peekable();
            for out in out.chunks_mut(run) {
                split_axes(runs.next().expect("a checked length"), &mut axes[..self.dims]);
                warm(runs.peek().copied().unwrap_or_default());
                let points = Points::new(&axes[0], &axes[1]).time(self.time).pixel(self.pixel);
                alone.sampler.batch(
                    if self.dims == 3 { points.z(&axes[2]) } else { points },
                    out,
                    &alone.context,
                );
            }
        };
        if field.sampler.shares(out.len()) {
            let task = task_len(out.len());
            for_each_task(self.coordinates.chunks(task * self.dims).zip(out.chunks_mut(task)), fill);
        } else {
            fill((self.coordinates, out));
        }
        field.check_finished()
    }
}

impl Positions<'_> {
    /// How many samples there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.len(),
            Self::Points(points) => points.len(),
            Self::Rows(rows) => rows.coordinates.len() / rows.dims,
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
            Self::Rows(rows) => rows.fill(field, out),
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
