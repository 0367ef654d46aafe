//! Laying the streams of one layer onto the lattice of the next.
//!
//! A coarse node lies on a fine node with even coordinates. The fine nodes between are shared out, so
//! that each has one *owner*:
//!
//! ```text
//!     b . c        a, b, c, d   the fine nodes that coarse nodes lie on, and own
//!     . m .        m            the middle of the coarse step from a to c, which its receiver c owns
//!     a . d        .            owned by the neighbouring stream node that has the most flow
//! ```
//!
//! A coarse step becomes a path through the fine nodes that its two ends own. So two paths can meet
//! only if they share a coarse node, and no river is ever drawn into another valley. Where paths do
//! meet, the lower one goes on and the other joins it.

use super::area::{Area, SINK, STEPS, direction_of};
use super::model::{clamp, greater, mix};
use super::relax::round_down;
use super::streams::{NONE, StreamNode, Streams};

/// Water is on the next coarse step's path within this many fine steps, since two coarse nodes own no more nodes.
const DEPOSIT_STEPS: usize = 18;

/// Heights are rounded by this many bits, which is enough to count the sweeps of a layer.
pub(super) const SPARE_BITS: u32 = 4;

/// A node of the fine lattice that a stream passes through.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathNode {
    /// Its column and row among the [children](Area::children) of the coarse area.
    pub(super) place: [i32; 2],
    pub(super) receiver: u8,
    pub(super) height: f32,
    /// In cells of the fine layer. It is 0 for a node that all water passes by.
    pub(super) flow: f32,
    pub(super) offset: [f32; 2],
    /// The coarse stream node whose step it lies on.
    pub(super) source: u32,
    /// Whether that coarse node owns it. Such a step lies downstream of any other that comes here.
    is_owned: bool,
    /// Whether the main donor's water has come onto the path by here. See [`Paths::find_entry`].
    is_past_entry: bool,
    /// The steps from here to the path's end.
    steps_left: u8,
}

impl PathNode {
    /// Whether this claim on a node wins over another. Of two that tie, the earlier stays.
    fn beats(&self, other: &Self) -> bool {
        (!self.is_owned, self.height, self.steps_left) < (!other.is_owned, other.height, other.steps_left)
    }
}

#[derive(Debug, Default)]
pub(super) struct Paths {
    pub(super) area: Area,
    pub(super) nodes: Vec<PathNode>,
    /// For each fine node, its index among the path nodes, or [`NONE`].
    numbers: Vec<u32>,
    /// For each fine node, the coarse stream node that owns it, or [`NONE`].
    owners: Vec<u32>,
    /// For each coarse stream node, the fine node at which its step starts, and the stream's offset from that.
    anchors: Vec<([i32; 2], [f32; 2])>,
    /// For each coarse stream node, the fine node at which its main donor comes onto its path. That is
    /// nearly always its anchor.
    entries: Vec<[i32; 2]>,
}

impl Paths {
    /// Lays the streams that are at least `margin` coarse nodes inside their area. `margin` is at least 3.
    pub(super) fn lay(&mut self, streams: &Streams, margin: i32) {
        self.area = streams.area.children();
        self.nodes.clear();
        for plane in [&mut self.numbers, &mut self.owners] {
            plane.clear();
            plane.resize(self.area.len(), NONE);
        }
        let sides = [streams.area.width as i32, streams.area.height as i32];
        let inside = |margin: i32| {
            let is_inside = move |node: &StreamNode| {
                (0..2).all(|axis| (margin..sides[axis] - margin).contains(&node.place[axis]))
            };
            (0..).zip(&streams.nodes).filter(move |(_, node)| is_inside(node))
        };
        self.reserve_skeleton(streams, inside(1));
        self.anchors.clear();
        self.anchors.resize(streams.nodes.len(), Default::default());
        for (number, node) in inside(margin - 1) {
            self.anchors[number as usize] = self.anchor(streams, number, node);
        }
        self.entries.clear();
        self.entries.extend(self.anchors.iter().map(|anchor| anchor.0));
        for (number, node) in inside(margin) {
            self.lay_step(streams, number, node);
        }
        for (number, node) in inside(margin) {
            self.find_entry(number, node);
        }
        for (number, node) in inside(margin) {
            self.deposit(self.entries[number as usize], number, 4.0 * node.flow);
        }
        self.cut_corners();
        self.uncross(streams);
    }

    #[inline(always)]
    fn index(&self, [column, row]: [i32; 2]) -> usize {
        row as usize * self.area.width + column as usize
    }

    #[inline(always)]
    pub(super) fn at(&self, place: [i32; 2]) -> Option<&PathNode> {
        self.nodes.get(self.numbers[self.index(place)] as usize)
    }

    /// Gives each stream node its own fine node, and the middle of every step that leads to it.
    fn reserve_skeleton<'a>(
        &mut self,
        streams: &Streams,
        nodes: impl Iterator<Item = (u32, &'a StreamNode)>,
    ) {
        for (number, node) in nodes {
            let own = self.index(node.place.map(|place| 2 * place));
            self.owners[own] = number;
            if let Some(next) = streams.get(node.next) {
                let middle = self.index(middle(node, next));
                self.owners[middle] = node.next;
            }
        }
    }

    /// The owner of a fine node. Of stream nodes with equal flows, the southmost and then the westmost wins.
    #[inline(always)]
    fn owner(&self, streams: &Streams, [column, row]: [i32; 2]) -> u32 {
        let reserved = self.owners[self.index([column, row])];
        if reserved != NONE {
            return reserved;
        }
        let (mut owner, mut most) = (NONE, 0.0);
        for [east, north] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let index = ((row + north) >> 1) as usize * streams.area.width + ((column + east) >> 1) as usize;
            let number = streams.numbers[index];
            let flow = streams.get(number).map_or(0.0, |node| node.flow);
            if flow > most {
                (owner, most) = (number, flow);
            }
        }
        owner
    }

    /// The fine node nearest to where a stream passes its coarse node, if that coarse node owns it.
    fn anchor(&self, streams: &Streams, number: u32, node: &StreamNode) -> ([i32; 2], [f32; 2]) {
        let own = node.place.map(|place| 2 * place);
        let offset = node.offset.map(|offset| 2.0 * offset);
        let step = offset.map(|offset| i32::from(offset >= 0.5) - i32::from(offset < -0.5));
        let nearest = [own[0] + step[0], own[1] + step[1]];
        let step = if self.owner(streams, nearest) == number { step } else { [0, 0] };
        ([own[0] + step[0], own[1] + step[1]], [0, 1].map(|axis| offset[axis] - step[axis] as f32))
    }

    fn lay_step(&mut self, streams: &Streams, number: u32, node: &StreamNode) {
        let (start, start_offset) = self.anchors[number as usize];
        let mut claim = PathNode {
            place: start,
            receiver: SINK,
            height: round_down(node.height, SPARE_BITS),
            flow: 0.0,
            offset: held_in_cell(start_offset),
            source: number,
            is_owned: true,
            is_past_entry: true,
            steps_left: 0,
        };
        let Some(next) = streams.get(node.next) else { return self.claim(claim) };
        let (end, end_offset) = self.anchors[node.next as usize];
        let way =
            [0, 1].map(|axis| (end[axis] - start[axis]) as f32 + (end_offset[axis] - start_offset[axis]));
        let path = self
            .straight_path(streams, number, node, way)
            .unwrap_or_else(|| self.skeleton_path(number, node, next));
        for step in 0..path.steps {
            let (place, following) = (path.places[step], path.places[step + 1]);
            let along = step as f32 / path.steps as f32;
            claim.place = place;
            claim.receiver = direction_of([following[0] - place[0], following[1] - place[1]]);
            claim.height = round_down(greater(mix(node.height, next.height, along), next.height), SPARE_BITS);
            let offset =
                |axis: usize| start_offset[axis] + along * way[axis] - (place[axis] - start[axis]) as f32;
            claim.offset = held_in_cell([offset(0), offset(1)]);
            claim.is_owned = path.is_owned[step];
            claim.steps_left = (path.steps - step) as u8;
            self.claim(claim);
        }
    }

    /// The fine nodes nearest to the straight line of a step, if its two ends own them all.
    #[inline(always)]
    fn straight_path(
        &self,
        streams: &Streams,
        number: u32,
        node: &StreamNode,
        way: [f32; 2],
    ) -> Option<Path> {
        let ((start, start_offset), (end, _)) =
            (self.anchors[number as usize], self.anchors[node.next as usize]);
        let steps = (end[0] - start[0]).abs().max((end[1] - start[1]).abs());
        let mut path = Path::new(start);
        for step in 1..steps {
            let (last, left) = (path.places[path.steps], steps - step);
            let nearest = |axis: usize| {
                // Adding 8.5 and cutting off the fraction rounds to the nearest whole number.
                let ideal = start[axis]
                    + (start_offset[axis] + step as f32 / steps as f32 * way[axis] + 8.5) as i32
                    - 8;
                ideal.max((last[axis] - 1).max(end[axis] - left)).min((last[axis] + 1).min(end[axis] + left))
            };
            let place = [nearest(0), nearest(1)];
            let owner = self.owner(streams, place);
            // A path that went back to its own coarse node's ground could be drawn into a loop.
            if owner != node.next && !(owner == number && path.is_owned[path.steps]) {
                return None;
            }
            path.push(place, owner == number);
        }
        path.push(end, false);
        Some(path)
    }

    /// The path through the middle of a step, which is always free.
    fn skeleton_path(&self, number: u32, node: &StreamNode, next: &StreamNode) -> Path {
        let ((start, _), (end, _)) = (self.anchors[number as usize], self.anchors[node.next as usize]);
        let middle = middle(node, next);
        let distance = |other: [i32; 2]| (other[0] - middle[0]).abs().max((other[1] - middle[1]).abs());
        let mut path = Path::new(start);
        if distance(start) > 1 {
            path.push(node.place.map(|place| 2 * place), true);
        }
        if distance(end) > 0 {
            path.push(middle, false);
        }
        if distance(end) > 1 {
            path.push(next.place.map(|place| 2 * place), false);
        }
        path.push(end, false);
        path
    }

    #[inline(always)]
    fn claim(&mut self, claim: PathNode) {
        let index = self.index(claim.place);
        match self.nodes.get_mut(self.numbers[index] as usize) {
            Some(earlier) if claim.beats(earlier) => *earlier = claim,
            Some(_) => {}
            None => {
                self.numbers[index] = self.nodes.len() as u32;
                self.nodes.push(claim);
            }
        }
    }

    /// At a tight bend, a river may come onto its next step past the start of that. The start must not carry
    /// the river's flow then, or it would be a dead arm.
    fn find_entry(&mut self, number: u32, node: &StreamNode) {
        let Some(&(mut place, _)) = self.anchors.get(node.previous as usize) else { return };
        for _ in 0..DEPOSIT_STEPS {
            let Some(here) = self.at(place) else { return };
            if here.is_owned && here.source == number {
                self.entries[number as usize] = place;
                let mut bypassed = self.anchors[number as usize].0;
                while bypassed != place {
                    let index = self.index(bypassed);
                    let node = &mut self.nodes[self.numbers[index] as usize];
                    node.is_past_entry = false;
                    let [east, north] = STEPS[usize::from(node.receiver & 7)];
                    bypassed = [bypassed[0] + east, bypassed[1] + north];
                }
                return;
            }
            let [east, north] = STEPS[usize::from(here.receiver & 7)];
            place = [place[0] + east, place[1] + north];
        }
    }

    /// Lets the water of the coarse node `source` run down from `place`, until it is on the step of another coarse node.
    /// That step starts downstream, so it carries at least as much.
    fn deposit(&mut self, mut place: [i32; 2], source: u32, flow: f32) {
        for _ in 0..DEPOSIT_STEPS {
            let index = self.index(place);
            let Some(here) = self.nodes.get_mut(self.numbers[index] as usize) else { return };
            if here.is_owned && here.source != source && here.is_past_entry {
                return;
            }
            here.flow = greater(here.flow, flow);
            if here.receiver == SINK {
                return;
            }
            let [east, north] = STEPS[usize::from(here.receiver)];
            place = [place[0] + east, place[1] + north];
        }
    }

    /// Where a stream turns so sharply that a node lies beside the one after its next, it goes straight there, as water would.
    /// The node that it passes by keeps only the flow of its other donors.
    fn cut_corners(&mut self) {
        let following = |node: &PathNode| {
            let [east, north] = STEPS[usize::from(node.receiver & 7)];
            self.at([node.place[0] + east, node.place[1] + north]).filter(|_| node.receiver != SINK)
        };
        let shortcut = |node: &PathNode| {
            let next = following(node).filter(|next| next.receiver != SINK)?;
            let way = [0, 1].map(|axis| {
                STEPS[usize::from(node.receiver)][axis] + STEPS[usize::from(next.receiver)][axis]
            });
            (way[0].abs() <= 1 && way[1].abs() <= 1).then(|| (next.place, direction_of(way)))
        };
        let mut cuts = Vec::new();
        for (number, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.flow > 0.0) {
            if let Some((passed, direction)) = shortcut(node)
                && self.at(passed).and_then(shortcut).is_none()
            {
                cuts.push((number, passed, direction));
            }
        }
        cuts.iter().for_each(|&(number, _, direction)| self.nodes[number].receiver = direction);
        let flow_left = |&(_, [x, y], _): &(usize, [i32; 2], u8)| {
            let donors = (0..).zip(STEPS).filter_map(|(direction, [east, north])| {
                self.at([x - east, y - north]).filter(|donor| donor.receiver == direction)
            });
            donors.fold(0.0, |most, donor| greater(most, donor.flow))
        };
        let flows: Vec<f32> = cuts.iter().map(flow_left).collect();
        for (&(_, passed, _), flow) in cuts.iter().zip(flows) {
            let index = self.index(passed);
            self.nodes[self.numbers[index] as usize].flow = flow;
        }
    }

    /// Where two diagonal steps cross, one turns to the other's end. Only paths that share a coarse node can cross.
    fn uncross(&mut self, streams: &Streams) {
        let mut turns = Vec::new();
        for (number, node) in
            self.nodes.iter().enumerate().filter(|(_, node)| node.receiver & 1 == 1 && node.flow > 0.0)
        {
            let ([x, y], [east, north]) = (node.place, STEPS[usize::from(node.receiver)]);
            let (Some(first), Some(second)) = (self.at([x + east, y]), self.at([x, y + north])) else {
                continue;
            };
            let (other, other_end) = if first.receiver == direction_of([-east, north]) {
                (first, second)
            } else {
                (second, first)
            };
            let crosses = other.flow > 0.0
                && other.receiver
                    == direction_of([0, 1].map(|axis| other_end.place[axis] - other.place[axis]));
            let Some(end) = self.at([x + east, y + north]).filter(|_| crosses) else { continue };
            let leads_to =
                |from: &PathNode, to: &PathNode| streams.nodes[from.source as usize].next == to.source;
            let order = |end: &PathNode| (!leads_to(node, end), end.height, end.steps_left, end.place);
            if leads_to(node, other) || !leads_to(other, node) && order(other_end) < order(end) {
                turns.push((number, *other_end));
            }
        }
        for &(number, end) in &turns {
            let node = &mut self.nodes[number];
            node.receiver = direction_of([0, 1].map(|axis| end.place[axis] - node.place[axis]));
        }
        let flows: Vec<f32> = turns.iter().map(|&(number, _)| self.nodes[number].flow).collect();
        for ((_, end), flow) in turns.into_iter().zip(flows) {
            self.deposit(end.place, end.source, flow);
        }
    }
}

/// The fine nodes of one coarse step, from its anchor to the next one.
struct Path {
    places: [[i32; 2]; 5],
    /// Whether the step's own coarse node owns each.
    is_owned: [bool; 5],
    steps: usize,
}

impl Path {
    #[inline(always)]
    fn new(start: [i32; 2]) -> Self {
        Self { places: [start; 5], is_owned: [true; 5], steps: 0 }
    }

    #[inline(always)]
    fn push(&mut self, place: [i32; 2], is_owned: bool) {
        self.steps += 1;
        self.places[self.steps] = place;
        self.is_owned[self.steps] = is_owned;
    }
}

/// The fine node halfway between two coarse nodes.
#[inline(always)]
fn middle(node: &StreamNode, next: &StreamNode) -> [i32; 2] {
    [node.place[0] + next.place[0], node.place[1] + next.place[1]]
}

/// A stream that could not have its nearest node still passes near the node that it got.
#[inline(always)]
fn held_in_cell(offset: [f32; 2]) -> [f32; 2] {
    offset.map(|offset| clamp(offset, -0.7, 0.7))
}
