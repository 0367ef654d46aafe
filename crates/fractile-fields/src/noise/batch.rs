//! Noise at scattered points.

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::nearby::tabulate;
use super::place::{NearCutter, Place, Places, RUN, locate, near_cell};
use super::scratch::{Scratch, prepared};
use super::{Noise, canonical};
use crate::Points;
use crate::points::Values;
use crate::simd::{F32s, F64s, MAX_LANES, U32s};

/// Up to [`RUN`] points, ready to be placed.
pub(super) struct Run<'a> {
    coordinates: [&'a [f64]; 3],
}

impl<'a> Run<'a> {
    pub(super) fn new(noise: &Noise, points: Points<'a>, [x, y, z]: &'a mut [[f64; RUN]; 3]) -> Self {
        let prepare = |axis: usize, values, room| prepared(values, points.len(), noise.wraps[axis], room);
        let z = if noise.dims == 3 { prepare(2, points.z, z) } else { &[] };
        Self {
            coordinates: [prepare(0, Values::Each(points.x), x), prepare(1, Values::Each(points.y), y), z],
        }
    }

    fn first(&self) -> [f64; 3] {
        self.coordinates.map(|axis| axis.first().copied().unwrap_or(0.0))
    }

    fn ends_are_within(&self, dims: usize, distance: f64) -> bool {
        self.coordinates[..dims].iter().all(|axis| (axis[0] - axis[axis.len() - 1]).abs() < distance)
    }

    /// The least and the greatest of each coordinate, if they are all finite.
    #[inline(always)]
    fn corners<S: Simd>(&self, simd: S, dims: usize) -> Option<[[f64; 3]; 2]> {
        let (mut corners, mut nan_if_infinite) = ([[0.0; 3]; 2], F64s::<S>::splat(simd, 0.0).to_bits());
        for (axis, coordinates) in self.coordinates[..dims].iter().enumerate() {
            let [mut least, mut most] = [F64s::<S>::splat(simd, coordinates[0]); 2];
            for vector in coordinates.chunks_exact(F64s::<S>::LEN) {
                let vector = F64s::<S>::from_slice(simd, vector);
                (least, most) = (least.min(vector), most.max(vector));
                nan_if_infinite |= (vector * 0.0).to_bits();
            }
            (corners[0][axis], corners[1][axis]) = (least.reduce_min(), most.reduce_max());
        }
        nan_if_infinite.bitcast::<F64s<S>>().simd_eq(0.0).all_true().then_some(corners)
    }

    /// Finds the places along each axis, and says whether they are all near.
    pub(super) fn locate<S: Simd, B: Basis>(
        &self,
        simd: S,
        octave: &Octave,
        places: &mut [Places; 6],
    ) -> bool {
        let mut all_near = true;
        for (axis, out) in places[..B::DIMS].iter_mut().enumerate() {
            let weights = octave.weights::<B>(axis);
            let term = |axis: usize| (self.coordinates[axis], weights[axis]);
            all_near &= match (B::SKEW == 0.0, B::DIMS) {
                (true, _) => locate(simd, octave, axis, [term(axis)], out),
                (false, 2) => locate(simd, octave, axis, [term(0), term(1)], out),
                (false, _) => locate(simd, octave, axis, [term(0), term(1), term(2)], out),
            };
        }
        all_near
    }
}

/// The places of the vector of a located run that begins at `start`.
#[inline(always)]
pub(super) fn vectors<S: Simd>(simd: S, [x, y, z, ..]: &[Places; 6], start: usize) -> [Place<S>; 3] {
    [x.vector(simd, start), y.vector(simd, start), z.vector(simd, start)]
}

pub(super) fn scattered<B: Basis>(noise: &Noise, points: Points<'_>, out: &mut [f32], scratch: &mut Scratch) {
    let octaves = noise.octaves_for(points.pixel);
    for (index, out) in out.chunks_mut(RUN).enumerate() {
        let (start, count) = (index * RUN, out.len());
        let run = Run::new(noise, points.slice(start..start + count), &mut scratch.rooms);
        let sums = Sums { noise, octaves, run: &run };
        let padded = count.next_multiple_of(MAX_LANES);
        let whole = if count == padded { &mut *out } else { &mut scratch.sums[..padded] };
        if !dispatch!(simd => sums.write::<_, B>(simd, &mut scratch.places, whole)) {
            canonical(whole);
        }
        if count != padded {
            out.copy_from_slice(&scratch.sums[..count]);
        }
    }
}

/// The octaves that are to be added up for a run.
#[derive(Clone, Copy)]
struct Sums<'a> {
    noise: &'a Noise,
    octaves: &'a [Octave],
    run: &'a Run<'a>,
}

impl Sums<'_> {
    /// Fills `out`, which is whole vectors, and says whether the points were all near.
    #[inline(always)]
    fn write<S: Simd, B: Basis>(self, simd: S, places: &mut [Places; 6], out: &mut [f32]) -> bool {
        // A warped grid's run lies in a small box. Its ends hint at that, and finding the box pays if
        // several octaves use it.
        let reach = self.octaves[0].size * F32s::<S>::LEN as f64;
        let is_compact =
            self.noise.is_endless && self.octaves.len() > 1 && self.run.ends_are_within(B::DIMS, reach);
        let (corners, mut all_near) = (if is_compact { self.run.corners(simd, B::DIMS) } else { None }, true);
        for (layer, octave) in self.octaves.iter().enumerate() {
            if let Some(corners) = corners
                && let Some(tables) = tabulate::<S, B>(simd, octave, corners)
            {
                self.add_near::<S, B>(
                    simd,
                    layer,
                    out,
                    #[inline(always)]
                    |axis, cells| tables[axis].hashes(simd, cells),
                );
                continue;
            }
            // The first octave must fetch the points, and in one pass that overlaps its arithmetic.
            let keys = octave.near_axes;
            let is_done = layer == 0
                && self.noise.is_endless
                && near_cell::<B>(octave, 0, self.run.first()).is_some()
                && self.add_near::<S, B>(
                    simd,
                    layer,
                    out,
                    #[inline(always)]
                    |axis, cells| [keys[axis].hash::<S>(cells), keys[axis].hash::<S>(cells + 1)],
                );
            if !is_done {
                all_near &= self.run.locate::<S, B>(simd, octave, places);
                self.add::<S, B>(
                    simd,
                    layer,
                    out,
                    #[inline(always)]
                    |start| vectors(simd, places, start),
                );
            }
        }
        all_near
    }

    /// [`Self::add`] in one pass, given the hashes of the sides of cells along an axis. It is right only
    /// if the points were all near, and says whether they were.
    #[inline(always)]
    fn add_near<S: Simd, B: Basis>(
        self,
        simd: S,
        layer: usize,
        out: &mut [f32],
        hashes: impl Fn(usize, S::i32s) -> [U32s<S>; 2],
    ) -> bool {
        let (octave, coordinates, mut cutter) =
            (self.octaves[layer], self.run.coordinates, NearCutter::new(simd));
        self.add::<S, B>(
            simd,
            layer,
            out,
            #[inline(always)]
            |start| {
                each_axis::<S, B>(
                    #[inline(always)]
                    |axis| {
                        let (shift, weights) = (octave.shifts[axis], octave.weights::<B>(axis));
                        let term = |along: usize| (coordinates[along], weights[along]);
                        let (cells, fraction) = match (B::SKEW == 0.0, B::DIMS) {
                            (true, _) => cutter.cut(shift, [term(axis)], start),
                            (false, 2) => cutter.cut(shift, [term(0), term(1)], start),
                            (false, _) => cutter.cut(shift, [term(0), term(1), term(2)], start),
                        };
                        Place { fraction, hashes: hashes(axis, cells) }
                    },
                )
            },
        );
        cutter.held()
    }

    /// Adds an octave to `out`, given the places of the vector that begins at any sample.
    #[inline(always)]
    fn add<S: Simd, B: Basis>(
        self,
        simd: S,
        layer: usize,
        out: &mut [f32],
        mut places: impl FnMut(usize) -> [Place<S>; 3],
    ) {
        let (lanes, octave, style) = (F32s::<S>::LEN, self.octaves[layer], self.noise.style);
        let (last, mut ahead) = (out.len() - lanes, places(0));
        for (start, out) in (lanes..).step_by(lanes).zip(out.chunks_exact_mut(lanes)) {
            // Placing runs a vector ahead. That halves the chain of results that the processor waits on.
            let here = std::mem::replace(&mut ahead, places(start.min(last)));
            let value = octave.styled::<S>(style, B::value(simd, &here, octave.amplitude));
            if layer == 0 { value } else { value + F32s::<S>::from_slice(simd, out) }.store_slice(out);
        }
    }
}

#[inline(always)]
fn each_axis<S: Simd, B: Basis>(mut place: impl FnMut(usize) -> Place<S>) -> [Place<S>; 3] {
    let (x, y) = (place(0), place(1));
    [x, y, if B::DIMS == 3 { place(2) } else { x }]
}
