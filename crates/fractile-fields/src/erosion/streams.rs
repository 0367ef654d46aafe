//! The streams that one layer hands down, made ready for the next: given flows that never shrink, bent,
//! and cut deeper. All of this works on a list of the stream nodes, at the coarser layer's own scale.

use super::area::{Area, SINK, STEPS};
use super::model::{LEAST_SLOPE, Layer, clamp, greater, half_width, lesser, mix, random_bits, signed_byte};
use super::nodes::{HANDED_DOWN, LAKE, Nodes};

/// The passes that smooth a stream's course.
const SMOOTHING_PASSES: usize = 2;

/// The passes that cut streams deeper. Each carries a cut one node upstream.
pub(super) const CUTTING_PASSES: usize = 3;

/// The most that a node moves sideways at random, and towards lower input, in cells.
const WANDER: f32 = 0.65;
const VALLEY_SEEKING: f32 = 0.25;

/// A stream stays this near its node, so that in the next layer it is at most one node from it.
const GREATEST_OFFSET: f32 = 0.74;

/// In place of the index of a stream node.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct StreamNode {
    /// Its column and row in the area.
    pub(super) place: [i32; 2],
    /// Its index in the area's planes.
    pub(super) index: u32,
    /// The stream node that it drains to, or [`NONE`].
    pub(super) next: u32,
    /// Of the stream nodes that drain to it, the one with the most flow, or [`NONE`].
    pub(super) previous: u32,
    pub(super) flow: f32,
    pub(super) height: f32,
    pub(super) offset: [f32; 2],
}

impl StreamNode {
    /// Where the stream passes `other`, measured from this node.
    #[inline(always)]
    pub(super) fn way_to(&self, other: &Self) -> [f32; 2] {
        let along = |axis: usize| (other.place[axis] - self.place[axis]) as f32 + other.offset[axis];
        [along(0), along(1)]
    }
}

#[derive(Debug, Default)]
pub(super) struct Streams {
    pub(super) area: Area,
    /// In the order of the area's planes.
    pub(super) nodes: Vec<StreamNode>,
    /// For each node of the area, its index among the stream nodes, or [`NONE`].
    pub(super) numbers: Vec<u32>,
    offsets: Vec<[f32; 2]>,
    cuts: Vec<Cut>,
    heights: Vec<f32>,
}

impl Streams {
    /// Lists the nodes that `is_wanted` picks by their flags and their flow, and links each to its receiver.
    pub(super) fn collect(&mut self, from: &Nodes, is_wanted: impl Fn(u8, f32) -> bool) {
        let area = from.area;
        self.area = area;
        self.nodes.clear();
        self.numbers.clear();
        self.numbers.resize(area.len(), NONE);
        for (row, row_flags) in from.flags.chunks_exact(area.width).enumerate() {
            for (start, run) in (0..).step_by(32).zip(row_flags.chunks(32)) {
                // One bit for each node, so that finding the few that count takes no branch that is hard to predict.
                let mut bits = (run.iter().zip(&from.flow[row * area.width + start..]).enumerate())
                    .fold(0_u32, |bits, (at, (&flags, &flow))| {
                        bits | u32::from(is_wanted(flags, flow)) << at
                    });
                while bits != 0 {
                    let column = start + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let index = row * area.width + column;
                    self.numbers[index] = self.nodes.len() as u32;
                    self.nodes.push(StreamNode {
                        place: [column as i32, row as i32],
                        index: index as u32,
                        next: NONE,
                        previous: NONE,
                        flow: from.flow[index],
                        height: from.surface[index],
                        offset: from.offset[index],
                    });
                }
            }
        }
        for node in &mut self.nodes {
            let direction = from.receiver[node.index as usize];
            if direction != SINK {
                let [east, north] = STEPS[usize::from(direction)];
                let receiver = area.checked_index([node.place[0] + east, node.place[1] + north]);
                node.next = receiver.map_or(NONE, |receiver| self.numbers[receiver]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> Option<&StreamNode> {
        self.nodes.get(number as usize)
    }

    /// Lists the streams that `parents` hands down, and settles their courses.
    pub(super) fn prepare(&mut self, layer: &Layer<'_>, parents: &Nodes) {
        self.collect(parents, |flags, _| flags & HANDED_DOWN != 0);
        self.link_main_donors();
        for _ in 0..SMOOTHING_PASSES {
            self.smooth(layer);
        }
        self.bend(layer, parents);
    }

    /// Of donors with equal flows, the southmost and then the westmost is the main one.
    fn link_main_donors(&mut self) {
        for number in 0..self.nodes.len() {
            let StreamNode { next, flow, .. } = self.nodes[number];
            if let Some(receiver) = self.get(next)
                && self.get(receiver.previous).is_none_or(|donor| flow > donor.flow)
            {
                self.nodes[next as usize].previous = number as u32;
            }
        }
    }

    /// Moves each node halfway to the middle of its neighbours along the stream.
    fn smooth(&mut self, layer: &Layer<'_>) {
        self.offsets.clear();
        self.offsets.extend(self.nodes.iter().map(|node| {
            let (Some(previous), Some(next)) =
                (self.nodes.get(node.previous as usize), self.nodes.get(node.next as usize))
            else {
                return node.offset;
            };
            let (back, ahead) = (node.way_to(previous), node.way_to(next));
            // In a smooth layer the ground no longer follows the streams, so only those that have a valley floor may move.
            let share = 0.5 * greater(1.0 - layer.smoothness, lesser(40.0 * half_width(node.flow), 1.0));
            let moved = |axis: usize| mix(node.offset[axis], 0.5 * (back[axis] + ahead[axis]), share);
            [moved(0), moved(1)]
        }));
        self.nodes.iter_mut().zip(&self.offsets).for_each(|(node, &offset)| node.offset = offset);
    }

    /// Moves each node sideways: at random, and towards the side where the input is lower.
    ///
    /// Real bends are about twelve widths long. So a river stops bending in the layers whose cells are
    /// narrower than it, and from there on its course is only smoothed.
    fn bend(&mut self, layer: &Layer<'_>, parents: &Nodes) {
        let [columns, rows] = layer.axis_hashes(self.area);
        self.offsets.clear();
        self.offsets.extend(self.nodes.iter().map(|node| {
            let Some(next) = self.nodes.get(node.next as usize) else { return node.offset };
            let back =
                self.nodes.get(node.previous as usize).map_or(node.offset, |previous| node.way_to(previous));
            let ahead = node.way_to(next);
            let along = [ahead[0] - back[0], ahead[1] - back[1]];
            let length = (along[0] * along[0] + along[1] * along[1]).sqrt() + 1e-3;

            let index = node.index as usize;
            let [east, north] = STEPS[usize::from(parents.receiver[index] + 2) & 7];
            let input_at = |side: i32| {
                let index =
                    self.area.checked_index([node.place[0] + side * east, node.place[1] + side * north]);
                index.map_or(f32::NAN, |index| parents.input[index])
            };
            let (left, here, right) = (input_at(1), parents.input[index], input_at(-1));
            let downhill = (right - left) / ((left - here).abs() + (right - here).abs());
            let downhill = if downhill.is_nan() { 0.0 } else { downhill };

            let random =
                signed_byte(random_bits(columns[node.place[0] as usize], rows[node.place[1] as usize]), 3);
            let freedom = clamp(2.0 - 10.0 * half_width(node.flow), 0.0, 1.0);
            let on_floor = parents.valley_floor[index];
            let on_slope = (1.0 - on_floor) * (1.0 - layer.smoothness);
            let leftwards = freedom
                * (WANDER * random * (on_slope + on_floor) + VALLEY_SEEKING * downhill * on_slope)
                / length;
            [node.offset[0] - leftwards * along[1], node.offset[1] + leftwards * along[0]]
        }));
        for (node, offset) in self.nodes.iter_mut().zip(&self.offsets) {
            node.offset = offset.map(|offset| clamp(offset, -GREATEST_OFFSET, GREATEST_OFFSET));
        }
    }

    /// Lowers each node to the height that the stream-power law gives it above its receiver, or to the ground where
    /// it now runs. Before that, small streams rise with the soil that creeps into their gullies.
    ///
    /// A node never rises above a donor or falls below its receiver, so no step comes to rise.
    pub(super) fn cut(&mut self, layer: &Layer<'_>, parents: &Nodes) {
        let model = layer.model;
        self.cuts.clear();
        self.cuts.extend(self.nodes.iter().map(|node| {
            let index = node.index as usize;
            let way = self.nodes.get(node.next as usize).map_or([1.0; 2], |next| node.way_to(next));
            let way = [way[0] - node.offset[0], way[1] - node.offset[1]];
            let distance = layer.cell * greater((way[0] * way[0] + way[1] * way[1]).sqrt(), 0.25);
            let (input, hardness) = (parents.input[index], parents.hardness[index]);
            let kept = greater(layer.smoothness, parents.valley_floor[index]);
            let ground = ground_under(parents, node);
            let share = if input > model.sea {
                distance / (distance + layer.erosion_length(node.flow.sqrt(), hardness))
            } else {
                1.0
            };
            Cut {
                is_fixed: node.next == NONE || parents.flags[index] & LAKE != 0,
                input: if input.is_nan() { ground } else { input },
                share,
                kept,
                ground,
                least_rise: LEAST_SLOPE * distance,
                most_rise: model.talus * hardness * distance * (1.0 + kept),
            }
        }));

        self.heights.clear();
        self.heights.extend(self.nodes.iter().zip(&self.cuts).map(|(node, cut)| {
            let is_small = half_width(node.flow) < 0.025;
            if is_small && !cut.is_fixed {
                mix(node.height, cut.ground, layer.smoothness)
            } else {
                node.height
            }
        }));
        for (node, cut) in self.nodes.iter().zip(&self.cuts) {
            if let Some(height) = self.heights.get_mut(node.next as usize) {
                *height = lesser(*height, node.height - cut.least_rise);
            }
        }
        self.nodes
            .iter_mut()
            .zip(&self.heights)
            .for_each(|(node, &height)| node.height = greater(node.height, height));

        for _ in 0..CUTTING_PASSES {
            for ((node, cut), lowered) in self.nodes.iter().zip(&self.cuts).zip(&mut self.heights) {
                let next = self.nodes.get(node.next as usize).map_or(node.height, |next| next.height);
                let base = greater(next, model.sea);
                let by_law = base + lesser((cut.input - base) * cut.share, cut.most_rise);
                let height =
                    greater(mix(lesser(by_law, cut.ground), cut.ground, cut.kept), next + cut.least_rise);
                *lowered = if cut.is_fixed { node.height } else { lesser(node.height, height) };
            }
            self.nodes.iter_mut().zip(&self.heights).for_each(|(node, &lowered)| node.height = lowered);
        }
    }
}

/// What decides the height of a stream node, besides the height of its receiver.
#[derive(Clone, Copy, Debug)]
struct Cut {
    is_fixed: bool,
    input: f32,
    /// The share of the law, as in [`Slopes`](super::relax::Slopes).
    share: f32,
    /// How far it follows the ground and not the law.
    kept: f32,
    ground: f32,
    least_rise: f32,
    most_rise: f32,
}

/// The ground where a stream passes its node, interpolated between the four nodes around that.
#[inline(always)]
fn ground_under(nodes: &Nodes, node: &StreamNode) -> f32 {
    let [east, north] = node.offset.map(|offset| if offset < 0.0 { -1 } else { 1 });
    let at = |east: isize, north: isize| {
        let index = (node.index as usize).wrapping_add_signed(north * nodes.area.width as isize + east);
        nodes.ground.get(index).copied().unwrap_or(node.height)
    };
    let [across, up] = node.offset.map(f32::abs);
    mix(mix(at(0, 0), at(east, 0), across), mix(at(0, north), at(east, north), across), up)
}
