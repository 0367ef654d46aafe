//! Which neighbour each node drains to, and how much water reaches it.
//!
//! Each pass reads only a node's eight neighbours, and so leaves one more ring at the area's edge wrong.
//! `margin` is the number of rings that are wrong already, which need not be computed.

use std::mem;

use fearless_simd::prelude::*;

use super::area::{Area, SINK};
use super::lanes::{Neighbourhood, interior, read, vector_starts, write};
use super::law::distances;
use crate::simd::{F32s, U32s};

/// The drainage of an area, and the memory to work it out in.
#[derive(Debug, Default)]
pub(super) struct Drainage {
    /// The direction of each node's receiver, or [`SINK`].
    pub(super) receivers: Vec<u32>,
    /// For each node, one bit for each direction in which a neighbour drains to it.
    donors: Vec<u32>,
    /// For each node, the steps of the longest path that drains to it, up to the number of sweeps.
    pub(super) lengths: Vec<u32>,
    spare_lengths: Vec<u32>,
    spare_flow: Vec<f32>,
}

impl Drainage {
    /// Gives each node its steepest lower neighbour, or makes it a sink.
    ///
    /// A diagonal neighbour is taken only if it is lower than all four straight ones, so two such steps never cross.
    pub(super) fn route(&mut self, area: Area, margin: usize, heights: &[f32], random: &[u32]) {
        self.receivers.clear();
        self.receivers.resize(area.len(), SINK.into());
        let run = interior(area, margin + 1);
        let heights = Neighbourhood::new(area, heights, &run);
        dispatch!(simd => route(simd, heights, &random[run.clone()], &mut self.receivers[run.clone()]));
    }

    /// Sets each node's `flow` to the rain on itself and on all nodes up to `sweeps` steps upstream.
    pub(super) fn gather(
        &mut self,
        area: Area,
        margin: usize,
        rain: &[f32],
        sweeps: usize,
        flow: &mut Vec<f32>,
    ) {
        self.donors.resize(area.len(), 0);
        let run = interior(area, margin + 1);
        let receivers = Neighbourhood::new(area, &self.receivers, &run);
        dispatch!(simd => find_donors(simd, receivers, &mut self.donors[run.clone()]));

        flow.clear();
        flow.extend_from_slice(rain);
        self.spare_flow.resize(area.len(), 0.0);
        self.lengths.clear();
        self.lengths.resize(area.len(), 0);
        self.spare_lengths.resize(area.len(), 0);
        for sweep in 1..=sweeps {
            let run = interior(area, margin + sweep);
            let before =
                (Neighbourhood::new(area, flow, &run), Neighbourhood::new(area, &self.lengths, &run));
            let after = (&mut self.spare_flow[run.clone()], &mut self.spare_lengths[run.clone()]);
            dispatch!(simd => gather_once(simd, &self.donors[run.clone()], &rain[run.clone()], before, after));
            mem::swap(flow, &mut self.spare_flow);
            mem::swap(&mut self.lengths, &mut self.spare_lengths);
        }
    }

    /// Sets each node's `inflow` to its rain and the flow of those donors whose length is less than 3.
    pub(super) fn gather_from_short(
        &mut self,
        area: Area,
        margin: usize,
        rain: &[f32],
        flow: &[f32],
        inflow: &mut [f32],
    ) {
        let if_short = |(&flow, &length): (&f32, &u32)| if length < 3 { flow } else { 0.0 };
        self.spare_flow.clear();
        self.spare_flow.extend(flow.iter().zip(&self.lengths).map(if_short));
        let run = interior(area, margin + 1);
        let before =
            (Neighbourhood::new(area, &self.spare_flow, &run), Neighbourhood::new(area, &self.lengths, &run));
        let after = (&mut inflow[run.clone()], &mut self.spare_lengths[run.clone()]);
        dispatch!(simd => gather_once(simd, &self.donors[run.clone()], &rain[run.clone()], before, after));
    }
}

#[inline(always)]
fn route<S: Simd>(simd: S, heights: Neighbourhood<'_, f32>, random: &[u32], receivers: &mut [u32]) {
    for at in vector_starts(receivers.len(), F32s::<S>::LEN) {
        let (here, around) = heights.read::<S, F32s<S>>(simd, at);
        let (beside, straight) = lowest_of(simd, &around, 0);
        let (across, diagonal) = lowest_of(simd, &around, 1);
        let [to_beside, to_across] = distances::<S>(read(simd, random, at));
        let is_steeper = ((here - across) * to_beside).simd_gt((here - beside) * to_across);
        let takes_diagonal = across.simd_lt(beside) & is_steeper;
        let direction = takes_diagonal.select(diagonal, straight);
        let is_lower = takes_diagonal.select(across, beside).simd_lt(here);
        write(is_lower.select(direction, U32s::<S>::splat(simd, SINK.into())), receivers, at);
    }
}

/// The lowest of the straight neighbours if `first` is 0, or of the diagonal ones if it is 1, and its direction.
/// Of equals, the first wins.
#[inline(always)]
fn lowest_of<S: Simd>(simd: S, around: &[F32s<S>; 8], first: usize) -> (F32s<S>, U32s<S>) {
    let (mut lowest, mut direction) = (around[first], U32s::<S>::splat(simd, first as u32));
    for other in [first + 2, first + 4, first + 6] {
        direction = around[other].simd_lt(lowest).select(U32s::<S>::splat(simd, other as u32), direction);
        lowest = lowest.min(around[other]);
    }
    (lowest, direction)
}

#[inline(always)]
fn find_donors<S: Simd>(simd: S, receivers: Neighbourhood<'_, u32>, donors: &mut [u32]) {
    for at in vector_starts(donors.len(), U32s::<S>::LEN) {
        let (_, around) = receivers.read::<S, U32s<S>>(simd, at);
        let mut bits = U32s::<S>::splat(simd, 0);
        for (direction, theirs) in (0_u32..).zip(around) {
            // Opposite directions differ by 4.
            let drains_here = theirs.simd_eq(direction ^ 4);
            bits = drains_here.select(bits | (1 << direction), bits);
        }
        write(bits, donors, at);
    }
}

#[inline(always)]
fn gather_once<S: Simd>(
    simd: S,
    donors: &[u32],
    rain: &[f32],
    (flows, lengths): (Neighbourhood<'_, f32>, Neighbourhood<'_, u32>),
    (new_flows, new_lengths): (&mut [f32], &mut [u32]),
) {
    for at in vector_starts(donors.len(), F32s::<S>::LEN) {
        let (_, flows) = flows.read::<S, F32s<S>>(simd, at);
        let (_, lengths) = lengths.read::<S, U32s<S>>(simd, at);
        let donors: U32s<S> = read(simd, donors, at);
        let mut flow: F32s<S> = read(simd, rain, at);
        let mut longest = U32s::<S>::splat(simd, 0);
        for direction in 0..8 {
            let is_not_donor = (donors & (1 << direction)).simd_eq(0);
            flow = is_not_donor.select(flow, flow + flows[direction]);
            longest = is_not_donor.select(longest, longest.max(lengths[direction]));
        }
        write(flow, new_flows, at);
        write(donors.simd_eq(0).select(longest, longest + 1), new_lengths, at);
    }
}

/// Whether a node that is not on the area's edge has a lower neighbour.
#[inline(always)]
pub(super) fn has_lower_neighbour(area: Area, heights: &[f32], index: usize) -> bool {
    (0..8).any(|direction| heights[area.neighbour(index, direction)] < heights[index])
}
