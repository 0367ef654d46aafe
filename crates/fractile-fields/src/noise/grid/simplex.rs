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

use std::ops::Range;

use fearless_simd::prelude::*;

use super::output::{MAX_ROWS, TileOutput};
use super::skewed_axis::{SkewedAxis, StripAxis};
use super::slope_table::SlopeBox;
use super::tile::{GridBasis, Tile};
use crate::noise::basis::{Basis, CornerSource, CornerTable, Simplex};
use crate::noise::fixed_point::{FRACTION_BITS, fraction};
use crate::noise::locate::{AxisPosition, Term, split_run};
use crate::noise::octave::Octave;
use crate::simd::{F32s, U32s, pipelined};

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
            if const { SlopeBox::<DIMS>::is_worth_it::<S>() }
                && has_tables
                && cells_touched <= SlopeBox::<DIMS>::CELLS
            {
                if const { DIMS == 2 } {
                    strip.add_with_slope_table::<S, 16>(simd, &strip_axes);
                } else {
                    strip.add_with_slope_table::<S, 32>(simd, &strip_axes);
                }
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
    fn add_with_slope_table<S: Simd, const LEN: usize>(mut self, simd: S, axes: &[StripAxis<'_, S>; 3]) {
        let mut slopes = CornerTable::<LEN>::EMPTY;
        let table_cells = SlopeBox::<DIMS>::CELLS;
        let mut top = 0;
        while top < self.rows {
            // Rows usually run south, which lowers every skewed coordinate. So the table is placed with this
            // row in its last cells.
            let mut hashes: [&[u32]; 3] = [&[]; 3];
            let mut in_table = *axes;
            let mut end = self.rows;
            for (index, axis) in axes.iter().enumerate().take(DIMS) {
                let last_cell = (axis.row_start(top) + axis.width) >> FRACTION_BITS;
                let first_cell = last_cell.saturating_sub(table_cells - 1);
                hashes[index] = axis.hashes_from(first_cell);
                in_table[index] = axis.counted_from(first_cell);
                end = in_table[index].end_of_rows_within(top..end, table_cells);
            }
            SlopeBox::<DIMS>::fill(simd, hashes, &mut slopes);

            self.add_rows(
                simd,
                &slopes,
                top..end,
                #[inline(always)]
                |index, row| {
                    let fixed = in_table[index].coordinates(row);
                    let stride = SlopeBox::<DIMS>::STRIDES[index];
                    let low_side = (fixed >> FRACTION_BITS) * stride;
                    AxisPosition { fraction: fraction::<S>(fixed), sides: [low_side, low_side + stride] }
                },
            );
            top = end;
        }
    }

    #[inline(always)]
    fn add_with_hash_tables<S: Simd>(mut self, simd: S, axes: &[StripAxis<'_, S>; 3]) {
        let source = <Simplex<DIMS> as Basis>::Hashed::default();
        self.add_rows(
            simd,
            &source,
            0..self.rows,
            #[inline(always)]
            |index, row| axes[index].position(simd, row),
        );
    }

    /// `locate` takes an axis and a row.
    #[inline(always)]
    fn add_rows<S: Simd, T: CornerSource>(
        &mut self,
        simd: S,
        slopes: &T,
        rows: Range<usize>,
        locate: impl Fn(usize, usize) -> AxisPosition<S>,
    ) {
        let amplitude = self.octave.amplitude;
        pipelined(
            rows.start..rows.end.min(MAX_ROWS),
            #[inline(always)]
            |row| {
                let x = locate(0, row);
                let position = [x, locate(1, row), if const { DIMS == 3 } { locate(2, row) } else { x }];
                Simplex::<DIMS>::find_corners::<S, T>(simd, &position, amplitude)
            },
            #[inline(always)]
            |row, corners| {
                let value = Simplex::<DIMS>::blend(slopes, corners, amplitude);
                self.output.write(simd, &self.octave, self.left, row, value);
            },
        );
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
