//! The triangles of marching cubes (Lorensen and Cline 1987), worked out from one rule so that
//! neighbouring cubes always agree.
//!
//! Bit `n` of a corner's number is its place along axis `n`. On each face, every run of outside corners
//! is cut off by a segment of its own, so inside corners that are diagonally opposite stay joined.
//! The segments link into loops, and each loop is filled.

use std::sync::LazyLock;

/// An edge of a cube: the corner that it starts from, and the axis that it runs along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) corner: u8,
    pub(super) axis: u8,
}

/// The triangles for each set of inside corners, counter-clockwise from outside the solid.
pub(super) static TRIANGLES: LazyLock<[Vec<[Edge; 3]>; 256]> = LazyLock::new(|| {
    std::array::from_fn(|inside| {
        loops(inside as u8).iter().flat_map(|ring| fill(ring).expect("every loop can be filled")).collect()
    })
});

impl Edge {
    fn between(a: u8, b: u8) -> Self {
        Self { corner: a.min(b), axis: (a ^ b).ilog2() as u8 }
    }

    fn shares_a_face_with(self, other: Self) -> bool {
        !(self.corner ^ other.corner) & !(1 << self.axis) & !(1 << other.axis) & 7 != 0
    }
}

fn loops(inside: u8) -> Vec<Vec<Edge>> {
    let mut segments = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        // Counter-clockwise from outside the cube.
        let [first, second] = [1 + (1 - side), 1 + side].map(|turn| 1 << ((axis + turn) % 3));
        let face = [0, first, first | second, second].map(|corner| corner | side << axis);
        let is_inside = |at: usize| inside >> face[at % 4] & 1 == 1;
        let edge = |at: usize| Edge::between(face[at % 4], face[(at + 1) % 4]);
        for leaves in (0..4).filter(|&at| is_inside(at) && !is_inside(at + 1)) {
            let returns = (leaves + 1..).find(|&at| is_inside(at + 1)).unwrap_or(leaves);
            segments.push((edge(returns), edge(leaves)));
        }
    }
    let mut loops = Vec::new();
    while let Some((start, mut next)) = segments.pop() {
        let mut ring = vec![start];
        while let Some(index) = segments.iter().position(|&(from, _)| from == next) {
            ring.push(next);
            next = segments.swap_remove(index).1;
        }
        loops.push(ring);
    }
    loops
}

/// Triangles that fill a loop with no diagonal in a face of the cube. The neighbouring cube could
/// have the same one, and four triangles would then meet there.
fn fill(ring: &[Edge]) -> Option<Vec<[Edge; 3]>> {
    let last = ring.len() - 1;
    if last < 2 {
        return Some(Vec::new());
    }
    let may_join = |from: usize, to: usize| to - from == 1 || !ring[from].shares_a_face_with(ring[to]);
    (1..last).filter(|&apex| may_join(0, apex) && may_join(apex, last)).find_map(|apex| {
        Some([fill(&ring[..=apex])?, vec![[ring[0], ring[apex], ring[last]]], fill(&ring[apex..])?].concat())
    })
}
