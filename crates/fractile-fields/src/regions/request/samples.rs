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
    /// How many samples a row has. Scattered points count as one row.
    #[inline]
    pub(crate) fn columns(&self) -> usize {
        match self {
            Self::Points(points) => points.x.len(),
            Self::Axes(axes) => axes.x.len(),
        }
    }
}
