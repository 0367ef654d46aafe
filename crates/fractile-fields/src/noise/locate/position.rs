//! Where samples lie along one axis of an octave's lattice, before and after their cells are hashed.

use fearless_simd::prelude::*;

use crate::lattice::Cells;
use crate::simd::{F32s, U32s};

/// The most samples that are located at once. The runs of all three axes then fit the fastest cache.
pub(crate) const MAX_RUN: usize = 512;

/// Where a vector of samples lies along one axis, with the cells as numbers.
#[derive(Clone, Copy)]
pub(crate) struct CellPosition<S: Simd> {
    /// The way through the cell, from 0 up to 1. It is NaN where a sample has no cell.
    pub(crate) fraction: F32s<S>,
    pub(crate) cells: Cells<S>,
}

/// Where a vector of samples lies along one axis, in the form that a basis takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AxisPosition<S: Simd> {
    /// The way through the cell, from 0 up to 1. It is NaN where a sample has no cell.
    pub(crate) fraction: F32s<S>,
    /// What identifies the cell's low and high side. These are their axis hashes, except where a simplex
    /// grid looks its slopes up in a table. There they are this axis's part of a table index.
    pub(crate) sides: [U32s<S>; 2],
}

/// The [`CellPosition`]s of a run of samples.
#[repr(C, align(64))]
pub(crate) struct CellRun {
    pub(crate) fractions: [f32; MAX_RUN],
    /// The low and the high word of each cell.
    low: [u32; MAX_RUN],
    high: [u32; MAX_RUN],
}

impl CellRun {
    pub(crate) const EMPTY: Self = Self { fractions: [0.0; _], low: [0; _], high: [0; _] };

    /// The vector of samples that begins at `start`.
    #[inline(always)]
    pub(crate) fn vector<S: Simd>(&self, simd: S, start: usize) -> CellPosition<S> {
        let lanes = start..start + F32s::<S>::LEN;
        let low = U32s::<S>::from_slice(simd, &self.low[lanes.clone()]);
        let high = U32s::<S>::from_slice(simd, &self.high[lanes.clone()]);
        CellPosition {
            fraction: F32s::<S>::from_slice(simd, &self.fractions[lanes]),
            cells: Cells { low, high },
        }
    }

    /// One sample, in every lane.
    #[inline(always)]
    pub(crate) fn splat<S: Simd>(&self, simd: S, index: usize) -> CellPosition<S> {
        let low = U32s::<S>::splat(simd, self.low[index]);
        let high = U32s::<S>::splat(simd, self.high[index]);
        CellPosition { fraction: F32s::<S>::splat(simd, self.fractions[index]), cells: Cells { low, high } }
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, start: usize, position: CellPosition<S>) {
        let lanes = start..start + F32s::<S>::LEN;
        position.cells.low.store_slice(&mut self.low[lanes.clone()]);
        position.cells.high.store_slice(&mut self.high[lanes.clone()]);
        position.fraction.store_slice(&mut self.fractions[lanes]);
    }
}

/// The [`AxisPosition`]s of a run of samples.
#[repr(C, align(64))]
pub(crate) struct PositionRun {
    pub(crate) fractions: [f32; MAX_RUN],
    /// The axis hashes of the low sides of the samples' cells, and those of the high sides.
    pub(crate) sides: [[u32; MAX_RUN]; 2],
}

impl PositionRun {
    pub(crate) const EMPTY: Self = Self { fractions: [0.0; _], sides: [[0; _]; 2] };

    /// The vector of samples that begins at `start`.
    #[inline(always)]
    pub(crate) fn vector<S: Simd>(&self, simd: S, start: usize) -> AxisPosition<S> {
        let lanes = start..start + F32s::<S>::LEN;
        let low = U32s::<S>::from_slice(simd, &self.sides[0][lanes.clone()]);
        let high = U32s::<S>::from_slice(simd, &self.sides[1][lanes.clone()]);
        AxisPosition { fraction: F32s::<S>::from_slice(simd, &self.fractions[lanes]), sides: [low, high] }
    }

    /// One sample, in every lane.
    #[inline(always)]
    pub(crate) fn splat<S: Simd>(&self, simd: S, index: usize) -> AxisPosition<S> {
        let low = U32s::<S>::splat(simd, self.sides[0][index]);
        let high = U32s::<S>::splat(simd, self.sides[1][index]);
        AxisPosition { fraction: F32s::<S>::splat(simd, self.fractions[index]), sides: [low, high] }
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, start: usize, position: AxisPosition<S>) {
        let lanes = start..start + F32s::<S>::LEN;
        position.sides[0].store_slice(&mut self.sides[0][lanes.clone()]);
        position.sides[1].store_slice(&mut self.sides[1][lanes.clone()]);
        position.fraction.store_slice(&mut self.fractions[lanes]);
    }
}

/// How many vectors a run of `count` samples has. The count is a whole number of vectors.
///
/// The limit of [`MAX_RUN`] is repeated here so that the compiler can drop the bounds checks of a run.
#[inline(always)]
pub(crate) fn vector_count<S: Simd>(count: usize) -> usize {
    count.min(MAX_RUN) / F32s::<S>::LEN
}

/// Where each of those vectors begins.
#[inline(always)]
pub(crate) fn vector_starts<S: Simd>(count: usize) -> impl Iterator<Item = usize> + use<S> {
    (0..vector_count::<S>(count)).map(|vector| vector * F32s::<S>::LEN)
}
