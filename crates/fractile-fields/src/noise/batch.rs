//! Noise at one point, or at scattered points.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::place::{Place, Places, RUN, locate};
use super::scratch::{Scratch, prepared};
use super::{Noise, canonical};
use crate::points::Values;
use crate::simd::{F32s, F64s, load, scalar, store};
use crate::{Point, Points};

pub(super) fn one<B: Basis>(noise: &Noise, point: Point) -> Option<f32> {
    let mut position = [point.x, point.y, point.z];
    for (coordinate, wrap) in position.iter_mut().zip(&noise.wraps).take(B::DIMS) {
        if let Some(wrap) = wrap {
            *coordinate = wrap.reduce(scalar(), F64s::<Fallback>::splat(scalar(), *coordinate))[0];
        }
    }
    let mut sum = -0.0;
    for octave in noise.octaves_for(point.pixel) {
        let (x, y) = (place::<B>(octave, 0, position)?, place::<B>(octave, 1, position)?);
        let z = if B::DIMS == 3 { place::<B>(octave, 2, position)? } else { x };
        sum += octave.styled::<Fallback>(noise.style, B::value(scalar(), &[x, y, z], octave.amplitude))[0];
    }
    Some(sum)
}

#[inline(always)]
fn place<B: Basis>(octave: &Octave, axis: usize, position: [f64; 3]) -> Option<Place<Fallback>> {
    let weights = octave.weights::<B>(axis);
    let terms = [position[0] * weights[0], position[1] * weights[1], position[2] * weights[2]];
    Place::of_point(octave, axis, if B::SKEW == 0.0 { &terms[axis..=axis] } else { &terms[..B::DIMS] })
}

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
    for (index, out) in out.chunks_mut(RUN).enumerate() {
        let run = Run::new(noise, points.slice(index * RUN..index * RUN + out.len()), &mut scratch.rooms);
        let all_near =
            dispatch!(simd => sum_octaves::<_, B>(simd, noise, &run, points.pixel, &mut scratch.places, out));
        if !all_near {
            canonical(out);
        }
    }
}

#[inline(always)]
fn sum_octaves<S: Simd, B: Basis>(
    simd: S,
    noise: &Noise,
    run: &Run<'_>,
    pixel: f64,
    places: &mut [Places; 6],
    out: &mut [f32],
) -> bool {
    let (lanes, style, mut all_near) = (F32s::<S>::LEN, noise.style, true);
    for (layer, octave) in noise.octaves_for(pixel).iter().enumerate() {
        all_near &= run.locate::<S, B>(simd, octave, places);
        for (vector, out) in (0..RUN / lanes).zip(out.chunks_mut(lanes)) {
            let value = B::value(simd, &vectors(simd, places, vector * lanes), octave.amplitude);
            let value = octave.styled::<S>(style, value);
            store(if layer == 0 { value } else { value + load::<S, F32s<S>>(simd, out) }, out);
        }
    }
    all_near
}
