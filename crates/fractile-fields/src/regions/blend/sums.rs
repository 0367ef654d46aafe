//! Adds up the bumps of the probes around one patch of samples, and turns the sums into weights.
//!
//! A *patch* is one vector of points, or a few such rows of a grid, which share the work along x.
//!
//! Every sample adds the probes in the order of their cells, and a probe that is out of its range adds
//! exactly 0. So its result does not depend on which other samples share the patch or the box.

use fearless_simd::prelude::*;

use super::label_layers::{LabelLayers, UNUSED};
use super::probes::{ProbeBox, ProbeRanges};
use crate::generator::indices;
use crate::regions::label::Label;
use crate::regions::request::OutputRect;
use crate::simd::{F32s, MAX_LANES, U32s, load, store, store_wide};

/// The most rows of a patch. It also has no more rows than a vector has lanes.
pub(super) const PATCH_ROWS: usize = 8;

/// A squared distance, in widths, past which a probe adds nothing, whatever the rounding.
const OUT_OF_REACH: f32 = 1.001;

/// The sums of the regions around one patch.
#[derive(Debug, Default)]
pub(super) struct RegionSums {
    /// The label of each region and the index of its sums, in order of label.
    regions: Vec<(Label, usize)>,
    /// The sum of one region's bumps at each sample. Those past the number of `regions` are kept for their memory.
    sums: Vec<[[f32; MAX_LANES]; PATCH_ROWS]>,
    /// One probe's squared offset from each row.
    row_terms: [f32; MAX_LANES],
}

impl RegionSums {
    /// Sums the probes in `ranges` at the samples whose fixed-point x, y and z are given. `scales` are those of the probes'
    /// lattice.
    ///
    /// If `ROWS` is 1, each axis has an item for each sample, or one for them all. Otherwise y has an item for each row.
    #[inline(always)]
    pub(super) fn add_up<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        probes: &ProbeBox,
        ranges: &ProbeRanges,
        scales: [f32; 3],
        samples: [&[u32]; 3],
    ) {
        let (lanes, rows) = (U32s::<S>::LEN, ROWS.min(U32s::<S>::LEN));
        let extents = [Extent::of(samples[0]), Extent::of(samples[1])];
        let samples: [U32s<S>; 3] =
            [spread(simd, samples[0]), spread(simd, samples[1]), spread(simd, samples[2])];
        let zero = F32s::<S>::splat(simd, 0.0);

        // Neighbouring probes are mostly of one region, whose sums stay in registers until the label changes. The loop
        // starts in a region that no probe has, whose sums stay 0.
        self.regions.clear();
        let mut label = UNUSED;
        let mut slot = self.slot_of(label, rows);
        let mut sums = [zero; ROWS];
        for slice in ranges[2].clone() {
            for row in ranges[1].clone() {
                let row = probes.row(ranges, row, slice);
                for (&probe_label, probe) in probes.labels[row.clone()].iter().zip(&probes.fixed[row]) {
                    // The corners of the ranges are out of reach, and a test is worth it for several rows.
                    if const { ROWS > 1 }
                        && extents[0].squared_gap(probe[0], scales[0])
                            + extents[1].squared_gap(probe[1], scales[1])
                            > OUT_OF_REACH
                    {
                        continue;
                    }
                    if probe_label != label {
                        let left = std::mem::replace(&mut slot, self.slot_of(probe_label, rows));
                        for (row, sum) in sums[..rows].iter_mut().enumerate() {
                            sum.store_slice(&mut self.sums[left][row][..lanes]);
                            *sum = F32s::<S>::from_slice(simd, &self.sums[slot][row][..lanes]);
                        }
                        label = probe_label;
                    }
                    // The bump is (1 - d²)³, where d is the distance in widths.
                    let along_x =
                        F32s::<S>::splat(simd, 1.0) - squared_offset::<S>(samples[0], probe[0], scales[0]);
                    let y_terms = squared_offset::<S>(samples[1], probe[1], scales[1]);
                    let mut falloffs = [along_x - y_terms; ROWS];
                    if const { ROWS > 1 } {
                        // A load spreads a number over a vector at no cost. `black_box` keeps the compiler from using shuffles instead.
                        y_terms.store_slice(&mut self.row_terms[..lanes]);
                        for (falloff, &y_term) in
                            falloffs[..rows].iter_mut().zip(std::hint::black_box(&self.row_terms))
                        {
                            *falloff = along_x - y_term;
                        }
                    }
                    if scales[2] != 0.0 {
                        let z_term = squared_offset::<S>(samples[2], probe[2], scales[2]);
                        for falloff in &mut falloffs[..rows] {
                            *falloff -= z_term;
                        }
                    }
                    for (sum, falloff) in sums[..rows].iter_mut().zip(falloffs) {
                        *sum += falloff.simd_gt(0.0).select(falloff * falloff * falloff, zero);
                    }
                }
            }
        }
        for (row, sum) in sums[..rows].iter().enumerate() {
            sum.store_slice(&mut self.sums[slot][row][..lanes]);
        }
        // `UNUSED` sorts last.
        self.regions.pop();
    }

    /// The index of a region's sums. A region that is new starts with sums of 0 in this many `rows`.
    #[inline(always)]
    fn slot_of(&mut self, label: Label, rows: usize) -> usize {
        let count = self.regions.len();
        let place = self.regions.iter().position(|&(other, _)| other >= label).unwrap_or(count);
        if self.regions.get(place).is_none_or(|&(other, _)| other != label) {
            self.add_region(place, label);
            self.sums[count][..rows].fill([0.0; MAX_LANES]);
        }
        self.regions[place].1
    }

    fn add_region(&mut self, place: usize, label: Label) {
        if self.sums.len() == self.regions.len() {
            self.sums.push([[0.0; _]; _]);
        }
        self.regions.insert(place, (label, self.regions.len()));
    }

    /// Writes the weights of the patch, which has this place among the samples.
    #[inline(always)]
    pub(super) fn write_weights<S: Simd>(&self, simd: S, layers: &mut LabelLayers, rect: OutputRect) {
        for row in 0..rect.rows {
            self.write_row(simd, layers, row, rect.start + row * rect.stride, rect.columns);
        }
    }

    #[inline(always)]
    fn write_row<S: Simd>(&self, simd: S, layers: &mut LabelLayers, row: usize, start: usize, count: usize) {
        let (lanes, all) = (U32s::<S>::LEN, (1 << count) - 1);
        let mut totals = [S::f64s::splat(simd, 0.0); 2];
        for &(_, slot) in &self.regions {
            let (low, high) = F32s::<S>::from_slice(simd, &self.sums[slot][row][..lanes]).widen();
            totals = [totals[0] + low, totals[1] + high];
        }
        // While every region so far has weight at all samples or at none, they all fill the same layer next. Until that
        // ends, a region is copied to its layer in one piece.
        let (mut shared_layer, mut next_layers) = (0, None);
        for &(label, slot) in &self.regions {
            let sums = F32s::<S>::from_slice(simd, &self.sums[slot][row][..lanes]);
            let weighted = sums.simd_gt(0.0).to_bitmask() & all;
            if weighted == 0 {
                continue;
            }
            let (low, high) = sums.widen();
            let weights = [low / totals[0], high / totals[1]];
            if weighted == all && next_layers.is_none() {
                let layer = layers.layer(shared_layer);
                store(U32s::<S>::splat(simd, label), &mut layer.labels[start..][..count]);
                store_wide(weights, &mut layer.weights[start..][..count]);
                shared_layer += 1;
            } else {
                let mut each = [0.0; MAX_LANES];
                store_wide(weights, &mut each);
                let next_layers = next_layers.get_or_insert([shared_layer; MAX_LANES]);
                write_one_by_one(label, weighted, &each, next_layers, layers, start);
            }
        }
    }
}

/// How far the samples of a patch reach along one axis, in fixed point.
#[derive(Clone, Copy)]
struct Extent {
    least: u32,
    greatest: u32,
}

impl Extent {
    #[inline(always)]
    fn of(samples: &[u32]) -> Self {
        // Fixed-point numbers wrap around, so only their differences can be compared.
        let from_first = |sample: &&u32| sample.wrapping_sub(samples[0]).cast_signed();
        let end = |sample: Option<&u32>| *sample.expect("a patch has samples");
        Self {
            least: end(samples.iter().min_by_key(from_first)),
            greatest: end(samples.iter().max_by_key(from_first)),
        }
    }

    /// The square of a probe's distance from the extent, in widths.
    #[inline(always)]
    fn squared_gap(self, probe: u32, scale: f32) -> f32 {
        let before = self.least.wrapping_sub(probe).cast_signed();
        let gap = before.max(probe.wrapping_sub(self.greatest).cast_signed()).max(0) as f32 * scale;
        gap * gap
    }
}

/// As [`load`], but quicker for one item.
#[inline(always)]
fn spread<S: Simd>(simd: S, items: &[u32]) -> U32s<S> {
    if let &[only] = items { U32s::<S>::splat(simd, only) } else { load(simd, items) }
}

#[inline(always)]
fn squared_offset<S: Simd>(samples: U32s<S>, probe: u32, scale: f32) -> F32s<S> {
    let offset = (samples - probe).cast_signed().to_float::<F32s<S>>() * scale;
    offset * offset
}

/// Writes one region to the next layer of each sample whose bit is set in `weighted`.
fn write_one_by_one(
    label: Label,
    weighted: u64,
    weights: &[f64; MAX_LANES],
    next_layers: &mut [usize; MAX_LANES],
    layers: &mut LabelLayers,
    start: usize,
) {
    for lane in indices(weighted) {
        let layer = layers.layer(next_layers[lane]);
        layer.labels[start + lane] = label;
        layer.weights[start + lane] = weights[lane];
        next_layers[lane] += 1;
    }
}
