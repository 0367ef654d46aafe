//! One axis of a simplex lattice, over one tile.
//!
//! A skewed lattice coordinate depends on both the column and the row. It is the exact sum of a part from
//! each, so the parts are split once for the tile, and a sample's coordinate is then one addition.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::output::MAX_ROWS;
use crate::lattice::Cells;
use crate::lookup::permute;
use crate::noise::fixed_point::{FRACTION_BITS, FRACTION_MASK, fraction};
use crate::noise::locate::{AxisPosition, CellPosition, CellRange, CellRun};
use crate::noise::octave::Octave;
use crate::simd::{MAX_LANES, U32s};

/// A tile that is fewer cells across than this has its axis hashes tabulated. Its coordinates then fit 32
/// bits.
const MAX_TABLE_CELLS: usize = 256;

/// The columns' and the rows' parts of one lattice coordinate.
#[repr(C, align(64))]
pub(super) struct SkewedAxis {
    /// The term for x, plus the octave's shift.
    pub(super) columns: CellRun,
    /// The terms for y and z.
    pub(super) rows: CellRun,
    /// The axis hashes of consecutive cells, from the tile's least. This and the fields below are set by
    /// [`Self::tabulate`]. It has room for any cell that 32 bits can name, which spares the loops a bounds check.
    hashes: [u32; 2 * MAX_TABLE_CELLS + 2 * MAX_LANES],
    /// The rows' parts again, in fixed point from the least of their cells.
    fixed_rows: [u32; MAX_ROWS + MAX_LANES],
    /// The least cell of the columns' parts.
    first_column_cell: i64,
}

impl SkewedAxis {
    pub(super) const EMPTY: Self = Self {
        columns: CellRun::EMPTY,
        rows: CellRun::EMPTY,
        hashes: [0; _],
        fixed_rows: [0; _],
        first_column_cell: 0,
    };

    /// Fills the tables, given the cells that the two parts lie in. Returns false if there are too many.
    #[inline(always)]
    pub(super) fn tabulate<S: Simd>(
        &mut self,
        simd: S,
        octave: &Octave,
        axis: usize,
        columns: CellRange,
        rows: CellRange,
        row_count: usize,
    ) -> bool {
        let span = columns.span.saturating_add(rows.span);
        if span >= MAX_TABLE_CELLS as u64 {
            return false;
        }
        let lanes = U32s::<S>::LEN;
        let first = columns.first.wrapping_add(rows.first);
        // Two more are needed past the last cell: its far side, and a carry from the sum of two fractions.
        for start in (0..span as usize + 3).step_by(lanes) {
            let cells = Cells::counting(simd, first.wrapping_add(start as i64));
            octave.key.axis(axis, cells).store_slice(&mut self.hashes[start..][..lanes]);
        }
        for start in (0..row_count).step_by(lanes) {
            fixed_from(rows.first, self.rows.vector(simd, start))
                .store_slice(&mut self.fixed_rows[start..][..lanes]);
        }
        self.first_column_cell = columns.first;
        true
    }

    /// The vector of columns that begins at `left`. It is of use only if the axis was tabulated.
    #[inline(always)]
    pub(super) fn strip<S: Simd>(&self, simd: S, left: usize) -> StripAxis<'_, S> {
        let columns = fixed_from(self.first_column_cell, self.columns.vector(simd, left));
        let least = columns.reduce_min();
        StripAxis { axis: self, columns: columns - least, least, width: columns.reduce_max() - least }
    }

    /// Where the vector that begins at column `left` of a row lies. This needs no tables.
    #[inline(always)]
    pub(super) fn position_anywhere<S: Simd>(
        &self,
        simd: S,
        octave: &Octave,
        axis: usize,
        left: usize,
        row: usize,
    ) -> AxisPosition<S> {
        let column = self.columns.vector(simd, left);
        let row = self.rows.splat(simd, row);
        // The sum of two fractions is exact.
        let sum = column.fraction + row.fraction;
        let carry = sum.simd_ge(1.0);
        let cells = column.cells.plus(row.cells);
        let cells = Cells::select(carry, cells.offset(1), cells);
        let sides = [octave.key.axis(axis, cells), octave.key.axis(axis, cells.offset(1))];
        AxisPosition { fraction: carry.select(sum - 1.0, sum), sides }
    }
}

/// Positions in fixed point, from the start of cell `first`.
#[inline(always)]
fn fixed_from<S: Simd>(first: i64, position: CellPosition<S>) -> U32s<S> {
    ((position.cells.low - first as u32) << FRACTION_BITS)
        | ((position.fraction + 1.0).to_bits() & FRACTION_MASK)
}

/// One vector of columns, along a [`SkewedAxis`] that was tabulated.
///
/// All its numbers are in fixed point. The coordinate of a sample, counted from the first cell of the table
/// of hashes, is `row_start(row) + columns`.
#[derive(Clone, Copy)]
pub(super) struct StripAxis<'a, S: Simd> {
    axis: &'a SkewedAxis,
    /// How far each column is past the least of them.
    pub(super) columns: U32s<S>,
    /// The part of that least column.
    least: u32,
    /// The greatest of `columns`.
    pub(super) width: u32,
}

impl<'a, S: Simd> StripAxis<'a, S> {
    /// The least coordinate of the strip's samples in one row.
    #[inline(always)]
    pub(super) fn row_start(&self, row: usize) -> u32 {
        self.least + self.axis.fixed_rows[row]
    }

    /// The coordinates of the samples in one row.
    #[inline(always)]
    pub(super) fn coordinates(&self, row: usize) -> U32s<S> {
        (self.columns + self.least) + self.axis.fixed_rows[row]
    }

    /// The same strip, but its coordinates count from this cell of the table. Those before it wrap round.
    #[inline(always)]
    pub(super) fn counted_from(self, cell: u32) -> Self {
        Self { least: self.least.wrapping_sub(cell << FRACTION_BITS), ..self }
    }

    /// The first of `rows` that has a sample outside the first few `cells`, or else the end of those rows.
    #[inline(always)]
    pub(super) fn end_of_rows_within(&self, rows: Range<usize>, cells: u32) -> usize {
        let (simd, lanes) = (self.columns.token(), U32s::<S>::LEN);
        for first in rows.clone().step_by(lanes) {
            // A row that starts before the first cell wraps round to a large number, so one test covers both ends.
            let starts = U32s::<S>::from_slice(simd, &self.axis.fixed_rows[first..][..lanes]) + self.least;
            let outside = starts.simd_ge((cells << FRACTION_BITS) - self.width).to_bitmask();
            if outside != 0 {
                return rows.end.min(first + outside.trailing_zeros() as usize);
            }
        }
        rows.end
    }

    /// The axis hashes from this cell of the table on.
    #[inline(always)]
    pub(super) fn hashes_from(&self, cell: u32) -> &'a [u32] {
        &self.axis.hashes[cell as usize..]
    }

    /// Where the samples of a row lie. They must touch no more cells than a vector has lanes.
    #[inline(always)]
    pub(super) fn position(&self, simd: S, row: usize) -> AxisPosition<S> {
        let lanes = U32s::<S>::LEN;
        let start = self.row_start(row);
        let hashes = &self.hashes_from(start >> FRACTION_BITS)[..lanes + 1];
        let low_sides = U32s::<S>::from_slice(simd, &hashes[..lanes]);
        let high_sides = U32s::<S>::from_slice(simd, &hashes[1..]);
        let fixed = self.columns + (start & FRACTION_MASK);
        let cells = fixed >> FRACTION_BITS;
        AxisPosition {
            fraction: fraction::<S>(fixed),
            sides: [permute(simd, low_sides, cells), permute(simd, high_sides, cells)],
        }
    }
}
