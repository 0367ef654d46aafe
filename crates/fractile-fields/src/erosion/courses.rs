//! Smoothing and bending the courses of the streams that a layer hands down. Only their offsets change.

use super::model::{Layer, clamp, greater, half_width, lesser, mix, random_bits, signed_byte};
use super::nodes::Nodes;
use super::streams::{StreamNode, Streams};
use crate::tiles::area::{SINK, STEPS};

/// A course depends on the nodes this many steps away. It is smoothed twice, and bent in the second pass.
pub(super) const COURSE_REACH: usize = 2;

/// The most that a node moves sideways at random, and towards lower input, in cells.
pub(super) const WANDER: f32 = 0.65;
pub(super) const VALLEY_SEEKING: f32 = 0.25;

/// Nothing holds a river on a valley's floor, so most nodes there move by all of this.
pub(super) const MEANDER: f32 = 0.9;

/// A stream stays this near its node on each axis, so that in the next layer it is at most one node from it.
pub(super) const GREATEST_OFFSET: f32 = 0.74;

#[derive(Debug, Default)]
pub(super) struct Courses {
    /// How far each node moves to the middle of its neighbours in one pass.
    shares: Vec<f32>,
    /// How far each moves to its left, in cells.
    bends: Vec<f32>,
    offsets: Vec<[f32; 2]>,
}

impl Courses {
    pub(super) fn shape(&mut self, layer: &Layer<'_>, streams: &mut Streams, nodes: &Nodes) {
        let Self { shares, bends, offsets } = self;
        let [columns, rows] = layer.axis_hashes(streams.area);
        shares.resize(streams.nodes.len(), 0.0);
        bends.resize(streams.nodes.len(), 0.0);
        for (((number, node), share), bend) in (0..).zip(&streams.nodes).zip(&mut *shares).zip(&mut *bends) {
            let half_width = half_width(node.flow);
            let is_inner = (node.previous != number) & (node.next != number);
            // In a smooth layer the ground no longer follows the streams, so only those that have a valley floor may move.
            *share = 0.5
                * greater(1.0 - layer.smoothness, lesser(40.0 * half_width, 1.0))
                * f32::from(u8::from(is_inner));
            let random = random_bits(columns[node.place[0] as usize], rows[node.place[1] as usize]);
            *bend = leftwards(layer, nodes, node, half_width, signed_byte(random, 3));
        }

        offsets.clear();
        offsets.extend(
            streams.nodes.iter().zip(&*shares).map(|(node, &share)| smoothed(streams, node, share).0),
        );
        streams.nodes.iter_mut().zip(&*offsets).for_each(|(node, &offset)| node.offset = offset);

        offsets.clear();
        offsets.extend(streams.nodes.iter().zip(&*shares).zip(&*bends).map(|((node, &share), &bend)| {
            let (offset, along) = smoothed(streams, node, share);
            let bend = bend / ((along[0] * along[0] + along[1] * along[1]).sqrt() + 1e-3);
            [offset[0] - bend * along[1], offset[1] + bend * along[0]]
                .map(|offset| clamp(offset, -GREATEST_OFFSET, GREATEST_OFFSET))
        }));
        streams.nodes.iter_mut().zip(&*offsets).for_each(|(node, &offset)| node.offset = offset);
    }
}

/// The offset of a node that has moved towards the middle of its neighbours, and the way from one of those to the other.
/// A source, whose main donor is itself, counts as its own neighbour one step upstream.
#[inline(always)]
fn smoothed(streams: &Streams, node: &StreamNode, share: f32) -> ([f32; 2], [f32; 2]) {
    let (back, ahead) = (streams.previous(node).seen_from_receiver(), node.ahead(streams.next(node).offset));
    let moved = |axis: usize| mix(node.offset[axis], 0.5 * (back[axis] + ahead[axis]), share);
    ([moved(0), moved(1)], [ahead[0] - back[0], ahead[1] - back[1]])
}

/// How far a node moves to its left: at random, and towards the side where the input is lower.
///
/// Real bends are about twelve widths long. So a river stops bending in the layers whose cells are
/// narrower than it, and from there on its course is only smoothed.
#[inline(always)]
fn leftwards(layer: &Layer<'_>, nodes: &Nodes, node: &StreamNode, half_width: f32, random: f32) -> f32 {
    if node.direction == SINK {
        return 0.0;
    }
    let index = node.index as usize;
    let [east, north] = STEPS[usize::from(node.direction + 2) & 7];
    let to_left = north as isize * nodes.area.width as isize + east as isize;
    let input_at = |way: isize| nodes.input.get(index.wrapping_add_signed(way)).copied().unwrap_or(0.0);
    let (left, here, right) = (input_at(to_left), nodes.input[index], input_at(-to_left));
    let downhill = (right - left) / ((left - here).abs() + (right - here).abs());
    let downhill = if downhill.is_nan() { 0.0 } else { downhill };

    let freedom = clamp(2.0 - 10.0 * half_width, 0.0, 1.0);
    let on_floor = nodes.valley_floor_at(index);
    let on_slope = (1.0 - on_floor) * (1.0 - layer.smoothness);
    let meander = MEANDER * clamp(4.0 * random, -1.0, 1.0) * on_floor;
    freedom * (meander + (WANDER * random + VALLEY_SEEKING * downhill) * on_slope)
}
