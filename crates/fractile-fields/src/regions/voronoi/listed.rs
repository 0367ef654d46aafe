//! The Voronoi diagram of a list of sites.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::{Diagram, Scratch as Shared};
use crate::points::Values;
use crate::regions::canvas::{Canvas, Labels, Legend};
use crate::regions::kernel::{RegionPlanes, Samples};
use crate::regions::list::{Closest, Entry, Tree, bisector_square};
use crate::regions::site::{NOWHERE, listed};
use crate::regions::tile::Tile;
use crate::regions::xy;
use crate::simd::{F64s, load, store};

/// The most samples along a side of a block.
const BLOCK: usize = 64;

/// A block with more contenders than this is cut in two, until it has only this many samples.
const MAX_CONTENDERS: usize = 48;
const LEAST_SAMPLES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    closest: Closest,
    /// The sites that can win somewhere in a block, by row.
    contenders: Vec<Entry>,
}

impl Diagram<'_> {
    pub(super) fn draw_listed(
        &self,
        tree: &Tree,
        t: f64,
        tile: Tile<'_>,
        canvas: &mut Canvas<'_>,
        scratch: &mut Shared,
    ) {
        for block in tile.pieces(BLOCK) {
            let reachable = || block.axes().into_iter().flatten().all(|&part| Closest::can_reach([part; 2]));
            if matches!(block.at, Samples::Axes(_)) && reachable() {
                self.compare_in_block(tree, t, block, canvas, scratch);
            } else {
                self.search_for_each(tree, t, block, canvas, scratch);
            }
        }
    }

    fn search_for_each(
        &self,
        tree: &Tree,
        t: f64,
        tile: Tile<'_>,
        canvas: &mut Canvas<'_>,
        scratch: &mut Shared,
    ) {
        let (closest, metric, RegionPlanes { f1, f2, edge, .. }) =
            (&mut scratch.listed.closest, self.metric, &mut canvas.planes);
        scratch.cells.clear();
        for (column, row) in
            (0..tile.rows()).flat_map(|row| (0..tile.columns()).map(move |column| (column, row)))
        {
            let (point, mut cell, mut distances) = (tile.position(column, row), NOWHERE, [f64::NAN; 3]);
            if Closest::can_reach(point) {
                let hit = if self.second {
                    closest.find::<true>(tree, metric, point)
                } else {
                    closest.find::<false>(tree, metric, point)
                };
                let edge = if self.bisectors {
                    closest.edge(tree, point, hit)
                } else {
                    (hit.second - hit.rank) * 0.5
                };
                (cell, distances) =
                    (listed(hit.row), [metric.distance_one(hit.rank), metric.distance_one(hit.second), edge]);
            }
            scratch.cells.push(cell);
            for (plane, distance) in [&mut *f1, &mut *f2, &mut *edge].into_iter().zip(distances) {
                plane.iter_mut().for_each(|plane| plane[tile.index(column, row)] = distance);
            }
        }
        let legend = Legend { naming: self.naming, cells: &scratch.cells, times: Values::Same(t) };
        canvas.paint(tile.frame(), Labels::Own, legend, &mut scratch.palette);
    }

    fn compare_in_block(
        &self,
        tree: &Tree,
        t: f64,
        tile: Tile<'_>,
        canvas: &mut Canvas<'_>,
        scratch: &mut Shared,
    ) {
        if self.find_contenders(tree, &tile, &mut scratch.listed).is_break() {
            if tile.len() <= LEAST_SAMPLES {
                return self.search_for_each(tree, t, tile, canvas, scratch);
            }
            return tile
                .halves()
                .into_iter()
                .for_each(|half| self.compare_in_block(tree, t, half, canvas, scratch));
        }
        let Shared { cells, labels, palette, listed: Scratch { contenders, .. }, .. } = scratch;
        labels.resize(tile.len(), 0);
        dispatch!(simd => self.compare(simd, &tile, contenders, labels, &mut canvas.planes));
        cells.clear();
        cells.extend(contenders.iter().map(|entry| listed(entry.row)));
        let legend = Legend { naming: self.naming, cells, times: Values::Same(t) };
        canvas.paint(tile.frame(), Labels::Each(labels), legend, palette);
    }

    /// Breaks if there are too many.
    fn find_contenders(&self, tree: &Tree, tile: &Tile<'_>, scratch: &mut Scratch) -> ControlFlow<()> {
        let sides = tile
            .axes()
            .map(|axis| axis.iter().fold([axis[0]; 2], |[low, high], &at| [low.min(at), high.max(at)]));
        let least_rank = |bounds: [f64; 4]| {
            let [dx, dy] =
                xy(|axis| (bounds[axis] - sides[axis][1]).max(sides[axis][0] - bounds[axis + 2]).max(0.0));
            self.metric.rank(dx, dy)
        };
        let most_rank = |at: [f64; 2]| {
            let [dx, dy] = xy(|axis| (at[axis] - sides[axis][0]).max(sides[axis][1] - at[axis]));
            self.metric.rank(dx, dy)
        };
        // No sample is farther from its nearest sites than from those that are nearest to the middle.
        let middle = sides.map(|[low, high]| (low + high) / 2.0);
        let hit = scratch.closest.find::<true>(tree, self.metric, middle);
        let (first, second) = (most_rank(hit.at), most_rank(hit.second_at).max(hit.second));
        let mut limit = if self.second || self.bisectors { first.max(second) } else { first };
        if self.bisectors {
            // The edge is at most (f1 + f2) / 2, and the site across it is within f1 + 2 edge.
            let range = (2.0 * first.sqrt() + limit.sqrt()) * 1.001;
            limit = range * range;
        }
        let contenders = &mut scratch.contenders;
        contenders.clear();
        tree.sweep(
            |node| least_rank(node.bounds) <= limit,
            |entry| {
                let [x, y] = entry.at;
                contenders.extend((least_rank([x, y, x, y]) <= limit).then_some(*entry));
                if contenders.len() > MAX_CONTENDERS {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        contenders.sort_unstable_by_key(|entry| entry.row);
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        tile: &Tile<'_>,
        sites: &[Entry],
        labels: &mut [u32],
        planes: &mut RegionPlanes<'_>,
    ) {
        let (metric, [columns, rows], far) =
            (self.metric, tile.axes(), F64s::<S>::splat(simd, f64::INFINITY));
        for (row, &y) in rows.iter().enumerate() {
            for left in (0..columns.len()).step_by(F64s::<S>::LEN) {
                let x: F64s<S> = load(simd, &columns[left..]);
                let (mut first, mut second, mut owners) = (far, far, S::u64s::splat(simd, 0));
                for (label, site) in (0..).zip(sites) {
                    let rank = metric.join(
                        metric.term(x - site.at[0]),
                        F64s::<S>::splat(simd, metric.rank(0.0, site.at[1] - y)),
                    );
                    owners = rank.simd_lt(first).select(S::u64s::splat(simd, label), owners);
                    (first, second) = (first.min(rank), second.min(first.max(rank)));
                }
                let (start, count) = (tile.index(left, row), F64s::<S>::LEN.min(columns.len() - left));
                let labels = labels[row * columns.len() + left..][..count].iter_mut();
                labels.zip(owners.as_slice()).for_each(|(label, &owner)| *label = owner as u32);
                if let Some(plane) = &mut planes.f1 {
                    store(metric.distance(first), &mut plane[start..start + count]);
                }
                if let Some(plane) = &mut planes.f2 {
                    store(metric.distance(second), &mut plane[start..start + count]);
                }
                if let Some(plane) = &mut planes.edge {
                    let edge = if self.bisectors {
                        nearest_bisector(simd, sites, owners, x, y)
                    } else {
                        (second - first) * 0.5
                    };
                    store(edge, &mut plane[start..start + count]);
                }
            }
        }
    }
}

#[inline(always)]
fn nearest_bisector<S: Simd>(simd: S, sites: &[Entry], owners: S::u64s, x: F64s<S>, y: f64) -> F64s<S> {
    let owner_x = F64s::<S>::from_fn(simd, |lane| sites[owners[lane] as usize].at[0]);
    let owner_y = F64s::<S>::from_fn(simd, |lane| sites[owners[lane] as usize].at[1]);
    let (point, mut least) = ([x, F64s::<S>::splat(simd, y)], F64s::<S>::splat(simd, f64::INFINITY));
    for site in sites {
        let other = [F64s::<S>::splat(simd, site.at[0]), F64s::<S>::splat(simd, site.at[1])];
        let square = bisector_square(point, [owner_x, owner_y], other);
        least = square.simd_lt(least).select(square, least);
    }
    least.sqrt()
}
