//! The positions that a request asks about.

use crate::Points;
use crate::generator::Axes;

/// The positions of a dense plane: one item for each point, or rows of `x.len()` items.
#[derive(Clone, Copy, Debug)]
pub enum Samples<'a> {
    /// Scattered positions.
    Points(Points<'a>),
    /// Every crossing of some columns and some rows.
    Axes(Axes<'a>),
}

impl Samples<'_> {
    /// The distance between samples, which sets any automatic depth.
    pub(crate) fn pixel(&self) -> f64 {
        match self {
            Self::Points(points) => points.pixel,
            Self::Axes(axes) => axes.pixel,
        }
    }

    /// The x or the y of the sample at this index.
    pub(crate) fn coordinate(&self, axis: usize, sample: usize) -> f64 {
        match self {
            Self::Points(points) => [points.x, points.y][axis][sample],
            Self::Axes(axes) if axis == 0 => axes.x[sample % axes.x.len()],
            Self::Axes(axes) => axes.y[sample / axes.x.len()],
        }
    }

    /// How many samples a row has. Scattered points count as one row.
    #[inline]
    pub(crate) fn columns(&self) -> usize {
        match self {
            Self::Points(points) => points.x.len(),
            Self::Axes(axes) => axes.x.len(),
        }
    }
}
