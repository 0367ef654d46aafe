//! Simplex noise: a skewed lattice cuts space into triangles or tetrahedra, and each corner of the
//! one that holds a point adds a bump that has died away at the opposite side.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::place::Place;
use super::point::{Square, shuffle};
use super::skewed;
use super::slope::{four_slopes, random_slope};
use super::tile::Tile;
use crate::hash::Kind;
use crate::simd::{F32s, U32s};

pub(super) struct Simplex<const DIMS: usize>;

/// How the slope of a corner follows from what its [`Place`]s hold as hashes.
pub(super) trait Slopes<S: Simd> {
    fn join(first: U32s<S>, second: U32s<S>) -> U32s<S>;

    fn slope(&self, joined: U32s<S>) -> [F32s<S>; 3];
}

/// Each sample hashes its own corners.
pub(super) struct Hashed<const DIMS: usize>;

impl<S: Simd, const DIMS: usize> Slopes<S> for Hashed<DIMS> {
    #[inline(always)]
    fn join(first: U32s<S>, second: U32s<S>) -> U32s<S> {
        first ^ second
    }

    #[inline(always)]
    fn slope(&self, joined: U32s<S>) -> [F32s<S>; 3] {
        random_slope(joined.token(), DIMS, joined)
    }
}

/// One corner, as seen from the samples.
struct Corner<S: Simd> {
    offset: [F32s<S>; 3],
    slope: [F32s<S>; 3],
    /// `0.5 - |offset|²`, or 0 if that is less. Any more than 0.5 would reach past the simplex.
    nearness: F32s<S>,
    /// `slope · offset`.
    height: F32s<S>,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn value(&self) -> F32s<S> {
        let square = self.nearness * self.nearness;
        square * square * self.height
    }
}

impl<const DIMS: usize> Simplex<DIMS> {
    /// Undoes the skew: `(1 - 1 / sqrt(DIMS + 1)) / DIMS`.
    const UNSKEW: f32 = if DIMS == 2 { 0.21132487 } else { 1.0 / 6.0 };

    /// The way from a cell's low corner to its high one takes one step along each axis, the
    /// greatest fraction first; in a tie, x before y before z. This is the corner after `steps`.
    #[inline(always)]
    fn corner<S: Simd, T: Slopes<S>>(simd: S, slopes: &T, places: &[Place<S>; 3], steps: usize) -> Corner<S> {
        let [x, y, z] = [places[0].fraction, places[1].fraction, places[2].fraction];
        let (xy, xz, yz) = (x.simd_ge(y), x.simd_ge(z), y.simd_ge(z));
        let stepped = match (DIMS, steps) {
            (2, _) => [xy, !xy, xy],
            (_, 1) => [xy & xz, !xy & yz, !(xz | yz)],
            _ => [xy | xz, !xy | yz, !(xz & yz)],
        };
        let unskew = if DIMS == 2 { x + y } else { x + y + z } * Self::UNSKEW;
        let back = Self::UNSKEW * steps as f32;
        let (low, high) = (F32s::<S>::splat(simd, -back), F32s::<S>::splat(simd, 1.0 - back));

        let zero = F32s::<S>::splat(simd, 0.0);
        let (mut offset, mut joined) = ([zero; 3], S::u32s::splat(simd, 0));
        for axis in 0..DIMS {
            let Place { fraction, hashes } = places[axis];
            let (corner, hash) = match steps {
                0 => (zero, hashes[0]),
                _ if steps == DIMS => (high, hashes[1]),
                _ => (
                    stepped[axis].select(high.to_bits(), low.to_bits()).bitcast(),
                    stepped[axis].select(hashes[1], hashes[0]),
                ),
            };
            offset[axis] = (fraction - unskew) - corner;
            joined = T::join(joined, hash);
        }
        let slope = slopes.slope(joined);
        let nearness = F32s::<S>::splat(simd, 0.5) - Self::dot::<S>(offset, offset);
        // `max` is the same everywhere here: a difference is never -0, and with a NaN the height is NaN too.
        let nearness = nearness.max(zero);
        Corner { offset, slope, nearness, height: Self::dot::<S>(slope, offset) }
    }

    /// [`Basis::value`], with slopes that may have been drawn beforehand.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(
        simd: S,
        slopes: &impl Slopes<S>,
        places: &[Place<S>; 3],
        amplitude: f32,
    ) -> F32s<S> {
        let mut sum =
            Self::corner(simd, slopes, places, 0).value() + Self::corner(simd, slopes, places, 1).value();
        sum += Self::corner(simd, slopes, places, 2).value();
        if const { DIMS == 3 } {
            sum += Self::corner(simd, slopes, places, 3).value();
        }
        sum * amplitude
    }

    #[inline(always)]
    fn dot<S: Simd>(a: [F32s<S>; 3], b: [F32s<S>; 3]) -> F32s<S> {
        let flat = a[0] * b[0] + a[1] * b[1];
        if DIMS == 2 { flat } else { flat + a[2] * b[2] }
    }
}

impl<const DIMS: usize> Basis for Simplex<DIMS> {
    const KIND: Kind = Kind::Simplex;
    const DIMS: usize = DIMS;
    /// `(sqrt(DIMS + 1) - 1) / DIMS`.
    const SKEW: f64 = if DIMS == 2 { 0.36602540378443865 } else { 1.0 / 3.0 };
    const PEAK: f64 = if DIMS == 2 { 0.01005875 } else { 0.01300716 };

    #[inline(always)]
    fn value<S: Simd>(simd: S, places: &[Place<S>; 3], amplitude: f32) -> F32s<S> {
        Self::sum(simd, &Hashed::<DIMS>, places, amplitude)
    }

    /// The first three lanes are the corners of [`Self::corner`].
    #[inline(always)]
    fn in_square<S: Simd>(simd: S, Square { fractions, hashes }: Square<S>, amplitude: f32) -> f32 {
        let (x, y, back) = (shuffle(fractions, [0; 4]), shuffle(fractions, [2; 4]), Self::UNSKEW);
        let (xy, unskew) = (x.simd_ge(y), (x + y) * back);
        let stepped = f32x4::simd_from(simd, [0.0, 1.0 - back, 1.0 - back * 2.0, 0.0]);
        let stayed = f32x4::simd_from(simd, [0.0, -back, 1.0 - back * 2.0, 0.0]);
        let (x, y) = ((x - unskew) - xy.select(stepped, stayed), (y - unskew) - xy.select(stayed, stepped));
        let east_first = shuffle(hashes, [0, 1, 1, 0]) ^ shuffle(hashes, [2, 2, 3, 2]);
        let north_first = shuffle(hashes, [0, 0, 1, 0]) ^ shuffle(hashes, [2, 3, 3, 2]);
        let slope = four_slopes(simd, xy.select(east_first, north_first));
        let nearness = (f32x4::splat(simd, 0.5) - (x * x + y * y)).max(0.0);
        let values = (nearness * nearness) * (nearness * nearness) * (slope[0] * x + slope[1] * y);
        (values[0] + values[1] + values[2]) * amplitude
    }

    #[inline(always)]
    fn gradient<S: Simd>(simd: S, places: &[Place<S>; 3]) -> [F32s<S>; 3] {
        let mut gradient = [F32s::<S>::splat(simd, 0.0); 3];
        for steps in 0..DIMS + 1 {
            let Corner { offset, slope, nearness, height } =
                Self::corner(simd, &Hashed::<DIMS>, places, steps);
            for axis in 0..DIMS {
                gradient[axis] +=
                    nearness * nearness * nearness * (nearness * slope[axis] - height * 8.0 * offset[axis]);
            }
        }
        gradient
    }

    #[inline(always)]
    fn add_to_tile<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool {
        skewed::add_to_tile::<S, DIMS>(simd, tile, octave)
    }
}
