//! Adds up the octaves for a batch, and chooses the way for each.

use fearless_simd::prelude::*;

use super::hash_table::AxisHashTable;
use super::one_pass::add_in_one_pass;
use super::run::{BatchBuffers, LocatedRun, PointRun};
use super::two_pass::{OctaveWriter, add_located};
use crate::Points;
use crate::noise::basis::Basis;
use crate::noise::family::with_basis;
use crate::noise::locate::{MAX_RUN, near_cell};
use crate::noise::nan::unify_nans;
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::simd::{F32s, MAX_LANES, has_fast_paths};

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
    // A run of a warped grid lies in a small box, and its two ends give a cheap hint of that. Finding the
    // box takes a pass over the points, which pays only if several octaves can use it.
    let small = octaves[0].size * F32s::<S>::LEN as f64;
    let mut bounding_box = None;
    if const { has_fast_paths::<S>() }
        && sum.is_endless
        && octaves.len() > 1
        && run.ends_are_within(B::DIMS, small)
    {
        bounding_box = run.bounding_box(simd, B::DIMS);
    }

    let mut all_near = true;
    for (index, octave) in octaves.iter().enumerate() {
        let writer = OctaveWriter { octave, style: sum.style, is_first: index == 0 };
        if const { has_fast_paths::<S>() }
            && sum.is_endless
            && try_one_pass::<S, B>(simd, writer, run, bounding_box.as_ref(), out)
        {
            continue;
        }
        all_near &= located.locate::<S, B>(simd, run, octave);
        add_located::<S, B>(simd, writer, located, out);
    }
    all_near
}

/// Adds an octave with no period in one pass, if that is quicker and the points are near. Returns whether
/// it did.
#[inline(always)]
fn try_one_pass<S: Simd, B: Basis>(
    simd: S,
    writer: OctaveWriter<'_>,
    run: &PointRun<'_>,
    bounding_box: Option<&[[f64; 3]; 2]>,
    out: &mut [f32],
) -> bool {
    let octave = writer.octave;
    if let Some([least, greatest]) = bounding_box
        && let Some(tables) =
            AxisHashTable::for_box(simd, octave, B::SKEW, &least[..B::DIMS], &greatest[..B::DIMS])
    {
        // The box is near, so this cannot fail.
        add_in_one_pass::<S, B>(
            simd,
            writer,
            run,
            out,
            #[inline(always)]
            |axis, cells| tables[axis].hash_sides(simd, cells),
        );
        return true;
    }
    // The first octave has to fetch the points from memory, and in one pass that overlaps its arithmetic.
    // It is also the only octave that may fail halfway, since the output holds no sum yet.
    let keys = octave.near_axes;
    writer.is_first
        && near_cell(octave, B::SKEW, 0, &run.first()[..B::DIMS]).is_some()
        && add_in_one_pass::<S, B>(
            simd,
            OctaveWriter { is_first: true, ..writer },
            run,
            out,
            #[inline(always)]
            |axis, cells| keys[axis].hash_sides::<S>(cells),
        )
}
