//! The distance to the border of a Euclidean Voronoi cell on the lattice.
//!
//! The border is made of *bisectors*, which are the lines or planes halfway between the owner and another
//! site. All lengths here are in fixed point.

use fearless_simd::prelude::*;

use crate::regions::lattice::ONE_CELL;
use crate::simd::F32s;

/// The lesser of `least` and the square of the distance to the bisector of the owner and another site.
///
/// Both sites are given as offsets from the sample. If they are the same site, the square is NaN and
/// `least` is kept.
#[inline(always)]
pub(super) fn nearer_bisector<S: Simd>(
    dims: usize,
    least: F32s<S>,
    owner: [S::i32s; 3],
    other: [S::i32s; 3],
) -> F32s<S> {
    // The distance is `step · (other + owner) / (2 |step|)`, where `step` goes from the owner to the other
    // site.
    let mut along_step = F32s::<S>::splat(least.token(), 0.0);
    let mut step_squared = along_step;
    for axis in 0..3 {
        if axis < dims {
            let step = (other[axis] - owner[axis]).to_float::<F32s<S>>();
            along_step += step * (other[axis] + owner[axis]).to_float::<F32s<S>>();
            step_squared += step * step;
        }
    }
    let squared = along_step * along_step / (step_squared * 4.0);
    squared.simd_lt(least).select(squared, least)
}

/// A site that is farther from the sample than this cannot have a bisector that is nearer than the `least`
/// so far. Both arguments are squares. The result leaves room for rounding.
#[inline(always)]
pub(super) fn bisector_range<S: Simd>(owner_rank: F32s<S>, least: F32s<S>) -> F32s<S> {
    owner_rank.sqrt() + least.sqrt() * 2.0 + (ONE_CELL >> 10) as f32
}
