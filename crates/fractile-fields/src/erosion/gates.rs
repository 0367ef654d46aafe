//! Choosing the fine nodes by which each coarse step leaves its node and reaches the next.
//!
//! A coarse node lies on a fine node with even coordinates, its *centre*. The eight fine nodes around that are its
//! *ring*, and a place in the ring is named by its direction. A coarse step from A to B has a *gate* of two fine
//! nodes: an *exit* at A, and an *entry* in the ring of B. Each lies on the straight line or to one side of it,
//! whichever is nearer to the stream's true course.
//!
//! ```text
//!                       . 2 B       A, m   the straight exit and entry
//!     1 2 .             1 m 4       1, 2   the exit and the entry on the left
//!     A m B             A 3 .       3, 4   those on the right
//!     3 4 .
//! ```
//!
//! Rings overlap, so each fine node has one *owner*. A coarse node owns its centre, and the middle `m` of each step that leads
//! to it. Any other node goes to the stream with the most flow that wants it. A step that is refused keeps to the straight line.
//!
//! Water that has come in by an entry stays on nodes of that owner until it leaves by the owner's gate. So no river is
//! ever drawn into another valley. Only a main donor may enter by a side, which keeps diagonal steps from crossing.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::streams::{StreamNode, Streams};
use crate::tiles::area::{SINK, STEPS, direction_of};

/// In place of a direction in the ring.
pub(super) const CENTRE: u8 = SINK;

/// The sides of a step are numbered from its right.
const STRAIGHT: u8 = 1;

/// The bits of a claim that hold the place of the node in the claimant's ring. The others hold its flow.
const PLACE_BITS: u32 = 15;

/// How water that is at one place of a ring reaches its gate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// The direction of its first step.
    pub(super) receiver: u8,
    /// Whether it passes the centre, and that is not the exit.
    pub(super) passes_centre: bool,
    pub(super) passes_exit: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    /// A place in the step's own ring.
    pub(super) exit: u8,
    /// A place in its receiver's ring.
    pub(super) entry: u8,
    /// The sides of the step that those lie on.
    sides: [u8; 2],
    /// The exit and the entry, measured from the step's own centre, in fine cells.
    pub(super) points: [[f32; 2]; 2],
    /// For each place in the ring, and for the centre.
    pub(super) ways: [Way; 9],
}

/// By direction, by the side of the exit, and by the side of the entry.
static GATES: LazyLock<Vec<Gate>> =
    LazyLock::new(|| (0..81).map(|number| Gate::new(number / 9, number / 3 % 3, number % 3)).collect());

fn gate_number(direction: u8, exit_side: u8, entry_side: u8) -> u8 {
    9 * direction + 3 * exit_side + entry_side
}

impl Gate {
    fn new(direction: u8, exit_side: u8, entry_side: u8) -> Self {
        let place = |place: u8| STEPS[usize::from(place)];
        let turn = if direction & 1 == 0 { 2 } else { 1 };
        let exit = [(direction + 8 - turn) & 7, CENTRE, (direction + turn) & 7][usize::from(exit_side)];
        let entry = (direction + 5 - entry_side) & 7;
        let (exit, entry) = if direction == SINK { (CENTRE, CENTRE) } else { (exit, entry) };
        let goal = [0, 1].map(|axis| 2 * place(direction)[axis] + place(entry)[axis]);
        let step_to = |from: [i32; 2], to: [i32; 2]| {
            let step = [to[0] - from[0], to[1] - from[1]];
            (step[0].abs() <= 1 && step[1].abs() <= 1).then(|| direction_of(step))
        };
        // An entry that does not touch the exit gives way to the straight one, which always does.
        if step_to(place(exit), goal).is_none() {
            return Self::new(direction, exit_side, STRAIGHT);
        }
        // Water takes the shortest way: straight to the entry, or else by the exit, or else by the centre.
        let ways = std::array::from_fn(|from| {
            let (to_entry, to_exit) = (step_to(STEPS[from], goal), step_to(STEPS[from], place(exit)));
            let passes_centre = to_entry.or(to_exit).is_none();
            let skips_exit = if passes_centre { step_to([0, 0], goal) } else { to_entry }.is_some();
            Way {
                receiver: to_entry.or(to_exit).unwrap_or(from as u8 ^ 4),
                passes_centre,
                passes_exit: !skips_exit || from == usize::from(exit) || direction == SINK,
            }
        });
        Self {
            exit,
            entry,
            sides: [exit_side, entry_side],
            points: [place(exit), goal].map(|point| point.map(|cells| cells as f32)),
            ways,
        }
    }
}

/// For each place in a ring, how far its index lies from that of the centre, in a plane of this width.
pub(super) fn ring_shifts(width: usize) -> [isize; 9] {
    STEPS.map(|[east, north]| north as isize * width as isize + east as isize)
}

/// The gate that a step would like.
#[derive(Clone, Copy, Debug)]
struct Wish {
    /// Those of its exit, its entry and its middle among the claims.
    indices: [u32; 3],
    /// Those of its exit and its entry, as in a [`Gate`].
    places: [u8; 2],
    sides: [u8; 2],
    direction: u8,
}

#[derive(Debug, Default)]
pub(super) struct Gates {
    /// For each fine node, the strongest claim on it. All are 0 between two uses.
    claims: Vec<u32>,
    wishes: Vec<Wish>,
    /// For each stream node, the number of its gate.
    pub(super) numbers: Vec<u8>,
}

impl Gates {
    /// Every gate, by its number.
    pub(super) fn all() -> &'static [Gate] {
        &GATES
    }

    /// Only the nodes of `near` get a gate, and the outer two rings of those may get a wrong one.
    pub(super) fn choose(&mut self, streams: &Streams, near: &[u32]) {
        let Self { claims, wishes, numbers } = self;
        let (gates, width) = (Self::all(), 2 * streams.area.width + 1);
        let shifts = ring_shifts(width);
        claims.resize(width * (2 * streams.area.height + 1), 0);
        let claims = &mut claims[..];

        wishes.clear();
        wishes.extend(near.iter().map(|&number| {
            let node = &streams.nodes[number as usize];
            let [exit_side, entry_side] = wanted_sides(streams, number, node);
            let gate = &gates[usize::from(gate_number(node.direction, exit_side, entry_side))];
            let centre = (2 * node.place[1] as usize + 1) * width + 2 * node.place[0] as usize + 1;
            let at = |steps: isize, place: u8| {
                centre.wrapping_add_signed(
                    steps * shifts[usize::from(node.direction)] + shifts[usize::from(place)],
                )
            };
            let indices = [at(0, gate.exit), at(2, gate.entry), at(1, CENTRE)];
            let flow = node.flow.to_bits() & !PLACE_BITS;
            let own = [
                flow | u32::from(gate.exit),
                flow | u32::from(gate.entry),
                !PLACE_BITS | u32::from(node.direction ^ 4),
            ];
            indices.into_iter().zip(own).for_each(|(index, claim)| claims[index] = claims[index].max(claim));
            Wish {
                indices: indices.map(|index| index as u32),
                places: [gate.exit, gate.entry],
                sides: gate.sides,
                direction: node.direction,
            }
        }));
        numbers.resize(streams.nodes.len(), 0);
        for (&number, wish) in near.iter().zip(&*wishes) {
            let granted = |end: usize| {
                let is_owned = claims[wish.indices[end] as usize] & PLACE_BITS == wish.places[end].into();
                select_unpredictable(is_owned, wish.sides[end], STRAIGHT)
            };
            numbers[number as usize] = gate_number(wish.direction, granted(0), granted(1));
        }
        wishes.iter().flat_map(|wish| wish.indices).for_each(|index| claims[index as usize] = 0);
    }
}

/// The sides that are nearest to the stream's course, where it passes its node and halfway along its step.
#[inline(always)]
fn wanted_sides(streams: &Streams, number: u32, node: &StreamNode) -> [u8; 2] {
    let next = streams.next(node);
    // For both kinds of step, a side lies at 0.5 by this measure.
    let leftwards = |offset: [f32; 2]| node.step[0] * offset[1] - node.step[1] * offset[0];
    let side = |leftwards: f32| u8::from(leftwards > 0.25) + u8::from(leftwards >= -0.25);
    let (start, end) = (leftwards(node.offset), leftwards(next.offset));
    [side(start), select_unpredictable(next.previous == number, side(0.5 * (start + end)), STRAIGHT)]
}
