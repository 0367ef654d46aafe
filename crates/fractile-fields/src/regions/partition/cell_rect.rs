//! Rectangles of the cells of one layer.

use crate::regions::site::Cell;

/// The ancestors of whatever lies in a cell are within this many cells of it, in every layer. A window has
/// a margin this wide around the cells that it is for. [`refine`](super::refine) shows where the number
/// comes from.
pub(super) const APRON: usize = 3;

/// A rectangle of cells. They are numbered row by row from the south-west.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CellRect {
    /// The south-west cell.
    pub(super) corner: [i64; 2],
    pub(super) width: usize,
    pub(super) height: usize,
}

impl CellRect {
    /// The cells from `low` to `high` inclusive, with an [`APRON`] all round. It is `None` if that is more
    /// than `max_cells`.
    pub(super) fn with_apron(low: [i64; 2], high: [i64; 2], max_cells: usize) -> Option<Self> {
        let side =
            |axis: usize| usize::try_from(high[axis].abs_diff(low[axis])).ok()?.checked_add(1 + 2 * APRON);
        let width = side(0)?;
        let height = side(1)?;
        if width.checked_mul(height)? > max_cells {
            return None;
        }
        Some(Self { corner: [low[0] - APRON as i64, low[1] - APRON as i64], width, height })
    }

    pub(super) fn without_apron(self) -> Self {
        let corner = [self.corner[0] + APRON as i64, self.corner[1] + APRON as i64];
        Self { corner, width: self.width - 2 * APRON, height: self.height - 2 * APRON }
    }

    /// Whether any of the cells from `low` to `high` inclusive is in the rectangle.
    pub(super) fn overlaps(&self, low: Cell, high: Cell) -> bool {
        let sides = [self.width as i64, self.height as i64];
        (0..2).all(|axis| high[axis] >= self.corner[axis] && low[axis] < self.corner[axis] + sides[axis])
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.overlaps(cell, cell)
    }

    /// The number of cells.
    pub(super) fn len(&self) -> usize {
        self.width * self.height
    }

    /// The number of a cell that is in the rectangle.
    #[inline(always)]
    pub(super) fn index(&self, [x, y, _]: Cell) -> usize {
        (y - self.corner[1]) as usize * self.width + (x - self.corner[0]) as usize
    }

    /// The cells, in the order of their numbers.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let [left, bottom] = self.corner;
        (bottom..bottom + self.height as i64)
            .flat_map(move |y| (left..left + self.width as i64).map(move |x| [x, y, 0]))
    }
}
