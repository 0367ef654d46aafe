//! Noise at one point, in any number of dimensions, with any period and at any distance.
//!
//! It runs the batch path's formula on scalar lanes and reads only the first, so the compiler drops the rest.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

use crate::Point;
use crate::noise::basis::Basis;
use crate::noise::locate::locate_point;
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::simd::{F32s, F64s, scalar};

/// The sum of the octaves, or NaN if the point has no cell in one of them.
#[inline(never)]
pub(super) fn value_anywhere<B: Basis>(sum: &OctaveSum, point: &Point) -> f32 {
    let mut position = [point.x, point.y, point.z];
    let position = &mut position[..B::DIMS];
    for (coordinate, wrap) in position.iter_mut().zip(&sum.wraps) {
        if let Some(wrap) = wrap {
            *coordinate = wrap.reduce(scalar(), F64s::<Fallback>::splat(scalar(), *coordinate))[0];
        }
    }
    let mut total = -0.0;
    for octave in sum.octaves_for(point.pixel) {
        let Some(value) = octave_value::<B>(octave, position) else { return f32::NAN };
        total += octave.styled::<Fallback>(sum.style, value)[0];
    }
    total
}

#[inline(always)]
fn octave_value<B: Basis>(octave: &Octave, position: &[f64]) -> Option<F32s<Fallback>> {
    let x = locate_point(octave, B::SKEW, 0, position)?;
    let y = locate_point(octave, B::SKEW, 1, position)?;
    let z = if const { B::DIMS == 3 } { locate_point(octave, B::SKEW, 2, position)? } else { x };
    Some(B::value(scalar(), &[x, y, z], octave.amplitude))
}
