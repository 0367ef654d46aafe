//! Compares the samples of a grid with the candidates of their patch. This is the innermost loop of the
//! grid path.
//!
//! A *band* is 8 or 16 rows of one vector of columns, and its results stay in registers. A site's
//! rank is the join of a term for the column and a term for the row. The first is computed once for the
//! band, and the second once for the patch, so each sample costs one join and one comparison for each
//! candidate.

use fearless_simd::prelude::*;

use super::bisector::{bisector_range, nearer_bisector};
use super::candidates::{BlockSites, Candidates};
use crate::regions::metric::{Metric, greater_rank, lesser_rank};
use crate::simd::{F32s, U32s};

/// The most rows in a patch.
pub(super) const MAX_PATCH_ROWS: usize = 32;

/// The part of one site's rank that comes from y and z, for each row of a patch.
pub(super) type RowTerms = [f32; MAX_PATCH_ROWS];

/// The nearest sites to the samples of one band.
pub(super) struct Band<S: Simd, const ROWS: usize> {
    /// The rank of the nearest site.
    pub(super) first: [F32s<S>; ROWS],
    /// The rank of the second nearest, if it was kept.
    pub(super) second: [F32s<S>; ROWS],
    /// The index of the nearest site, if it was kept.
    pub(super) owners: [U32s<S>; ROWS],
}

/// The sites that can win in one patch.
pub(super) struct Patch<'a> {
    /// The sites of the whole block, of which `candidates` picks some.
    pub(super) sites: &'a BlockSites,
    pub(super) candidates: &'a Candidates,
    /// There is an item for each candidate, in their order.
    pub(super) row_terms: &'a [RowTerms],
}

/// Sets the first items of `out` to the row terms of the candidates, given the y of each row.
#[inline(always)]
pub(super) fn find_row_terms<S: Simd>(
    simd: S,
    metric: Metric,
    sites: &BlockSites,
    candidates: &[u32],
    y: &[i32; MAX_PATCH_ROWS],
    out: &mut Vec<RowTerms>,
) {
    outline!(simd, {
        let lanes = F32s::<S>::LEN;
        out.resize(out.len().max(candidates.len()), [0.0; MAX_PATCH_ROWS]);
        for (terms, &site) in out.iter_mut().zip(candidates) {
            let height_term = F32s::<S>::splat(simd, sites.height_terms[site as usize]);
            for (terms, y) in terms.chunks_exact_mut(lanes).zip(y.chunks_exact(lanes)) {
                let offset = S::i32s::from_slice(simd, y) - sites.positions[1][site as usize];
                metric.join(metric.term(offset.to_float::<F32s<S>>()), height_term).store_slice(terms);
            }
        }
    });
}

/// Makes `site` the owner in the lanes where it is nearer. Sites must be tried in rising order.
#[inline(always)]
pub(super) fn new_owners<S: Simd>(is_nearer: S::mask32s, site: u32, owners: U32s<S>) -> U32s<S> {
    let site = U32s::<S>::splat(owners.token(), site);
    // The maximum is always `site`. Without it, AVX-512 would copy `site` from a scalar register each time, which is slow.
    is_nearer.select(if const { U32s::<S>::LEN == 16 } { site.max(owners) } else { site }, owners)
}

impl Patch<'_> {
    /// Tries every candidate on the band that has columns `x`, and begins at `first_row` of the patch. The
    /// constants say whether the band keeps its owners and its second ranks.
    #[inline(always)]
    pub(super) fn band<S: Simd, const OWNERS: bool, const SECOND: bool, const ROWS: usize>(
        &self,
        metric: Metric,
        x: S::i32s,
        first_row: usize,
    ) -> Band<S, ROWS> {
        // Each metric is passed as a constant, so that it gets a loop with no test inside.
        match metric {
            Metric::Euclidean => self.band_in::<S, OWNERS, SECOND, ROWS>(Metric::Euclidean, x, first_row),
            Metric::Manhattan => self.band_in::<S, OWNERS, SECOND, ROWS>(Metric::Manhattan, x, first_row),
            Metric::Chebyshev => self.band_in::<S, OWNERS, SECOND, ROWS>(Metric::Chebyshev, x, first_row),
        }
    }

    #[inline(always)]
    fn band_in<S: Simd, const OWNERS: bool, const SECOND: bool, const ROWS: usize>(
        &self,
        metric: Metric,
        x: S::i32s,
        first_row: usize,
    ) -> Band<S, ROWS> {
        let simd = x.token();
        let far = [F32s::<S>::splat(simd, f32::INFINITY); ROWS];
        let mut band = Band::<S, ROWS> { first: far, second: far, owners: [U32s::<S>::splat(simd, 0); ROWS] };
        for (row_terms, &site) in self.row_terms.iter().zip(self.candidates.indices()) {
            let column_term = metric.term((x - self.sites.positions[0][site as usize]).to_float::<F32s<S>>());
            for (row, &row_term) in row_terms[first_row..][..ROWS].iter().enumerate() {
                let rank = metric.join(column_term, F32s::<S>::splat(simd, row_term));
                if const { OWNERS } {
                    band.owners[row] = new_owners::<S>(rank.simd_lt(band.first[row]), site, band.owners[row]);
                }
                if const { SECOND } {
                    band.second[row] =
                        lesser_rank::<S>(band.second[row], greater_rank::<S>(band.first[row], rank));
                }
                band.first[row] = lesser_rank::<S>(band.first[row], rank);
            }
        }
        band
    }

    /// The square of the distance to the nearest bisector, for a vector of samples whose owners and their
    /// ranks are known.
    ///
    /// The candidates give an upper bound. The few other sites of the block that come within that bound are
    /// then tried too.
    #[inline(always)]
    pub(super) fn nearest_bisector<S: Simd>(
        &self,
        simd: S,
        x: S::i32s,
        y: S::i32s,
        owner_ranks: F32s<S>,
        owners: U32s<S>,
    ) -> F32s<S> {
        let lanes = F32s::<S>::LEN;
        let mut owner = [x; 3];
        for &site in self.candidates.indices() {
            let is_owner = owners.simd_eq(site);
            let offset = self.offset_to::<S>(site as usize, x, y);
            for axis in 0..3 {
                owner[axis] = is_owner.select(offset[axis], owner[axis]);
            }
        }
        let mut least = F32s::<S>::splat(simd, f32::INFINITY);
        for &site in self.candidates.indices() {
            least = nearer_bisector::<S>(3, least, owner, self.offset_to::<S>(site as usize, x, y));
        }

        let range = bisector_range::<S>(owner_ranks, least).reduce_max();
        for (start, ranks) in (0..).step_by(lanes).zip(self.candidates.least_ranks.chunks_exact(lanes)) {
            let ranks = F32s::<S>::from_slice(simd, ranks);
            let mut untried =
                (ranks.simd_gt(self.candidates.limit) & ranks.simd_le(range * range)).to_bitmask();
            while untried != 0 {
                let site = start + untried.trailing_zeros() as usize;
                least = nearer_bisector::<S>(3, least, owner, self.offset_to::<S>(site, x, y));
                untried &= untried - 1;
            }
        }
        least
    }

    /// The way from a vector of samples to a site.
    #[inline(always)]
    fn offset_to<S: Simd>(&self, site: usize, x: S::i32s, y: S::i32s) -> [S::i32s; 3] {
        let simd = x.token();
        let BlockSites { positions, heights, .. } = self.sites;
        [-x + positions[0][site], -y + positions[1][site], S::i32s::splat(simd, heights[site])]
    }
}
