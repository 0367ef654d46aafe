//! The land between the streams of a finer layer.

use super::streams::Streams;
use super::{
    Law, Node, Place, Torus, donors, gather, lowest_neighbour, next_above, places, read, relax, rounded,
    square, steepest_descent, step,
};
use crate::erosion::creep::SMOOTH_CREEP;
use crate::erosion::inherit::{CLIFF_CELLS, DIP_FILLING};
use crate::erosion::inputs::Reader;
use crate::erosion::lakes::{SILT, WET_SHARE};
use crate::erosion::law::{LOOSENING, NEW_ROOT_FLOW};
use crate::erosion::model::{Layer, mix, signed_byte};
use crate::erosion::nodes::FAR_FROM_BANK;
use crate::erosion::refine::{RELAX_SWEEPS, SPARE_BITS};
use crate::erosion::rills::{DEEPEST_RILL_FLOW, MEAN_ROOT_FLOW, RILL_DEPTH, RILL_STEPS};
use crate::erosion::smoothing::SMOOTHING_SWEEPS;
use crate::tiles::area::SINK;

pub(super) fn finer_layer(reader: &Reader<'_>, parents: &Torus<Node>) -> Torus<Node> {
    let (layer, coarser) = (&reader.layer, reader.layer.coarser());
    let is_listed = Torus::new(parents.side, |at| match parents[at] {
        node if layer.is_carved() => node.is_handed_down,
        node => node.is_stream && node.flow >= coarser.least_smooth_river(),
    });
    let streams = Streams { layer: coarser, nodes: parents, is_listed };
    let offsets = streams.courses();
    let mut coarse = weathered(layer, &streams);
    streams.mark_valleys(&offsets, &mut coarse);
    let mut nodes = streams.paths(&offsets, &streams.heights(&offsets, &coarse), &coarse);
    inherit(reader, &coarse, &mut nodes);

    // The levels of the coarse lakes within some fine nodes.
    let lakes = |at: Place, reach: i64| {
        let coarse = square(at, reach)
            .filter(|at| at[0] % 2 == 0 && at[1] % 2 == 0)
            .map(|at| &parents[at.map(|at| at / 2)]);
        coarse.map(|node| if node.is_lake { node.surface } else { f32::NEG_INFINITY })
    };
    let highest = |levels: &mut dyn Iterator<Item = f32>| levels.fold(f32::NEG_INFINITY, f32::max);
    let rim = |at: Place| highest(&mut lakes(at, 2));
    let levels = Torus::new(nodes.side, |at| {
        let share =
            lakes(at, 1).filter(|level| level.is_finite()).count() as f32 / lakes(at, 1).count() as f32;
        let is_silted = share < WET_SHARE[0] + WET_SHARE[1] * signed_byte(layer.hash(at), 2);
        if is_silted { f32::NEG_INFINITY } else { highest(&mut lakes(at, 1)) }
    });
    let banked = |at: Place, bound: f32| {
        let stream = |direction: u8| {
            Some(&nodes[step(at, direction)])
                .filter(|node| node.is_stream)
                .map_or(f32::MIN, |node| node.surface)
        };
        let bank = if nodes[at].ground < levels[at].max(layer.model.sea) {
            highest(
                &mut [0, 2, 4, 6]
                    .into_iter()
                    .map(|direction| stream(direction).min(stream((direction + 2) % 8))),
            )
        } else {
            highest(&mut (0..8).map(stream))
        };
        if nodes[at].is_stream { nodes[at].surface } else { bound.max(next_above(bank)) }
    };
    let mut heights = Torus::new(nodes.side, |at| nodes[at].surface);
    let mut level_steps = Torus::new(nodes.side, |_| SINK);
    if layer.is_carved() {
        let laws = Torus::new(nodes.side, |at| {
            let law = law_with_lakes(layer, at, nodes[at], [levels[at], rim(at)]);
            Law { lower_bound: banked(at, law.lower_bound), ..law }
        });
        heights = relax(heights, &laws, RELAX_SWEEPS, 0);
    } else {
        for at in places(parents.side) {
            let Node { surface, receiver, is_stream, .. } = parents[at];
            let centre = at.map(|at| 2 * at);
            (level_steps[centre], level_steps[step(centre, receiver)]) = (receiver, receiver);
            let ceiling = next_above(if is_stream {
                mix(surface, parents[step(at, receiver)].surface, 0.5)
            } else {
                surface
            });
            for node in [step(centre, receiver), step(step(centre, receiver), receiver)] {
                heights[node] =
                    heights[node].min(if streams.is_listed[at] { f32::INFINITY } else { ceiling });
            }
        }
        let floors = Torus::new(nodes.side, |at| banked(at, nodes[at].ground.max(rim(at))));
        heights = heights.repeated(SMOOTHING_SWEEPS, |heights, at| {
            heights[at].min(next_above(lowest_neighbour(heights, at)).max(floors[at]))
        });
    }

    let receivers = Torus::new(nodes.side, |at| match route(layer, &nodes, &heights, at) {
        SINK => level_steps[at],
        receiver => receiver,
    });
    let rain = read(nodes.side, |area, out, spare| reader.rain(area, out, spare));
    let gathered = gather(&receivers, &rain, 3);
    let is_handed_down = |at: Place| nodes[at].is_stream || layer.hands_down_streams() && gathered[at].1 >= 3;
    let surface = Torus::new(nodes.side, |at| rounded(heights[at], SPARE_BITS));
    Torus::new(nodes.side, |at| {
        let is_still = nodes[at].ground < surface[at] && lowest_neighbour(&surface, at) >= surface[at];
        let is_lake = surface[at] == levels[at] && (receivers[at] == SINK || is_still);
        let short_donors = donors(at, |donor| receivers[donor]).filter(|&donor| !is_handed_down(donor));
        let inflow = short_donors.fold(rain[at], |inflow, donor| inflow + gathered[donor].0);
        Node {
            surface: surface[at],
            ground: if is_lake { nodes[at].ground.min(surface[at].next_down()) } else { surface[at] },
            flow: if nodes[at].is_stream || !layer.is_carved() { nodes[at].flow } else { gathered[at].0 },
            inflow: if layer.hands_down_streams() { inflow } else { 0.0 },
            receiver: receivers[at],
            is_handed_down: is_handed_down(at),
            is_lake,
            ..nodes[at]
        }
    })
}

/// The coarse layer after its rills have been cut and its soil has crept.
fn weathered(layer: &Layer<'_>, streams: &Streams<'_>) -> Torus<Node> {
    let (nodes, side) = (streams.nodes, streams.nodes.side);
    let surface = Torus::new(side, |at| nodes[at].surface);
    let flows = gather(&Torus::new(side, |at| nodes[at].receiver), &Torus::new(side, |_| 1.0), RILL_STEPS);
    let ground = Torus::new(side, |at| {
        let drop = (surface[at] - lowest_neighbour(&surface, at).max(layer.model.sea)).max(0.0);
        let rill = drop
            * (flows[at].0.min(DEEPEST_RILL_FLOW).sqrt() - MEAN_ROOT_FLOW)
            * ((1.0 - nodes[at].valley_floor) * RILL_DEPTH);
        nodes[at].ground - if layer.is_carved() { 0.0 } else { rill }
    });
    let strength = if layer.is_carved() { streams.layer.smoothness } else { SMOOTH_CREEP };
    Torus::new(side, |at| {
        let both_ways = |direction: u8| {
            (ground[step(at, direction)] - ground[at]) + (ground[step(at, direction + 4)] - ground[at])
        };
        let to_mean = (both_ways(0) + both_ways(2)) / 8.0 + (both_ways(1) + both_ways(3)) / 16.0;
        let crept = ground[at] + to_mean * (strength / nodes[at].hardness.max(1.0));
        Node {
            ground: if streams.is_listed[at] && !layer.is_carved() { crept.min(surface[at]) } else { crept },
            ..nodes[at]
        }
    })
}

/// A Catmull-Rom spline through the coarse nodes, first along y and then along x.
fn interpolated(coarse: &Torus<Node>, [x, y]: Place, value: fn(&Node) -> f32) -> f32 {
    fn along(fine: i64, coarse: impl Fn(i64) -> f32) -> f32 {
        let [a, b, c, d] = [-1, 0, 1, 2].map(|ahead| coarse(fine / 2 + ahead));
        if fine % 2 == 0 { b } else { (b + c) / 2.0 + ((b - a) + (c - d)) / 16.0 }
    }
    along(x, |x| along(y, |y| value(&coarse[[x, y]])))
}

/// Sets all that the fine nodes read or interpolate. Their ground is the inherited height.
fn inherit(reader: &Reader<'_>, coarse: &Torus<Node>, nodes: &mut Torus<Node>) {
    let (layer, side, mut harder_below) = (&reader.layer, nodes.side, Vec::new());
    let ground = Torus::new(side, |at| interpolated(coarse, at, |node| node.ground));
    let input = read(side, |area, out, spare| reader.heights(area, out, spare));
    let hardness = read(side, |area, out, _| reader.hardness(area, &ground.values, out, &mut harder_below));
    for (index, at) in places(side).enumerate() {
        let coarse_input = interpolated(coarse, at, |node| node.input);
        let (detail, buried) = (input[at] - coarse_input, (ground[at] - coarse_input).max(0.0));
        let detail = if detail.is_nan() {
            0.0
        } else {
            (detail - buried).max(0.0) + (detail + buried * DIP_FILLING).min(0.0)
        };
        let cliff = harder_below
            .get(index)
            .map_or(0.0, |contrast| contrast * (layer.smoothness.sqrt() * (CLIFF_CELLS * layer.cell)));
        let valley_floor = interpolated(coarse, at, |node| node.valley_floor).clamp(0.0, 1.0);
        nodes[at] = Node {
            ground: ground[at] + (1.0 - valley_floor) * (detail + cliff),
            input: input[at],
            hardness: hardness[at],
            valley_floor,
            inside_bank: (2.0 * interpolated(coarse, at, |node| node.inside_bank)).max(FAR_FROM_BANK),
            ..nodes[at]
        };
    }
}

/// `level` is that of a lake which may flood the node, and `rim` that of one whose rim it is on.
fn law_with_lakes(layer: &Layer<'_>, at: Place, node: Node, [level, rim]: [f32; 2]) -> Law {
    let node = Node { input: if node.input.is_nan() { node.ground } else { node.input }, ..node };
    let smoothness = node.valley_floor.max(layer.smoothness);
    let steepest = node.hardness * layer.model.talus * (smoothness * LOOSENING + 1.0);
    let law = Law::new(layer, at, &node, smoothness, NEW_ROOT_FLOW, steepest);
    if node.ground + layer.cell * SILT * (1.0 + signed_byte(layer.hash(at), 3)) < level {
        Law { least: 0.0, target: node.ground, lower_bound: level, ..law }
    } else {
        Law { lower_bound: law.lower_bound.max(rim), ..law }
    }
}

/// A stream keeps its receiver, and a node that would step across a stream joins it.
fn route(layer: &Layer<'_>, nodes: &Torus<Node>, heights: &Torus<f32>, at: Place) -> u8 {
    if nodes[at].is_stream {
        return nodes[at].receiver;
    }
    let direction = steepest_descent(layer, heights, at);
    let (right, left) = ((direction + 7) % 8, (direction + 1) % 8);
    let runs = |from: u8, to: u8| {
        direction % 2 == 1 && step(step(at, from), nodes[step(at, from)].receiver) == step(at, to)
    };
    if runs(right, left) {
        left
    } else if runs(left, right) {
        right
    } else {
        direction
    }
}
