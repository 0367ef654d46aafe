//! The part of a world that is worth looking at first.

use fractile_fields::{Grid, Point};

use crate::Error;

/// A centre and a width, from [`Recipe::view`](crate::Recipe::view).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The x and y of the middle.
    pub center: [f64; 2],
    /// The width, in world units.
    pub span: f64,
}

impl View {
    pub(crate) fn new(center: Point, span: f64) -> Result<Self, Error> {
        let Point { x, y, .. } = center;
        if x.is_finite() && y.is_finite() && span.is_finite() && span > 0.0 {
            return Ok(Self { center: [x, y], span });
        }
        Err(Error::Invalid(format!(
            "a view needs a finite center and a span above 0, not ({x}, {y}) and {span}"
        )))
    }

    /// The grid of this many columns and rows that shows the view.
    pub fn grid(&self, columns: usize, rows: usize) -> Grid {
        Grid::new(columns, rows).centered(self.center, self.span)
    }
}

/// For a recipe with no `view` and no generator: room for a graph of a function.
impl Default for View {
    fn default() -> Self {
        Self { center: [0.0; 2], span: 16.0 }
    }
}
