//! Stringing arcs into each region's outlines and holes.

use std::collections::BTreeMap;

use fractile_fields::NO_REGION;
use rustc_hash::FxHashMap;

use super::arcs::Arcs;
use super::trace::Borders;
use super::{Vertex, turn};

/// One region's polygons, largest first. Each is its outline followed by its holes.
pub(super) struct Shape {
    pub(super) id: i64,
    pub(super) twice_area: i64,
    pub(super) polygons: Vec<Vec<Vec<Vertex>>>,
}

/// A closed line with its region on the left: anticlockwise for an outline, clockwise for a hole.
struct Ring {
    id: i64,
    points: Vec<Vertex>,
    twice_area: i64,
}

pub(super) fn assemble(arcs: &Arcs, borders: &Borders) -> Vec<Shape> {
    let (rings, ring_beside) = string(arcs);

    // A run of one region's samples along a row lies in one polygon, so the rings at its two ends do
    // too. Going west to east, each hole is met first at the east end of a run.
    let mut outline_of: Vec<Option<usize>> =
        rings.iter().zip(0..).map(|(ring, index)| (ring.twice_area > 0).then_some(index)).collect();
    let mut current = None;
    for (crossing, &arc) in
        borders.crossings.iter().zip(&arcs.of_crossing).filter(|(crossing, _)| crossing.in_row)
    {
        let [west, east] = crossing
            .ids
            .map(|id| ring_beside[arc as usize][usize::from(id == arcs.arcs[arc as usize].sides[1])]);
        if let Some(west) = west {
            outline_of[west] = outline_of[west].or(current);
        }
        current = east.and_then(|east| outline_of[east]);
    }

    let mut polygons: BTreeMap<(i64, usize), Vec<Ring>> = BTreeMap::new();
    for (ring, outline) in rings.into_iter().zip(outline_of) {
        polygons.entry((ring.id, outline.expect("every hole ends a run"))).or_default().push(ring);
    }
    let area = |polygon: &[Ring]| polygon.iter().map(|ring| ring.twice_area).sum::<i64>();
    let mut polygons: Vec<Vec<Ring>> = polygons.into_values().collect();
    polygons.sort_by_cached_key(|polygon| (polygon[0].id, -area(polygon)));

    let mut shapes: Vec<Shape> = Vec::new();
    for mut polygon in polygons {
        let id = polygon[0].id;
        if shapes.last().is_none_or(|shape| shape.id != id) {
            shapes.push(Shape { id, twice_area: 0, polygons: Vec::new() });
        }
        let last = shapes.len() - 1;
        shapes[last].twice_area += area(&polygon);
        polygon.sort_by_key(|ring| ring.twice_area < 0);
        shapes[last].polygons.push(polygon.into_iter().map(|ring| ring.points).collect());
    }
    shapes
}

/// The rings, and the ring on the left and on the right of each arc.
fn string(Arcs { arcs, .. }: &Arcs) -> (Vec<Ring>, Vec<[Option<usize>; 2]>) {
    let sides = || {
        (0..arcs.len())
            .flat_map(|arc| [(arc, 0), (arc, 1)])
            .filter(|&(arc, side)| arcs[arc].sides[side] > NO_REGION)
    };
    // The region on an arc's right walks it backwards. No region leaves a junction twice.
    let leaving: FxHashMap<(i64, u32), (usize, usize)> = sides()
        .filter_map(|(arc, side)| Some(((arcs[arc].sides[side], arcs[arc].ends?[side]), (arc, side))))
        .collect();

    let (mut rings, mut ring_beside) = (Vec::new(), vec![[None; 2]; arcs.len()]);
    for (mut arc, mut side) in sides() {
        let (id, mut points) = (arcs[arc].sides[side], Vec::new());
        while ring_beside[arc][side].is_none() {
            ring_beside[arc][side] = Some(rings.len());
            points.pop();
            let start = points.len();
            points.extend(&arcs[arc].points);
            if side == 1 {
                points[start..].reverse();
            }
            (arc, side) = arcs[arc].ends.map_or((arc, side), |ends| leaving[&(id, ends[1 - side])]);
        }
        if let Some(&first) = points.first() {
            let twice_area = points.windows(2).map(|pair| turn(first, pair[0], pair[1])).sum();
            rings.push(Ring { id, points, twice_area });
        }
    }
    (rings, ring_beside)
}
