//! Ways to measure the distance to a site.

use fearless_simd::prelude::*;

use crate::simd::F32s;

/// How distance is measured, and so the shape of the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// In a straight line: convex polygons.
    #[default]
    Euclidean,
    /// The sum of the distances along the axes: crystals.
    Manhattan,
    /// The greatest of the distances along the axes: crystals, turned by 45°.
    Chebyshev,
}

/// Sites are compared by a *rank*. It is the square of the distance for [`Metric::Euclidean`], and the
/// distance itself for the others.
///
/// A rank is always computed as `join(term(dx), join(term(dy), term(dz)))`. Even with rounding, that never
/// falls when a difference grows. So the rank of a box's nearest point is an exact lower bound for
/// everything in the box.
impl Metric {
    /// The rank of one offset in the plane.
    #[inline(always)]
    pub(crate) fn rank(self, dx: f64, dy: f64) -> f64 {
        match self {
            Self::Euclidean => dx * dx + dy * dy,
            Self::Manhattan => dx.abs() + dy.abs(),
            Self::Chebyshev => dx.abs().max(dy.abs()),
        }
    }

    /// [`Self::distance`] for one rank.
    #[inline(always)]
    pub(crate) fn distance_one(self, rank: f64) -> f64 {
        if self == Self::Euclidean { rank.sqrt() } else { rank }
    }

    /// What the difference along one axis adds to a rank.
    #[inline(always)]
    pub(crate) fn term<S: Simd, V: SimdFloat<S>>(self, difference: V) -> V {
        if self == Self::Euclidean { difference * difference } else { difference.abs() }
    }

    /// Combines the terms of two axes.
    #[inline(always)]
    pub(crate) fn join<S: Simd, V: SimdFloat<S>>(self, first: V, second: V) -> V {
        if self == Self::Chebyshev { first.max(second) } else { first + second }
    }

    /// The distance that a rank stands for.
    #[inline(always)]
    pub(crate) fn distance<S: Simd, V: SimdFloat<S>>(self, rank: V) -> V {
        if self == Self::Euclidean { rank.sqrt() } else { rank }
    }
}

/// The lesser of two ranks, which are never negative or NaN.
///
/// The bits of such numbers are in the order of their values. Processors compare whole numbers in more of their units
/// than they compare floats, and the additions that make the ranks already fill the others.
#[inline(always)]
pub(crate) fn lesser_rank<S: Simd>(first: F32s<S>, second: F32s<S>) -> F32s<S> {
    first.bitcast::<S::i32s>().min(second.bitcast::<S::i32s>()).bitcast()
}

/// As [`lesser_rank`].
#[inline(always)]
pub(crate) fn greater_rank<S: Simd>(first: F32s<S>, second: F32s<S>) -> F32s<S> {
    first.bitcast::<S::i32s>().max(second.bitcast::<S::i32s>()).bitcast()
}
