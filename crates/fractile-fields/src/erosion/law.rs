//! The stream-power law, as the terms that [`relax`](super::relax) needs for each node.

use fearless_simd::prelude::*;

use super::lanes::{read, read_or, splat, vector_starts, write};
use super::model::{LEAST_SLOPE, Layer};
use super::nodes::Nodes;
use super::relax::{Slopes, above};
use crate::hash::finish;
use crate::simd::{F32s, U32s};
use crate::tiles::area::Area;

/// The square root of the flow, in cells, that the law takes for a node which is on no stream.
pub(super) const NEW_ROOT_FLOW: f32 = 1.2;

/// By what share slopes may pass the talus where the smoothness is 1.
pub(super) const LOOSENING: f32 = 0.8;

/// Writes the random bits of each node of an area.
pub(super) fn fill_random(layer: &Layer<'_>, area: Area, out: &mut [u32]) {
    #[inline(always)]
    fn fill_row<S: Simd>(simd: S, columns: &[u32], row: u32, out: &mut [u32]) {
        for at in vector_starts(out.len(), U32s::<S>::LEN) {
            write(finish::<S>(read::<S, U32s<S>>(simd, columns, at) ^ row), out, at);
        }
    }
    let [columns, rows] = layer.axis_hashes(area);
    dispatch!(large simd => for (out, &row) in out.chunks_exact_mut(area.width).zip(&rows) {
        fill_row(simd, &columns, row, out);
    });
}

/// How far a node's straight and diagonal neighbours count, in cells. They vary at random, or the lattice would show.
#[inline(always)]
pub(super) fn distances<S: Simd>(random: U32s<S>) -> [F32s<S>; 2] {
    let [first, second] = [random & 0xff, (random >> 8) & 0xff];
    let [first, second] =
        [first.cast_signed().to_float::<F32s<S>>(), second.cast_signed().to_float::<F32s<S>>()];
    [first * (0.7 / 255.0) + 0.65, (second * (0.7 / 255.0) + 0.65) * std::f32::consts::SQRT_2]
}

/// What the terms of some nodes are worked out from.
struct Ground<S: Simd> {
    /// The height that erosion starts from.
    input: F32s<S>,
    /// The height that the layer above gives, with this layer's detail.
    inherited: F32s<S>,
    /// From 0, where only the law counts, to 1, where the inherited height is kept.
    smoothness: F32s<S>,
    root_flow: F32s<S>,
    hardness: F32s<S>,
    /// The greatest slope.
    steepest: F32s<S>,
    random: U32s<S>,
}

/// The planes of [`Slopes`], ready to be written.
struct Terms<'a>([&'a mut [f32]; 6]);

impl Terms<'_> {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, layer: &Layer<'_>, at: usize, ground: Ground<S>) {
        let Ground { input, inherited, root_flow, hardness, steepest, .. } = ground;
        let (model, cell) = (layer.model, layer.cell);
        // The sea's floor is not eroded.
        let smoothness = input.max(inherited).simd_gt(model.sea).select(ground.smoothness, splat(simd, 1.0));
        let by_law = -smoothness + 1.0;

        // The law's share is `d / (d + L)`. Both are multiplied by the hardness here, which saves a division.
        let length = (root_flow * cell + layer.hillslope) * model.amount;
        let [beside, across] = distances::<S>(ground.random);
        let (hard_beside, hard_across) = (beside * cell * hardness, across * cell * hardness);
        let straight_by_law = by_law * hard_beside / (hard_beside + length);
        let straight = straight_by_law + smoothness;
        let diagonal = by_law * hard_across / (hard_across + length) + smoothness;
        let per_straight = splat(simd, 1.0) / straight;
        let target = inherited + (input - inherited).max(0.0) * (straight_by_law * per_straight);

        // A rise of `run * slope`, times the share, is that slope over the distance to a straight neighbour.
        let run = beside * cell * per_straight;
        let (least, most) = (run * LEAST_SLOPE, run * steepest);
        // Land stands on the sea, not on its floor.
        let on_sea = above::<S>(splat(simd, model.sea), target, least, most, straight);
        let lower_bound = target.simd_gt(model.sea).select(on_sea, splat(simd, f32::NEG_INFINITY));
        for (plane, term) in self.0.iter_mut().zip([target, least, most, straight, diagonal, lower_bound]) {
            write(term, plane, at);
        }
    }
}

impl Slopes {
    fn terms(&mut self, len: usize) -> Terms<'_> {
        let Self { target, least, most, straight, diagonal, lower_bound } = self;
        Terms([target, least, most, straight, diagonal, lower_bound].map(|plane| plane.reset(len)))
    }

    /// The terms of the top layer, which has only its input, in `nodes.ground`, and an estimate of its flow.
    pub(super) fn set_for_top(&mut self, layer: &Layer<'_>, nodes: &Nodes, random: &[u32]) {
        let mut terms = self.terms(nodes.area.len());
        dispatch!(large simd => set_top(simd, &mut terms, layer, nodes, random));
    }

    /// The terms of a finer layer. `nodes` has its input, its hardness and its valley floors.
    pub(super) fn set_for_finer(
        &mut self,
        layer: &Layer<'_>,
        nodes: &Nodes,
        inherited: &[f32],
        random: &[u32],
    ) {
        let mut terms = self.terms(nodes.area.len());
        dispatch!(large simd => set_finer(simd, &mut terms, layer, nodes, inherited, random));
    }
}

#[inline(always)]
fn set_top<S: Simd>(simd: S, terms: &mut Terms<'_>, layer: &Layer<'_>, nodes: &Nodes, random: &[u32]) {
    let (ground, hardness, flow) = (&*nodes.ground, &*nodes.hardness, &*nodes.flow);
    for at in vector_starts(nodes.area.len(), F32s::<S>::LEN) {
        let (input, hardness): (F32s<S>, F32s<S>) =
            (read(simd, ground, at), read_or(simd, hardness, at, 1.0));
        let root_flow = read::<S, F32s<S>>(simd, flow, at).max(1.0).sqrt();
        let (smoothness, steepest) = (splat(simd, 0.0), hardness * layer.model.talus);
        let random = read(simd, random, at);
        terms.set(
            simd,
            layer,
            at,
            Ground { input, inherited: input, smoothness, root_flow, hardness, steepest, random },
        );
    }
}

#[inline(always)]
fn set_finer<S: Simd>(
    simd: S,
    terms: &mut Terms<'_>,
    layer: &Layer<'_>,
    nodes: &Nodes,
    inherited: &[f32],
    random: &[u32],
) {
    let (input, on_floor, hardness) = (&*nodes.input, &*nodes.valley_floor, &*nodes.hardness);
    for at in vector_starts(nodes.area.len(), F32s::<S>::LEN) {
        let (input, inherited): (F32s<S>, F32s<S>) = (read(simd, input, at), read(simd, inherited, at));
        let input = input.is_nan().select(inherited, input);
        let hardness = read_or(simd, hardness, at, 1.0);
        let smoothness = read_or(simd, on_floor, at, 0.0).max(layer.smoothness);
        // Slopes that were inherited have kept to the talus already. Holding them to it again would leave facets.
        let steepest = hardness * layer.model.talus * (smoothness * LOOSENING + 1.0);
        let (root_flow, random) = (splat(simd, NEW_ROOT_FLOW), read(simd, random, at));
        terms.set(
            simd,
            layer,
            at,
            Ground { input, inherited, smoothness, root_flow, hardness, steepest, random },
        );
    }
}
