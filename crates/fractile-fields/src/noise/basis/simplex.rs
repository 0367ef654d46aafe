//! Simplex noise.
//!
//! The lattice is skewed, so that each cell is made of two nearly regular triangles or six tetrahedra. Such
//! a shape is a *simplex*. Each corner of the simplex that holds a sample adds a bump, which has died away
//! by the opposite side.
//!
//! The corners lie on a path from the cell's low corner to its high one. The path takes one step along each
//! axis, and the axis with the greatest fraction goes first. In a tie, x goes before y, and y before z.
//!
//! ```text
//!   +-------2      The sample o has a greater x fraction than y fraction.
//!   |     / |      So its corners are 0, then 1 after a step along x,
//!   |   / o |      and then 2 after a step along y.
//!   0-------1
//! ```

use fearless_simd::prelude::*;

use super::corner::{CornerSource, HashedCorners};
use super::formula::Basis;
use crate::hash::Kind;
use crate::noise::locate::AxisPosition;
use crate::simd::{F32s, U32s};

pub(crate) struct Simplex<const DIMS: usize>;

/// One corner of the simplex of each sample.
#[derive(Clone, Copy)]
pub(crate) struct Corner<S: Simd> {
    /// The way from the corner to the sample, with the skew undone.
    offset: [F32s<S>; 3],
    /// Where its slope is in a [`CornerSource`].
    index: U32s<S>,
}

/// What one corner adds to the noise, which is `falloff⁴ * height`.
struct Bump<S: Simd> {
    slope: [F32s<S>; 3],
    /// `0.5 - |offset|²`, or 0 if that is negative. With more than 0.5, a bump would reach past the simplex.
    falloff: F32s<S>,
    /// `slope · offset`.
    height: F32s<S>,
}

impl<S: Simd> Bump<S> {
    #[inline(always)]
    fn value(&self) -> F32s<S> {
        let square = self.falloff * self.falloff;
        square * square * self.height
    }
}

impl<const DIMS: usize> Simplex<DIMS> {
    /// Subtracting this much of the sum of the fractions undoes the skew. It is
    /// `(1 - 1 / sqrt(DIMS + 1)) / DIMS`.
    pub(crate) const UNSKEW: f32 = if DIMS == 2 { 0.21132487 } else { 1.0 / 6.0 };

    /// The corner that the path has reached after `STEPS` steps.
    #[inline(always)]
    fn corner<S: Simd, T: CornerSource, const STEPS: usize>(
        simd: S,
        position: &[AxisPosition<S>; 3],
    ) -> Corner<S> {
        let [x, y, z] = [position[0].fraction, position[1].fraction, position[2].fraction];
        let unskew = if const { DIMS == 2 } { x + y } else { x + y + z } * Self::UNSKEW;
        // With the skew undone, each step along one axis also moves the corner back along all of them.
        let back = Self::UNSKEW * STEPS as f32;
        let zero = F32s::<S>::splat(simd, 0.0);
        let low = F32s::<S>::splat(simd, -back);
        let high = F32s::<S>::splat(simd, 1.0 - back);

        let mut offset = [zero; 3];
        let mut joined = U32s::<S>::splat(simd, 0);
        for axis in 0..DIMS {
            let AxisPosition { fraction, sides } = position[axis];
            let (corner, side) = if const { STEPS == 0 } {
                (zero, sides[0])
            } else if const { STEPS == DIMS } {
                (high, sides[1])
            } else {
                let has_stepped = Self::has_stepped::<S, STEPS>(x, y, z)[axis];
                (
                    has_stepped.select(high.to_bits(), low.to_bits()).bitcast(),
                    has_stepped.select(sides[1], sides[0]),
                )
            };
            offset[axis] = (fraction - unskew) - corner;
            joined = T::join::<S>(joined, side);
        }
        Corner { offset, index: T::index::<S>(joined) }
    }

    #[inline(always)]
    fn bump<S: Simd>(source: &impl CornerSource, Corner { offset, index }: Corner<S>) -> Bump<S> {
        let simd = index.token();
        let slope = source.read::<S>(index);
        // `max` differs between processors only for -0 and NaN. A difference is never -0, and where it is
        // NaN the height is NaN too.
        let falloff = (F32s::<S>::splat(simd, 0.5) - Self::dot::<S>(offset, offset)).max(0.0);
        Bump { slope, falloff, height: Self::dot::<S>(slope, offset) }
    }

    /// For each axis, whether it is among the first `STEPS` of the path. `STEPS` is neither 0 nor `DIMS`.
    #[inline(always)]
    fn has_stepped<S: Simd, const STEPS: usize>(x: F32s<S>, y: F32s<S>, z: F32s<S>) -> [S::mask32s; 3] {
        let x_before_y = x.simd_ge(y);
        if const { DIMS == 2 } {
            return [x_before_y, !x_before_y, x_before_y];
        }
        let x_before_z = x.simd_ge(z);
        let y_before_z = y.simd_ge(z);
        if const { STEPS == 1 } {
            [x_before_y & x_before_z, !x_before_y & y_before_z, !(x_before_z | y_before_z)]
        } else {
            [x_before_y | x_before_z, !x_before_y | y_before_z, !(x_before_z & y_before_z)]
        }
    }

    /// Adds the gradient of one corner's bump.
    #[inline(always)]
    fn add_gradient<S: Simd>(corner: Corner<S>, gradient: &mut [F32s<S>; 3]) {
        let offset = corner.offset;
        let Bump { slope, falloff, height } = Self::bump(&HashedCorners::<DIMS, true>, corner);
        for axis in 0..DIMS {
            gradient[axis] +=
                falloff * falloff * falloff * (falloff * slope[axis] - height * 8.0 * offset[axis]);
        }
    }

    #[inline(always)]
    fn dot<S: Simd>(a: [F32s<S>; 3], b: [F32s<S>; 3]) -> F32s<S> {
        let in_plane = a[0] * b[0] + a[1] * b[1];
        if const { DIMS == 2 } { in_plane } else { in_plane + a[2] * b[2] }
    }
}

impl<const DIMS: usize> Basis for Simplex<DIMS> {
    const KIND: Kind = Kind::Simplex;
    const DIMS: usize = DIMS;
    /// This is `(sqrt(DIMS + 1) - 1) / DIMS`.
    const SKEW: f64 = if DIMS == 2 { 0.36602540378443865 } else { 1.0 / 3.0 };
    const PEAK: f64 = if DIMS == 2 { 0.01005875 } else { 0.01300716 };

    type Hashed = HashedCorners<DIMS, true>;
    /// In 2D the last is ignored.
    type Corners<S: Simd> = [Corner<S>; 4];

    #[inline(always)]
    fn find_corners<S: Simd, T: CornerSource>(
        simd: S,
        position: &[AxisPosition<S>; 3],
        _: f32,
    ) -> [Corner<S>; 4] {
        let first = Self::corner::<S, T, 0>(simd, position);
        [
            first,
            Self::corner::<S, T, 1>(simd, position),
            Self::corner::<S, T, 2>(simd, position),
            if const { DIMS == 3 } { Self::corner::<S, T, 3>(simd, position) } else { first },
        ]
    }

    #[inline(always)]
    fn blend<S: Simd, T: CornerSource>(source: &T, corners: [Corner<S>; 4], amplitude: f32) -> F32s<S> {
        let mut sum = Self::bump(source, corners[0]).value();
        sum += Self::bump(source, corners[1]).value();
        sum += Self::bump(source, corners[2]).value();
        if const { DIMS == 3 } {
            sum += Self::bump(source, corners[3]).value();
        }
        sum * amplitude
    }

    #[inline(always)]
    fn gradient<S: Simd>(simd: S, position: &[AxisPosition<S>; 3]) -> [F32s<S>; 3] {
        let corners = Self::find_corners::<S, Self::Hashed>(simd, position, 1.0);
        let mut gradient = [F32s::<S>::splat(simd, 0.0); 3];
        Self::add_gradient(corners[0], &mut gradient);
        Self::add_gradient(corners[1], &mut gradient);
        Self::add_gradient(corners[2], &mut gradient);
        if const { DIMS == 3 } {
            Self::add_gradient(corners[3], &mut gradient);
        }
        gradient
    }
}
