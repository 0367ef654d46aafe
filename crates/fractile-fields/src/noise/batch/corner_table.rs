//! Adds an octave to a run that lies in so few cells that one table holds all their corners.
//!
//! The corners are numbered along x first, then along y, and then along z. Each point is located as its fractions and
//! the number of its cell's low corner, and then hashes nothing.

use fearless_simd::prelude::*;

use super::cell_box::CellSpan;
use super::run::{LocatedRun, PointRun};
use super::writer::OctaveWriter;
use crate::noise::basis::{Basis, CornerTable};
use crate::noise::fixed_point::{FRACTION_BITS, fraction};
use crate::noise::locate::{AxisPosition, vector_starts};
use crate::simd::{F32s, U32s, lane_numbers, quotient};

/// Writes an octave to `out`, which is a whole number of vectors, if its corners fit a table. Returns whether they did.
#[inline(always)]
pub(super) fn try_corner_table<S: Simd, B: Basis>(
    simd: S,
    writer: OctaveWriter<'_>,
    run: &PointRun<'_>,
    spans: &[CellSpan; 3],
    located: &mut LocatedRun,
    out: &mut [f32],
) -> bool {
    let corners = spans.iter().fold(1, |corners: u32, span| corners.saturating_mul(span.sides));
    // Only AVX-512 reads a table of 32 as quickly as one of 16.
    let capacity = if U32s::<S>::LEN == 16 { 32 } else { 16 };
    if corners > capacity {
        return false;
    }
    if const { U32s::<S>::LEN == 16 } {
        outline!(simd, add_octave::<S, B, 32>(simd, writer, run, spans, located, out));
    } else {
        outline!(simd, add_octave::<S, B, 16>(simd, writer, run, spans, located, out));
    }
    true
}

#[inline(always)]
fn add_octave<S: Simd, B: Basis, const LEN: usize>(
    simd: S,
    writer: OctaveWriter<'_>,
    run: &PointRun<'_>,
    spans: &[CellSpan; 3],
    located: &mut LocatedRun,
    out: &mut [f32],
) {
    let lanes = U32s::<S>::LEN;
    let octave = *writer.octave;
    let strides = [1, spans[0].sides, spans[0].sides * spans[1].sides];

    let mut table = CornerTable::<LEN>::EMPTY;
    for start in (0..LEN).step_by(lanes) {
        let mut numbers = lane_numbers(simd) + start as u32;
        let mut joined = U32s::<S>::splat(simd, 0);
        for axis in (0..B::DIMS).rev() {
            let steps = if axis == 0 { numbers } else { quotient::<S>(numbers, strides[axis]) };
            numbers -= steps * strides[axis];
            joined ^= octave.near_axes[axis].hash::<S>(steps.cast_signed() + spans[axis].first);
        }
        table.set::<S, B>(start, joined);
    }

    // The number of each point's low corner takes the place of its low side along x.
    let run = *run;
    let shifts = [0, 1, 2].map(|axis| spans[axis].shift(octave.shifts[axis]));
    for start in vector_starts::<S>(out.len()) {
        let mut corner = U32s::<S>::splat(simd, 0);
        for axis in 0..B::DIMS {
            let fixed = run.low_fixed::<S, B>(simd, &octave, axis, shifts[axis], start);
            fraction::<S>(fixed).store_slice(&mut located.axes[axis].fractions[start..][..lanes]);
            corner += (fixed >> FRACTION_BITS) * strides[axis];
        }
        corner.store_slice(&mut located.axes[0].sides[0][start..][..lanes]);
    }

    writer.write::<S, B, _>(
        simd,
        &table,
        out,
        #[inline(always)]
        |start| {
            let mut position = [AxisPosition::<S> {
                fraction: F32s::<S>::splat(simd, 0.0),
                sides: [U32s::<S>::splat(simd, 0); 2],
            }; 3];
            for axis in 0..B::DIMS {
                let stored = located.axes[axis].vector(simd, start);
                let low = if axis == 0 { stored.sides[0] } else { U32s::<S>::splat(simd, 0) };
                position[axis] =
                    AxisPosition { fraction: stored.fraction, sides: [low, low + strides[axis]] };
            }
            position
        },
    );
}
