//! The gradient of Perlin or value noise on a grid.
//!
//! As in the [grid path](crate::noise::grid) of the values, the columns and the rows are located apart, and the rows
//! that cross one cell share its corners.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::add_gradient;
use crate::generator::Axes;
use crate::noise::basis::{AxisWeights, BoxCells, fade};
use crate::noise::batch::BatchBuffers;
use crate::noise::family::Family;
use crate::noise::locate::{PositionRun, Term, locate_run, wrap_and_pad};
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::noise::style::Style;
use crate::points::Values;
use crate::simd::F32s;

/// The most columns and rows in a tile.
pub(super) const SIDE: usize = 64;

/// A tile's gradients along x, y and z, in rows of [`SIDE`].
#[repr(C, align(64))]
struct Totals([[f32; SIDE * SIDE]; 3]);

thread_local! {
    static TOTALS: RefCell<Box<Totals>> = RefCell::new(Box::new(Totals([[0.0; _]; _])));
}

/// Takes the column and row of a first sample, and the gradients from there on along x, y and z.
type Visitor<'v> = dyn FnMut([usize; 2], [&[f32]; 3]) + 'v;

/// Whether this file serves a noise. The cells of simplex noise do not line up with a grid's columns.
pub(super) fn has_grid_path(sum: &OctaveSum) -> bool {
    sum.family != Family::Simplex
}

/// Visits each row of each tile, with its gradients as the change per cell of the first octave.
pub(super) fn for_each_row(sum: &OctaveSum, axes: Axes<'_>, visit: &mut Visitor<'_>) {
    TOTALS.with_borrow_mut(|totals| {
        for (top, y) in (0..).step_by(SIDE).zip(axes.y.chunks(SIDE)) {
            for (left, x) in (0..).step_by(SIDE).zip(axes.x.chunks(SIDE)) {
                fill_tile(sum, Axes { x, y, ..axes }, totals);
                for row in 0..y.len() {
                    visit(
                        [left, top + row],
                        totals.0.each_ref().map(|rates| &rates[row * SIDE..][..x.len()]),
                    );
                }
            }
        }
    });
}

fn fill_tile(sum: &OctaveSum, tile: Axes<'_>, totals: &mut Totals) {
    let size = [tile.x.len(), tile.y.len()];
    totals.0.iter_mut().for_each(|rates| rates[..size[1] * SIDE].fill(0.0));
    BatchBuffers::with(|BatchBuffers { coordinates: [x, y, z], located, .. }| {
        let coordinates = [
            wrap_and_pad(Values::Each(tile.x), size[0], sum.wraps[0], x),
            wrap_and_pad(Values::Each(tile.y), size[1], sum.wraps[1], y),
            wrap_and_pad(Values::Same(tile.z), 1, sum.wraps[2], z),
        ];
        for octave in sum.octaves_for(tile.pixel) {
            dispatch!(large simd => {
                for (axis, out) in located.axes[..sum.dims as usize].iter_mut().enumerate() {
                    let term = Term { coordinates: coordinates[axis], weight: octave.frequencies[axis] };
                    locate_run(simd, octave, axis, [term], &mut located.cells, out);
                }
                let (style, axes) = (sum.style, &located.axes);
                match (sum.family == Family::Perlin, sum.dims) {
                    (true, 2) => add_octave::<_, 2, true>(simd, octave, style, axes, size, totals),
                    (true, _) => add_octave::<_, 3, true>(simd, octave, style, axes, size, totals),
                    (false, 2) => add_octave::<_, 2, false>(simd, octave, style, axes, size, totals),
                    (false, _) => add_octave::<_, 3, false>(simd, octave, style, axes, size, totals),
                }
            });
        }
    });
}

#[inline(always)]
fn add_octave<S: Simd, const DIMS: usize, const SLOPED: bool>(
    simd: S,
    octave: &Octave,
    style: Style,
    [columns, rows, plane]: &[PositionRun; 3],
    [width, height]: [usize; 2],
    totals: &mut Totals,
) {
    outline!(simd, {
        let (octave, height) = (*octave, height.min(SIDE));
        let sides = |row: usize| [rows.sides[0][row], rows.sides[1][row]];
        let z = plane.splat(simd, 0);
        for left in (0..width.min(SIDE)).step_by(F32s::<S>::LEN) {
            let x = columns.vector(simd, left);
            let (x_weights, z_weights) =
                (AxisWeights::new(simd, x, octave.amplitude), AxisWeights::new(simd, z, 1.0));
            let mut row = 0;
            while row < height {
                let (cell, first) = (sides(row), rows.splat(simd, row));
                let corners = BoxCells::<DIMS, SLOPED>::corner_values(simd, &[x, first, z]);
                let profile = BoxCells::<DIMS, SLOPED>::profile(
                    BoxCells::<DIMS, SLOPED>::side(&x_weights, first.sides[0], &z_weights),
                    BoxCells::<DIMS, SLOPED>::side(&x_weights, first.sides[1], &z_weights),
                );
                while row < height && sides(row) == cell {
                    let y = rows.splat(simd, row);
                    let value =
                        BoxCells::<DIMS, SLOPED>::along_profile(profile, y.fraction, fade(y.fraction));
                    let gradient = BoxCells::<DIMS, SLOPED>::gradient_in_cell(simd, &[x, y, z], &corners);
                    add_gradient::<S, _>(
                        &octave,
                        style,
                        value,
                        &gradient[..DIMS],
                        &mut totals.0,
                        row * SIDE + left,
                    );
                    row += 1;
                }
            }
        }
    });
}
