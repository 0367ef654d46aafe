//! Adds an octave to a run that has been located already.

use fearless_simd::prelude::*;

use super::run::LocatedRun;
use crate::noise::basis::Basis;
use crate::noise::locate::AxisPosition;
use crate::noise::octave::Octave;
use crate::noise::style::Style;
use crate::simd::F32s;

/// An octave, and how it goes into the output.
#[derive(Clone, Copy)]
pub(crate) struct OctaveWriter<'a> {
    pub(crate) octave: &'a Octave,
    pub(crate) style: Style,
    /// The first octave replaces what the output holds, and the others add to it.
    pub(crate) is_first: bool,
}

impl OctaveWriter<'_> {
    /// Evaluates the octave at one vector of points, and puts it into `out`, which is one vector long.
    #[inline(always)]
    pub(super) fn write<S: Simd, B: Basis>(self, simd: S, position: &[AxisPosition<S>; 3], out: &mut [f32]) {
        let value = self.octave.styled::<S>(self.style, B::value(simd, position, self.octave.amplitude));
        let total = if self.is_first { value } else { value + F32s::<S>::from_slice(simd, out) };
        total.store_slice(out);
    }
}

/// Writes an octave to `out`, which is a whole number of vectors.
#[inline(always)]
pub(crate) fn add_located<S: Simd, B: Basis>(
    simd: S,
    writer: OctaveWriter<'_>,
    located: &LocatedRun,
    out: &mut [f32],
) {
    outline!(simd, {
        // The compiler keeps a copy in registers, since it can see that no store changes it.
        let octave = *writer.octave;
        let writer = OctaveWriter { octave: &octave, ..writer };
        for (index, out) in out.chunks_exact_mut(F32s::<S>::LEN).enumerate() {
            writer.write::<S, B>(simd, &located.vector::<S, B>(simd, index * F32s::<S>::LEN), out);
        }
    });
}
