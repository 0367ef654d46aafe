//! The heights between the points of the finest lattice.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::plane::SIDE;
use super::ticks::Ticks;
use super::window::HeightWindow;
use crate::lookup::lookup_32;
use crate::simd::{F32s, MAX_LANES, U32s};

/// The most columns that are interpolated together.
pub(super) const MAX_COLUMNS: usize = 512;

/// A power of two that is more than the length of a row of the window. A plane has that much room after any row.
const ROW_ROOM: usize = SIDE.next_power_of_two();

/// Some columns and rows of a grid.
pub(super) struct Rectangle<'a> {
    pub(super) ticks: &'a [Ticks; 2],
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    /// No height is farther from 0.
    pub(super) limit: f32,
}

/// Interpolates along x once for each row of the window that is used, and then along y.
#[repr(C, align(64))]
pub(super) struct GridInterpolator {
    /// Two rows of the window, interpolated at the grid's columns.
    lines: [[f32; MAX_COLUMNS]; 2],
    /// The column of the window that each of those lies in, and the way through it. The last is repeated to fill a vector.
    indices: [u32; MAX_COLUMNS],
    fractions: [f32; MAX_COLUMNS],
}

impl GridInterpolator {
    pub(super) const EMPTY: Self = Self { lines: [[0.0; _]; 2], indices: [0; _], fractions: [0.0; _] };

    /// The `window` must hold the finest level around the samples.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        window: &HeightWindow,
        Rectangle { ticks: [x, y], columns, rows, limit }: &Rectangle<'_>,
        out: &mut [f32],
        stride: usize,
    ) {
        let (count, [across, up]) = (columns.len(), window.stretches);
        let (are_consecutive, padded) =
            (x.are_consecutive(columns.clone()), count.next_multiple_of(MAX_LANES));
        let Self { lines, indices, fractions } = self;
        let (indices, fractions) = (&mut indices[..padded], &mut fractions[..padded]);
        for (column, (index, fraction)) in indices.iter_mut().zip(&mut *fractions).enumerate() {
            let column = columns.start + column.min(count - 1);
            (*index, *fraction) = (across.index(x.cells[column]) as u32, x.fractions[column]);
        }
        let mut held = [usize::MAX; 2];
        for sample_row in rows.clone() {
            let (south, fraction) = (up.index(y.cells[sample_row]), y.fractions[sample_row]);
            let pair = [south, if fraction == 0.0 { south } else { south + 1 }];
            for row in pair {
                if !are_consecutive && std::mem::replace(&mut held[row % 2], row) != row {
                    interpolate_row(simd, window.heights.at(0, row), indices, fractions, &mut lines[row % 2]);
                }
            }
            let [south, north] = pair.map(|row| {
                if are_consecutive { window.heights.at(indices[0] as usize, row) } else { &lines[row % 2] }
            });
            let out = &mut out[sample_row * stride..][columns.clone()];
            mix_rows(simd, [&south[..count], &north[..count]], fraction, *limit, out);
        }
    }
}

/// Sets each of `out` to the height that is its fraction of the way from the one at its index to the next.
#[inline(always)]
fn interpolate_row<S: Simd>(simd: S, heights: &[f32], indices: &[u32], fractions: &[f32], out: &mut [f32]) {
    let (lanes, heights) = (U32s::<S>::LEN, &heights[..=ROW_ROOM]);
    let columns = indices.chunks_exact(lanes).zip(fractions.chunks_exact(lanes));
    for ((indices, fractions), out) in columns.zip(out.chunks_exact_mut(lanes)) {
        // AVX-512 picks from 32 heights in one instruction, and a vector's columns usually lie within twice that many.
        if const { U32s::<S>::LEN == 16 }
            && let Some(near) = heights[indices[0] as usize..].first_chunk::<65>()
            && let steps = U32s::<S>::from_slice(simd, indices) - indices[0]
            && steps.simd_lt(64).all_true()
        {
            let (west, east) = (pick(simd, near, steps), pick(simd, &near[1..], steps));
            (west + (east - west) * F32s::<S>::from_slice(simd, fractions)).store_slice(out);
            continue;
        }
        for ((out, &index), &fraction) in out.iter_mut().zip(indices).zip(fractions) {
            // An index is never past the end of a row. Taking it modulo `ROW_ROOM` shows the compiler that.
            let index = index as usize % ROW_ROOM;
            *out = mix(heights[index], heights[index + 1], fraction);
        }
    }
}

/// The one of the first 64 `heights` that each lane of `steps` names.
#[inline(always)]
fn pick<S: Simd>(simd: S, heights: &[f32], steps: U32s<S>) -> F32s<S> {
    let halves = heights.as_chunks().0;
    steps.simd_lt(32).select(lookup_32(simd, &halves[0], steps), lookup_32(simd, &halves[1], steps))
}

/// Fills `out` with the finished heights that are this `fraction` of the way from one row to the other.
#[inline(always)]
fn mix_rows<S: Simd>(simd: S, [south, north]: [&[f32]; 2], fraction: f32, limit: f32, out: &mut [f32]) {
    let lanes = F32s::<S>::LEN;
    let Some(last) = out.len().checked_sub(lanes) else {
        for ((out, &south), &north) in out.iter_mut().zip(south).zip(north) {
            *out = finished(mix(south, north, fraction), limit);
        }
        return;
    };
    // The last vector overlaps the one before it.
    for start in (0..out.len()).step_by(lanes).map(|start| start.min(last)) {
        let south = F32s::<S>::from_slice(simd, &south[start..][..lanes]);
        let height = south + (F32s::<S>::from_slice(simd, &north[start..][..lanes]) - south) * fraction;
        let held = height.min(F32s::<S>::splat(simd, limit)).max(F32s::<S>::splat(simd, -limit));
        let finished = height.simd_eq(height).select(held, F32s::<S>::splat(simd, f32::NAN));
        finished.store_slice(&mut out[start..][..lanes]);
    }
}

/// At a fraction of 0 this is `low`, whatever `high` is, since no height is -0 or infinite.
#[inline(always)]
fn mix(low: f32, high: f32, fraction: f32) -> f32 {
    low + (high - low) * fraction
}

/// The finished height at the fractions `x` and `y` of a cell. The south pair of `corners` comes first.
#[inline(always)]
pub(super) fn bilinear(corners: [[f32; 2]; 2], x: f32, y: f32, limit: f32) -> f32 {
    let [south, north] = corners.map(|[west, east]| mix(west, east, x));
    finished(mix(south, north, y), limit)
}

/// A height held to `±limit`, or the one NaN.
#[inline(always)]
fn finished(height: f32, limit: f32) -> f32 {
    let below = if height < limit { height } else { limit };
    let held = if below > -limit { below } else { -limit };
    f32::from_bits(if height.is_nan() { f32::NAN.to_bits() } else { held.to_bits() })
}
