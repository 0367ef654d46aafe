//! Borders as arcs: each runs between two regions, from junction to junction or round in a loop.

use super::trace::{Borders, Next};
use super::{Vertex, distance_to_segment, turn};

pub(super) struct Arc {
    /// The ids on its left and on its right. The left is the lower.
    pub(super) sides: [i64; 2],
    /// The junctions that it starts and ends at, unless it is a loop with none.
    pub(super) ends: Option<[u32; 2]>,
    /// A loop's last point is its first.
    pub(super) points: Vec<Vertex>,
}

impl Arc {
    pub(super) fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| distance_to_segment(pair[0].map(f64::from), pair[1], pair[1])).sum()
    }

    /// Adds a point, and drops the last if it says nothing: repeated, or on the way to this one.
    fn extend(&mut self, point: Vertex) {
        match self.points[..] {
            [.., last] if last == point => return,
            [.., before, last] if turn(before, last, point) == 0 => drop(self.points.pop()),
            _ => {}
        }
        self.points.push(point);
    }
}

pub(super) struct Arcs {
    pub(super) arcs: Vec<Arc>,
    /// The arc that each crossing is part of.
    pub(super) of_crossing: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

pub(super) fn join(borders: &Borders) -> Arcs {
    let mut joined = Arcs { arcs: Vec::new(), of_crossing: vec![UNSEEN; borders.crossings.len()] };
    for &(junction, crossing) in &borders.departures {
        joined.follow(borders, Some(junction), crossing);
    }
    for crossing in 0..borders.crossings.len() {
        if joined.of_crossing[crossing] == UNSEEN {
            joined.follow(borders, None, crossing as u32);
        }
    }
    joined
}

impl Arcs {
    fn follow(&mut self, borders: &Borders, start: Option<u32>, first: u32) {
        let [a, b] = borders.crossings[first as usize].ids;
        let points = start.map(|junction| borders.junctions[junction as usize]).into_iter().collect();
        let (mut arc, mut current) = (Arc { sides: [a.min(b), a.max(b)], ends: None, points }, first);
        let last = loop {
            let crossing = &borders.crossings[current as usize];
            self.of_crossing[current as usize] = self.arcs.len() as u32;
            arc.extend(crossing.at);
            match crossing.next {
                Next::Crossing(next) if next == first => break arc.points[0],
                Next::Crossing(next) => current = next,
                Next::Junction(end) => {
                    arc.ends = start.map(|start| [start, end]);
                    break borders.junctions[end as usize];
                }
            }
        };
        arc.extend(last);
        self.arcs.push(arc);
    }
}
