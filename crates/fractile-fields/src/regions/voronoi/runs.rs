//! Compares points that lie close together with the sites around them.
//!
//! The samples of a warped grid no longer share columns and rows, but they still share their few sites. So they need no
//! search of their own: each short run of them gets its candidates, just as a patch of a grid does.

use fearless_simd::prelude::*;

use super::band::{Patch, new_owners};
use super::candidates::{Candidates, least_and_greatest};
use super::distances::{DistanceScale, Ranks};
use super::patches::LocatedBlock;
use super::query::VoronoiQuery;
use crate::points::Values;
use crate::regions::label::Label;
use crate::regions::metric::{Metric, greater_rank, lesser_rank};
use crate::regions::request::{Block, OutputRect, Outputs};
use crate::simd::{F32s, U32s, load, store};

/// This many points share their candidates. It is a few rows of one of the evaluator's blocks.
const RUN: usize = 256;

/// This many vectors of points are compared with each candidate at once.
const GROUP: usize = 4;

/// Fewer points than this are quicker to search one by one.
const FEWEST_POINTS: usize = 64;

/// Points count as close together if a few of them, from the first to the last, lie within this many cells.
const CLOSE_CELLS: f64 = 5.0;

/// A quick guess at whether a batch is worth this path. It is sure only that the points share their z and their time.
pub(super) fn lie_close_together(query: &VoronoiQuery<'_>, block: &Block<'_>) -> bool {
    let (layer, count) = (query.layer(), block.len());
    let is_shared = |values: Values<'_>| matches!(values, Values::Same(_));
    let are_close = |coordinates: &[f64]| {
        let is_close =
            |index: usize| (coordinates[index] - coordinates[0]).abs() < CLOSE_CELLS * layer.cell_size();
        [FEWEST_POINTS - 1, count / 2, count - 1].into_iter().all(is_close)
    };
    count >= FEWEST_POINTS
        && block.coordinates().into_iter().all(are_close)
        && (layer.placement.dims == 2 || is_shared(block.z_values()))
        && (!query.sites.moves() || is_shared(block.times()))
}

/// Writes the distances to the outputs. If owners are wanted, it writes each one's index among the block's sites to
/// `labels`.
pub(super) fn fill_runs(
    query: &VoronoiQuery<'_>,
    located: LocatedBlock<'_>,
    candidates: &mut Candidates,
    labels: &mut [Label],
    outputs: &mut Outputs<'_>,
) {
    dispatch!(large simd => each_run(simd, query, located, candidates, labels, outputs));
}

#[inline(always)]
fn each_run<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    LocatedBlock { block, columns: x, rows: y, sites }: LocatedBlock<'_>,
    candidates: &mut Candidates,
    labels: &mut [Label],
    outputs: &mut Outputs<'_>,
) {
    let (lanes, metric, scale) = (U32s::<S>::LEN, query.metric, DistanceScale::new(query));
    for (first, (x, y)) in (0..).step_by(RUN).zip(x.chunks(RUN).zip(y.chunks(RUN))) {
        let bounds = [least_and_greatest(x), least_and_greatest(y)];
        let limit = candidates.bound_ranks(simd, metric, query.looks_past_nearest(), sites, bounds);
        candidates.select(simd, limit);
        let patch = Patch { sites, candidates, row_terms: &[] };
        let groups = x.chunks(GROUP * lanes).zip(y.chunks(GROUP * lanes));
        for (start, (x, y)) in (first..).step_by(GROUP * lanes).zip(groups) {
            let count = x.len();
            let (x, y) = (load_group(simd, x), load_group(simd, y));
            // Each metric is passed as a constant, so that it gets a loop with no test inside.
            let (mut ranks, owners) = match metric {
                Metric::Euclidean => compare::<S>(Metric::Euclidean, &patch, x, y),
                Metric::Manhattan => compare::<S>(Metric::Manhattan, &patch, x, y),
                Metric::Chebyshev => compare::<S>(Metric::Chebyshev, &patch, x, y),
            };
            if query.wants_bisectors {
                for (vector, least) in ranks.bisector[..count.div_ceil(lanes)].iter_mut().enumerate() {
                    *least = patch.nearest_bisector(
                        simd,
                        x[vector],
                        y[vector],
                        ranks.first[vector],
                        owners[vector],
                    );
                }
            }
            // The whole vectors are written as the rows of one rectangle, and any rest as a row of its own.
            let (whole, index) = (count / lanes, block.index(start, 0));
            scale.write(
                simd,
                &ranks,
                0,
                outputs,
                OutputRect { start: index, columns: lanes, rows: whole, stride: lanes },
            );
            if count % lanes != 0 {
                scale.write(
                    simd,
                    &ranks,
                    whole,
                    outputs,
                    OutputRect::row(index + whole * lanes, count % lanes),
                );
            }
            if query.wants_owners {
                for (owners, labels) in owners.into_iter().zip(labels[start..][..count].chunks_mut(lanes)) {
                    store(owners, labels);
                }
            }
        }
    }
}

/// A short group repeats its last point.
#[inline(always)]
fn load_group<S: Simd>(simd: S, fixed: &[u32]) -> [S::i32s; GROUP] {
    let mut vectors = [S::i32s::splat(simd, 0); GROUP];
    for (index, vector) in vectors.iter_mut().enumerate() {
        let start = (index * U32s::<S>::LEN).min(fixed.len() - 1);
        *vector = load::<S, U32s<S>>(simd, &fixed[start..]).cast_signed();
    }
    vectors
}

/// Tries every candidate on a group of points, and gives their two lowest ranks and their owners.
#[inline(always)]
fn compare<S: Simd>(
    metric: Metric,
    Patch { sites, candidates, .. }: &Patch<'_>,
    x: [S::i32s; GROUP],
    y: [S::i32s; GROUP],
) -> (Ranks<S, GROUP>, [U32s<S>; GROUP]) {
    let simd = x[0].token();
    let far = [F32s::<S>::splat(simd, f32::INFINITY); GROUP];
    let (mut first, mut second) = (far, far);
    let mut owners = [U32s::<S>::splat(simd, 0); GROUP];
    for &site in candidates.indices() {
        let z_term = F32s::<S>::splat(simd, sites.height_terms[site as usize]);
        let (site_x, site_y) = (sites.positions[0][site as usize], sites.positions[1][site as usize]);
        for vector in 0..GROUP {
            let x_term = metric.term((x[vector] - site_x).to_float::<F32s<S>>());
            let y_term = metric.term((y[vector] - site_y).to_float::<F32s<S>>());
            let rank = metric.join(x_term, metric.join(y_term, z_term));
            owners[vector] = new_owners::<S>(rank.simd_lt(first[vector]), site, owners[vector]);
            second[vector] = lesser_rank::<S>(second[vector], greater_rank::<S>(first[vector], rank));
            first[vector] = lesser_rank::<S>(first[vector], rank);
        }
    }
    (Ranks { first, second, bisector: first }, owners)
}
