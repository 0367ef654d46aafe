//! The lattice's Voronoi diagram on a grid.
//!
//! The sites around a block are hashed once. Each strip of it, one vector wide, keeps only those
//! that can win somewhere in the strip. A rank is then one term of the column and one of the row.

use fearless_simd::prelude::*;

use super::bisector::{approach, range};
use super::{Diagram, Scratch as Shared};
use crate::points::Values;
use crate::regions::canvas::{Canvas, Labels, Legend};
use crate::regions::metric::Metric;
use crate::regions::ruler::{FRACTION_BITS, NO_CELL, Readings, extent, lane_numbers, quotient};
use crate::regions::search::MAX_RADIUS;
use crate::regions::site::Cell;
use crate::regions::tile::{Frame, Tile};
use crate::simd::{F32s, MAX_LANES, U32s, load, store};

/// The most samples along a side of a block, and the most cells.
const BLOCK: usize = 128;
const BLOCK_CELLS: u64 = 7;

/// The rows of a strip, and how many of them are held in registers at a time.
const STRIP: usize = 16;
const BAND: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    readings: [Readings; 3],
    all: Sites,
    /// Those that can win somewhere in the block.
    near: Sites,
    /// The indices of those that can win in the strip, and their terms for each of its rows.
    contenders: Vec<u32>,
    row_terms: Vec<[f32; STRIP]>,
    /// For each site, the least rank that it has in the box last looked at.
    least_ranks: Vec<f32>,
}

/// Sites in the order that breaks ties, in fixed point from the first cell of the block's window.
/// The arrays run on to a whole number of vectors with sites that are infinitely far away.
#[derive(Debug, Default)]
struct Sites {
    count: usize,
    at: [Vec<i32>; 2],
    /// The offset from the grid's plane, and its term in a rank.
    height: Vec<i32>,
    height_term: Vec<f32>,
}

impl Sites {
    fn resize(&mut self, count: usize) {
        let padded = count.next_multiple_of(MAX_LANES);
        self.count = count;
        self.at.iter_mut().chain([&mut self.height]).for_each(|plane| plane.resize(padded, 0));
        self.height_term.resize(padded, 0.0);
    }

    fn pad(&mut self) {
        self.height_term[self.count..].fill(f32::INFINITY);
    }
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
                // Cutting helps only while a strip would be narrower than a block may be.
                if low == NO_CELL || samples <= STRIP || span / BLOCK_CELLS > (samples / STRIP) as u64 {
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
            cells.extend(grid.contenders.iter().map(|&index| window.cell(index)));
            labels.resize(tile.len(), 0);
        }
        match (self.second || self.bisectors, self.owners) {
            (false, false) => {
                dispatch!(simd => self.strips::<_, false, false>(simd, &tile, grid, labels, canvas));
            }
            (false, true) => {
                dispatch!(simd => self.strips::<_, true, false>(simd, &tile, grid, labels, canvas));
            }
            (true, _) => dispatch!(simd => self.strips::<_, true, true>(simd, &tile, grid, labels, canvas)),
        }
        let legend = Legend { naming: self.naming, cells, times: Values::Same(t) };
        let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(labels) };
        canvas.paint(tile.frame(), labels, legend, palette);
    }

    /// Sets `near`, with `contenders` as their indices in the window, and measures the readings from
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
        let limit = bound_ranks(simd, self.metric, self.second, all, bounds, &mut grid.least_ranks);
        // The site across the nearest bisector is at most 2√3 cells from the sample.
        let limit = if self.bisectors { 12.25 * (1_u64 << (2 * FRACTION_BITS)) as f32 } else { limit };
        select(simd, &grid.least_ranks, limit, &mut grid.contenders);
        grid.near.resize(grid.contenders.len());
        for (to, &from) in grid.contenders.iter().enumerate() {
            let (near, from) = (&mut grid.near, from as usize);
            (near.at[0][to], near.at[1][to]) = (all.at[0][from], all.at[1][from]);
            (near.height[to], near.height_term[to]) = (all.height[from], all.height_term[from]);
        }
        grid.near.pad();
    }

    #[inline(always)]
    fn strips<S: Simd, const OWNER: bool, const SECOND: bool>(
        &self,
        simd: S,
        tile: &Tile<'_>,
        grid: &mut Scratch,
        labels: &mut [u32],
        canvas: &mut Canvas<'_>,
    ) {
        let Scratch { readings: [columns, rows, _], near, contenders, row_terms, least_ranks, .. } = grid;
        let (lanes, metric, width) = (U32s::<S>::LEN, self.metric, tile.columns());
        for (top, heights) in (0..).step_by(STRIP).zip(rows.fixed.chunks(STRIP)) {
            let (y_span, mut y) = (span(heights), [heights[0] as i32; STRIP]);
            y.iter_mut().zip(heights).for_each(|(y, &fixed)| *y = fixed as i32);
            for left in (0..width).step_by(lanes) {
                let x = load::<S, U32s<S>>(simd, &columns.fixed[left..]).cast_signed();
                let bounds = [[x.reduce_min(), x.reduce_max()], y_span];
                let limit = bound_ranks(simd, metric, SECOND, near, bounds, least_ranks);
                select(simd, least_ranks, limit, contenders);
                row_terms.resize(row_terms.len().max(contenders.len()), [0.0; STRIP]);
                for (terms, &site) in row_terms.iter_mut().zip(&*contenders) {
                    let height = F32s::<S>::splat(simd, near.height_term[site as usize]);
                    for (terms, y) in terms.chunks_exact_mut(lanes).zip(y.chunks_exact(lanes)) {
                        let offset = S::i32s::from_slice(simd, y) - near.at[1][site as usize];
                        metric.join(metric.term(offset.to_float::<F32s<S>>()), height).store_slice(terms);
                    }
                }
                let count = lanes.min(width - left);
                for first_row in (0..heights.len()).step_by(BAND) {
                    let mut band = Band::<S>::new(simd);
                    for (terms, &site) in row_terms.iter().zip(&*contenders) {
                        let term = metric.term((x - near.at[0][site as usize]).to_float::<F32s<S>>());
                        let terms = &terms[first_row..first_row + BAND];
                        match metric {
                            Metric::Chebyshev => {
                                band.admit::<OWNER, SECOND>(Metric::Chebyshev, site, term, terms);
                            }
                            _ => band.admit::<OWNER, SECOND>(Metric::Manhattan, site, term, terms),
                        }
                    }
                    let (top, rows, mut bisectors) =
                        (top + first_row, BAND.min(heights.len() - first_row), band.first);
                    if SECOND && self.bisectors {
                        let strip = Strip { near, contenders, least_ranks, limit };
                        for (row, least) in bisectors[..rows].iter_mut().enumerate() {
                            *least =
                                strip.nearest_bisector(simd, x, y[first_row + row], *least, band.owners[row]);
                        }
                    }
                    let frame =
                        Frame { start: tile.index(left, top), columns: count, rows, stride: tile.stride };
                    self.store_distances::<S, BAND>(
                        [band.first, band.second, bisectors],
                        &mut canvas.planes,
                        frame,
                    );
                    if OWNER && self.owners {
                        for (row, owners) in band.owners.into_iter().enumerate().take(rows) {
                            store(owners, &mut labels[(top + row) * width + left..][..count]);
                        }
                    }
                }
            }
        }
    }
}

impl Window {
    fn cell(self, index: u32) -> Cell {
        let [width, depth, _] = self.sides;
        let steps = [index % width, index / width % depth, index / (width * depth)];
        [0, 1, 2].map(|axis| self.corner[axis] + i64::from(steps[axis]))
    }
}

/// The nearest sites so far, for some rows of a strip.
struct Band<S: Simd> {
    first: [F32s<S>; BAND],
    second: [F32s<S>; BAND],
    owners: [U32s<S>; BAND],
}

impl<S: Simd> Band<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let far = [F32s::<S>::splat(simd, f32::INFINITY); BAND];
        Self { first: far, second: far, owners: [U32s::<S>::splat(simd, 0); BAND] }
    }

    #[inline(always)]
    fn admit<const OWNER: bool, const SECOND: bool>(
        &mut self,
        metric: Metric,
        site: u32,
        term: F32s<S>,
        row_terms: &[f32],
    ) {
        let simd = term.token();
        for (row, &row_term) in row_terms[..BAND].iter().enumerate() {
            let rank = metric.join(term, F32s::<S>::splat(simd, row_term));
            if OWNER {
                self.owners[row] =
                    rank.simd_lt(self.first[row]).select(U32s::<S>::splat(simd, site), self.owners[row]);
            }
            if SECOND {
                self.second[row] = self.second[row].min(self.first[row].max(rank));
            }
            self.first[row] = self.first[row].min(rank);
        }
    }
}

/// What is known of the sites around a strip.
struct Strip<'a> {
    near: &'a Sites,
    /// Those whose least ranks are within `limit`.
    contenders: &'a [u32],
    least_ranks: &'a [f32],
    limit: f32,
}

impl Strip<'_> {
    /// The square of the distance to the nearest bisector, for one row. The contenders give a bound,
    /// and the few other sites within it are then tried too.
    #[inline(always)]
    fn nearest_bisector<S: Simd>(
        &self,
        simd: S,
        x: S::i32s,
        y: i32,
        first: F32s<S>,
        owners: U32s<S>,
    ) -> F32s<S> {
        let mut owner = [x; 3];
        for &site in self.contenders {
            let (owns, offset) = (owners.simd_eq(site), self.offset::<S>(site as usize, x, y));
            for axis in 0..3 {
                owner[axis] = owns.select(offset[axis], owner[axis]);
            }
        }
        let mut least = F32s::<S>::splat(simd, f32::INFINITY);
        for &site in self.contenders {
            least = approach::<S>(3, least, owner, self.offset::<S>(site as usize, x, y));
        }
        let range = range::<S>(first, least).reduce_max();
        for (start, ranks) in (0..).step_by(F32s::<S>::LEN).zip(self.least_ranks.chunks_exact(F32s::<S>::LEN))
        {
            let ranks = F32s::<S>::from_slice(simd, ranks);
            for lane in set_bits((ranks.simd_gt(self.limit) & ranks.simd_le(range * range)).to_bitmask()) {
                least = approach::<S>(3, least, owner, self.offset::<S>(start + lane as usize, x, y));
            }
        }
        least
    }

    #[inline(always)]
    fn offset<S: Simd>(&self, site: usize, x: S::i32s, y: i32) -> [S::i32s; 3] {
        let (near, simd) = (self.near, x.token());
        [
            -x + near.at[0][site],
            S::i32s::splat(simd, near.at[1][site] - y),
            S::i32s::splat(simd, near.height[site]),
        ]
    }
}

#[inline(always)]
fn span(fixed: &[u32]) -> [i32; 2] {
    fixed.iter().fold([i32::MAX, i32::MIN], |[low, high], &at| [low.min(at as i32), high.max(at as i32)])
}

/// Sets each site's least rank within a box. Returns a rank that the nearest site, or the nearest
/// two, never exceed there.
#[inline(always)]
fn bound_ranks<S: Simd>(
    simd: S,
    metric: Metric,
    two: bool,
    sites: &Sites,
    bounds: [[i32; 2]; 2],
    least_ranks: &mut Vec<f32>,
) -> f32 {
    let (lanes, far) = (F32s::<S>::LEN, F32s::<S>::splat(simd, f32::INFINITY));
    let (mut first, mut second) = (far, far);
    least_ranks.resize(sites.count.next_multiple_of(lanes), 0.0);
    for (start, out) in (0..).step_by(lanes).zip(least_ranks.chunks_exact_mut(lanes)) {
        let mut least = F32s::<S>::from_slice(simd, &sites.height_term[start..start + lanes]);
        let mut most = least;
        for axis in [1, 0] {
            let at = S::i32s::from_slice(simd, &sites.at[axis][start..start + lanes]);
            let (above, below) = (at - bounds[axis][0], -at + bounds[axis][1]);
            least = metric.join(metric.term(above.min(below).min(0).to_float::<F32s<S>>()), least);
            most = metric.join(metric.term(above.max(below).to_float::<F32s<S>>()), most);
        }
        least.store_slice(out);
        (first, second) = (first.min(most), second.min(first.max(most)));
    }
    let nearest = first.reduce_min();
    if two { first.simd_eq(nearest).select(second, first).reduce_min() } else { nearest }
}

/// Lists the indices of the ranks that are at most `limit`.
#[inline(always)]
fn select<S: Simd>(simd: S, ranks: &[f32], limit: f32, out: &mut Vec<u32>) {
    out.clear();
    for (start, ranks) in (0..).step_by(F32s::<S>::LEN).zip(ranks.chunks_exact(F32s::<S>::LEN)) {
        let bits = F32s::<S>::from_slice(simd, ranks).simd_le(limit).to_bitmask();
        set_bits(bits).for_each(|lane| out.push(start + lane));
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
