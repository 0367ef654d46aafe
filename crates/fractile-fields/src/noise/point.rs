//! Noise at one point. In the plane, the corners of its cell share one short vector.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, f32x4, f64x2, i32x4, u32x4, u64x2};

use super::basis::{Basis, Octave};
use super::place::{FIXED_POINT, FRACTION, FRACTION_BITS, NEAR, Place};
use super::{Noise, Style};
use crate::Point;
use crate::hash::NearAxis;
use crate::simd::{F64s, scalar};

/// What an [`Octave`] needs to place a point, laid out for [`Square`]'s lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct SquareKey {
    sides: NearAxis<[u32; 4]>,
    /// The cells along both axes that a unit of x adds, and a unit of y.
    weights: [[f64; 2]; 2],
    /// Less what the two terms bring of [`FIXED_POINT`].
    shifts: [u64; 2],
    /// Coordinates below this are near.
    reach: f64,
}

/// The cell that a point lies in.
#[derive(Clone, Copy)]
pub(super) struct Square<S: Simd> {
    /// The way through it along x, x, y and y.
    pub(super) fractions: f32x4<S>,
    /// The axis hashes of its west, east, south and north sides.
    pub(super) hashes: u32x4<S>,
}

impl SquareKey {
    /// `weights` are [those](Octave::weights) of the lattice's two axes.
    pub(super) fn new([x, y, _]: [NearAxis; 3], shifts: [u32; 3], weights: [[f64; 3]; 2]) -> Self {
        let sides = |word: fn(NearAxis) -> u32| [x, x, y, y].map(word);
        let sides = NearAxis {
            first: sides(|axis| axis.first),
            positive: sides(|axis| axis.positive),
            flip: sides(|axis| axis.flip),
        };
        let weights = [0, 1].map(|along| weights.map(|axis| axis[along]));
        let shifts = [0, 1].map(|axis| u64::from(shifts[axis]).wrapping_sub(2 * FIXED_POINT.to_bits()));
        Self { sides, weights, shifts, reach: NEAR / weights[0][0] }
    }
}

/// The lanes of `vector` in this order.
#[inline(always)]
pub(super) fn shuffle<S: Simd, V: SimdBase<S>>(vector: V, [a, b, c, d]: [usize; 4]) -> V {
    V::from_slice(vector.token(), &[vector[a], vector[b], vector[c], vector[d]])
}

/// How a noise answers one point.
pub(super) type Answer = fn(&Noise, &Point) -> f32;

/// The quickest way for a noise of these `octaves`, chosen once because a call has no time to.
pub(super) fn answer<B: Basis>(is_endless: bool, octaves: usize, style: Style) -> Answer {
    if const { B::DIMS != 2 } || !is_endless {
        anywhere::<B>
    } else if octaves == 1 && style == Style::Plain {
        |noise, point| {
            dispatch!(simd => {
                near_octave::<_, B>(simd, &noise.octaves[0], point).unwrap_or_else(|| anywhere::<B>(noise, point))
            })
        }
    } else {
        |noise, point| {
            dispatch!(simd => {
                near_sum::<_, B>(simd, noise, point).unwrap_or_else(|| anywhere::<B>(noise, point))
            })
        }
    }
}

#[inline(always)]
fn near_sum<S: Simd, B: Basis>(simd: S, noise: &Noise, point: &Point) -> Option<f32> {
    let mut sum = -0.0;
    for octave in noise.octaves_for(point.pixel) {
        let value = f32x4::splat(scalar(), near_octave::<S, B>(simd, octave, point)?);
        sum += octave.styled::<Fallback>(noise.style, value)[0];
    }
    Some(sum)
}

/// The basis times its amplitude, if the point is near.
#[inline(always)]
fn near_octave<S: Simd, B: Basis>(simd: S, octave: &Octave, point: &Point) -> Option<f32> {
    let key = &octave.square_key;
    // As whole numbers, which leaves the busy vector units alone. A NaN is then above all else.
    if (point.x.to_bits() << 1).max(point.y.to_bits() << 1) >= key.reach.to_bits() << 1 {
        return None;
    }
    // Loaded apart: one wide load would wait for the caller's two stores to reach memory.
    let x = (f64x2::simd_from(simd, key.weights[0]) * point.x + FIXED_POINT).to_bits();
    let y = (f64x2::simd_from(simd, key.weights[1]) * point.y + FIXED_POINT).to_bits();
    let fixed = x + y + u64x2::simd_from(simd, key.shifts);
    let cells = doubled_low_words(fixed >> FRACTION_BITS).bitcast::<i32x4<S>>()
        + i32x4::simd_from(simd, [0, 1, 0, 1]);
    let fractions = ((doubled_low_words(fixed) & FRACTION) | 1.0_f32.to_bits()).bitcast::<f32x4<S>>() - 1.0;
    Some(B::in_square(simd, Square { fractions, hashes: key.sides.hash(simd, cells) }, octave.amplitude))
}

/// Each of the two, twice.
#[inline(always)]
fn doubled_low_words<S: Simd>(pair: u64x2<S>) -> u32x4<S> {
    shuffle(
        pair.bitcast::<u32x4<S>>(),
        if cfg!(target_endian = "little") { [0, 0, 2, 2] } else { [1, 1, 3, 3] },
    )
}

#[inline(never)]
fn anywhere<B: Basis>(noise: &Noise, point: &Point) -> f32 {
    let mut position = [point.x, point.y, point.z];
    for (coordinate, wrap) in position.iter_mut().zip(&noise.wraps).take(B::DIMS) {
        if let Some(wrap) = wrap {
            *coordinate = wrap.reduce(scalar(), F64s::<Fallback>::splat(scalar(), *coordinate))[0];
        }
    }
    let sum = noise.octaves_for(point.pixel).iter().try_fold(-0.0, |sum, octave| {
        let (x, y) = (place::<B>(octave, 0, position)?, place::<B>(octave, 1, position)?);
        let z = if B::DIMS == 3 { place::<B>(octave, 2, position)? } else { x };
        Some(
            sum + octave.styled::<Fallback>(noise.style, B::value(scalar(), &[x, y, z], octave.amplitude))[0],
        )
    });
    sum.unwrap_or(f32::NAN)
}

#[inline(always)]
fn place<B: Basis>(octave: &Octave, axis: usize, position: [f64; 3]) -> Option<Place<Fallback>> {
    let weights = octave.weights::<B>(axis);
    let terms = [position[0] * weights[0], position[1] * weights[1], position[2] * weights[2]];
    Place::of_point(octave, axis, if B::SKEW == 0.0 { &terms[axis..=axis] } else { &terms[..B::DIMS] })
}
