//! Ways to measure the distance to a site.

use fearless_simd::prelude::*;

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

/// Sites are compared by a *rank*: the distance, or its square for [`Metric::Euclidean`]. It is
/// `join(term(dx), join(term(dy), term(dz)))`. Rounding keeps that monotonic in each difference, so
/// the rank of a box's nearest point is an exact lower bound for all that is in the box.
impl Metric {
    /// The rank of one difference in the plane.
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

    #[inline(always)]
    pub(crate) fn term<S: Simd, V: SimdFloat<S>>(self, difference: V) -> V {
        if self == Self::Euclidean { difference * difference } else { difference.abs() }
    }

    #[inline(always)]
    pub(crate) fn join<S: Simd, V: SimdFloat<S>>(self, first: V, second: V) -> V {
        if self == Self::Chebyshev { first.max(second) } else { first + second }
    }

    #[inline(always)]
    pub(crate) fn distance<S: Simd, V: SimdFloat<S>>(self, rank: V) -> V {
        if self == Self::Euclidean { rank.sqrt() } else { rank }
    }
}
