//! Which neighbour each node drains to, and how much water reaches it.
//!
//! Each pass reads only a node's eight neighbours, and so leaves one more ring at the area's edge wrong.
//! `margin` is the number of rings that are wrong already, which need not be computed.

use std::hint::select_unpredictable;
use std::mem;

use fearless_simd::prelude::*;

use super::lanes::{Extremes, Neighbourhood, interior, read, splat, vector_starts, write};
use super::law::distances;
use super::nodes::{HANDED_DOWN, Nodes, STREAM};
use crate::simd::{F32s, U32s};
use crate::tiles::area::{Area, SINK};
use crate::tiles::plane::Plane;

/// A node is handed down as a stream if water comes to it from this many steps away.
pub(super) const STREAM_LENGTH: u8 = 3;

/// The drainage of an area, and the memory to work it out in.
#[derive(Debug, Default)]
pub(super) struct Drainage {
    /// For each node, the steps of the longest path that drains to it, up to the number of sweeps.
    pub(super) lengths: Plane<u8>,
    pub(super) flows: Plane<f32>,
    /// For each node, one bit for each direction in which a neighbour drains to it.
    donors: Plane<u8>,
    /// The same, or the receivers, in lanes as wide as those of a height.
    words: Plane<u32>,
    spare_bytes: Plane<u8>,
    spare_flows: Plane<f32>,
}

impl Drainage {
    /// Gives each node its steepest lower neighbour, or makes it a sink.
    ///
    /// A diagonal neighbour is taken only if it is lower than all four straight ones, so two such steps never cross.
    pub(super) fn route(
        &mut self,
        area: Area,
        margin: usize,
        heights: &[f32],
        random: &[u32],
        out: &mut [u8],
    ) {
        let run = interior(area, margin + 1);
        let (heights, words) =
            (Neighbourhood::new(area, heights, &run), &mut self.words.reset(area.len())[run.clone()]);
        dispatch!(large simd => {
            route(simd, heights, &random[run.clone()], words);
            out[run.clone()].iter_mut().zip(&*words).for_each(|(out, &direction)| *out = direction as u8);
        });
    }

    /// Routes the nodes that are on no stream. The receivers of those must be [`SINK`] before.
    pub(super) fn route_between_streams(&mut self, nodes: &mut Nodes, margin: usize, random: &[u32]) {
        let (area, mut routed) = (nodes.area, mem::take(&mut self.donors));
        self.route(area, margin, &nodes.surface, random, routed.reset(area.len()));
        let run = interior(area, margin + 1);
        let (streams, out) =
            (Neighbourhood::new(area, &nodes.receiver, &run), self.spare_bytes.reset(area.len()));
        out.fill(SINK);
        dispatch!(large simd => join_streams(simd, &routed[run.clone()], &nodes.flags[run.clone()], streams, &mut out[run.clone()]));
        mem::swap(&mut nodes.receiver, &mut self.spare_bytes);
        self.donors = routed;
    }

    /// Sets the flow of the nodes that are on no stream. If the layer `hands_down`, this also finds its new streams and their inflow.
    pub(super) fn gather_between_streams(
        &mut self,
        nodes: &mut Nodes,
        margin: usize,
        rain: &[f32],
        hands_down: bool,
    ) {
        let (area, sweeps) = (nodes.area, usize::from(STREAM_LENGTH));
        self.gather(area, margin, &nodes.receiver, rain, sweeps);
        keep_stream_flows(&mut nodes.flow, &self.flows, &nodes.flags);
        if hands_down {
            self.measure(area, margin, sweeps);
            hand_down(&mut nodes.flags, &mut self.flows, &self.lengths);
            self.gather_once(area, margin + sweeps, None, rain);
            mem::swap(&mut nodes.inflow, &mut self.flows);
        }
    }

    /// Sets each node's flow to the rain on itself and on all nodes up to `sweeps` steps upstream.
    pub(super) fn gather(
        &mut self,
        area: Area,
        margin: usize,
        receivers: &[u8],
        rain: &[f32],
        sweeps: usize,
    ) {
        let run = interior(area, margin + 1);
        let (donors, words) =
            (&mut self.donors.reset(area.len())[run.clone()], &mut self.words.reset(area.len())[run.clone()]);
        dispatch!(large simd => {
            find_donors(simd, Neighbourhood::new(area, receivers, &run), donors);
            words.iter_mut().zip(&*donors).for_each(|(word, &donors)| *word = donors.into());
        });
        (0..sweeps).for_each(|done| self.gather_once(area, margin + done, (done == 0).then_some(rain), rain));
    }

    /// Each donor brings its flow so far, or what `first` has for it.
    fn gather_once(&mut self, area: Area, margin: usize, first: Option<&[f32]>, rain: &[f32]) {
        let run = interior(area, margin + 1);
        let before = Neighbourhood::new(area, first.unwrap_or(&self.flows), &run);
        let after = &mut self.spare_flows.reset(area.len())[run.clone()];
        dispatch!(large simd => add_donors(simd, &self.words[run.clone()], &rain[run.clone()], before, after));
        mem::swap(&mut self.flows, &mut self.spare_flows);
    }

    /// Sets the lengths, for the donors that [`gather`](Self::gather) has found.
    pub(super) fn measure(&mut self, area: Area, margin: usize, sweeps: usize) {
        self.lengths.reset(area.len()).fill(0);
        for done in 0..sweeps {
            let run = interior(area, margin + done + 1);
            let (before, after) = (
                Neighbourhood::new(area, &self.lengths, &run),
                &mut self.spare_bytes.reset(area.len())[run.clone()],
            );
            dispatch!(large simd => lengthen(simd, &self.donors[run.clone()], before, after));
            mem::swap(&mut self.lengths, &mut self.spare_bytes);
        }
    }
}

// As functions of their own, these two are known to write no slice that they read, and so are vectorised.

#[inline(never)]
fn keep_stream_flows(flows: &mut [f32], gathered: &[f32], flags: &[u8]) {
    for ((flow, &gathered), &flags) in flows.iter_mut().zip(gathered).zip(flags) {
        *flow = select_unpredictable(flags & STREAM == 0, gathered, *flow);
    }
}

/// Flags the nodes that are long enough to be handed down, and leaves only the flows of the others.
#[inline(never)]
fn hand_down(flags: &mut [u8], flows: &mut [f32], lengths: &[u8]) {
    flags
        .iter_mut()
        .zip(lengths)
        .for_each(|(flags, &length)| *flags |= HANDED_DOWN * u8::from(length >= STREAM_LENGTH));
    for (flow, &flags) in flows.iter_mut().zip(&*flags) {
        *flow = select_unpredictable(flags & HANDED_DOWN == 0, *flow, 0.0);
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
        lowest = lowest.lesser(around[other]);
    }
    (lowest, direction)
}

/// Streams keep their receivers, and a node that would step across a stream joins it. `streams` has the
/// receivers of the stream nodes, and [`SINK`] elsewhere.
#[inline(always)]
fn join_streams<S: Simd>(
    simd: S,
    routed: &[u8],
    flags: &[u8],
    streams: Neighbourhood<'_, u8>,
    out: &mut [u8],
) {
    for at in vector_starts(out.len(), S::u8s::LEN) {
        let (kept, around) = streams.read::<S, S::u8s>(simd, at);
        let routed: S::u8s = read(simd, routed, at);
        let mut receiver = routed;
        for diagonal in [1_u8, 3, 5, 7] {
            let (right, left) = (diagonal - 1, (diagonal + 1) & 7);
            let is_taken = routed.simd_eq(diagonal);
            let runs_left = around[usize::from(right)].simd_eq((diagonal + 2) & 7);
            let runs_right = around[usize::from(left)].simd_eq((diagonal + 6) & 7);
            receiver = (is_taken & runs_left).select(S::u8s::splat(simd, left), receiver);
            receiver = (is_taken & runs_right).select(S::u8s::splat(simd, right), receiver);
        }
        write((read::<S, S::u8s>(simd, flags, at) & STREAM).simd_eq(0).select(receiver, kept), out, at);
    }
}

#[inline(always)]
fn find_donors<S: Simd>(simd: S, receivers: Neighbourhood<'_, u8>, donors: &mut [u8]) {
    for at in vector_starts(donors.len(), S::u8s::LEN) {
        let (_, around) = receivers.read::<S, S::u8s>(simd, at);
        let mut bits = S::u8s::splat(simd, 0);
        for (direction, theirs) in (0_u8..).zip(around) {
            // Opposite directions differ by 4.
            bits = theirs.simd_eq(direction ^ 4).select(bits | (1 << direction), bits);
        }
        write(bits, donors, at);
    }
}

#[inline(always)]
fn add_donors<S: Simd>(
    simd: S,
    donors: &[u32],
    rain: &[f32],
    before: Neighbourhood<'_, f32>,
    after: &mut [f32],
) {
    for at in vector_starts(donors.len(), F32s::<S>::LEN) {
        let (_, flows) = before.read::<S, F32s<S>>(simd, at);
        let donors: U32s<S> = read(simd, donors, at);
        let mut flow: F32s<S> = read(simd, rain, at);
        for (direction, theirs) in flows.into_iter().enumerate() {
            flow += (donors & (1 << direction)).simd_eq(0).select(splat(simd, 0.0), theirs);
        }
        write(flow, after, at);
    }
}

#[inline(always)]
fn lengthen<S: Simd>(simd: S, donors: &[u8], before: Neighbourhood<'_, u8>, after: &mut [u8]) {
    for at in vector_starts(donors.len(), S::u8s::LEN) {
        let (_, lengths) = before.read::<S, S::u8s>(simd, at);
        let donors: S::u8s = read(simd, donors, at);
        let mut longest = S::u8s::splat(simd, 0);
        for (direction, theirs) in lengths.into_iter().enumerate() {
            longest = (donors & (1 << direction)).simd_eq(0).select(longest, longest.max(theirs));
        }
        write(donors.simd_eq(0).select(longest, longest + 1), after, at);
    }
}

/// Whether a node that is not on the area's edge has a lower neighbour.
#[inline(always)]
pub(super) fn has_lower_neighbour(area: Area, heights: &[f32], index: usize) -> bool {
    (0..8).any(|direction| heights[area.neighbour(index, direction)] < heights[index])
}
