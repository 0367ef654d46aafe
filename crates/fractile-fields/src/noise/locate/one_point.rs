//! Locates a single sample, in plain scalar arithmetic.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use super::position::AxisPosition;
use crate::lattice::CELL_LIMIT;
use crate::noise::fixed_point::{FRACTION_BITS, NEAR, fraction, to_fixed};
use crate::noise::octave::Octave;
use crate::simd::{U32s, scalar};

/// One lattice coordinate of one sample.
struct SplitCoordinate {
    cell: i64,
    /// The low bits of the fixed-point coordinate, which hold the fraction.
    fixed: u32,
    /// Whether all its terms were near.
    is_near: bool,
}

/// Splits the lattice coordinate along `axis` of a position, which is `[x, y]` or `[x, y, z]`. Gives
/// `None` if the position has no cell.
#[inline(always)]
fn split(octave: &Octave, skew: f64, axis: usize, position: &[f64]) -> Option<SplitCoordinate> {
    let weights = octave.weights(skew, axis);
    let mut whole_cells = 0_i64;
    let mut fixed = i64::from(octave.shifts[axis]);
    let mut is_near = true;
    let axes_with_terms = if skew == 0.0 { axis..axis + 1 } else { 0..position.len() };
    for along in axes_with_terms {
        let term = position[along] * weights[along];
        if term.abs() < NEAR {
            fixed += to_fixed(term);
        } else if term.abs() < CELL_LIMIT {
            let cells = term as i64;
            whole_cells = whole_cells.wrapping_add(cells);
            fixed += to_fixed(term - cells as f64);
            is_near = false;
        } else {
            return None;
        }
    }
    Some(SplitCoordinate {
        cell: whole_cells.wrapping_add(fixed >> FRACTION_BITS),
        fixed: fixed as u32,
        is_near,
    })
}

/// Where a position lies along `axis`, in every lane. Gives `None` if it has no cell.
#[inline(always)]
pub(crate) fn locate_point(
    octave: &Octave,
    skew: f64,
    axis: usize,
    position: &[f64],
) -> Option<AxisPosition<Fallback>> {
    let SplitCoordinate { cell, fixed, .. } = split(octave, skew, axis, position)?;
    let [low, high] = hash_sides(octave, axis, cell);
    let sides = [U32s::<Fallback>::splat(scalar(), low), U32s::<Fallback>::splat(scalar(), high)];
    Some(AxisPosition { fraction: fraction::<Fallback>(U32s::<Fallback>::splat(scalar(), fixed)), sides })
}

/// The axis hashes of the low and the high side of a cell.
#[inline(always)]
fn hash_sides(octave: &Octave, axis: usize, cell: i64) -> [u32; 2] {
    let mut low = cell;
    let mut high = cell.wrapping_add(1);
    if let Some(period) = octave.periods[axis] {
        low = low.rem_euclid(period);
        high = high.rem_euclid(period);
    }
    [octave.key.axis_one(axis, low), octave.key.axis_one(axis, high)]
}

/// The cell of a position along an `axis` that has no period, if all its terms are near.
#[inline(always)]
pub(crate) fn near_cell(octave: &Octave, skew: f64, axis: usize, position: &[f64]) -> Option<i32> {
    let coordinate = split(octave, skew, axis, position)?;
    coordinate.is_near.then_some(coordinate.cell as i32)
}
