//! Adds up the octaves for a batch, and chooses the way for each.

use fearless_simd::prelude::*;

use super::cell_box::CellSpan;
use super::corner_table::try_corner_table;
use super::run::{BatchBuffers, LocatedRun, PointRun};
use super::writer::{OctaveWriter, add_located};
use crate::Points;
use crate::noise::basis::Basis;
use crate::noise::family::with_basis;
use crate::noise::locate::MAX_RUN;
use crate::noise::nan::unify_nans;
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::simd::{F32s, MAX_LANES, has_fast_paths};

/// A table takes longer to make than it saves on fewer points than this.
const FEWEST_FOR_TABLES: usize = 64;

/// Writes the noise at each of `points` to `out`, which is as long.
pub(crate) fn fill_batch(sum: &OctaveSum, points: Points<'_>, out: &mut [f32]) {
    let octaves = sum.octaves_for(points.pixel);
    BatchBuffers::with(|BatchBuffers { samples, coordinates, located }| {
        for (index, out) in out.chunks_mut(MAX_RUN).enumerate() {
            let start = index * MAX_RUN;
            let count = out.len();
            let run = PointRun::new(sum, points.slice(start..start + count), coordinates);
            let padded_count = count.next_multiple_of(MAX_LANES);
            let vectors = if count == padded_count { &mut *out } else { &mut samples[..padded_count] };
            let all_near = with_basis!(sum, B => {
                dispatch!(simd => add_octaves::<_, B>(simd, sum, octaves, &run, located, vectors))
            });
            if !all_near {
                unify_nans(vectors);
            }
            if count != padded_count {
                out.copy_from_slice(&samples[..count]);
            }
        }
    });
}

/// Fills `out`, which is a whole number of vectors. Returns whether the points were all near.
#[inline(always)]
fn add_octaves<S: Simd, B: Basis>(
    simd: S,
    sum: &OctaveSum,
    octaves: &[Octave],
    run: &PointRun<'_>,
    located: &mut LocatedRun,
    out: &mut [f32],
) -> bool {
    // A run of a warped grid lies in a small box, and its two ends give a cheap hint of that.
    let small = octaves[0].size * F32s::<S>::LEN as f64;
    let mut bounding_box = None;
    if const { has_fast_paths::<S>() }
        && sum.is_endless
        && out.len() >= FEWEST_FOR_TABLES
        && run.ends_are_within(B::DIMS, small)
    {
        bounding_box = run.bounding_box(simd, B::DIMS);
    }

    let mut all_near = true;
    for (index, octave) in octaves.iter().enumerate() {
        let writer = OctaveWriter { octave, style: sum.style, is_first: index == 0 };
        let spans =
            bounding_box.as_ref().and_then(|corners| CellSpan::of_box(octave, B::SKEW, B::DIMS, corners));
        if const { has_fast_paths::<S>() }
            && let Some(spans) = &spans
            && try_corner_table::<S, B>(simd, writer, run, spans, located, out)
        {
            continue;
        }
        all_near &= located.locate::<S, B>(simd, run, octave, spans.as_ref());
        add_located::<S, B>(simd, writer, run, located, out);
    }
    all_near
}
