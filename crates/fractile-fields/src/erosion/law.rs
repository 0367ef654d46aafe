//! The stream-power law, as the terms that [`relax`](super::relax) needs for each node.

use fearless_simd::prelude::*;

use super::area::Area;
use super::lanes::{read, splat, vector_starts, write};
use super::model::{LEAST_SLOPE, Layer};
use super::nodes::Nodes;
use super::relax::{Slopes, above};
use crate::hash::finish;
use crate::simd::{F32s, U32s};

/// The square root of the flow, in cells, that the law takes for a node which is on no stream.
const NEW_ROOT_FLOW: f32 = 1.2;

/// The most that the edge of a stratum is raised or lowered in one layer, in cells.
const CLIFF_CELLS: f32 = 0.4;

/// By what share a smooth layer lets its slopes pass the talus.
const LOOSENING: f32 = 0.8;

/// Writes the random bits of each node of an area.
pub(super) fn fill_random(layer: &Layer<'_>, area: Area, out: &mut Vec<u32>) {
    #[inline(always)]
    fn fill_row<S: Simd>(simd: S, columns: &[u32], row: u32, out: &mut [u32]) {
        for at in vector_starts(out.len(), U32s::<S>::LEN) {
            write(finish::<S>(read::<S, U32s<S>>(simd, columns, at) ^ row), out, at);
        }
    }
    let [columns, rows] = layer.axis_hashes(area);
    out.resize(area.len(), 0);
    dispatch!(simd => for (out, &row) in out.chunks_exact_mut(area.width).zip(&rows) {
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

impl Slopes {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, layer: &Layer<'_>, at: usize, ground: Ground<S>) {
        let Ground { input, inherited, root_flow, hardness, steepest, .. } = ground;
        let (model, cell) = (layer.model, layer.cell);
        // The sea's floor is not eroded.
        let smoothness = input.max(inherited).simd_gt(model.sea).select(ground.smoothness, splat(simd, 1.0));
        let length = (root_flow * cell + layer.hillslope) * model.amount / hardness;
        let [beside, across] = distances::<S>(ground.random);
        let by_law = -smoothness + 1.0;
        let straight_by_law = by_law * (beside * cell) / (beside * cell + length);
        let straight = straight_by_law + smoothness;
        let diagonal = by_law * (across * cell) / (across * cell + length) + smoothness;
        let per_straight = splat(simd, 1.0) / straight;
        let target = inherited + (input - inherited).max(0.0) * (straight_by_law * per_straight);

        // A rise of `run * slope`, times the share, is that slope over the distance to a straight neighbour.
        let run = beside * cell * per_straight;
        let (least, most) = (run * LEAST_SLOPE, run * steepest);
        // Land stands on the sea, not on its floor.
        let on_sea = above::<S>(splat(simd, model.sea), target, least, most, straight);
        write(
            target.simd_gt(model.sea).select(on_sea, splat(simd, f32::NEG_INFINITY)),
            &mut self.lower_bound,
            at,
        );
        write(inherited, &mut self.inherited, at);
        write(target, &mut self.target, at);
        write(least, &mut self.least, at);
        write(most, &mut self.most, at);
        write(straight, &mut self.straight, at);
        write(diagonal, &mut self.diagonal, at);
    }

    /// The terms of the top layer, which has only its input, in `nodes.ground`, and an estimate of its flow.
    pub(super) fn set_for_top(&mut self, layer: &Layer<'_>, nodes: &Nodes, random: &[u32]) {
        #[inline(always)]
        fn set_all<S: Simd>(simd: S, slopes: &mut Slopes, layer: &Layer<'_>, nodes: &Nodes, random: &[u32]) {
            for at in vector_starts(nodes.area.len(), F32s::<S>::LEN) {
                let input = read(simd, &nodes.ground, at);
                let hardness: F32s<S> = read(simd, &nodes.hardness, at);
                let root_flow = read::<S, F32s<S>>(simd, &nodes.flow, at).max(1.0).sqrt();
                let (smoothness, steepest) = (splat(simd, 0.0), hardness * layer.model.talus);
                let random = read(simd, random, at);
                let ground =
                    Ground { input, inherited: input, smoothness, root_flow, hardness, steepest, random };
                slopes.set(simd, layer, at, ground);
            }
        }
        self.reset(nodes.area.len());
        dispatch!(simd => set_all(simd, self, layer, nodes, random));
    }

    /// The terms of a finer layer. `nodes` has its input and hardness, and the interpolated ground and valley floors.
    pub(super) fn set_for_finer(
        &mut self,
        layer: &Layer<'_>,
        nodes: &Nodes,
        smooth: &SmoothInputs,
        random: &[u32],
    ) {
        self.reset(nodes.area.len());
        dispatch!(simd => set_finer(simd, self, layer, nodes, smooth, random));
    }
}

/// The inputs of the layer above, interpolated. What a layer's own inputs add to these is its detail.
#[derive(Debug, Default)]
pub(super) struct SmoothInputs {
    pub(super) height: Vec<f32>,
    /// Not interpolated, but read: how much harder the rock is below the ground than above it.
    pub(super) harder_below: Vec<f32>,
}

#[inline(always)]
fn set_finer<S: Simd>(
    simd: S,
    slopes: &mut Slopes,
    layer: &Layer<'_>,
    nodes: &Nodes,
    smooth: &SmoothInputs,
    random: &[u32],
) {
    for at in vector_starts(nodes.area.len(), F32s::<S>::LEN) {
        let on_floor: F32s<S> = read(simd, &nodes.valley_floor, at);
        let (ground, input): (F32s<S>, F32s<S>) =
            (read(simd, &nodes.ground, at), read(simd, &nodes.input, at));
        let detail = input - read::<S, F32s<S>>(simd, &smooth.height, at);
        let detail = detail.is_nan().select(splat(simd, 0.0), detail);
        let input = input.is_nan().select(ground, input);

        // Sediment buries the input's detail, except for what sticks out of it.
        let buried = (ground - (input - detail)).max(0.0);
        let detail = (detail - buried).max(0.0) + (detail + buried * 8.0).min(0.0);
        // The top of a hard stratum is raised and its foot is lowered, which makes it a cliff between two terraces.
        let hardness: F32s<S> = read(simd, &nodes.hardness, at);
        let contrast = read::<S, F32s<S>>(simd, &smooth.harder_below, at) * layer.smoothness.sqrt();
        let inherited = ground + (-on_floor + 1.0) * (detail + contrast * (CLIFF_CELLS * layer.cell));

        let smoothness = on_floor.max(layer.smoothness);
        // Slopes that were inherited have kept to the talus already. Holding them to it again would leave facets.
        let steepest = hardness * layer.model.talus * (smoothness * LOOSENING + 1.0);
        let (root_flow, random) = (splat(simd, NEW_ROOT_FLOW), read(simd, random, at));
        slopes.set(
            simd,
            layer,
            at,
            Ground { input, inherited, smoothness, root_flow, hardness, steepest, random },
        );
    }
}
