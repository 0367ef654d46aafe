//! Distances from lattice sites and their bisectors, from fixed point to the output.

use fearless_simd::prelude::*;

use super::Diagram;
use crate::regions::kernel::RegionPlanes;
use crate::regions::ruler::{ONE, store_wide};
use crate::simd::F32s;

/// Lowers `least` to the square of the distance to the plane halfway between the owner and another
/// site. Both are given as offsets from the position; the owner itself changes nothing.
#[inline(always)]
pub(super) fn approach<S: Simd>(
    dims: usize,
    least: F32s<S>,
    owner: [S::i32s; 3],
    other: [S::i32s; 3],
) -> F32s<S> {
    let zero = F32s::<S>::splat(least.token(), 0.0);
    let (mut across, mut apart) = (zero, zero);
    for axis in 0..3 {
        if axis < dims {
            let step = (other[axis] - owner[axis]).to_float::<F32s<S>>();
            across += step * (other[axis] + owner[axis]).to_float::<F32s<S>>();
            apart += step * step;
        }
    }
    let square = across * across / (apart * 4.0);
    square.simd_lt(least).select(square, least)
}

/// A site farther than this cannot have a bisector nearer than the `least` so far, given the rank of
/// the owner. There is room for rounding.
#[inline(always)]
pub(super) fn range<S: Simd>(first: F32s<S>, least: F32s<S>) -> F32s<S> {
    first.sqrt() + least.sqrt() * 2.0 + (ONE >> 10) as f32
}

impl Diagram<'_> {
    /// Writes the distances that are wanted to `lanes` of their planes, from the ranks of the nearest
    /// two sites and the square of the distance to a bisector.
    #[inline(always)]
    pub(super) fn store_distances<S: Simd>(
        &self,
        [first, second, bisector]: [F32s<S>; 3],
        planes: &mut RegionPlanes<'_>,
        lanes: std::ops::Range<usize>,
    ) {
        let unit = self.naming.layer.rulers[0].size * (1.0 / f64::from(ONE));
        if let Some(plane) = &mut planes.f1 {
            store_scaled::<S>(self.metric.distance(first), unit, &mut plane[lanes.clone()]);
        }
        if let Some(plane) = &mut planes.f2 {
            store_scaled::<S>(self.metric.distance(second), unit, &mut plane[lanes.clone()]);
        }
        if let Some(plane) = &mut planes.edge {
            let edge = if self.bisectors { bisector.sqrt() } else { (second - first) * 0.5 };
            store_scaled::<S>(edge, unit, &mut plane[lanes]);
        }
    }
}

#[inline(always)]
fn store_scaled<S: Simd>(distances: F32s<S>, unit: f64, out: &mut [f64]) {
    let (low, high) = distances.widen();
    store_wide([low * unit, high * unit], out);
}
