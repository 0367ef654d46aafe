//! The streams that a layer hands down: their courses, valleys, heights, flows and paths.

use super::{Node, Place, Torus, donors, least, places, square, step};
use crate::erosion::courses::{GREATEST_OFFSET, MEANDER, VALLEY_SEEKING, WANDER};
use crate::erosion::flows::{ALLOWANCE, COUNTED_PARTS, LEAST_FLOW, RECOUNTED_STEPS, ceiling_steps};
use crate::erosion::incision::{CUTTING_PASSES, SMALL_HALF_WIDTH};
use crate::erosion::inputs::LEAST_RAIN;
use crate::erosion::model::{FLOOR_SLOPE, LEAST_SLOPE, Layer, TOP_LAYER, half_width, mix, signed_byte};
use crate::erosion::nodes::{FAR_FROM_BANK, OFFSET_PARTS};
use crate::erosion::paths::{ENTRY_ALONG, EXIT_ALONG, GREATEST_FINE_OFFSET};
use crate::erosion::valleys::{MARKED_CHANNELS, MARKED_FLOORS, NARROWEST_FLOOR, TORRENT_SLOPE, WIDEST_FLOOR};
use crate::tiles::area::{SINK, STEPS, direction_of};

type Vector = [f32; 2];

fn each(component: impl Fn(usize) -> f32) -> Vector {
    [component(0), component(1)]
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

fn doubled(at: Place) -> Place {
    at.map(|at| 2 * at)
}

fn touches(a: Place, b: Place) -> bool {
    a[0].abs_diff(b[0]) <= 1 && a[1].abs_diff(b[1]) <= 1
}

/// The coarse layer, and which of its nodes are handed down.
pub(super) struct Streams<'a> {
    pub(super) layer: Layer<'a>,
    pub(super) nodes: &'a Torus<Node>,
    pub(super) is_listed: Torus<bool>,
}

impl Streams<'_> {
    fn listed(&self) -> impl Iterator<Item = Place> {
        places(self.nodes.side).filter(|&at| self.is_listed[at])
    }

    fn next(&self, at: Place) -> Place {
        step(at, self.nodes[at].receiver)
    }

    fn way(&self, at: Place) -> Vector {
        STEPS[usize::from(self.nodes[at].receiver)].map(|cells| cells as f32)
    }

    fn donors(&self, at: Place) -> impl Iterator<Item = Place> {
        donors(at, |donor| self.nodes[donor].receiver).filter(|&donor| self.is_listed[donor])
    }

    fn main_donor(&self, at: Place) -> Option<Place> {
        self.donors(at).max_by_key(|&[x, y]| (self.nodes[[x, y]].flow.to_bits(), y, x))
    }

    /// Where the stream passes the receiver of a node, measured from the node.
    fn ahead(&self, offsets: &Torus<Vector>, at: Place) -> Vector {
        each(|axis| self.way(at)[axis] + offsets[self.next(at)][axis])
    }

    /// Where the stream passes a node, measured from its receiver.
    fn back(&self, offsets: &Torus<Vector>, at: Place) -> Vector {
        each(|axis| offsets[at][axis] - self.way(at)[axis])
    }

    pub(super) fn courses(&self) -> Torus<Vector> {
        let (nodes, smoothness) = (self.nodes, self.layer.smoothness);
        let smoothed = |offsets: &Torus<Vector>, at: Place| match self.main_donor(at) {
            Some(donor) if self.next(at) != at => {
                let share = 0.5 * (1.0 - smoothness).max((40.0 * half_width(nodes[at].flow)).min(1.0));
                let middle =
                    each(|axis| 0.5 * (self.back(offsets, donor)[axis] + self.ahead(offsets, at)[axis]));
                each(|axis| mix(offsets[at][axis], middle[axis], share))
            }
            _ => offsets[at],
        };
        let leftwards = |at: Place| {
            let Node { input, receiver, valley_floor, flow, .. } = nodes[at];
            let [left, right] = [2, 6].map(|turn| nodes[step(at, (receiver + turn) % 8)].input);
            let downhill = (right - left) / ((left - input).abs() + (right - input).abs());
            let downhill = if downhill.is_nan() { 0.0 } else { downhill };
            let on_slope = (1.0 - valley_floor) * (1.0 - smoothness);
            let random = signed_byte(self.layer.hash(at), 3);
            let meander = MEANDER * (4.0 * random).clamp(-1.0, 1.0) * valley_floor;
            let freedom =
                if receiver == SINK { 0.0 } else { (2.0 - 10.0 * half_width(flow)).clamp(0.0, 1.0) };
            freedom * (meander + (WANDER * random + VALLEY_SEEKING * downhill) * on_slope)
        };
        Torus::new(nodes.side, |at| nodes[at].offset).repeated(1, smoothed).repeated(1, |offsets, at| {
            let back = self.back(offsets, self.main_donor(at).unwrap_or(at));
            let (along, [x, y]) =
                (each(|axis| self.ahead(offsets, at)[axis] - back[axis]), smoothed(offsets, at));
            let bend = leftwards(at) / (dot(along, along).sqrt() + 1e-3);
            [x - bend * along[1], y + bend * along[0]]
                .map(|cells| cells.clamp(-GREATEST_OFFSET, GREATEST_OFFSET))
        })
    }

    /// The distance from a node to the curve of the step from `at`, and how far along the curve the nearest point is.
    fn distance_to_curve(&self, offsets: &Torus<Vector>, at: Place, node: Place) -> (f32, f32) {
        let corner = self.next(at);
        let [start, end] = [self.back(offsets, at), self.ahead(offsets, corner)]
            .map(|other| each(|axis| 0.5 * (other[axis] + offsets[corner][axis])));
        let point = |number: u8| {
            let t = f32::from(number) / 3.0;
            each(|axis| {
                (1.0 - t) * (1.0 - t) * start[axis]
                    + 2.0 * t * (1.0 - t) * offsets[corner][axis]
                    + t * t * end[axis]
            })
        };
        let to_segment = |number: u8| {
            let way = each(|axis| point(number + 1)[axis] - point(number)[axis]);
            let away = each(|axis| (node[axis] - corner[axis]) as f32 - point(number)[axis]);
            let along = (dot(away, way) * (1.0 / (dot(way, way) + 1e-12))).clamp(0.0, 1.0);
            let across = each(|axis| away[axis] - along * way[axis]);
            (dot(across, across), f32::from(number) + along)
        };
        let (square, along) = (0..3).map(to_segment).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        (square.sqrt(), along * (1.0 / 3.0))
    }

    /// Marks the valley floors and the wide channels in `land`, and lowers its ground to the floors.
    pub(super) fn mark_valleys(&self, offsets: &Torus<Vector>, land: &mut Torus<Node>) {
        let (cell, sea) = (self.layer.cell, self.layer.model.sea);
        let mut floors = Torus::new(land.side, |_| Vec::new());
        for at in self
            .listed()
            .filter(|&at| self.next(at) != at && half_width(self.nodes[at].flow) < MARKED_CHANNELS.end)
        {
            let (bank, corner) = (half_width(self.nodes[at].flow), self.next(at));
            let [start, end] = [at, self.next(corner)]
                .map(|other| 0.5 * (self.nodes[other].surface + self.nodes[corner].surface));
            let floor = bank
                * mix(WIDEST_FLOOR, NARROWEST_FLOOR, ((start - end) / cell / TORRENT_SLOPE).min(1.0).sqrt());
            let (has_floor, has_channel) =
                (MARKED_FLOORS.contains(&floor) && start > sea, MARKED_CHANNELS.contains(&bank));
            for node in square(corner, 6).filter(|_| has_floor || has_channel) {
                let (distance, along) = self.distance_to_curve(offsets, at, node);
                if has_floor && floor + 0.5 - distance > 0.0 {
                    let height = mix(start, end, along).max(sea) + FLOOR_SLOPE * distance * cell;
                    floors[node].push((floor + 0.5 - distance, [node[1] - at[1], node[0] - at[0]], height));
                }
                if has_channel {
                    land[node].inside_bank = land[node].inside_bank.max(bank - distance).max(FAR_FROM_BANK);
                }
            }
        }
        for at in places(land.side) {
            // Of floors that tie, the southmost and then the westmost stream's wins.
            let deepest = floors[at].iter().max_by_key(|(inside, order, _)| (inside.to_bits(), *order));
            if let (Some(&(inside, _, height)), node @ Node { is_lake: false, .. }) = (deepest, &mut land[at])
            {
                node.valley_floor = node.valley_floor.max(inside.min(1.0));
                node.ground = node.ground.min(mix(node.ground, height, inside.min(1.0)));
            }
        }
    }

    pub(super) fn heights(&self, offsets: &Torus<Vector>, land: &Torus<Node>) -> Torus<f32> {
        let (layer, model) = (&self.layer, self.layer.model);
        let is_fixed = |at: Place| self.next(at) == at || land[at].is_lake;
        let distance = |at: Place| {
            let way = each(|axis| self.ahead(offsets, at)[axis] - offsets[at][axis]);
            layer.cell * dot(way, way).sqrt().max(0.25)
        };
        let least_rise = |at: Place| if is_fixed(at) { f32::INFINITY } else { LEAST_SLOPE * distance(at) };
        let ground = |at @ [x, y]: Place| {
            let [east, north] = offsets[at].map(|cells| if cells < 0.0 { -1 } else { 1 });
            let row = |y: i64| mix(land[[x, y]].ground, land[[x + east, y]].ground, offsets[at][0].abs());
            mix(row(y), row(y + north), offsets[at][1].abs())
        };
        let raised = Torus::new(land.side, |at| {
            let Node { surface, flow, .. } = land[at];
            if is_fixed(at) || half_width(flow) >= SMALL_HALF_WIDTH || !layer.hands_down_streams() {
                return surface;
            }
            let room = least(self.donors(at).map(|donor| land[donor].surface - least_rise(donor)));
            mix(surface, ground(at), layer.smoothness).min(room).max(surface)
        });
        raised.repeated(CUTTING_PASSES, |heights, at| {
            let Node { input, hardness, flow, valley_floor, .. } = land[at];
            let (distance, next, kept) =
                (distance(at), heights[self.next(at)], valley_floor.max(layer.smoothness));
            let length = model.amount * (flow.sqrt() * layer.cell + layer.hillslope) / hardness;
            let share = if input > model.sea { distance / (distance + length) } else { 1.0 };
            let (base, input) = (next.max(model.sea), if input.is_nan() { ground(at) } else { input });
            let by_law =
                base + ((input - base) * share).min(model.talus * hardness * distance * (1.0 + kept));
            heights[at].min(mix(by_law.min(ground(at)), ground(at), kept).max(next + least_rise(at)))
        })
    }

    /// The water that reaches a node, unless a stream of `steps` or more steps leads to it.
    fn count(&self, at: Place, steps: usize) -> Option<u32> {
        let steps = steps.checked_sub(1)?;
        let from_donors = self.donors(at).map(|donor| self.count(donor, steps)).sum::<Option<u32>>()?;
        Some((self.nodes[at].inflow * COUNTED_PARTS) as u32 + from_donors)
    }

    /// The flow of a stream node, in fine cells.
    fn flow(&self, at: Place) -> f32 {
        let (nodes, model) = (self.nodes, self.layer.model);
        let least = LEAST_FLOW * if model.rain.is_some() { LEAST_RAIN } else { 1.0 };
        if self.layer.number == TOP_LAYER || !self.layer.hands_down_streams() {
            return 4.0 * nodes[at].flow.max(least);
        }
        let inherited = |at: Place| if nodes[at].is_stream { nodes[at].flow } else { 4.0 * least };
        let Some(count) = self.count(at, RECOUNTED_STEPS) else { return 4.0 * inherited(at) };
        let below = (0..ceiling_steps(model))
            .fold(at, |at, _| self.count(at, RECOUNTED_STEPS).map_or(at, |_| self.next(at)));
        4.0 * (count as f32 / COUNTED_PARTS * ALLOWANCE).max(least).min(inherited(below))
    }

    /// The fine nodes by which a step would leave its node and reach the next, on these sides. The left is 1.
    fn gate(&self, at: Place, [exit, entry]: [i8; 2]) -> [Place; 2] {
        let direction = self.nodes[at].receiver;
        if direction == SINK {
            return [doubled(at); 2];
        }
        let turned = |eighths: i8| (direction as i8 + eighths).rem_euclid(8) as u8;
        let turn = if direction.is_multiple_of(2) { 2 } else { 1 };
        let exit = if exit == 0 { doubled(at) } else { step(doubled(at), turned(exit * turn)) };
        let [side, middle] = [entry, 0].map(|side| step(doubled(self.next(at)), turned(4 - side)));
        [exit, if touches(exit, side) { side } else { middle }]
    }

    /// The sides of each step's exit and entry.
    fn sides(&self, offsets: &Torus<Vector>) -> Torus<[i8; 2]> {
        let wanted = Torus::new(self.nodes.side, |at| {
            let leftwards = |offset: Vector| self.way(at)[0] * offset[1] - self.way(at)[1] * offset[0];
            let side = |leftwards: f32| i8::from(leftwards > 0.25) - i8::from(leftwards < -0.25);
            let (start, end) = (leftwards(offsets[at]), leftwards(offsets[self.next(at)]));
            let sides = [
                side(start),
                if self.main_donor(self.next(at)) == Some(at) { side(0.5 * (start + end)) } else { 0 },
            ];
            if self.gate(at, sides)[1] == self.gate(at, [0, 0])[1] { [sides[0], 0] } else { sides }
        });
        let place_in_ring = |owner: Place, node: Place| {
            direction_of([0, 1].map(|axis| (node[axis] - 2 * owner[axis]) as i32))
        };
        let mut claims = Torus::new(2 * self.nodes.side, |_| (0, 0));
        for at in self.listed() {
            let ([exit, entry], flow) = (self.gate(at, wanted[at]), self.nodes[at].flow.to_bits() >> 4);
            let middle = self.gate(at, [0, 0])[1];
            for (owner, node, strength) in
                [(at, exit, flow), (self.next(at), entry, flow), (self.next(at), middle, u32::MAX)]
            {
                claims[node] = claims[node].max((strength, place_in_ring(owner, node)));
            }
        }
        Torus::new(self.nodes.side, |at| {
            let (owners, nodes) = ([at, self.next(at)], self.gate(at, wanted[at]));
            [0, 1].map(|end| {
                if claims[nodes[end]].1 == place_in_ring(owners[end], nodes[end]) {
                    wanted[at][end]
                } else {
                    0
                }
            })
        })
    }

    /// The fine layer with only its streams. All other nodes are infinitely high.
    pub(super) fn paths(
        &self,
        offsets: &Torus<Vector>,
        heights: &Torus<f32>,
        land: &Torus<Node>,
    ) -> Torus<Node> {
        let sides = self.sides(offsets);
        let flows = Torus::new(land.side, |at| if self.is_listed[at] { self.flow(at) } else { 0.0 });
        let on_step = |at: Place, node: Place, [least, most]: [f32; 2]| {
            let next = self.next(at);
            let way = each(|axis| 2.0 * self.ahead(offsets, at)[axis] - 2.0 * offsets[at][axis]);
            let away = each(|axis| (node[axis] - 2 * at[axis]) as f32 - 2.0 * offsets[at][axis]);
            let along = (dot(away, way) * (1.0 / (dot(way, way) + 1e-3))).clamp(least, most);
            let goal = if land[next].is_lake { land[next].ground.min(heights[next]) } else { heights[next] };
            (mix(heights[at], goal, along).max(heights[next]), each(|axis| along * way[axis] - away[axis]))
        };
        let mut fine =
            Torus::new(2 * land.side, |_| Node { surface: f32::INFINITY, receiver: SINK, ..Node::default() });
        for at in self.listed() {
            let (centre, [exit, goal]) = (doubled(at), self.gate(at, sides[at]));
            let hop = |from: Place| [goal, exit, centre].into_iter().find(|&to| touches(from, to)).unwrap();
            let mut lay = |node: Place, (height, offset): (f32, Vector), flow: f32| {
                let own = &mut fine[node];
                if flow >= own.flow {
                    let parts = offset
                        .map(|cells| cells.clamp(-GREATEST_FINE_OFFSET, GREATEST_FINE_OFFSET) * OFFSET_PARTS);
                    (own.flow, own.offset) =
                        (flow, parts.map(|parts| parts.round_ties_even() / OFFSET_PARTS));
                }
                own.surface = own.surface.min(height);
                own.receiver = direction_of([0, 1].map(|axis| (hop(node)[axis] - node[axis]) as i32));
                (own.is_stream, own.is_handed_down) = (true, true);
            };
            // The water of each donor enters, and then runs to the gate. That of a source starts at its exit.
            let mut starts = Vec::new();
            for donor in square(at, 1).filter(|&near| self.donors(at).any(|donor| donor == near)) {
                let entry = self.gate(donor, sides[donor])[1];
                lay(entry, on_step(donor, entry, ENTRY_ALONG), flows[donor]);
                let flow = flows[if self.main_donor(at) == Some(donor) { at } else { donor }];
                starts.push((if entry == exit { exit } else { hop(entry) }, flow));
            }
            if starts.is_empty() {
                starts.push((exit, flows[at]));
            }
            for (mut node, flow) in starts {
                if node == centre && node != exit {
                    lay(centre, (heights[at], offsets[at].map(|cells| 2.0 * cells)), flow);
                    node = hop(centre);
                }
                if node == exit {
                    lay(exit, on_step(at, exit, EXIT_ALONG), flow);
                }
            }
        }
        fine
    }
}
