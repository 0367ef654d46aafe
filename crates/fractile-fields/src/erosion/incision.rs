//! Cutting the streams that a layer hands down deeper into the land.
//!
//! Each stream node is lowered to the height that the stream-power law gives it above its receiver, or to the ground
//! where it now runs. Before that, small streams rise with the soil that creeps into their gullies. A node never
//! rises above a donor or falls below its receiver, so no step comes to rise.

use std::hint::select_unpredictable;

use super::model::{LEAST_SLOPE, Layer, greater, half_width, lesser, mix};
use super::nodes::{LAKE, Nodes};
use super::streams::{StreamNode, Streams};
use crate::tiles::area::SINK;

/// Each pass carries a cut one node upstream.
pub(super) const CUTTING_PASSES: usize = 3;

/// Soil creeps into the gully of a stream whose half-width is less than this, in cells.
pub(super) const SMALL_HALF_WIDTH: f32 = 0.025;

/// What decides the height of a stream node, besides the height of its receiver.
#[derive(Clone, Copy, Debug)]
struct Cut {
    next: u32,
    input: f32,
    /// The share of the law, as in [`Slopes`](super::relax::Slopes).
    share: f32,
    /// How far it follows the ground and not the law.
    kept: f32,
    ground: f32,
    /// It is infinite for a sink or a lake, which keep their heights.
    least_rise: f32,
    most_rise: f32,
}

#[derive(Debug, Default)]
pub(super) struct Incision {
    cuts: Vec<Cut>,
    heights: Vec<f32>,
    lowered: Vec<f32>,
}

impl Incision {
    /// Only the nodes of `near` are cut. The outer ones of those come out wrong, up to one ring more than there are passes.
    pub(super) fn cut(&mut self, layer: &Layer<'_>, streams: &mut Streams, near: &[u32], nodes: &Nodes) {
        let Self { cuts, heights, lowered } = self;
        // A smooth layer does not list the small donors, which a rising river could pass.
        let creep = if layer.hands_down_streams() { layer.smoothness } else { 0.0 };
        heights.clear();
        heights.resize(streams.nodes.len(), f32::MAX);
        cuts.clear();
        cuts.extend(near.iter().map(|&number| {
            let node = &streams.nodes[number as usize];
            let cut = Cut::new(layer, nodes, node, streams.next(node));
            let may_rise = (half_width(node.flow) < SMALL_HALF_WIDTH) & (cut.least_rise < f32::INFINITY);
            let raised = mix(node.height, cut.ground, select_unpredictable(may_rise, creep, 0.0));
            for (number, limit) in [(number, raised), (node.next, node.height - cut.least_rise)] {
                heights[number as usize] = lesser(heights[number as usize], limit);
            }
            cut
        }));
        heights
            .iter_mut()
            .zip(&streams.nodes)
            .for_each(|(height, node)| *height = greater(*height, node.height));

        let sea = layer.model.sea;
        for _ in 0..CUTTING_PASSES {
            lowered.clone_from(heights);
            for (&number, cut) in near.iter().zip(&*cuts) {
                let next = heights[cut.next as usize];
                let base = greater(next, sea);
                let by_law = base + lesser((cut.input - base) * cut.share, cut.most_rise);
                let wanted = mix(lesser(by_law, cut.ground), cut.ground, cut.kept);
                let height = &mut lowered[number as usize];
                *height = lesser(*height, greater(wanted, next + cut.least_rise));
            }
            std::mem::swap(heights, lowered);
        }
        near.iter().for_each(|&number| streams.nodes[number as usize].height = heights[number as usize]);
    }
}

impl Cut {
    #[inline(always)]
    fn new(layer: &Layer<'_>, nodes: &Nodes, node: &StreamNode, next: &StreamNode) -> Self {
        let (model, index) = (layer.model, node.index as usize);
        let ahead = node.ahead(next.offset);
        let way = [ahead[0] - node.offset[0], ahead[1] - node.offset[1]];
        let distance = layer.cell * greater((way[0] * way[0] + way[1] * way[1]).sqrt(), 0.25);
        let (input, hardness) = (nodes.input[index], nodes.hardness_at(index));
        let kept = greater(layer.smoothness, nodes.valley_floor_at(index));
        let ground = ground_under(nodes, node);
        let share = distance / (distance + layer.erosion_length(node.flow.sqrt(), hardness));
        let is_fixed = (node.direction == SINK) | (node.flags & LAKE != 0);
        Self {
            next: node.next,
            input: if input.is_nan() { ground } else { input },
            share: select_unpredictable(input > model.sea, share, 1.0),
            kept,
            ground,
            least_rise: if is_fixed { f32::INFINITY } else { LEAST_SLOPE * distance },
            most_rise: model.talus * hardness * distance * (1.0 + kept),
        }
    }
}

/// The ground where a stream passes its node, interpolated between the four nodes around that.
#[inline(always)]
fn ground_under(nodes: &Nodes, node: &StreamNode) -> f32 {
    let [east, north] = node.offset.map(|offset| 1 - 2 * isize::from(offset < 0.0));
    let at = |east: isize, north: isize| {
        let index = (node.index as usize).wrapping_add_signed(north * nodes.area.width as isize + east);
        nodes.ground.get(index).copied().unwrap_or(node.height)
    };
    let [across, up] = node.offset.map(f32::abs);
    mix(mix(at(0, 0), at(east, 0), across), mix(at(0, north), at(east, north), across), up)
}
