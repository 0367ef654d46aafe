//! Compares the samples of one patch of a grid with its shortlist of listed sites.
//!
//! Each site is tried on a *group* of a few vectors of one row at once, so that their results do not wait for each other.

use fearless_simd::prelude::*;

use super::query::VoronoiQuery;
use super::shortlist::Shortlist;
use crate::regions::label::Label;
use crate::regions::list::bisector_distance_squared;
use crate::regions::metric::Metric;
use crate::regions::request::{Block, RegionPlanes};
use crate::simd::{F64s, load, low_words, store};

/// The vectors in a group.
const GROUP: usize = 4;

type Group<S> = [F64s<S>; GROUP];

/// The two lowest ranks of a group's samples, and the index of each one's owner in the shortlist.
struct Nearest<S: Simd> {
    first: Group<S>,
    second: Group<S>,
    owners: [S::u64s; GROUP],
}

/// Writes the distances of each sample of a grid, and the index of its owner among the `sites` to `labels`.
#[inline(always)]
pub(super) fn compare_all<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    block: &Block<'_>,
    sites: &Shortlist,
    labels: &mut [Label],
    planes: &mut RegionPlanes<'_>,
) {
    let (lanes, metric) = (F64s::<S>::LEN, query.metric);
    let [all_columns, rows] = block.coordinates();
    for (left, columns) in (0..).step_by(GROUP * lanes).zip(all_columns.chunks(GROUP * lanes)) {
        let mut x = [F64s::<S>::splat(simd, columns[0]); GROUP];
        for (x, columns) in x.iter_mut().zip(columns.chunks(lanes)) {
            *x = load(simd, columns);
        }
        for (row, &y) in rows.iter().enumerate() {
            let Nearest { first, second, owners } = nearest::<S>(metric, sites, x, y);
            if query.wants_owners && sites.owners.len() > 1 {
                let labels = &mut labels[row * all_columns.len() + left..][..columns.len()];
                for (pair, labels) in labels.chunks_mut(2 * lanes).enumerate() {
                    store(low_words::<S>(owners[2 * pair], owners[2 * pair + 1]), labels);
                }
            }
            let samples = block.index(left, row)..block.index(left + columns.len(), row);
            if let Some(plane) = &mut planes.f1 {
                write::<S>(metric, first, &mut plane[samples.clone()]);
            }
            if let Some(plane) = &mut planes.f2 {
                write::<S>(metric, second, &mut plane[samples.clone()]);
            }
            if let Some(plane) = &mut planes.edge {
                let mut edge = first;
                if query.wants_bisectors {
                    edge = nearest_bisector(simd, sites, owners, x, y);
                } else {
                    for vector in 0..GROUP {
                        edge[vector] = (second[vector] - first[vector]) * 0.5;
                    }
                }
                write::<S>(metric, edge, &mut plane[samples]);
            }
        }
    }
}

/// Writes the distances that some ranks stand for, as many as fit.
#[inline(always)]
fn write<S: Simd>(metric: Metric, ranks: Group<S>, out: &mut [f64]) {
    for (vector, ranks) in ranks.into_iter().enumerate() {
        if let Some(out) = out.get_mut(vector * F64s::<S>::LEN..) {
            store(metric.distance(ranks), out);
        }
    }
}

#[inline(always)]
fn nearest<S: Simd>(metric: Metric, sites: &Shortlist, x: Group<S>, y: f64) -> Nearest<S> {
    let simd = x[0].token();
    let far = [F64s::<S>::splat(simd, f64::INFINITY); GROUP];
    let mut found = Nearest::<S> { first: far, second: far, owners: [S::u64s::splat(simd, 0); GROUP] };
    for (label, site) in (0..).zip(&sites.owners) {
        let row_term = F64s::<S>::splat(simd, metric.rank(0.0, site.position[1] - y));
        for (vector, x) in x.into_iter().enumerate() {
            let (rank, first) =
                (metric.join(metric.term(x - site.position[0]), row_term), found.first[vector]);
            found.owners[vector] =
                rank.simd_lt(first).select(S::u64s::splat(simd, label), found.owners[vector]);
            found.second[vector] = found.second[vector].min(first.max(rank));
            found.first[vector] = first.min(rank);
        }
    }
    found
}

/// The square of the distance to the nearest bisector of each sample's owner and another of the sites.
#[inline(always)]
fn nearest_bisector<S: Simd>(
    simd: S,
    sites: &Shortlist,
    owners: [S::u64s; GROUP],
    x: Group<S>,
    y: f64,
) -> Group<S> {
    let mut positions = [splat_site(simd, sites.owners[0].position); GROUP];
    for (label, site) in (0..).zip(&sites.owners).skip(1) {
        for (position, owners) in positions.iter_mut().zip(owners) {
            let (is_owner, [x, y]) =
                (owners.simd_eq(S::u64s::splat(simd, label)), splat_site(simd, site.position));
            *position = [is_owner.select(x, position[0]), is_owner.select(y, position[1])];
        }
    }
    let mut least = [F64s::<S>::splat(simd, f64::INFINITY); GROUP];
    for &site in &sites.across_borders {
        for vector in 0..GROUP {
            let point = [x[vector], F64s::<S>::splat(simd, y)];
            let squared = bisector_distance_squared(point, positions[vector], splat_site(simd, site));
            least[vector] = squared.simd_lt(least[vector]).select(squared, least[vector]);
        }
    }
    least
}

#[inline(always)]
fn splat_site<S: Simd>(simd: S, [x, y]: [f64; 2]) -> [F64s<S>; 2] {
    [F64s::<S>::splat(simd, x), F64s::<S>::splat(simd, y)]
}
