//! The lattice's Voronoi diagram on a grid.
//!
//! The sites around a block are hashed once, and those that can win in it are handed to its patches.

use fearless_simd::prelude::*;

use super::contenders::{Choice, Sites, span};
use super::patches::{self, Block, SMALL_PATCH};
use super::{Diagram, Scratch as Shared};
use crate::points::Values;
use crate::regions::canvas::{Canvas, Labels, Legend};
use crate::regions::ruler::{FRACTION_BITS, NO_CELL, Readings, extent};
use crate::regions::search::MAX_RADIUS;
use crate::regions::site::Cell;
use crate::regions::tile::Tile;
use crate::simd::{F32s, U32s, lane_numbers, quotient, store};

/// The most samples along a side of a block, and the most cells.
const BLOCK: usize = 128;
const BLOCK_CELLS: u64 = 7;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    readings: [Readings; 3],
    all: Sites,
    /// Those that can win somewhere in the block.
    near: Sites,
    choice: Choice,
    patches: patches::Scratch,
}

/// The cells whose sites can matter to a block.
#[derive(Clone, Copy)]
struct Window {
    corner: Cell,
    sides: [u32; 3],
}

impl Diagram<'_> {
    pub(super) fn draw_grid(&self, tile: Tile<'_>, canvas: &mut Canvas<'_>, scratch: &mut Shared) {
        let (layer, t) = (self.naming.layer, tile.times().get(0));
        let height = &mut scratch.grid.readings[2];
        layer.rulers[2]
            .read_all(&[if layer.placement.dims == 3 { tile.heights().get(0) } else { 0.0 }], height);
        if height.cells[0] == NO_CELL || (self.naming.moves() && !t.is_finite()) {
            return canvas.blank(tile.frame());
        }
        tile.pieces(BLOCK).for_each(|block| self.draw_block(block, t, canvas, scratch));
    }

    fn draw_block(&self, tile: Tile<'_>, t: f64, canvas: &mut Canvas<'_>, scratch: &mut Shared) {
        let (layer, Shared { grid, cells, labels, palette, .. }) = (self.naming.layer, &mut *scratch);
        let extents = [0, 1].map(|axis| {
            layer.rulers[axis].read_all(tile.axes()[axis], &mut grid.readings[axis]);
            dispatch!(_simd => extent(&grid.readings[axis].cells))
        });
        for (axis, [low, high]) in extents.into_iter().enumerate() {
            let (span, samples) = (high.abs_diff(low), tile.axes()[axis].len());
            if low == NO_CELL || span >= BLOCK_CELLS {
                // Cutting helps only while a patch would be narrower than a block may be.
                if low == NO_CELL
                    || samples <= SMALL_PATCH
                    || span / BLOCK_CELLS > (samples / SMALL_PATCH) as u64
                {
                    return self.draw_points(tile, canvas, scratch);
                }
                return tile
                    .cut(axis == 0)
                    .into_iter()
                    .for_each(|half| self.draw_block(half, t, canvas, scratch));
            }
        }
        let apron = i64::from(if self.bisectors { MAX_RADIUS } else { self.search().sure_radius() });
        let ([x, y], z) = (extents, grid.readings[2].cells[0]);
        let ranges = [x, y, [z, z]].map(|[low, high]| (low - apron, (high - low + 1 + 2 * apron) as u32));
        let mut window = Window { corner: ranges.map(|range| range.0), sides: ranges.map(|range| range.1) };
        if layer.placement.dims == 2 {
            (window.corner[2], window.sides[2]) = (0, 1);
        }
        let turn = layer.turn_one(t);
        dispatch!(simd => self.gather(simd, window, turn, grid));
        cells.clear();
        if self.owners {
            cells.extend(grid.choice.indices().iter().map(|&index| window.cell(index)));
            labels.resize(tile.len(), 0);
        }
        let Scratch { readings: [columns, rows, _], near, choice, patches, .. } = grid;
        let block = Block { tile, columns: &columns.fixed, rows: &rows.fixed, near };
        self.draw_patches(block, (choice, patches), labels, canvas);
        let legend = Legend { naming: self.naming, cells, times: Values::Same(t) };
        let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(labels) };
        canvas.paint(tile.frame(), labels, legend, palette);
    }

    /// Sets `near`, with `choice` as their indices in the window, and measures the readings from
    /// the window's corner.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, window: Window, turn: [f32; 2], grid: &mut Scratch) {
        let (layer, lanes, [width, depth, _]) = (self.naming.layer, U32s::<S>::LEN, window.sides);
        let origin = window.corner.map(|cell| (cell as u32) << FRACTION_BITS);
        for (readings, origin) in grid.readings[..2].iter_mut().zip(origin) {
            readings.fixed.iter_mut().for_each(|fixed| *fixed = fixed.wrapping_sub(origin));
        }
        let (solid, plane) = (layer.placement.dims == 3, grid.readings[2].fixed[0].wrapping_sub(origin[2]));
        let (all, turn) = (&mut grid.all, [F32s::<S>::splat(simd, turn[0]), F32s::<S>::splat(simd, turn[1])]);
        all.resize(window.sides.iter().product::<u32>() as usize);
        for start in (0..all.count).step_by(lanes) {
            let numbers = lane_numbers(simd) + start as u32;
            let (rows, slices) = (quotient::<S>(numbers, width), quotient::<S>(numbers, width * depth));
            let steps = [numbers - rows * width, rows - slices * depth, slices];
            let mut joined = U32s::<S>::splat(simd, 0);
            for (axis, steps) in steps.into_iter().enumerate().take(layer.placement.dims) {
                joined ^=
                    layer.axis_hash(axis, layer.rulers[axis].wrapped_run(simd, window.corner[axis], steps));
            }
            let place = layer.place::<S>(layer.placement, joined, turn);
            for axis in 0..2 {
                store(
                    ((steps[axis] << FRACTION_BITS) + place[axis]).cast_signed(),
                    &mut all.at[axis][start..],
                );
            }
            let height = ((slices << FRACTION_BITS) + place[2] - plane).cast_signed() * i32::from(solid);
            store(height, &mut all.height[start..]);
            store(self.metric.term(height.to_float::<F32s<S>>()), &mut all.height_term[start..]);
        }
        all.pad();
        let bounds = [span(&grid.readings[0].fixed), span(&grid.readings[1].fixed)];
        let limit = grid.choice.bound_ranks(simd, self.metric, self.second || self.bisectors, all, bounds);
        // The site across the nearest bisector is at most 2√3 cells from the sample.
        grid.choice
            .select(simd, if self.bisectors { 12.25 * (1_u64 << (2 * FRACTION_BITS)) as f32 } else { limit });
        grid.near.resize(grid.choice.indices().len());
        for (to, &from) in grid.choice.indices().iter().enumerate() {
            let (near, from) = (&mut grid.near, from as usize);
            (near.at[0][to], near.at[1][to]) = (all.at[0][from], all.at[1][from]);
            (near.height[to], near.height_term[to]) = (all.height[from], all.height_term[from]);
        }
        grid.near.pad();
    }
}

impl Window {
    fn cell(self, index: u32) -> Cell {
        let [width, depth, _] = self.sides;
        let steps = [index % width, index / width % depth, index / (width * depth)];
        [0, 1, 2].map(|axis| self.corner[axis] + i64::from(steps[axis]))
    }
}
