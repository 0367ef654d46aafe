//! The layout of the table of slopes that a strip of simplex noise uses.
//!
//! It holds the 16 corners of 3x3 cells, or the 27 corners of 2x2x2 cells. A corner's index is the sum of a part from
//! each axis: its steps from the low corner, times that axis's [stride](SlopeBox::STRIDES).

use fearless_simd::prelude::*;

use crate::lookup::permute;
use crate::noise::basis::{CornerTable, Simplex};
use crate::simd::{U32s, has_fast_paths};

/// The box of cells that a table covers.
pub(super) struct SlopeBox<const DIMS: usize>;

impl<const DIMS: usize> SlopeBox<DIMS> {
    /// How many cells the table covers along each axis.
    pub(super) const CELLS: u32 = if DIMS == 2 { 3 } else { 2 };

    /// What a step along each axis adds to a corner's index.
    pub(super) const STRIDES: [u32; 3] = [1, Self::CELLS + 1, (Self::CELLS + 1).pow(2)];

    /// For each axis, how many steps each corner is from the low corner.
    const STEPS: [[u32; 32]; 3] = {
        let mut steps = [[0; 32]; 3];
        let mut item = 0;
        while item < 3 * 32 {
            let (axis, corner) = (item / 32, item % 32);
            steps[axis][corner] = corner as u32 / Self::STRIDES[axis] % (Self::CELLS + 1);
            item += 1;
        }
        steps
    };

    /// Whether the table is used on this instruction set. With eight lanes, it would take longer to look up
    /// one of 27 slopes than to hash it.
    pub(super) const fn is_worth_it<S: Simd>() -> bool {
        has_fast_paths::<S>() && (DIMS == 2 || U32s::<S>::LEN != 8)
    }

    /// Works out the slopes, given the hashes along each axis from the low corner on.
    #[inline(always)]
    pub(super) fn fill<S: Simd, const LEN: usize>(
        simd: S,
        axis_hashes: [&[u32]; 3],
        table: &mut CornerTable<LEN>,
    ) {
        let lanes = U32s::<S>::LEN;
        let corners = (Self::CELLS as usize + 1).pow(DIMS as u32);
        for start in (0..corners).step_by(lanes) {
            let mut joined = U32s::<S>::splat(simd, 0);
            for (hashes, steps) in axis_hashes.iter().zip(&Self::STEPS).take(DIMS) {
                let steps = U32s::<S>::from_slice(simd, &steps[start..][..lanes]);
                joined ^= permute(simd, U32s::<S>::from_slice(simd, &hashes[..lanes]), steps);
            }
            table.set::<S, Simplex<DIMS>>(start, joined);
        }
    }
}
