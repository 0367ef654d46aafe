//! The slopes of a few cells of a skewed lattice, drawn once for all the samples of a grid in them.

use fearless_simd::prelude::*;

use super::lookup::{long_lookup, lookup, permute};
use super::simplex::Slopes;
use super::slope::random_slope;
use crate::simd::{F32s, U32s};

/// The corners of 3x3 cells, or of 2x2x2. A place's hashes are then its shares of a corner's number.
#[repr(C, align(64))]
pub(super) struct Patch<const DIMS: usize> {
    slopes: [[f32; 32]; 3],
}

impl<const DIMS: usize> Patch<DIMS> {
    pub(super) const EMPTY: Self = Self { slopes: [[0.0; 32]; 3] };

    /// Along each axis.
    pub(super) const CELLS: u32 = if DIMS == 2 { 3 } else { 2 };

    /// What a step along each axis adds to a corner's number.
    pub(super) const STRIDES: [u32; 3] = [1, Self::CELLS + 1, (Self::CELLS + 1).pow(2)];

    /// Each corner's steps along each axis.
    const STEPS: [[u32; 32]; 3] = {
        let (mut steps, mut index) = ([[0; 32]; 3], 0);
        while index < 3 * 32 {
            steps[index / 32][index % 32] =
                (index as u32 % 32) / Self::STRIDES[index / 32] % (Self::CELLS + 1);
            index += 1;
        }
        steps
    };

    /// Eight lanes would take longer to look up 27 slopes than to hash them.
    pub(super) const fn pays<S: Simd>() -> bool {
        DIMS == 2 || U32s::<S>::LEN != 8
    }

    /// Draws the slopes, given the axis hashes from the patch's low corner on.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&mut self, simd: S, hashes: [&[u32]; 3]) {
        let lanes = U32s::<S>::LEN;
        for start in (0..(Self::CELLS as usize + 1).pow(DIMS as u32)).step_by(lanes) {
            let mut joined = U32s::<S>::splat(simd, 0);
            for (hashes, steps) in hashes.iter().zip(&Self::STEPS).take(DIMS) {
                let steps = U32s::<S>::from_slice(simd, &steps[start..][..lanes]);
                joined ^= permute(simd, U32s::<S>::from_slice(simd, &hashes[..lanes]), steps);
            }
            for (part, table) in random_slope(simd, DIMS, joined).into_iter().zip(&mut self.slopes).take(DIMS)
            {
                part.store_slice(&mut table[start..][..lanes]);
            }
        }
    }
}

impl<S: Simd, const DIMS: usize> Slopes<S> for Patch<DIMS> {
    #[inline(always)]
    fn join(first: U32s<S>, second: U32s<S>) -> U32s<S> {
        first + second
    }

    #[inline(always)]
    fn slope(&self, corner: U32s<S>) -> [F32s<S>; 3] {
        let (simd, mut slope) = (corner.token(), [F32s::<S>::splat(corner.token(), 0.0); 3]);
        for (part, table) in slope.iter_mut().zip(&self.slopes).take(DIMS) {
            *part = match table.first_chunk() {
                Some(short) if DIMS == 2 => lookup(simd, short, corner),
                _ => long_lookup(simd, table, corner),
            };
        }
        slope
    }
}
