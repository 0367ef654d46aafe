//! Choosing the sites that can win somewhere in a box.

use fearless_simd::prelude::*;

use crate::regions::metric::Metric;
use crate::simd::{F32s, MAX_LANES, lane_numbers};

/// Sites in the order that breaks ties, in fixed point from the first cell of the block's window.
/// The arrays run on to a whole number of vectors with sites that are infinitely far away.
#[derive(Debug, Default)]
pub(super) struct Sites {
    pub(super) count: usize,
    pub(super) at: [Vec<i32>; 2],
    /// The offset from the grid's plane, and its term in a rank.
    pub(super) height: Vec<i32>,
    pub(super) height_term: Vec<f32>,
}

impl Sites {
    pub(super) fn resize(&mut self, count: usize) {
        let padded = count.next_multiple_of(MAX_LANES);
        self.count = count;
        self.at.iter_mut().chain([&mut self.height]).for_each(|plane| plane.resize(padded, 0));
        self.height_term.resize(padded, 0.0);
    }

    pub(super) fn pad(&mut self) {
        self.height_term[self.count..].fill(f32::INFINITY);
    }
}

/// The least and the greatest of some fixed-point coordinates.
#[inline(always)]
pub(super) fn span(fixed: &[u32]) -> [i32; 2] {
    fixed.iter().fold([i32::MAX, i32::MIN], |[low, high], &at| [low.min(at as i32), high.max(at as i32)])
}

/// What is known of some [`Sites`] in the box last looked at.
#[derive(Debug, Default)]
pub(super) struct Choice {
    /// For each site, the least rank that it has there.
    pub(super) least_ranks: Vec<f32>,
    /// The contenders' least ranks are at most this.
    pub(super) limit: f32,
    /// The first `count` are the contenders.
    indices: Vec<u32>,
    count: usize,
}

impl Choice {
    #[inline(always)]
    pub(super) fn indices(&self) -> &[u32] {
        &self.indices[..self.count]
    }

    /// Sets each site's least rank within a box. Returns a rank that the nearest site, or the nearest
    /// two, never exceed there. If only the nearest matters, a site that cannot be it may get infinity.
    #[inline(always)]
    pub(super) fn bound_ranks<S: Simd>(
        &mut self,
        simd: S,
        metric: Metric,
        two: bool,
        sites: &Sites,
        bounds: [[i32; 2]; 2],
    ) -> f32 {
        outline!(simd, {
            let (lanes, far) = (F32s::<S>::LEN, F32s::<S>::splat(simd, f32::INFINITY));
            let (mut first, mut second, mut best) = (far, far, lane_numbers(simd));
            self.least_ranks.resize(sites.count.next_multiple_of(lanes), 0.0);
            for (start, out) in (0..).step_by(lanes).zip(self.least_ranks.chunks_exact_mut(lanes)) {
                let mut least = F32s::<S>::from_slice(simd, &sites.height_term[start..start + lanes]);
                let mut most = least;
                for axis in [1, 0] {
                    let at = S::i32s::from_slice(simd, &sites.at[axis][start..start + lanes]);
                    let (above, below) = (at - bounds[axis][0], -at + bounds[axis][1]);
                    least = metric.join(metric.term(above.min(below).min(0).to_float::<F32s<S>>()), least);
                    most = metric.join(metric.term(above.max(below).to_float::<F32s<S>>()), most);
                }
                least.store_slice(out);
                best = most.simd_lt(first).select(lane_numbers(simd) + start as u32, best);
                (first, second) = (first.min(most), second.min(first.max(most)));
            }
            let nearest = first.reduce_min();
            if !two && metric != Metric::Chebyshev {
                let best = best[first.simd_eq(nearest).to_bitmask().trailing_zeros() as usize];
                self.rule_out_behind(simd, metric, sites, bounds, (best as usize, nearest));
            }
            if two { first.simd_eq(nearest).select(second, first).reduce_min() } else { nearest }
        })
    }

    /// Gives an infinite least rank to the sites that `best`, whose rank is at most `limit`, beats all
    /// over the box. Along each axis, the difference of two sites' terms is least at an end.
    #[inline(always)]
    fn rule_out_behind<S: Simd>(
        &mut self,
        simd: S,
        metric: Metric,
        sites: &Sites,
        bounds: [[i32; 2]; 2],
        (best, limit): (usize, f32),
    ) {
        // A site that is still in has no rank above 9 limits there, so this is far more than rounding.
        let margin = sites.height_term[best] + limit / 16384.0;
        let lanes = F32s::<S>::LEN;
        for (start, ranks) in (0..).step_by(lanes).zip(self.least_ranks.chunks_exact_mut(lanes)) {
            let mut behind = F32s::<S>::from_slice(simd, &sites.height_term[start..start + lanes]);
            for (at, ends) in sites.at.iter().zip(bounds) {
                let (own, best) =
                    (S::i32s::from_slice(simd, &at[start..start + lanes]), S::i32s::splat(simd, at[best]));
                let mut differences = [behind; 2];
                for (difference, end) in differences.iter_mut().zip(ends) {
                    *difference = metric.term((own - end).to_float::<F32s<S>>())
                        - metric.term((best - end).to_float::<F32s<S>>());
                }
                behind += differences[0].min(differences[1]);
            }
            behind
                .simd_gt(margin)
                .select(F32s::<S>::splat(simd, f32::INFINITY), F32s::<S>::from_slice(simd, ranks))
                .store_slice(ranks);
        }
    }

    /// Makes contenders of the sites whose least ranks are at most `limit`.
    #[inline(always)]
    pub(super) fn select<S: Simd>(&mut self, simd: S, limit: f32) {
        let (lanes, mut count) = (F32s::<S>::LEN, 0);
        self.indices.resize(self.indices.len().max(self.least_ranks.len()), 0);
        for (start, ranks) in (0..).step_by(lanes).zip(self.least_ranks.chunks_exact(lanes)) {
            let within = F32s::<S>::from_slice(simd, ranks).simd_le(limit);
            (lane_numbers(simd) + start).compress(within).store_slice(&mut self.indices[count..][..lanes]);
            count += within.to_bitmask().count_ones() as usize;
        }
        (self.limit, self.count) = (limit, count);
    }
}
