//! Laying the streams of one layer onto the lattice of the next, through their [gates](super::gates).
//!
//! Each fine node takes its height and its offset from the nearest point of a coarse step. Where paths meet,
//! the node has the least of their heights and the greatest of their flows. Paths that have met stay together,
//! so no step rises and no flow shrinks.

use std::hint::select_unpredictable;

use super::gates::{CENTRE, Gate, Gates, ring_shifts};
use super::model::{clamp, greater, lesser, mix};
use super::nodes::{HANDED_DOWN, LAKE, Nodes, OFFSET_PARTS, RING_SHIFT, STREAM};
use super::streams::{StreamNode, Streams};
use crate::tiles::area::SINK;

/// How far along its step an exit and an entry may count as lying. The ranges keep the two in order.
pub(super) const EXIT_ALONG: [f32; 2] = [0.0625, 0.375];
pub(super) const ENTRY_ALONG: [f32; 2] = [0.4375, 0.875];

/// A stream that could not have its nearest node still passes this near the node that it got.
pub(super) const GREATEST_FINE_OFFSET: f32 = 0.7;

/// The rings of fine nodes whose owners may lie outside the area, and which are therefore wrong.
pub(super) const UNOWNED_RINGS: usize = 2;

/// What a path gives one of its fine nodes.
#[derive(Clone, Copy, Debug, Default)]
struct Point {
    height: f32,
    offset: [i8; 2],
}

/// A coarse node's own part of the paths.
#[derive(Clone, Copy, Debug, Default)]
struct Passage {
    exit: Point,
    /// The flows through its centre and its exit. They are 0 if all water passes those by.
    centre_flow: f32,
    exit_flow: f32,
}

#[derive(Debug, Default)]
pub(super) struct Paths {
    passages: Vec<Passage>,
    /// The numbers of the coarse nodes that reach the fine area.
    near: Vec<u32>,
}

/// The planes that paths are written to.
struct Planes<'a> {
    surface: &'a mut [f32],
    flow: &'a mut [f32],
    offset: &'a mut [[i8; 2]],
    receiver: &'a mut [u8],
    flags: &'a mut [u8],
    shifts: [isize; 9],
}

impl Planes<'_> {
    /// Lays a path through one place in the ring around `centre`. A path with no flow is laid on the area's first
    /// node instead, which is wrong anyway.
    #[inline(always)]
    fn lay(&mut self, centre: usize, place: u8, gate: &Gate, point: Point, flow: f32) {
        let at = centre.wrapping_add_signed(self.shifts[usize::from(place)]);
        let at = select_unpredictable(flow > 0.0, at, 0);
        self.offset[at] = select_unpredictable(flow >= self.flow[at], point.offset, self.offset[at]);
        self.flow[at] = greater(self.flow[at], flow);
        self.surface[at] = lesser(self.surface[at], point.height);
        self.receiver[at] = gate.ways[usize::from(place)].receiver;
        self.flags[at] = STREAM | HANDED_DOWN | place << RING_SHIFT;
    }
}

impl Paths {
    /// Writes the streams to `fine`, whose corner and sides are even. All its other nodes get an infinite height.
    pub(super) fn lay(&mut self, streams: &Streams, gates: &Gates, parents: &Nodes, fine: &mut Nodes) {
        let area = fine.area;
        let first = [0, 1].map(|axis| (area.corner[axis] / 2 - streams.area.corner[axis]) as i32);
        // The index of a coarse node's centre, and whether all of its ring is in the area.
        let centre_of = |[column, row]: [i32; 2]| {
            let (column, row) = ((2 * (column - first[0])) as usize, (2 * (row - first[1])) as usize);
            let is_inside =
                (column.wrapping_sub(1) < area.width - 1) & (row.wrapping_sub(1) < area.height - 1);
            (row.wrapping_mul(area.width).wrapping_add(column), is_inside)
        };
        streams.numbers_in(area.parents(), &mut self.near);
        self.passages.clear();
        self.passages.resize(streams.nodes.len(), Passage::default());
        let Self { passages, near } = self;
        let mut planes = cleared(fine);
        let all_gates = Gates::all();
        let gate_of = |number: u32| &all_gates[usize::from(gates.numbers[number as usize])];

        for &number in &*near {
            let (node, gate) = (&streams.nodes[number as usize], gate_of(number));
            let next = streams.next(node);
            // A stream that falls towards a lake's bed meets the water at its shore, and builds no spit.
            let goal = if next.flags & LAKE == 0 {
                next.height
            } else {
                lesser(parents.ground[next.index as usize], next.height)
            };
            let [exit, entry] = points_of(node, next, goal, gate);
            let own = &mut passages[number as usize];
            own.exit = exit;
            // A stream starts at the exit of its source.
            own.exit_flow =
                greater(own.exit_flow, select_unpredictable(node.previous == number, node.flow, 0.0));

            let (centre, is_inside) = centre_of(next.place());
            if is_inside & (node.direction != SINK) {
                let next_gate = gate_of(node.next);
                planes.lay(centre, gate.entry, next_gate, entry, node.flow);
                let (way, passage) =
                    (next_gate.ways[usize::from(gate.entry)], &mut passages[node.next as usize]);
                let flow = select_unpredictable(next.previous == number, next.flow, node.flow);
                passage.centre_flow =
                    greater(passage.centre_flow, select_unpredictable(way.passes_centre, flow, 0.0));
                passage.exit_flow =
                    greater(passage.exit_flow, select_unpredictable(way.passes_exit, flow, 0.0));
            }
        }
        for &number in &*near {
            let (node, gate, own) =
                (&streams.nodes[number as usize], gate_of(number), &passages[number as usize]);
            let (centre, true) = centre_of(node.place()) else { continue };
            planes.lay(centre, gate.exit, gate, own.exit, own.exit_flow);
            if own.centre_flow > 0.0 {
                let point =
                    Point { height: node.height, offset: stored(node.offset.map(|offset| 2.0 * offset)) };
                planes.lay(centre, CENTRE, gate, point, own.centre_flow);
            }
        }
    }
}

fn cleared(fine: &mut Nodes) -> Planes<'_> {
    let len = fine.area.len();
    fine.surface.fill(f32::INFINITY);
    fine.flow.fill(0.0);
    fine.offset.fill([0; 2]);
    fine.receiver.fill(SINK);
    fine.flags.fill(0);
    Planes {
        surface: &mut fine.surface[..len],
        flow: &mut fine.flow[..len],
        offset: &mut fine.offset[..len],
        receiver: &mut fine.receiver[..len],
        flags: &mut fine.flags[..len],
        shifts: ring_shifts(fine.area.width),
    }
}

/// The exit and the entry of a step, whose height falls towards `goal`.
#[inline(always)]
fn points_of(node: &StreamNode, next: &StreamNode, goal: f32, gate: &Gate) -> [Point; 2] {
    let (start, end) =
        (node.offset.map(|cells| 2.0 * cells), node.ahead(next.offset).map(|cells| 2.0 * cells));
    let way = [end[0] - start[0], end[1] - start[1]];
    let per_square = 1.0 / (way[0] * way[0] + way[1] * way[1] + 1e-3);
    let point = |at: [f32; 2], [least, most]: [f32; 2]| {
        let away = [at[0] - start[0], at[1] - start[1]];
        let along = clamp((away[0] * way[0] + away[1] * way[1]) * per_square, least, most);
        Point {
            height: greater(mix(node.height, goal, along), next.height),
            offset: stored([along * way[0] - away[0], along * way[1] - away[1]]),
        }
    };
    [point(gate.points[0], EXIT_ALONG), point(gate.points[1], ENTRY_ALONG)]
}

/// An offset in fine cells, as a tile stores it.
#[inline(always)]
fn stored(offset: [f32; 2]) -> [i8; 2] {
    /// Adding this to a small number rounds it, and leaves it in the last bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    offset.map(|cells| {
        (clamp(cells, -GREATEST_FINE_OFFSET, GREATEST_FINE_OFFSET) * OFFSET_PARTS + ROUNDER).to_bits() as i8
    })
}
