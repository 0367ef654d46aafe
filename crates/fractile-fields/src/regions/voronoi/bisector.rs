//! Distances from lattice sites and their bisectors, from fixed point to the output.

use fearless_simd::prelude::*;

use super::Diagram;
use crate::regions::canvas::Canvas;
use crate::regions::metric::Metric;
use crate::regions::ruler::ONE;
use crate::regions::tile::Frame;
use crate::simd::{F32s, store, store_wide};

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

/// For each of some rows, the ranks of the nearest two sites and the square of the distance to a bisector.
pub(super) type Ranks<S, const ROWS: usize> = [[F32s<S>; ROWS]; 3];

impl Diagram<'_> {
    /// What a distance in fixed point is multiplied by.
    #[inline(always)]
    pub(super) fn unit(&self) -> f64 {
        self.naming.layer.rulers[0].size * (1.0 / f64::from(ONE))
    }

    /// [`Self::unit`], if `f1_singles` may be `rank.sqrt()` times it. The product of two f32 is exact in
    /// f64, so it is then rounded once either way.
    #[inline(always)]
    pub(super) fn short_unit(&self) -> Option<f32> {
        Some(self.unit() as f32)
            .filter(|&unit| f64::from(unit) == self.unit() && self.metric == Metric::Euclidean)
    }

    /// Writes the distances that are wanted to a frame that is at most one vector wide.
    #[inline(always)]
    pub(super) fn store_distances<S: Simd, const ROWS: usize>(
        &self,
        ranks: Ranks<S, ROWS>,
        Canvas { planes, f1_singles, .. }: &mut Canvas<'_>,
        frame: Frame,
    ) {
        let ([first, second, mut edge], squared) = (ranks, self.metric == Metric::Euclidean);
        let unit = self.unit();
        let simd = first[0].token();
        if let Some(plane) = f1_singles {
            store_singles(simd, &first, squared, unit, plane, frame);
        }
        if let Some(plane) = &mut planes.f1 {
            store_rows(simd, &first, squared, unit, plane, frame);
        }
        if let Some(plane) = &mut planes.f2 {
            store_rows(simd, &second, squared, unit, plane, frame);
        }
        if let Some(plane) = &mut planes.edge {
            if !squared {
                for row in 0..ROWS {
                    edge[row] = (second[row] - first[row]) * 0.5;
                }
            }
            store_rows(simd, &edge, squared, unit, plane, frame);
        }
    }
}

#[inline(always)]
fn store_rows<S: Simd>(simd: S, rows: &[F32s<S>], squared: bool, unit: f64, plane: &mut [f64], frame: Frame) {
    outline!(simd, {
        let lanes = F32s::<S>::LEN;
        for (row, &values) in rows.iter().enumerate().take(frame.rows) {
            let (low, high) = if squared { values.sqrt() } else { values }.widen();
            let (scaled, start) = ([low * unit, high * unit], frame.start + row * frame.stride);
            if frame.columns == lanes {
                store_wide(scaled, &mut plane[start..][..lanes]);
            } else {
                store_wide(scaled, &mut plane[start..][..frame.columns]);
            }
        }
    });
}

/// [`store_rows`], rounded to f32.
#[inline(always)]
fn store_singles<S: Simd>(
    simd: S,
    rows: &[F32s<S>],
    squared: bool,
    unit: f64,
    plane: &mut [f32],
    frame: Frame,
) {
    outline!(simd, {
        for (row, &values) in rows.iter().enumerate().take(frame.rows) {
            let (low, high) = if squared { values.sqrt() } else { values }.widen();
            store(
                (low * unit).narrow(high * unit),
                &mut plane[frame.start + row * frame.stride..][..frame.columns],
            );
        }
    });
}
