//! The grid path on the lattice, a block at a time.
//!
//! The sites in and around a block are hashed once. Those that can win somewhere in it are handed to its
//! patches. A block may also be a batch of points that lie close together, and is then handed on in runs.

use fearless_simd::prelude::*;

use super::candidates::{BlockSites, Candidates, least_and_greatest};
use super::patches::{LocatedBlock, PatchBuffers, SMALL_PATCH, fill_patches};
use super::points::fill_points;
use super::query::{OwnerBuffers, VoronoiQuery};
use super::runs::fill_runs;
use crate::points::Values;
use crate::regions::lattice::{FRACTION_BITS, LocatedAxis, MAX_RADIUS, ONE_CELL};
use crate::regions::request::{Block, LabelTable, Labels, Outputs};
use crate::regions::site::{Cell, NO_CELL};
use crate::simd::{F32s, U32s, lane_numbers, quotient, store};

/// The most samples along a side of a block.
const BLOCK_SIDE: usize = 128;

/// The most cells along a side of a block. A block that covers more is halved.
const BLOCK_CELLS: u64 = 7;

/// The site across the nearest bisector is at most 2√3 cells from the sample. This is the rank of 3.5 cells.
const BISECTOR_LIMIT: f32 = 12.25 * (1_u64 << (2 * FRACTION_BITS)) as f32;

/// The working memory of the grid path.
#[derive(Debug, Default)]
pub(super) struct GridBuffers {
    /// Where the block's columns lie, its rows, and the plane of the grid.
    located: [LocatedAxis; 3],
    /// The site of every cell around the block.
    all_sites: BlockSites,
    /// Those that can win somewhere in the block.
    near_sites: BlockSites,
    candidates: Candidates,
    patches: PatchBuffers,
}

/// The box of cells whose sites can matter to a block. They are numbered along x first, then y and then z.
#[derive(Clone, Copy)]
struct CellBox {
    corner: Cell,
    sides: [u32; 3],
}

impl CellBox {
    /// The cells that a block's samples lie in, given their least and greatest along each axis, and `apron`
    /// more all round.
    fn around(extents: &[[i64; 2]], apron: i64) -> Self {
        let mut cells = Self { corner: [0; 3], sides: [1; 3] };
        for (axis, &[least, greatest]) in extents.iter().enumerate() {
            cells.corner[axis] = least - apron;
            cells.sides[axis] = (greatest - least + 1 + 2 * apron) as u32;
        }
        cells
    }

    fn cell(self, index: u32) -> Cell {
        let [width, depth, _] = self.sides;
        let [x, y, z] = self.corner;
        [
            x + i64::from(index % width),
            y + i64::from(index / width % depth),
            z + i64::from(index / (width * depth)),
        ]
    }
}

pub(super) fn fill_grid(
    query: &VoronoiQuery<'_>,
    whole: Block<'_>,
    outputs: &mut Outputs<'_>,
    owners: &mut OwnerBuffers,
    buffers: &mut GridBuffers,
) {
    let layer = query.layer();
    let z = if layer.placement.dims == 3 { whole.z_values().get(0) } else { 0.0 };
    layer.axes[2].locate_all(&[z], &mut buffers.located[2]);
    if buffers.located[2].cells[0] == NO_CELL || (query.sites.moves() && !whole.times().get(0).is_finite()) {
        return outputs.write_no_region(whole.rect());
    }
    for block in whole.pieces(BLOCK_SIDE) {
        fill_block(query, block, outputs, owners, buffers);
    }
}

fn fill_block(
    query: &VoronoiQuery<'_>,
    block: Block<'_>,
    outputs: &mut Outputs<'_>,
    owners: &mut OwnerBuffers,
    buffers: &mut GridBuffers,
) {
    let layer = query.layer();
    let mut extents = [[buffers.located[2].cells[0]; 2]; 3];
    for (axis, coordinates) in block.coordinates().into_iter().enumerate() {
        layer.axes[axis].locate_all(coordinates, &mut buffers.located[axis]);
        extents[axis] = buffers.located[axis].extent();
        let [least, greatest] = extents[axis];
        if least == NO_CELL {
            return fill_points(query, block, outputs, owners);
        }
        let span = greatest.abs_diff(least);
        if span >= BLOCK_CELLS {
            // Halving helps only if a single patch would cover fewer cells than a block may.
            let patches = (coordinates.len() / SMALL_PATCH) as u64;
            if !block.is_grid() || coordinates.len() <= SMALL_PATCH || span / BLOCK_CELLS > patches {
                return fill_points(query, block, outputs, owners);
            }
            for half in block.halves_along(axis) {
                fill_block(query, half, outputs, owners, buffers);
            }
            return;
        }
    }

    let t = block.times().get(0);
    let apron = if query.wants_bisectors { MAX_RADIUS } else { query.search().sure_radius() };
    let cells = CellBox::around(&extents[..layer.placement.dims], apron.into());
    let turn = layer.turn_at(t);
    dispatch!(simd => choose_sites(simd, query, cells, turn, buffers));
    let GridBuffers { located: [columns, rows, _], all_sites, near_sites, candidates, patches } = buffers;
    near_sites.copy_chosen(all_sites, candidates.indices());

    // A sample's label is the index of its owner among the near sites.
    owners.cells.clear();
    if query.wants_owners {
        owners.cells.extend(candidates.indices().iter().map(|&index| cells.cell(index)));
        owners.labels.resize(block.len(), 0);
    }
    let located = LocatedBlock { block, columns: &columns.fixed, rows: &rows.fixed, sites: near_sites };
    if block.is_grid() {
        fill_patches(query, located, patches, &mut owners.labels, outputs);
    } else {
        fill_runs(query, located, &mut patches.candidates, &mut owners.labels, outputs);
    }
    let table = LabelTable { sites: query.sites, cells: &owners.cells, times: Values::Same(t) };
    let labels = if owners.cells.len() == 1 { Labels::All(0) } else { Labels::Each(&owners.labels) };
    outputs.write_members(block.rect(), labels, table, &mut owners.members);
}

/// Sets `all_sites` to the sites of these cells, and `candidates` to those that can win in the block. Both
/// the sites and the block's columns and rows end up measured from the corner of the cells.
#[inline(always)]
fn choose_sites<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    cells: CellBox,
    turn: [f32; 2],
    buffers: &mut GridBuffers,
) {
    let GridBuffers { located, all_sites, candidates, .. } = buffers;
    let origin = |axis: usize| (cells.corner[axis] as u32) << FRACTION_BITS;
    for (axis, located) in located[..2].iter_mut().enumerate() {
        for fixed in &mut located.fixed {
            *fixed = fixed.wrapping_sub(origin(axis));
        }
    }
    hash_sites(simd, query, cells, turn, located[2].fixed[0].wrapping_sub(origin(2)), all_sites);
    let bounds = [least_and_greatest(&located[0].fixed), least_and_greatest(&located[1].fixed)];
    let mut limit = candidates.bound_ranks(simd, query.metric, query.looks_past_nearest(), all_sites, bounds);
    if !query.looks_past_nearest() {
        // For a large block this is the lower limit: a sample is never farther than a cell's diagonal from some site.
        let side = query.metric.term(F32s::<S>::splat(simd, ONE_CELL as f32));
        let diagonal = (1..query.layer().placement.dims).fold(
            side,
            #[inline(always)]
            |rank, _| query.metric.join(side, rank),
        );
        limit = limit.min(diagonal[0]);
    }
    candidates.select(simd, if query.wants_bisectors { BISECTOR_LIMIT } else { limit });
}

/// Places the site of every cell in the box, with a cell in each lane. `plane` is the z of the grid.
#[inline(always)]
fn hash_sites<S: Simd>(
    simd: S,
    query: &VoronoiQuery<'_>,
    cells: CellBox,
    turn: [f32; 2],
    plane: u32,
    out: &mut BlockSites,
) {
    let layer = query.layer();
    let dims = layer.placement.dims;
    let [width, depth, slices] = cells.sides;
    let turn = [F32s::<S>::splat(simd, turn[0]), F32s::<S>::splat(simd, turn[1])];
    out.resize((width * depth * slices) as usize);
    for start in (0..out.count).step_by(U32s::<S>::LEN) {
        let numbers = lane_numbers(simd) + start as u32;
        let rows = quotient::<S>(numbers, width);
        let slices = quotient::<S>(numbers, width * depth);
        let steps = [numbers - rows * width, rows - slices * depth, slices];
        let mut joined = U32s::<S>::splat(simd, 0);
        for (axis, &steps) in steps[..dims].iter().enumerate() {
            joined ^= layer.axis_hash(axis, layer.axes[axis].wrapped_after(simd, cells.corner[axis], steps));
        }
        let place = layer.place_sites::<S>(layer.placement, joined, turn);
        for axis in 0..2 {
            store(
                ((steps[axis] << FRACTION_BITS) + place[axis]).cast_signed(),
                &mut out.positions[axis][start..],
            );
        }
        let height = ((slices << FRACTION_BITS) + place[2] - plane).cast_signed() * i32::from(dims == 3);
        store(height, &mut out.heights[start..]);
        store(query.metric.term(height.to_float::<F32s<S>>()), &mut out.height_terms[start..]);
    }
    out.pad();
}
