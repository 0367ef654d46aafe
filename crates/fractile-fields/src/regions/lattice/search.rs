//! Finds the nearest lattice sites to scattered positions, with one position in each lane.
//!
//! A search looks at the adjacent cells first, which nearly always settles it. If a site farther out could
//! still be nearer in some lane, the whole vector searches again, out to a radius that is sure to be
//! enough.

use fearless_simd::prelude::*;

use super::layer::{Layer, Placement};
use super::neighbours::{AdjacentHashes, Neighbour, Query, for_each_adjacent_site, for_each_site_within};
use crate::regions::metric::{Metric, greater_rank, lesser_rank};
use crate::simd::{F32s, U32s, has_fast_paths};

/// The settings of a search. Where they are a constant, the compiler drops the work that they rule out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Search {
    /// This must be the placement of the layer that is searched.
    pub(crate) placement: Placement,
    pub(crate) metric: Metric,
    /// Whether the rank of the second nearest site is wanted too.
    pub(crate) wants_second: bool,
}

/// The result of a search. Of sites with the same rank, the one in the lowest, then southmost, then
/// westmost cell wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<S: Simd> {
    /// The [rank](Metric) of the nearest site, in fixed-point units.
    pub(crate) first: F32s<S>,
    /// The rank of the second nearest, if it was wanted.
    pub(crate) second: F32s<S>,
    /// These two identify the nearest site, as in a [`Neighbour`].
    pub(crate) joined: U32s<S>,
    pub(crate) steps: U32s<S>,
}

impl Search {
    /// The default of a Voronoi diagram, and the search that every layer of a partition uses.
    pub(crate) const PLAIN: Self =
        Self { placement: Placement::PLAIN, metric: Metric::Euclidean, wants_second: false };

    /// The same in three dimensions.
    const PLAIN_3D: Self = Self { placement: Placement { dims: 3, ..Placement::PLAIN }, ..Self::PLAIN };

    /// The two nearest sites are always within this many cells of a position's own.
    ///
    /// That is because its own cell and the closest one beside it each hold a site that is less than 2
    /// cells away. For Manhattan distance in 3D, it is less than 3.
    #[inline(always)]
    pub(crate) fn sure_radius(self) -> i32 {
        if self.metric == Metric::Manhattan && self.placement.dims == 3 { 3 } else { 2 }
    }

    /// Searches with settings that are known only at run time. The usual ones have unrolled code of their
    /// own.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(self, simd: S, layer: &Layer, query: &Query<S>) -> Nearest<S> {
        outline!(simd, {
            if const { has_fast_paths::<S>() } {
                if self == Self::PLAIN_3D {
                    return Self::PLAIN_3D.nearest_inlined(simd, layer, query);
                }
                if self.placement.dims == 2 && self.placement.drift == 0.0 {
                    let placement = Placement { jitter: self.placement.jitter, ..Placement::PLAIN };
                    return Self { placement, ..self }.nearest_inlined(simd, layer, query);
                }
            }
            let adjacent = self.nearest_within(simd, layer, query, 1);
            if self.is_settled(query, &adjacent) {
                adjacent
            } else {
                self.nearest_within(simd, layer, query, self.sure_radius())
            }
        })
    }

    /// [`Self::nearest`], unrolled into its caller. That pays only if most of the settings are constants.
    #[inline(always)]
    pub(crate) fn nearest_inlined<S: Simd>(self, simd: S, layer: &Layer, query: &Query<S>) -> Nearest<S> {
        let hashes = query.adjacent_hashes(simd, layer, self.placement.dims);
        let nearest = self.nearest_adjacent(simd, layer, query, &hashes);
        if self.is_settled(query, &nearest) {
            return nearest;
        }
        // The call gets a copy of the query, and its result is copied field by field. Only those copies
        // then have to be in memory, and the usual case stays in registers.
        let Nearest { first, second, joined, steps } = self.nearest_anywhere(simd, layer, *query);
        Nearest { first, second, joined, steps }
    }

    /// The nearest of the sites in the adjacent cells, which have these hashes. It is the nearest of all only if it
    /// [is settled](Self::is_settled).
    #[inline(always)]
    pub(crate) fn nearest_adjacent<S: Simd>(
        self,
        simd: S,
        layer: &Layer,
        query: &Query<S>,
        hashes: &AdjacentHashes<S>,
    ) -> Nearest<S> {
        let mut nearest = Nearest::none(simd);
        for_each_adjacent_site(
            simd,
            layer,
            self.placement,
            query,
            hashes,
            #[inline(always)]
            |site| self.consider(&mut nearest, site),
        );
        nearest
    }

    /// Whether no site beyond the adjacent cells can beat those that were found in them.
    #[inline(always)]
    pub(crate) fn is_settled<S: Simd>(self, query: &Query<S>, adjacent: &Nearest<S>) -> bool {
        let farthest = if self.wants_second { adjacent.second } else { adjacent.first };
        farthest.simd_lt(self.metric.term(query.clearance(self.placement.dims, 1))).all_true()
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn nearest_anywhere<S: Simd>(self, simd: S, layer: &Layer, query: Query<S>) -> Nearest<S> {
        self.nearest_within(simd, layer, &query, self.sure_radius())
    }

    /// The nearest of the sites within `radius` cells. Every search shares this one loop.
    #[inline(always)]
    fn nearest_within<S: Simd>(self, simd: S, layer: &Layer, query: &Query<S>, radius: i32) -> Nearest<S> {
        outline!(simd, {
            let mut nearest = Nearest::none(simd);
            for_each_site_within(
                simd,
                layer,
                query,
                radius,
                #[inline(always)]
                |site| self.consider(&mut nearest, site),
            );
            nearest
        })
    }

    /// Makes `site` the nearest in the lanes where it beats all those before it.
    #[inline(always)]
    fn consider<S: Simd>(self, nearest: &mut Nearest<S>, site: Neighbour<S>) {
        let rank = self.rank::<S>(site.offset);
        let is_nearer = rank.simd_lt(nearest.first);
        if self.wants_second {
            nearest.second = lesser_rank::<S>(nearest.second, greater_rank::<S>(nearest.first, rank));
        }
        nearest.first = lesser_rank::<S>(nearest.first, rank);
        nearest.joined = is_nearer.select(site.joined, nearest.joined);
        nearest.steps = is_nearer.select(site.steps, nearest.steps);
    }

    #[inline(always)]
    fn rank<S: Simd>(self, [x, y, z]: [S::i32s; 3]) -> F32s<S> {
        let metric = self.metric;
        let mut y_and_z = metric.term(y.to_float::<F32s<S>>());
        if self.placement.dims == 3 {
            y_and_z = metric.join(y_and_z, metric.term(z.to_float::<F32s<S>>()));
        }
        metric.join(metric.term(x.to_float::<F32s<S>>()), y_and_z)
    }
}

impl<S: Simd> Nearest<S> {
    /// What a search starts from.
    #[inline(always)]
    fn none(simd: S) -> Self {
        let far = F32s::<S>::splat(simd, f32::INFINITY);
        let zero = U32s::<S>::splat(simd, 0);
        Self { first: far, second: far, joined: zero, steps: zero }
    }
}
