//! From positions to cells of the finest lattice, and fractions of them.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::window::Stretch;
use super::{Edges, Terrain};
use crate::lattice::CELL_LIMIT;
use crate::simd::{F32s, F64s, load_wide};

/// Positions within this many cells of the origin are rounded to 2^-23 of a cell, by a sum with
/// [`SNAPPER`]. A sample that misses a lattice point only by rounding then lies on it.
const SNAP_LIMIT: f64 = (1 << 28) as f64;
const SNAPPER: f64 = 3.0 * SNAP_LIMIT;

/// Where samples lie along one axis.
#[derive(Default)]
pub(super) struct Ticks {
    pub(super) cells: Vec<i64>,
    /// NaN where a sample has no cell. It then has some other sample's.
    pub(super) fractions: Vec<f32>,
}

impl Ticks {
    /// Places `positions` along `axis` on the lattice of level `depth`.
    pub(super) fn place(&mut self, terrain: &Terrain, axis: usize, depth: usize, positions: &[f64]) {
        self.cells.clear();
        self.fractions.clear();
        if axis == 1 && terrain.is_profile {
            self.cells.resize(positions.len(), 0);
            return self.fractions.resize(positions.len(), 0.0);
        }
        dispatch!(simd => self.place_lanes(simd, terrain, axis, depth, positions));
    }

    #[inline(always)]
    fn place_lanes<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        axis: usize,
        depth: usize,
        positions: &[f64],
    ) {
        let (wrap, subdivisions) = (terrain.wraps[axis], (1_u64 << depth) as f64);
        let spacing = wrap.map_or(terrain.size, |wrap| wrap.length / wrap.cells as f64) / subdivisions;
        let (zero, nan) = (F64s::<S>::splat(simd, 0.0), F64s::<S>::splat(simd, f64::NAN));
        for positions in positions.chunks(F32s::<S>::LEN) {
            let mut halves = load_wide(simd, positions);
            for half in &mut halves {
                let position = if let Some(wrap) = wrap { wrap.reduce(simd, *half) } else { *half };
                let mut at = position / spacing;
                if terrain.edges == Edges::Clamp {
                    at = at
                        .simd_gt(subdivisions)
                        .select(zero + subdivisions, at.simd_lt(0.0).select(zero, at));
                }
                let at = at.abs().simd_lt(SNAP_LIMIT).select((at + SNAPPER) - SNAPPER, at);
                let has_cell = at.abs().simd_lt(CELL_LIMIT) & position.is_finite();
                self.cells
                    .extend_from_slice(has_cell.select(at.floor(), zero).to_int::<S::i64s>().as_slice());
                *half = has_cell.select(at - at.floor(), nan);
            }
            self.fractions.extend_from_slice(halves[0].narrow(halves[1]).as_slice());
        }
        self.cells.truncate(positions.len());
        self.fractions.truncate(positions.len());

        // Keep the cells close together, so that one window serves them: samples without a cell
        // borrow one, and those just across a period's seam move to this side of it.
        let Some(first) = self.fractions.iter().position(|fraction| !fraction.is_nan()) else { return };
        let (anchor, period) = (self.cells[first], wrap.map_or(0, |wrap| wrap.cells << depth));
        for (cell, fraction) in self.cells.iter_mut().zip(&self.fractions) {
            let turns = i64::from(*cell < anchor - period / 2) - i64::from(*cell > anchor + period / 2);
            *cell = if fraction.is_nan() { anchor } else { *cell + turns * period };
        }
    }

    /// How many of the finest levels the samples can do without, because they lie on a coarser lattice.
    pub(super) fn spare_levels(&self) -> usize {
        if self.fractions.iter().any(|&fraction| fraction > 0.0) {
            return 0;
        }
        self.cells.iter().fold(0, |bits, cell| bits | cell).trailing_zeros() as usize
    }

    /// Moves to the lattice that many [spare levels](Self::spare_levels) up.
    pub(super) fn coarsen(&mut self, levels: usize) {
        if levels > 0 {
            self.cells.iter_mut().for_each(|cell| *cell >>= levels);
        }
    }

    /// The first and last cell that some samples are in.
    pub(super) fn bounds(&self, samples: Range<usize>) -> Stretch {
        let cells = &self.cells[samples];
        dispatch!(_simd => bounds(cells))
    }

    /// Whether some samples are consecutive points of the lattice.
    pub(super) fn are_consecutive(&self, samples: Range<usize>) -> bool {
        self.fractions[samples.clone()].iter().all(|&fraction| fraction == 0.0)
            && self.cells[samples].windows(2).all(|pair| pair[1] == pair[0] + 1)
    }
}

#[inline(always)]
fn bounds(cells: &[i64]) -> Stretch {
    let (first, last) =
        cells.iter().fold((i64::MAX, i64::MIN), |(first, last), &cell| (first.min(cell), last.max(cell)));
    Stretch { first, last }
}
