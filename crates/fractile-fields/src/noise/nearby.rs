//! The axis hashes of a small box, for points that lie close together.

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::lookup::{long_lookup, permute};
use super::place::near_cell;
use crate::lattice::Cells;
use crate::simd::{F32s, U32s};

/// The hashes of the low and the high sides of the cells along an axis, from `first` on. Their bits
/// are kept as floats, which is what a lookup takes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Nearby {
    sides: [[f32; 32]; 2],
    first: i32,
}

/// As many cells as one instruction can pick from.
const fn capacity<S: Simd>() -> usize {
    if U32s::<S>::LEN == 16 { 32 } else { U32s::<S>::LEN }
}

/// A table for each axis. None unless the box is near, and few enough cells across.
#[inline(always)]
pub(super) fn tabulate<S: Simd, B: Basis>(
    simd: S,
    octave: &Octave,
    [least, most]: [[f64; 3]; 2],
) -> Option<[Nearby; 3]> {
    let mut tables = [Nearby { sides: [[0.0; 32]; 2], first: 0 }; 3];
    for (axis, table) in tables.iter_mut().enumerate().take(B::DIMS) {
        // No weight is negative, and rounding keeps order.
        table.first = near_cell::<B>(octave, axis, least)?;
        if near_cell::<B>(octave, axis, most)? - table.first >= capacity::<S>() as i32 {
            return None;
        }
        for start in (0..capacity::<S>()).step_by(U32s::<S>::LEN) {
            let cells = Cells::<S>::counting(simd, i64::from(table.first) + start as i64).low.cast_signed();
            for (side, hashes) in (0..).zip(&mut table.sides) {
                let hash = octave.near_axes[axis].hash::<S>(cells + side);
                hash.bitcast::<F32s<S>>().store_slice(&mut hashes[start..][..U32s::<S>::LEN]);
            }
        }
    }
    Some(tables)
}

impl Nearby {
    /// The hashes of both sides of cells in the box.
    #[inline(always)]
    pub(super) fn hashes<S: Simd>(&self, simd: S, cells: S::i32s) -> [U32s<S>; 2] {
        let index = (cells - self.first).cast_unsigned();
        [pick(simd, &self.sides[0], index), pick(simd, &self.sides[1], index)]
    }
}

#[inline(always)]
fn pick<S: Simd>(simd: S, table: &[f32; 32], index: U32s<S>) -> U32s<S> {
    match capacity::<S>() {
        32 => long_lookup(simd, table, index).to_bits(),
        lanes => permute(simd, F32s::<S>::from_slice(simd, &table[..lanes]).to_bits(), index),
    }
}
