//! Locates and evaluates an octave in one loop, for points that are near and have no period.

use fearless_simd::prelude::*;

use super::run::PointRun;
use super::two_pass::OctaveWriter;
use crate::noise::basis::Basis;
use crate::noise::locate::{AxisPosition, NearSplitter};
use crate::noise::octave::Octave;
use crate::simd::{F32s, U32s};

/// Writes an octave to `out`, which is a whole number of vectors. `hash_sides` gives the axis hashes of both
/// sides of some cells along an axis.
///
/// Returns whether the points were all near. If they were not, `out` holds nothing of use.
#[inline(always)]
pub(super) fn add_in_one_pass<S: Simd, B: Basis>(
    simd: S,
    writer: OctaveWriter<'_>,
    run: &PointRun<'_>,
    out: &mut [f32],
    hash_sides: impl Fn(usize, S::i32s) -> [U32s<S>; 2],
) -> bool {
    // The compiler keeps copies in registers, since it can see that no store changes them.
    let octave = *writer.octave;
    let writer = OctaveWriter { octave: &octave, ..writer };
    let mut locator = Locator { run: *run, octave: &octave, splitter: NearSplitter::new(simd), hash_sides };

    // Locating runs one vector ahead of evaluating. That halves the chain of results that the processor has
    // to wait on. At the end it locates the last vector a second time, which saves a branch.
    let lanes = F32s::<S>::LEN;
    let last = out.len() - lanes;
    let mut ahead = locator.vector::<B>(0);
    for (index, out) in out.chunks_exact_mut(lanes).enumerate() {
        let position = ahead;
        ahead = locator.vector::<B>(last.min((index + 1) * lanes));
        writer.write::<S, B>(simd, &position, out);
    }
    locator.splitter.were_all_near()
}

/// Locates the points of a run a vector at a time.
struct Locator<'a, S: Simd, HashSides> {
    run: PointRun<'a>,
    octave: &'a Octave,
    splitter: NearSplitter<S>,
    hash_sides: HashSides,
}

impl<S: Simd, HashSides: Fn(usize, S::i32s) -> [U32s<S>; 2]> Locator<'_, S, HashSides> {
    /// The vector of points that begins at `start`.
    #[inline(always)]
    fn vector<B: Basis>(&mut self, start: usize) -> [AxisPosition<S>; 3] {
        let x = self.along::<B>(0, start);
        let y = self.along::<B>(1, start);
        [x, y, if const { B::DIMS == 3 } { self.along::<B>(2, start) } else { x }]
    }

    #[inline(always)]
    fn along<B: Basis>(&mut self, axis: usize, start: usize) -> AxisPosition<S> {
        let shift = self.octave.shifts[axis];
        let term = |along: usize| self.run.term::<B>(self.octave, axis, along);
        let (cells, fraction) = if const { B::SKEW == 0.0 } {
            self.splitter.split(shift, [term(axis)], start)
        } else if const { B::DIMS == 2 } {
            self.splitter.split(shift, [term(0), term(1)], start)
        } else {
            self.splitter.split(shift, [term(0), term(1), term(2)], start)
        };
        AxisPosition { fraction, sides: (self.hash_sides)(axis, cells) }
    }
}
