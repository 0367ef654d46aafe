//! A regular window of samples.

use crate::{Error, Point};

/// A rectangle, or a box, of evenly spaced samples.
///
/// Sample `(col, row, slice)` is at
///
/// ```text
/// x = origin.x + (offset.col   + col)   * step
/// y = origin.y - (offset.row   + row)   * step
/// z = origin.z + (offset.slice + slice) * step
/// ```
///
/// so row 0 is the north edge. Buffers run along a row, then down the rows, then up the slices.
/// Tiles of one world share an origin and differ in their whole-number offset: every sample then
/// has the same position, to the bit, whichever tile asks for it.
///
/// ```
/// use fractile_fields::Grid;
///
/// let world = Grid::new(1024, 1024).with_step(0.37);
/// let tile = world.window(512, 64, 32, 32);
/// assert_eq!(tile.point(1, 2, 0), world.point(513, 66, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// Columns, rows and slices.
    pub size: [usize; 3],
    /// The position of the sample at offset zero.
    pub origin: [f64; 3],
    /// The distance between neighbouring samples, and a recipe's `pixel`.
    pub step: f64,
    /// The column, row and slice of the first sample.
    pub offset: [i64; 3],
    /// The time of every sample.
    pub time: f64,
}

impl Grid {
    /// One slice of samples, a unit apart, whose north-west corner is the origin.
    pub fn new(columns: usize, rows: usize) -> Self {
        Self { size: [columns, rows, 1], origin: [0.0; 3], step: 1.0, offset: [0; 3], time: 0.0 }
    }

    /// A volume of this many slices.
    #[must_use]
    pub fn with_slices(mut self, slices: usize) -> Self {
        self.size[2] = slices;
        self
    }

    /// Puts the sample at offset zero at `[x, y]` or `[x, y, z]`.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<Point>) -> Self {
        let Point { x, y, z, .. } = origin.into();
        Self { origin: [x, y, z], ..self }
    }

    /// Sets the distance between samples.
    #[must_use]
    pub fn with_step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// Starts at this column and row, counted east and south from the origin.
    #[must_use]
    pub fn with_offset(self, column: i64, row: i64) -> Self {
        Self { offset: [column, row, self.offset[2]], ..self }
    }

    /// Sets the time.
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Sets origin and step so that the grid is `span` wide around `center`. The east and south
    /// edges are not sampled, as a tiling texture needs.
    #[must_use]
    pub fn centered(self, center: impl Into<Point>, span: f64) -> Self {
        self.spanning(center.into(), span, 0)
    }

    /// Like [`centered`](Self::centered), but with samples on both edges, as a mesh needs.
    #[must_use]
    pub fn centered_inclusive(self, center: impl Into<Point>, span: f64) -> Self {
        self.spanning(center.into(), span, 1)
    }

    fn spanning(self, center: Point, span: f64, shared_edges: usize) -> Self {
        let [columns, rows, slices] = self.size.map(|count| count.saturating_sub(shared_edges) as f64);
        let step = span / columns.max(1.0);
        let z = if self.size[2] > 1 { center.z - slices / 2.0 * step } else { center.z };
        Self { origin: [center.x - columns / 2.0 * step, center.y + rows / 2.0 * step, z], step, ..self }
    }

    /// The part of this grid that starts at `column` and `row`. It may reach outside.
    #[must_use]
    pub fn window(self, column: i64, row: i64, columns: usize, rows: usize) -> Self {
        let moved = self.with_offset(self.offset[0].wrapping_add(column), self.offset[1].wrapping_add(row));
        Self { size: [columns, rows, self.size[2]], ..moved }
    }

    /// One slice of a volume.
    #[must_use]
    pub fn slice(mut self, slice: usize) -> Self {
        self.offset[2] = self.offset[2].wrapping_add(slice as i64);
        self.with_slices(1)
    }

    /// How many samples there are, or `usize::MAX` if more than that.
    #[inline]
    pub fn len(&self) -> usize {
        self.size.into_iter().fold(1, usize::saturating_mul)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A new buffer with one default item for each sample. A grid that is too large is an error, not an abort.
    #[doc(hidden)]
    pub fn buffer<T: Clone + Default>(&self) -> Result<Vec<T>, Error> {
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(self.len()).map_err(|_| {
            let [columns, rows, slices] = self.size;
            Error::argument("grid", format!("of {columns}x{rows}x{slices} samples does not fit in memory"))
        })?;
        buffer.resize(self.len(), T::default());
        Ok(buffer)
    }

    /// The x of a column.
    #[inline]
    pub fn x(&self, column: usize) -> f64 {
        self.origin[0] + self.distance(0, column)
    }

    /// The y of a row.
    #[inline]
    pub fn y(&self, row: usize) -> f64 {
        self.origin[1] - self.distance(1, row)
    }

    /// The z of a slice.
    #[inline]
    pub fn z(&self, slice: usize) -> f64 {
        self.origin[2] + self.distance(2, slice)
    }

    /// One sample's position, with the grid's time and step.
    pub fn point(&self, column: usize, row: usize, slice: usize) -> Point {
        Point::from([self.x(column), self.y(row), self.z(slice)]).time(self.time).pixel(self.step)
    }

    /// Writes the x of the columns from `left` on, and the y of the rows from `top` on.
    pub(crate) fn fill_axes(&self, [left, top]: [usize; 2], x: &mut [f64], y: &mut [f64]) {
        dispatch!(_simd => {
            // The compiler keeps a copy in registers, since it can see that no store changes it.
            let grid = *self;
            (left..).zip(x).for_each(#[inline(always)] |(column, x)| *x = grid.x(column));
            (top..).zip(y).for_each(#[inline(always)] |(row, y)| *y = grid.y(row));
        });
    }

    #[inline(always)]
    fn distance(&self, axis: usize, index: usize) -> f64 {
        self.offset[axis].wrapping_add(index as i64) as f64 * self.step
    }
}
