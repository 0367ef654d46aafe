//! Cuts a block of a grid into patches. Each patch keeps only the sites that can win somewhere in it, and
//! is then filled a band at a time.

use fearless_simd::prelude::*;

use super::band::{Band, MAX_PATCH_ROWS, Patch, RowTerms, find_row_terms};
use super::candidates::{BlockSites, Candidates, least_and_greatest};
use super::distances::{DistanceScale, Ranks};
use super::query::VoronoiQuery;
use crate::regions::label::Label;
use crate::regions::lattice::ONE_CELL;
use crate::regions::request::{Block, OutputRect, Outputs};
use crate::simd::{F32s, U32s, has_fast_paths, load, prefetch_items, store};

/// The side of a usual patch.
pub(super) const SMALL_PATCH: usize = 16;

/// A large patch has more candidates, but chooses them for more samples. That pays where a cell is at least
/// [`LARGE_CELL`] samples wide.
const LARGE_PATCH: usize = MAX_PATCH_ROWS;
const LARGE_CELL: usize = 24;

/// The working memory of the patches of a block.
#[derive(Debug, Default)]
pub(super) struct PatchBuffers {
    pub(super) candidates: Candidates,
    row_terms: Vec<RowTerms>,
    /// The least and the greatest x of each patch in a row of patches.
    x_bounds: Vec<[i32; 2]>,
}

/// The samples of a block, and the sites that can win among them. Both are in fixed point from the same
/// corner.
#[derive(Clone, Copy)]
pub(super) struct LocatedBlock<'a> {
    pub(super) block: Block<'a>,
    pub(super) columns: &'a [u32],
    pub(super) rows: &'a [u32],
    pub(super) sites: &'a BlockSites,
}

/// Writes the distances to the outputs. If owners are wanted, it writes each one's index among the block's
/// sites to `labels`.
pub(super) fn fill_patches(
    query: &VoronoiQuery<'_>,
    located: LocatedBlock<'_>,
    buffers: &mut PatchBuffers,
    labels: &mut [Label],
    outputs: &mut Outputs<'_>,
) {
    dispatch!(simd => choose_loop(simd, query, located, buffers, labels, outputs));
}

/// Runs the loop that keeps no more than the query wants.
#[inline(always)]
fn choose_loop<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    located: LocatedBlock<'_>,
    buffers: &mut PatchBuffers,
    labels: &mut [Label],
    outputs: &mut Outputs<'_>,
) {
    if const { !has_fast_paths::<S>() } || query.looks_past_nearest() {
        outline!(simd, each_patch::<S, true, true, 8>(simd, query, located, buffers, labels, outputs));
    } else if query.wants_owners {
        outline!(simd, each_patch::<S, true, false, 8>(simd, query, located, buffers, labels, outputs));
    } else if const { U32s::<S>::LEN == 16 } {
        // AVX-512 has the registers for a taller band.
        outline!(simd, each_patch::<S, false, false, 16>(simd, query, located, buffers, labels, outputs));
    } else {
        outline!(simd, each_patch::<S, false, false, 8>(simd, query, located, buffers, labels, outputs));
    }
}

/// The constants are those of [`Patch::band`].
#[inline(always)]
fn each_patch<S: Simd, const OWNERS: bool, const SECOND: bool, const ROWS: usize>(
    simd: S,
    query: &VoronoiQuery<'_>,
    LocatedBlock { block, columns, rows, sites }: LocatedBlock<'_>,
    PatchBuffers { candidates, row_terms, x_bounds }: &mut PatchBuffers,
    labels: &mut [Label],
    outputs: &mut Outputs<'_>,
) {
    let lanes = U32s::<S>::LEN;
    let metric = query.metric;
    let scale = DistanceScale::new(query);
    let single_unit = scale.single_unit();
    let [width, height] = patch_size(query, columns, rows, lanes);
    x_bounds.clear();
    for x in columns.chunks(width) {
        x_bounds.push(least_and_greatest(x));
    }

    for (top, patch_rows) in (0..).step_by(height).zip(rows.chunks(height)) {
        let y_bounds = least_and_greatest(patch_rows);
        let mut y = [patch_rows[0] as i32; MAX_PATCH_ROWS];
        for (y, &fixed) in y.iter_mut().zip(patch_rows) {
            *y = fixed as i32;
        }
        for (index, patch_columns) in columns.chunks(width).enumerate() {
            let limit = candidates.bound_ranks(
                simd,
                metric,
                query.looks_past_nearest(),
                sites,
                [x_bounds[index], y_bounds],
            );
            candidates.select(simd, limit);
            find_row_terms(simd, metric, sites, candidates.indices(), &y, row_terms);
            let patch = Patch { sites, candidates, row_terms };

            for first_row in (0..patch_rows.len()).step_by(ROWS) {
                for (left, x) in (index * width..).step_by(lanes).zip(patch_columns.chunks(lanes)) {
                    let rect = OutputRect {
                        start: block.index(left, top + first_row),
                        columns: x.len(),
                        rows: ROWS.min(patch_rows.len() - first_row),
                        stride: block.stride,
                    };
                    let x = load::<S, U32s<S>>(simd, x).cast_signed();
                    let band = patch.band::<S, OWNERS, SECOND, ROWS>(metric, x, first_row);
                    if const { !OWNERS } && try_write_singles(simd, &band, single_unit, outputs, rect, width)
                    {
                        continue;
                    }
                    let mut bisector = band.first;
                    if const { SECOND } && query.wants_bisectors {
                        for (row, least) in bisector[..rect.rows].iter_mut().enumerate() {
                            let y = S::i32s::splat(simd, y[first_row + row]);
                            *least = patch.nearest_bisector(simd, x, y, *least, band.owners[row]);
                        }
                    }
                    scale.write(
                        simd,
                        &Ranks { first: band.first, second: band.second, bisector },
                        0,
                        outputs,
                        rect,
                    );
                    if const { OWNERS } && query.wants_owners {
                        let labels = &mut labels[(top + first_row) * columns.len() + left..];
                        write_labels(simd, &band, labels, columns.len(), outputs, rect);
                    }
                }
            }
        }
    }
}

/// The width and the height of the patches of a block.
#[inline(always)]
fn patch_size(query: &VoronoiQuery<'_>, columns: &[u32], rows: &[u32], lanes: usize) -> [usize; 2] {
    if query.wants_bisectors {
        // Each candidate costs every sample a division, so these patches are as small as they can be.
        [lanes, SMALL_PATCH]
    } else if has_large_cells(columns) && has_large_cells(rows) {
        [LARGE_PATCH; 2]
    } else {
        [SMALL_PATCH; 2]
    }
}

#[inline(always)]
fn has_large_cells(fixed: &[u32]) -> bool {
    let [least, greatest] = least_and_greatest(fixed);
    greatest.abs_diff(least) as usize / fixed.len() <= ONE_CELL as usize / LARGE_CELL
}

/// Writes a whole band of `f1_singles` straight from its registers, if it can, and returns whether it did.
///
/// It also prefetches the output for the band that is `ahead` columns further on.
#[inline(always)]
fn try_write_singles<S: Simd, const ROWS: usize>(
    simd: S,
    band: &Band<S, ROWS>,
    unit: Option<f32>,
    outputs: &mut Outputs<'_>,
    rect: OutputRect,
    ahead: usize,
) -> bool {
    let lanes = F32s::<S>::LEN;
    let (Some(plane), Some(unit)) = (&mut outputs.f1_singles, unit) else { return false };
    if rect.columns != lanes || rect.rows != ROWS {
        return false;
    }
    for row in 0..ROWS {
        let start = rect.start + row * rect.stride;
        (band.first[row].sqrt() * unit).store_slice(&mut plane[start..][..lanes]);
        prefetch_items(simd, plane, start + ahead, lanes);
    }
    true
}

/// Writes a band's owners to `labels`, whose rows are `stride` apart.
///
/// It also prefetches the output for their ids or random numbers, which are written once the whole block has its labels.
#[inline(always)]
fn write_labels<S: Simd, const ROWS: usize>(
    simd: S,
    band: &Band<S, ROWS>,
    labels: &mut [Label],
    stride: usize,
    outputs: &Outputs<'_>,
    rect: OutputRect,
) {
    // A loop of fixed length lets the owners stay in registers.
    for row in 0..ROWS {
        if row < rect.rows {
            store(band.owners[row], &mut labels[row * stride..][..rect.columns]);
            if let Some(ids) = &outputs.ids {
                prefetch_items(simd, ids, rect.start + row * rect.stride, U32s::<S>::LEN);
            } else if let Some(random) = &outputs.random_singles {
                prefetch_items(simd, random, rect.start + row * rect.stride, U32s::<S>::LEN);
            }
        }
    }
}
