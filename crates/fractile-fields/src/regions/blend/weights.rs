//! Cuts a request into blocks of samples that share a box of probes, and each block into the patches that are
//! weighed together.

use std::ops::Range;

use super::blendable::Blendable;
use super::label_layers::LabelLayers;
use super::probes::{ProbeBox, ProbeLattice, ProbeRanges};
use super::sums::{PATCH_ROWS, RegionSums};
use crate::points::Values;
use crate::regions::label::Label;
use crate::regions::lattice::LocatedAxis;
use crate::regions::request::{Block, OutputRect};
use crate::regions::site::{Cell, NO_CELL, NOWHERE};
use crate::simd::{Backend, backend};
use crate::{Point, Points};

/// The most samples along a side of a block.
const BLOCK_SIDE: usize = 128;

/// The most probes in the box around a block.
const MAX_PROBES: u64 = 1 << 16;

/// Samples share a vector while they are within this many cells of its first.
const RUN_CELLS: u64 = 4;

/// Rows of a grid share a patch if at least this many lie in one cell and the next.
const FEWEST_ROWS: usize = 4;

/// Works out the weights of a request, and holds them.
#[derive(Debug, Default)]
pub(super) struct Weights {
    pub(super) layers: LabelLayers,
    /// The region that each label names.
    pub(super) cells: Vec<Cell>,
    /// The time at which each of `cells` was found.
    pub(super) times: Vec<f64>,
    /// Where the samples of the current block lie on the lattice of probes.
    located: [LocatedAxis; 3],
    probes: ProbeBox,
    sums: RegionSums,
}

impl Weights {
    /// Starts a request of this many samples.
    pub(super) fn reset(&mut self, samples: usize) {
        self.layers.reset(samples);
        self.cells.clear();
        self.times.clear();
    }

    /// Works out the weights of some of the request's samples. If the width cannot be used, each sample
    /// gets only its own region.
    pub(super) fn add(&mut self, regions: &dyn Blendable, width: f64, block: Block<'_>) {
        let lattice = regions.check_width(width).is_ok().then(|| ProbeLattice::new(regions, width));
        let mut add_at_time = |block: Block<'_>, t: f64| match &lattice {
            Some(lattice) => block.pieces(BLOCK_SIDE).for_each(|block| self.add_block(lattice, block, t)),
            None => block.pieces(1).for_each(|sample| self.add_own_region(regions, sample, t)),
        };
        if regions.moves() { block.for_each_time(&mut add_at_time) } else { add_at_time(block, 0.0) }
    }

    /// Gives all the weight of a block of one sample to the region that it lies in.
    fn add_own_region(&mut self, regions: &dyn Blendable, sample: Block<'_>, t: f64) {
        let [x, y] = sample.position(0, 0);
        let point = Point::from([x, y, sample.z_values().get(0)]).time(t).pixel(sample.pixel());
        let mut owner = [NOWHERE];
        regions.find_owners(Points::from(&point), &mut owner);
        self.layers.give_all_weight(sample.rect(), self.cells.len() as Label);
        self.cells.push(owner[0]);
        self.times.push(t);
    }

    fn add_block(&mut self, lattice: &ProbeLattice<'_>, block: Block<'_>, t: f64) {
        if !self.fit_probe_box(lattice, &block) {
            if block.len() == 1 {
                return self.add_own_region(lattice.regions, block, t);
            }
            for half in block.halves() {
                self.add_block(lattice, half, t);
            }
            return;
        }
        let first_label = self.cells.len() as Label;
        self.probes.fill(lattice, t, block.pixel(), first_label);
        self.cells.extend(self.probes.regions());
        self.times.resize(self.cells.len(), t);
        if self.probes.regions().len() == 1 {
            return self.layers.give_all_weight(block.rect(), first_label);
        }
        // The patches are cut for the lanes of one instruction set, so that must not change meanwhile.
        let backend = backend();
        let lanes = backend.lanes();
        let mut top = 0;
        while top < block.rows() {
            let cells = &self.located[1].cells[top..block.rows().min(top + PATCH_ROWS.min(lanes))];
            let close = cells.iter().take_while(|cell| cell.abs_diff(cells[0]) <= 1).count();
            let rows = top..top + if close >= FEWEST_ROWS { close } else { 1 };
            let mut left = 0;
            while left < block.columns() {
                left += self.add_patch(backend, lanes, lattice, &block, left, rows.clone());
            }
            top = rows.end;
        }
    }

    /// Locates the samples, and puts the box of probes around them. Returns false if a sample has no cell,
    /// or if the samples are so far apart that one box would hold more probes than a box for each.
    fn fit_probe_box(&mut self, lattice: &ProbeLattice<'_>, block: &Block<'_>) -> bool {
        let is_solid = lattice.layer.placement.dims == 3;
        let one_height = [if is_solid { block.z_values().get(0) } else { 0.0 }];
        let heights = match block.z_values() {
            Values::Each(heights) if is_solid => heights,
            _ => &one_height,
        };
        let [x, y] = block.coordinates();
        let mut probes_if_shared = 1_u64;
        let mut probes_if_apart = block.len() as u64;
        for (axis, coordinates) in [x, y, heights].into_iter().enumerate() {
            lattice.layer.axes[axis].locate_all(coordinates, &mut self.located[axis]);
            let [least, greatest] = self.located[axis].extent();
            if least == NO_CELL {
                return false;
            }
            let radius = lattice.radii[axis];
            let side_for_one = 2 * radius as u64 + 1;
            let side = greatest.abs_diff(least).min(MAX_PROBES) + side_for_one;
            self.probes.corner[axis] = least - radius;
            self.probes.sides[axis] = side as usize;
            probes_if_shared *= side;
            probes_if_apart *= side_for_one;
        }
        probes_if_shared <= probes_if_apart.min(MAX_PROBES)
    }

    /// Weighs the patch that begins at column `left` of some rows, and returns its width. It is at most a
    /// vector wide, and ends early where the samples stray too far from its first.
    fn add_patch(
        &mut self,
        backend: Backend,
        lanes: usize,
        lattice: &ProbeLattice<'_>,
        block: &Block<'_>,
        left: usize,
        rows: Range<usize>,
    ) -> usize {
        // These are the patch's items in `located`. An axis that is the same all over it has only one.
        let columns = left..block.columns().min(left + lanes);
        let mut count = columns.len();
        let mut items: [Range<usize>; 3] = [
            columns.clone(),
            if block.is_grid() { rows.clone() } else { columns.clone() },
            if self.located[2].cells.len() > 1 { columns } else { 0..1 },
        ];
        for (items, located) in items.iter().zip(&self.located) {
            let cells = &located.cells[items.clone()];
            if let Some(strayed) = cells.iter().position(|cell| cell.abs_diff(cells[0]) > RUN_CELLS) {
                count = count.min(strayed);
            }
        }

        let mut in_range: ProbeRanges = [0..0, 0..0, 0..0];
        let mut samples: [&[u32]; 3] = [&[]; 3];
        for (axis, (items, located)) in items.iter_mut().zip(&self.located).enumerate() {
            if axis != 1 || !block.is_grid() {
                items.end = items.end.min(items.start + count);
            }
            let [least, greatest] = located.extent_of(items.clone());
            let corner = self.probes.corner[axis];
            let radius = lattice.radii[axis];
            in_range[axis] = (least - corner - radius) as usize..(greatest - corner + radius + 1) as usize;
            samples[axis] = &located.fixed[items.clone()];
        }

        let rect = OutputRect {
            start: block.index(left, rows.start),
            columns: count,
            rows: rows.len(),
            ..block.rect()
        };
        match self.probes.sole_label(&in_range) {
            Some(label) => self.layers.give_all_weight(rect, label),
            None => dispatch!(large simd in backend => {
                if rows.len() > 1 {
                    self.sums.add_up::<_, PATCH_ROWS>(simd, &self.probes, &in_range, lattice.scales, samples);
                } else {
                    self.sums.add_up::<_, 1>(simd, &self.probes, &in_range, lattice.scales, samples);
                }
                self.sums.write_weights(simd, &mut self.layers, rect);
            }),
        }
        count
    }
}
