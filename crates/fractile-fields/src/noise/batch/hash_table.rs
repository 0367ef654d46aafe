//! Locates a run along an axis on which it spans few cells. The axis hashes are then looked up.

use fearless_simd::prelude::*;

use super::cell_box::CellSpan;
use crate::lookup::{lookup_32, permute};
use crate::noise::fixed_point::{FRACTION_BITS, fraction};
use crate::noise::locate::{AxisPosition, PositionRun, Term, low_fixed, vector_count};
use crate::noise::octave::Octave;
use crate::simd::{F32s, U32s, lane_numbers, pipelined};

/// The most sides in a table: as many as one instruction can pick from.
pub(super) const fn capacity<S: Simd>() -> usize {
    if U32s::<S>::LEN == 16 { 32 } else { U32s::<S>::LEN }
}

/// As [`locate_run`](crate::noise::locate::locate_run), for a `span` of at most [`capacity`] sides.
#[inline(always)]
pub(super) fn locate_with_table<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    terms: [Term<'_>; N],
    span: CellSpan,
    out: &mut PositionRun,
) {
    outline!(simd, {
        let lanes = U32s::<S>::LEN;
        // The bits of the hashes are kept as floats, because that is what a lookup takes.
        let mut table = [0.0; 32];
        for start in (0..capacity::<S>()).step_by(lanes) {
            let cells = lane_numbers(simd).cast_signed() + (span.first + start as i32);
            octave.near_axes[axis]
                .hash::<S>(cells)
                .bitcast::<F32s<S>>()
                .store_slice(&mut table[start..][..lanes]);
        }
        let shift = span.shift(octave.shifts[axis]);
        let terms = { terms };
        pipelined(
            0..vector_count::<S>(terms[0].coordinates.len()),
            #[inline(always)]
            |vector| low_fixed(simd, shift, terms, vector * lanes),
            #[inline(always)]
            |vector, fixed| {
                let cells = fixed >> FRACTION_BITS;
                let sides = [pick(simd, &table, cells), pick(simd, &table, cells + 1)];
                out.set::<S>(vector * lanes, AxisPosition { fraction: fraction::<S>(fixed), sides });
            },
        );
    });
}

#[inline(always)]
fn pick<S: Simd>(simd: S, table: &[f32; 32], index: U32s<S>) -> U32s<S> {
    if const { capacity::<S>() == 32 } {
        lookup_32(simd, table, index).to_bits()
    } else {
        permute(simd, F32s::<S>::from_slice(simd, &table[..capacity::<S>()]).to_bits(), index)
    }
}
