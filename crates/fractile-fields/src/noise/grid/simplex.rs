//! Adds an octave of simplex noise to a tile, in strips that are one vector wide.
//!
//! Every sample evaluates the whole formula, so the savings are in finding its corners' slopes. How much a
//! strip can share depends on how many cells one of its rows crosses:
//!
//! | A row of the strip crosses | Method | What is looked up |
//! |---|---|---|
//! | A cell or two | [`Strip::add_with_slope_table`] | The slopes themselves |
//! | Fewer cells than there are lanes | [`Strip::add_with_hash_tables`] | The axis hashes |
//! | More than that | [`Strip::add_without_tables`] | Nothing |

use fearless_simd::prelude::*;

use super::output::TileOutput;
use super::skewed_axis::{SkewedAxis, StripAxis};
use super::slope_table::SlopeTable;
use super::tile::{GridBasis, Tile};
use crate::noise::basis::{Basis, Simplex};
use crate::noise::fixed_point::{FRACTION_BITS, fraction};
use crate::noise::locate::{AxisPosition, Term, split_run};
use crate::noise::octave::Octave;
use crate::simd::{F32s, U32s};

impl<const DIMS: usize> GridBasis for Simplex<DIMS> {
    #[inline(always)]
    fn add_octave<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
        let axes = &mut tile.buffers.skewed_axes;
        let mut all_near = true;
        let mut has_tables = true;
        for (index, axis) in axes[..DIMS].iter_mut().enumerate() {
            let weights = octave.weights(Self::SKEW, index);
            let x = Term { coordinates: tile.x, weight: weights[0] };
            let y = Term { coordinates: tile.y, weight: weights[1] };
            let z = Term { coordinates: tile.z, weight: weights[2] };
            let columns = split_run(simd, octave.shifts[index], [x], &mut axis.columns);
            let rows = if const { DIMS == 2 } {
                split_run(simd, 0, [y], &mut axis.rows)
            } else {
                split_run(simd, 0, [y, z], &mut axis.rows)
            };
            all_near &= columns.is_near && rows.is_near;
            has_tables = has_tables && axis.tabulate(simd, octave, index, columns, rows, tile.rows);
        }
        // The tables are in fixed point, which has no way to say that a sample has no cell.
        has_tables &= all_near || all_have_cells(&axes[..DIMS], tile.x.len(), tile.rows);

        let mut slopes = SlopeTable::<DIMS>::EMPTY;
        for left in tile.output.vectors::<S>(0) {
            let mut strip_axes = [axes[0].strip(simd, left); 3];
            let mut width = strip_axes[0].width;
            for index in 1..DIMS {
                strip_axes[index] = axes[index].strip(simd, left);
                width = width.max(strip_axes[index].width);
            }
            // A row that is 1.2 cells wide touches 3 cells if it starts near the end of one.
            let cells_touched = (width >> FRACTION_BITS) + 2;
            let strip =
                Strip::<DIMS> { octave: *octave, output: tile.output.reborrow(), left, rows: tile.rows };
            if const { SlopeTable::<DIMS>::is_worth_it::<S>() }
                && has_tables
                && cells_touched <= SlopeTable::<DIMS>::CELLS
            {
                strip.add_with_slope_table(simd, &strip_axes, &mut slopes);
            } else if has_tables && cells_touched <= U32s::<S>::LEN as u32 {
                strip.add_with_hash_tables(simd, &strip_axes);
            } else {
                strip.add_without_tables(simd, axes);
            }
        }
        all_near
    }
}

fn all_have_cells(axes: &[SkewedAxis], columns: usize, rows: usize) -> bool {
    let has_nan = |fractions: &[f32]| fractions.iter().fold(false, |any, fraction| any | fraction.is_nan());
    !axes
        .iter()
        .any(|axis| has_nan(&axis.columns.fractions[..columns]) || has_nan(&axis.rows.fractions[..rows]))
}

/// One vector of columns of one octave.
struct Strip<'a, const DIMS: usize> {
    /// This is a copy, which the compiler can keep in registers.
    octave: Octave,
    output: TileOutput<'a>,
    /// The strip's first column.
    left: usize,
    rows: usize,
}

impl<const DIMS: usize> Strip<'_, DIMS> {
    /// Fills a table of slopes around the next row, and uses it for as many rows as stay inside it.
    #[inline(always)]
    fn add_with_slope_table<S: Simd>(
        mut self,
        simd: S,
        axes: &[StripAxis<'_, S>; 3],
        slopes: &mut SlopeTable<DIMS>,
    ) {
        let table_cells = SlopeTable::<DIMS>::CELLS;
        let mut row = 0;
        while row < self.rows {
            // Rows usually run south, which lowers every skewed coordinate. So the table is placed with this
            // row in its last cells. `origin` is its low corner, in fixed point.
            let mut origin = [0; 3];
            let mut hashes: [&[u32]; 3] = [&[]; 3];
            for (index, axis) in axes.iter().enumerate().take(DIMS) {
                let last_cell = (axis.row_start(row) + axis.width) >> FRACTION_BITS;
                let first_cell = last_cell.saturating_sub(table_cells - 1);
                origin[index] = first_cell << FRACTION_BITS;
                hashes[index] = axis.hashes_from(first_cell);
            }
            slopes.fill(simd, hashes);

            // A row that starts before the origin wraps round to a large number, so one test covers both
            // ends.
            let start_in_table =
                |index: usize, row: usize| axes[index].row_start(row).wrapping_sub(origin[index]);
            let is_inside = |index: usize, row: usize| {
                start_in_table(index, row) < (table_cells << FRACTION_BITS) - axes[index].width
            };
            while row < self.rows && (0..DIMS).all(|index| is_inside(index, row)) {
                let mut position = [AxisPosition::<S> {
                    fraction: F32s::<S>::splat(simd, 0.0),
                    sides: [axes[0].columns; 2],
                }; 3];
                for index in 0..DIMS {
                    let fixed = axes[index].columns + start_in_table(index, row);
                    let stride = SlopeTable::<DIMS>::STRIDES[index];
                    let low_side = (fixed >> FRACTION_BITS) * stride;
                    position[index] =
                        AxisPosition { fraction: fraction::<S>(fixed), sides: [low_side, low_side + stride] };
                }
                let value = Simplex::<DIMS>::value_with(simd, slopes, &position, self.octave.amplitude);
                self.output.write(simd, &self.octave, self.left, row, value);
                row += 1;
            }
        }
    }

    #[inline(always)]
    fn add_with_hash_tables<S: Simd>(mut self, simd: S, axes: &[StripAxis<'_, S>; 3]) {
        for row in 0..self.rows {
            let x = axes[0].position(simd, row);
            let y = axes[1].position(simd, row);
            let z = if const { DIMS == 3 } { axes[2].position(simd, row) } else { x };
            let value = Simplex::<DIMS>::value(simd, &[x, y, z], self.octave.amplitude);
            self.output.write(simd, &self.octave, self.left, row, value);
        }
    }

    #[inline(always)]
    fn add_without_tables<S: Simd>(mut self, simd: S, axes: &[SkewedAxis; 3]) {
        for row in 0..self.rows {
            let mut position = [AxisPosition::<S> {
                fraction: F32s::<S>::splat(simd, 0.0),
                sides: [U32s::<S>::splat(simd, 0); 2],
            }; 3];
            for index in 0..DIMS {
                position[index] = axes[index].position_anywhere(simd, &self.octave, index, self.left, row);
            }
            let value = Simplex::<DIMS>::value(simd, &position, self.octave.amplitude);
            self.output.write(simd, &self.octave, self.left, row, value);
        }
    }
}
