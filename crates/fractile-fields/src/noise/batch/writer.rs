//! Adds an octave to a run that has been located already.

use fearless_simd::prelude::*;

use super::run::{LocatedRun, PointRun};
use crate::noise::basis::{Basis, CornerSource};
use crate::noise::locate::{AxisPosition, MAX_RUN, vector_count};
use crate::noise::octave::Octave;
use crate::noise::style::Style;
use crate::simd::{F32s, pipelined, prefetch_items};

/// An octave, and how it goes into the output.
#[derive(Clone, Copy)]
pub(crate) struct OctaveWriter<'a> {
    pub(crate) octave: &'a Octave,
    pub(crate) style: Style,
    /// The first octave replaces what the output holds, and the others add to it.
    pub(crate) is_first: bool,
}

impl OctaveWriter<'_> {
    /// Evaluates the octave into `out`, which is a whole number of vectors. `locate` gives the vector of points that
    /// begins at an index.
    #[inline(always)]
    pub(super) fn write<S: Simd, B: Basis, T: CornerSource>(
        self,
        simd: S,
        source: &T,
        out: &mut [f32],
        locate: impl Fn(usize) -> [AxisPosition<S>; 3],
    ) {
        let lanes = F32s::<S>::LEN;
        // The compiler keeps a copy in registers, since it can see that no store changes it.
        let octave = *self.octave;
        pipelined(
            0..vector_count::<S>(out.len()),
            #[inline(always)]
            |vector| B::find_corners::<S, T>(simd, &locate(vector * lanes), octave.amplitude),
            #[inline(always)]
            |vector, corners| {
                prefetch_items(simd, out, vector * lanes + MAX_RUN, lanes);
                let out = &mut out[vector * lanes..][..lanes];
                let value =
                    octave.styled::<S>(self.style, B::blend::<S, T>(source, corners, octave.amplitude));
                let total = if self.is_first { value } else { value + F32s::<S>::from_slice(simd, out) };
                total.store_slice(out);
            },
        );
    }
}

/// Writes an octave to `out`, which is a whole number of vectors. Each point hashes its own corners.
#[inline(always)]
pub(crate) fn add_located<S: Simd, B: Basis>(
    simd: S,
    writer: OctaveWriter<'_>,
    run: &PointRun<'_>,
    located: &LocatedRun,
    out: &mut [f32],
) {
    outline!(simd, {
        let run = *run;
        writer.write::<S, B, _>(
            simd,
            &B::Hashed::default(),
            out,
            #[inline(always)]
            |start| {
                run.prefetch_next(simd, B::DIMS, start);
                located.vector::<S, B>(simd, start)
            },
        );
    });
}
