//! Douglas-Peucker simplification that keeps the map's topology.
//!
//! A stretch of an arc gives way to a straight line only if no other point that is still on the map
//! lies between the two, or on the line. Then no border crosses or touches another, and no island
//! changes sides, because any segment that met the new line would have an end in there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arcs::Arc;
use super::{OUTSIDE, PARTS, Vertex, bounding_box, distance_to_segment, turn};

/// The side of the squares that points are filed under.
const BUCKET: i32 = 16 * PARTS;

/// Thins every arc but those along the view's edge. No point ends up more than `tolerance` from its arc.
pub(super) fn thin(arcs: &mut [Arc], tolerance: f64) {
    let mut map = Map::new(arcs);
    for (index, arc) in arcs.iter_mut().enumerate().filter(|(_, arc)| arc.sides[0] != OUTSIDE) {
        let points = &arc.points;
        let (mut kept, mut pending) = (vec![points[0]], vec![(0, points.len() - 1)]);
        while let Some((first, last)) = pending.pop() {
            let offset =
                |at: usize| distance_to_segment(points[at].map(f64::from), points[first], points[last]);
            let farthest = (first + 1..last).map(|at| (offset(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
            match farthest {
                Some((offset, at))
                    if offset > tolerance || !map.shortcut(index, first, &points[first..=last]) =>
                {
                    pending.extend([(at, last), (first, at)]);
                }
                _ => kept.push(points[last]),
            }
        }
        arc.points = kept;
    }
}

/// The points that are still on the map.
struct Map {
    /// Each with its arc, and its place in that arc before thinning.
    buckets: FxHashMap<[i32; 2], Vec<(Vertex, u32, u32)>>,
    /// Each segment that is a whole arc, or has been made here. Only those can be made twice.
    chords: FxHashSet<[Vertex; 2]>,
}

fn bucket(point: Vertex) -> [i32; 2] {
    point.map(|along| along.div_euclid(BUCKET))
}

fn chord(a: Vertex, b: Vertex) -> [Vertex; 2] {
    [a.min(b), a.max(b)]
}

impl Map {
    fn new(arcs: &[Arc]) -> Self {
        let mut map = Self { buckets: FxHashMap::default(), chords: FxHashSet::default() };
        for (arc, index) in arcs.iter().zip(0..) {
            arc.points.iter().zip(0..).for_each(|(&point, at)| {
                map.buckets.entry(bucket(point)).or_default().push((point, index, at));
            });
            // A loop can also be cut across by the twin of its first or last segment.
            let last = arc.points.len() - 1;
            map.chords.extend([0, last - 1].map(|at| chord(arc.points[at], arc.points[at + 1])));
        }
        map
    }

    /// Replaces `stretch`, which starts at point `first` of `arc`, by a straight line if that is safe.
    fn shortcut(&mut self, arc: usize, first: usize, stretch: &[Vertex]) -> bool {
        let (start, end) = (stretch[0], stretch[stretch.len() - 1]);
        let own = |&(_, other, at): &(Vertex, u32, u32)| {
            other as usize == arc && (first + 1..first + stretch.len() - 1).contains(&(at as usize))
        };
        let [low, high] = bounding_box(stretch);
        let (from, to) = (bucket(low), bucket(high));
        let nearby = (from[1]..=to[1]).flat_map(|row| (from[0]..=to[0]).map(move |column| [column, row]));
        let mut others = nearby
            .filter_map(|key| self.buckets.get(&key))
            .flatten()
            .filter(|entry| !own(entry))
            .map(|entry| entry.0);

        // The loop lies between its farthest points on either side of the line, which spares most tests.
        let (right, left) = stretch
            .iter()
            .map(|&point| turn(start, end, point))
            .fold((0, 0), |(low, high), side| (side.min(low), side.max(high)));
        let blocks = |point: Vertex| {
            let boxed = (0..2).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
            boxed
                && point != start
                && point != end
                && (right..=left).contains(&turn(start, end, point))
                && encloses(stretch, point)
        };
        if start == end || self.chords.contains(&chord(start, end)) || others.any(blocks) {
            return false;
        }
        self.chords.insert(chord(start, end));
        let mut touched: Vec<_> = stretch.iter().copied().map(bucket).collect();
        touched.dedup();
        touched.into_iter().for_each(|key| self.buckets.entry(key).or_default().retain(|entry| !own(entry)));
        true
    }
}

/// Whether `stretch`, closed by a straight line, winds around `point` or has it on that line.
fn encloses(stretch: &[Vertex], point: Vertex) -> bool {
    let (start, end) = (stretch[0], stretch[stretch.len() - 1]);
    if turn(start, end, point) == 0 && (start.min(end)..=start.max(end)).contains(&point) {
        return true;
    }
    let winding = |a: Vertex, b: Vertex| match (a[1] <= point[1], b[1] <= point[1]) {
        (true, false) => i32::from(turn(a, b, point) > 0),
        (false, true) => -i32::from(turn(a, b, point) < 0),
        _ => 0,
    };
    stretch.windows(2).map(|pair| winding(pair[0], pair[1])).sum::<i32>() + winding(end, start) != 0
}
