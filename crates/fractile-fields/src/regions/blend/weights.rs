//! Sums a kernel over scattered points, by the region that owns each.
//!
//! Each sample adds the points up in the order of their cells, and those out of its range add exactly 0,
//! so it does not matter who shares a window.

use fearless_simd::prelude::*;

use super::scatter::{Box3, Mixer, Window};
use super::territory::Territory;
use crate::points::Values;
use crate::regions::canvas::Label;
use crate::regions::kernel::Samples;
use crate::regions::ruler::{NO_CELL, Readings, extent};
use crate::regions::site::{Cell, NOWHERE};
use crate::regions::tile::{Frame, Tile};
use crate::simd::{F32s, MAX_LANES, U32s, load};
use crate::{Point, Points};

/// The most samples along a side of a tile, and the most points in its window.
const TILE: usize = 128;
const MAX_POINTS: u64 = 1 << 16;

/// Samples share a vector while they are within this many cells of the first.
const RUN_CELLS: u64 = 4;

/// The label of a layer that a sample does not use.
const UNUSED: Label = Label::MAX;

/// One region for each sample.
#[derive(Debug, Default)]
pub(super) struct WeightLayer {
    pub(super) labels: Vec<Label>,
    pub(super) weights: Vec<f64>,
}

#[derive(Debug, Default)]
pub(super) struct Weights {
    /// What the labels stand for, and when.
    pub(super) cells: Vec<Cell>,
    pub(super) times: Vec<f64>,
    stack: LayerStack,
    readings: [Readings; 3],
    window: Window,
    /// For each region near a run of samples, the sum for each sample.
    sums: Vec<(Label, [f32; MAX_LANES])>,
}

#[derive(Debug, Default)]
struct LayerStack {
    layers: Vec<WeightLayer>,
    used: usize,
    samples: usize,
}

impl LayerStack {
    #[inline(always)]
    fn layer(&mut self, index: usize) -> &mut WeightLayer {
        if index == self.used {
            self.push();
        }
        &mut self.layers[index]
    }

    #[cold]
    fn push(&mut self) {
        self.used += 1;
        self.layers.resize_with(self.layers.len().max(self.used), WeightLayer::default);
        let WeightLayer { labels, weights } = &mut self.layers[self.used - 1];
        labels.clear();
        labels.resize(self.samples, UNUSED);
        weights.clear();
        weights.resize(self.samples, 0.0);
    }

    /// Gives all the weight of some samples to one region.
    #[inline(always)]
    fn fill(&mut self, frame: Frame, label: Label) {
        let layer = self.layer(0);
        frame.fill(&mut layer.labels, label);
        frame.fill(&mut layer.weights, 1.0);
    }
}

impl Weights {
    pub(super) fn begin(&mut self, samples: usize) {
        (self.stack.used, self.stack.samples) = (0, samples);
        self.cells.clear();
        self.times.clear();
    }

    pub(super) fn layers(&self) -> &[WeightLayer] {
        &self.stack.layers[..self.stack.used]
    }

    /// Gives each unused entry the label of the first layer.
    pub(super) fn fill_gaps(&mut self) {
        let Some((first, others)) = self.stack.layers[..self.stack.used].split_first_mut() else { return };
        for layer in others {
            for (label, &first) in layer.labels.iter_mut().zip(&first.labels) {
                *label = if *label == UNUSED { first } else { *label };
            }
        }
    }

    pub(super) fn add(&mut self, regions: &dyn Territory, width: f64, tile: Tile<'_>) {
        let mixer = regions.check_width(width).is_ok().then(|| Mixer::new(regions, width));
        let mut add_moment = |tile: Tile<'_>, t: f64| match &mixer {
            Some(mixer) => tile.pieces(TILE).for_each(|tile| self.mix(mixer, tile, t)),
            None => tile.pieces(1).for_each(|sample| self.add_own_region(regions, sample, t)),
        };
        if regions.moves() { tile.for_each_moment(add_moment) } else { add_moment(tile, 0.0) }
    }

    fn add_own_region(&mut self, regions: &dyn Territory, sample: Tile<'_>, t: f64) {
        let ([x, y], mut cell) = (sample.position(0, 0), [NOWHERE]);
        let point = Point::from([x, y, sample.heights().get(0)]).time(t).pixel(sample.pixel());
        regions.find_owners(Points::from(&point), &mut cell);
        self.stack.fill(sample.frame(), self.cells.len() as Label);
        self.cells.push(cell[0]);
        self.times.push(t);
    }

    fn mix(&mut self, mixer: &Mixer<'_>, tile: Tile<'_>, t: f64) {
        if !self.frame_window(mixer, &tile) {
            return match tile.len() {
                1 => self.add_own_region(mixer.regions, tile, t),
                _ => tile.halves().into_iter().for_each(|half| self.mix(mixer, half, t)),
            };
        }
        let first = self.cells.len() as Label;
        self.window.scatter(mixer, t, tile.pixel(), first);
        self.cells.extend(self.window.distinct.iter().map(|&(_, [z, y, x])| [x, y, z]));
        self.times.resize(self.cells.len(), t);
        if self.window.distinct.len() == 1 {
            return self.stack.fill(tile.frame(), first);
        }
        dispatch!(simd => self.sum_rows(simd, mixer, &tile));
    }

    /// Reads the samples and puts the window around them, unless one has no cell or they are too far
    /// apart to gain from sharing.
    fn frame_window(&mut self, mixer: &Mixer<'_>, tile: &Tile<'_>) -> bool {
        let level = [if mixer.points.placement.dims == 3 { tile.heights().get(0) } else { 0.0 }];
        let heights = match tile.heights() {
            Values::Each(heights) if mixer.points.placement.dims == 3 => heights,
            _ => &level,
        };
        let (mut shared, mut apart) = (1_u64, tile.len() as u64);
        for (axis, positions) in [tile.axes()[0], tile.axes()[1], heights].into_iter().enumerate() {
            mixer.points.rulers[axis].read_all(positions, &mut self.readings[axis]);
            let ([low, high], radius) = (extent(&self.readings[axis].cells), mixer.radii[axis]);
            if low == NO_CELL {
                return false;
            }
            let side = high.abs_diff(low).min(MAX_POINTS) + 2 * radius as u64 + 1;
            (self.window.corner[axis], self.window.sides[axis]) = (low - radius, side as usize);
            (shared, apart) = (shared * side, apart * (2 * radius as u64 + 1));
        }
        shared <= apart.min(MAX_POINTS)
    }

    #[inline(always)]
    fn sum_rows<S: Simd>(&mut self, simd: S, mixer: &Mixer<'_>, tile: &Tile<'_>) {
        let (columns, is_grid) = (tile.columns(), matches!(tile.at, Samples::Axes(_)));
        for row in 0..tile.rows() {
            let mut left = 0;
            while left < columns {
                // An axis that is the same along a row has a run of one.
                let (right, solid) = (columns.min(left + U32s::<S>::LEN), self.readings[2].cells.len() > 1);
                let mut runs = [
                    left..right,
                    if is_grid { row..row + 1 } else { left..right },
                    if solid { left..right } else { 0..1 },
                ];
                let mut count = right - left;
                for (run, readings) in runs.iter().zip(&self.readings) {
                    let cells = &readings.cells[run.clone()];
                    count = cells
                        .iter()
                        .position(|cell| cell.abs_diff(cells[0]) > RUN_CELLS)
                        .unwrap_or(count)
                        .min(count);
                }
                let (mut at, mut cells) = ([U32s::<S>::splat(simd, 0); 3], [0..0, 0..0, 0..0]);
                for (axis, (run, readings)) in runs.iter_mut().zip(&self.readings).enumerate() {
                    run.end = run.end.min(run.start + count);
                    let [low, high] =
                        extent(&readings.cells[run.clone()]).map(|cell| cell - self.window.corner[axis]);
                    at[axis] = load(simd, &readings.fixed[run.clone()]);
                    cells[axis] = (low - mixer.radii[axis]) as usize..(high + mixer.radii[axis] + 1) as usize;
                }
                let start = tile.index(left, row);
                match self.window.sole_label(&cells) {
                    Some(label) => {
                        self.stack.fill(Frame { start, columns: count, rows: 1, stride: count }, label);
                    }
                    None => {
                        self.sum(simd, mixer.scales, at, &cells);
                        self.share_out(start, count);
                    }
                }
                left += count;
            }
        }
    }

    /// Sets `sums` for a run of samples, from the points in a box of the window.
    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, scales: [f32; 3], at: [U32s<S>; 3], cells: &Box3) {
        let (lanes, zero) = (U32s::<S>::LEN, F32s::<S>::splat(simd, 0.0));
        let axes = if scales[2] == 0.0 { 2 } else { 3 };
        // Neighbouring points are mostly of one region, whose sum stays in a register meanwhile.
        let (mut slot, mut current, mut sum) = (0, UNUSED, zero);
        self.sums.clear();
        self.sums.push((current, [0.0; MAX_LANES]));
        for row in self.window.rows(cells) {
            for (&label, point) in self.window.labels[row.clone()].iter().zip(&self.window.fixed[row]) {
                if label != current {
                    sum.store_slice(&mut self.sums[slot].1[..lanes]);
                    slot = self.sums.iter().position(|sum| sum.0 == label).unwrap_or(self.sums.len());
                    if slot == self.sums.len() {
                        self.sums.push((label, [0.0; MAX_LANES]));
                    }
                    (current, sum) = (label, F32s::<S>::from_slice(simd, &self.sums[slot].1[..lanes]));
                }
                let mut rest = F32s::<S>::splat(simd, 1.0);
                for axis in (0..3).take(axes) {
                    let offset = (at[axis] - point[axis]).cast_signed().to_float::<F32s<S>>() * scales[axis];
                    rest -= offset * offset;
                }
                sum += rest.simd_gt(0.0).select(rest * rest * rest, zero);
            }
        }
        sum.store_slice(&mut self.sums[slot].1[..lanes]);
        self.sums.retain(|(_, sums)| sums.iter().fold(false, |any, &sum| any | (sum > 0.0)));
    }

    /// Turns `sums` into the weights of `count` samples.
    #[inline(always)]
    fn share_out(&mut self, start: usize, count: usize) {
        self.sums.sort_unstable_by_key(|sum| sum.0);
        let (mut totals, mut used) = ([0.0; MAX_LANES], [0; MAX_LANES]);
        for (_, sums) in &self.sums {
            totals.iter_mut().zip(sums).for_each(|(total, &sum)| *total += f64::from(sum));
        }
        // While every region so far has weight at every sample, each fills a layer's whole run.
        let mut in_step = true;
        for (index, &(label, sums)) in self.sums.iter().enumerate() {
            let mut weights = [0.0; MAX_LANES];
            for lane in 0..MAX_LANES {
                weights[lane] = f64::from(sums[lane]) / totals[lane];
            }
            in_step &= sums[..count].iter().fold(true, |all, &sum| all & (sum > 0.0));
            if in_step {
                let layer = self.stack.layer(index);
                layer.labels[start..start + count].fill(label);
                layer.weights[start..start + count].copy_from_slice(&weights[..count]);
                used = [index + 1; MAX_LANES];
                continue;
            }
            for lane in (0..count).filter(|&lane| sums[lane] > 0.0) {
                let layer = self.stack.layer(used[lane]);
                (layer.labels[start + lane], layer.weights[start + lane]) = (label, weights[lane]);
                used[lane] += 1;
            }
        }
    }
}
