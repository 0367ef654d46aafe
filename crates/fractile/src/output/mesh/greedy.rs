//! Simplifies a height grid by greedy insertion into a Delaunay triangulation (Garland and Heckbert 1995).
//!
//! Each side's vertices are chosen from that side's heights alone, so a neighbouring tile chooses the
//! same. Coordinates are whole columns and rows, which makes every geometric test exact.

use std::collections::BinaryHeap;

/// A column and a row.
type Cell = [i64; 2];

/// The twin of a half-edge on the grid's edge.
const OUTSIDE: u32 = u32::MAX;

/// The samples to keep, as rising indices into the grid, and triangles of indices into those.
/// If `should_stop` says so, it ends early with a mesh that is too coarse.
pub(super) fn simplify(
    height: &impl Fn(usize, usize) -> f32,
    [columns, rows]: [usize; 2],
    max_error: f64,
    should_stop: &dyn Fn() -> bool,
) -> (Vec<u32>, Vec<[u32; 3]>) {
    let height = |[column, row]: Cell| f64::from(height(column as usize, row as usize));
    let mut mesh = Triangulation::new([columns as i64 - 1, rows as i64 - 1]);
    // Positive numbers sort as their bits do.
    let mut queue: BinaryHeap<(u32, u32)> = BinaryHeap::new();
    let mut pending: Vec<Option<(u32, u32)>> = Vec::new();
    while !should_stop() {
        let mut changed = std::mem::take(&mut mesh.changed);
        changed.sort_unstable();
        changed.dedup();
        pending.resize(mesh.corners.len() / 3, None);
        for triangle in changed {
            let worst = mesh.worst_sample(triangle, &height, max_error);
            let entry = worst.map(|(urgency, cell)| ((urgency as f32).to_bits(), mesh.sample(cell)));
            pending[triangle as usize] = entry;
            queue.extend(entry.map(|(urgency, _)| (urgency, triangle)));
        }
        let mut entries = std::iter::from_fn(|| queue.pop());
        let next = entries.find_map(|(urgency, triangle)| {
            pending[triangle as usize]
                .filter(|&(current, _)| current == urgency)
                .map(|(_, sample)| (triangle, sample))
        });
        let Some((triangle, sample)) = next else { break };
        mesh.insert(triangle, sample);
    }

    let mut vertex_of = vec![OUTSIDE; columns * rows];
    mesh.corners.iter().for_each(|&sample| vertex_of[sample as usize] = 0);
    let samples: Vec<u32> =
        (0..).zip(&vertex_of).filter(|&(_, &mark)| mark == 0).map(|(sample, _)| sample).collect();
    (0..).zip(&samples).for_each(|(vertex, &sample)| vertex_of[sample as usize] = vertex);
    // Rows run south, which mirrors the winding.
    let turned = |&[a, b, c]: &[u32; 3]| [a, c, b].map(|sample| vertex_of[sample as usize]);
    (samples, mesh.corners.as_chunks().0.iter().map(turned).collect())
}

/// Twice the signed area of a triangle.
fn area(a: Cell, b: Cell, c: Cell) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// Whether `point` is strictly inside the circle through a triangle of positive area.
fn is_in_circle(triangle: [Cell; 3], point: Cell) -> bool {
    let lifted = |index: usize| {
        let [here, next, last] = [0, 1, 2].map(|turn| triangle[(index + turn) % 3]);
        i128::from((here[0] - point[0]).pow(2) + (here[1] - point[1]).pow(2))
            * i128::from(area(point, next, last))
    };
    lifted(0) + lifted(1) + lifted(2) > 0
}

/// Where to halve a stretch of the grid's edge, if a straight line misses one of its samples.
fn split_of_side(ends: [Cell; 2], height: &impl Fn(Cell) -> f64, max_error: f64) -> Option<Cell> {
    // The tile across the edge walks it the other way, and must do the same arithmetic.
    let (from, to) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    let length = (to[0] - from[0]) + (to[1] - from[1]);
    let cell = |along: i64| [0, 1].map(|axis| from[axis] + along * (to[axis] - from[axis]).signum());
    let (start, rise) = (height(from), height(to) - height(from));
    let misses =
        |along: i64| (start + rise * along as f64 / length as f64 - height(cell(along))).abs() > max_error;
    (1..length).any(misses).then(|| cell(length / 2))
}

/// Half-edge `3 * t + i` of triangle `t` runs from its corner `i` to the next.
struct Triangulation {
    /// The last column and row.
    last: Cell,
    /// The sample that each half-edge starts at.
    corners: Vec<u32>,
    twins: Vec<u32>,
    /// Triangles whose error is not yet known.
    changed: Vec<u32>,
}

fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

impl Triangulation {
    fn new(last: Cell) -> Self {
        let mut mesh = Self { last, corners: Vec::new(), twins: Vec::new(), changed: Vec::new() };
        let [a, b, c, d] = [[0, 0], [last[0], 0], last, [0, last[1]]].map(|cell| mesh.sample(cell));
        mesh.set(0, [a, b, c], [OUTSIDE; 3]);
        mesh.set(1, [a, c, d], [2, OUTSIDE, OUTSIDE]);
        mesh
    }

    fn sample(&self, [column, row]: Cell) -> u32 {
        (row * (self.last[0] + 1) + column) as u32
    }

    fn cell(&self, sample: u32) -> Cell {
        let columns = self.last[0] as u32 + 1;
        [sample % columns, sample / columns].map(i64::from)
    }

    fn start(&self, edge: u32) -> Cell {
        self.cell(self.corners[edge as usize])
    }

    /// Writes a triangle, which may be the next new one, and links its neighbours back to it.
    fn set(&mut self, triangle: u32, corners: [u32; 3], twins: [u32; 3]) {
        let first = 3 * triangle as usize;
        self.corners.resize(self.corners.len().max(first + 3), 0);
        self.twins.resize(self.corners.len(), OUTSIDE);
        self.corners[first..][..3].copy_from_slice(&corners);
        self.twins[first..][..3].copy_from_slice(&twins);
        for (edge, twin) in (3 * triangle..).zip(twins).filter(|&(_, twin)| twin != OUTSIDE) {
            self.twins[twin as usize] = edge;
        }
        self.changed.push(triangle);
    }

    /// The sample of a triangle that most needs to become a vertex, if one does, and how urgently.
    fn worst_sample(
        &self,
        triangle: u32,
        height: &impl Fn(Cell) -> f64,
        max_error: f64,
    ) -> Option<(f64, Cell)> {
        let corners = [0, 1, 2].map(|corner| self.start(3 * triangle + corner));
        let sides = [0, 1, 2].map(|side| [corners[side], corners[(side + 1) % 3]]);
        let outer = (3 * triangle as usize..).zip(sides).filter(|&(edge, _)| self.twins[edge] == OUTSIDE);
        if let Some(cell) = outer.filter_map(|(_, ends)| split_of_side(ends, height, max_error)).next() {
            return Some((f64::INFINITY, cell));
        }

        // The area between a side and a sample is the weight of the opposite corner.
        let whole = area(corners[0], corners[1], corners[2]) as f64;
        let (heights, allowed) = ([2, 0, 1].map(|corner| height(corners[corner])), max_error * whole);
        let rises = sides.map(|[from, to]| from[1] - to[1]);
        let rows = corners.map(|[_, row]| row);
        let (top, bottom) = (rows[0].min(rows[1]).min(rows[2]), rows[0].max(rows[1]).max(rows[2]));
        let mut worst = (0.0, None);
        for row in top.max(1)..=bottom.min(self.last[1] - 1) {
            let at_west = sides.map(|[from, to]| area(from, to, [0, row]));
            let (mut first, mut last) = (1, self.last[0] - 1);
            for (weight, rise) in at_west.into_iter().zip(rises) {
                match rise {
                    1.. => first = first.max(-weight.div_euclid(rise)),
                    ..0 => last = last.min(weight.div_euclid(-rise)),
                    0 => {}
                }
            }
            for column in first..=last {
                let (here, weights) =
                    (height([column, row]), [0, 1, 2].map(|i| (at_west[i] + rises[i] * column) as f64));
                let error = (0..3).map(|i| weights[i] * (heights[i] - here)).sum::<f64>().abs();
                if error > allowed {
                    // Favouring samples far from the corners keeps a cliff from being nibbled one sample at a time.
                    let urgency = error * (1.5 * whole - weights[0].max(weights[1]).max(weights[2]));
                    if urgency > worst.0 {
                        worst = (urgency, Some([column, row]));
                    }
                }
            }
        }
        Some((worst.0 / (whole * whole), worst.1?))
    }

    /// Makes a vertex of a sample that is inside a triangle, or on one of its sides.
    fn insert(&mut self, triangle: u32, sample: u32) {
        let (cell, first) = (self.cell(sample), 3 * triangle);
        let under =
            (first..first + 3).find(|&edge| area(self.start(edge), self.start(next(edge)), cell) == 0);
        // The half-edges around the hole that the new vertex fills with a fan, in order.
        let mut rim =
            under.map_or(vec![first, first + 1, first + 2], |edge| vec![next(edge), next(next(edge))]);
        let mut free = vec![triangle];
        let across = under.map(|edge| self.twins[edge as usize]);
        if let Some(twin) = across.filter(|&twin| twin != OUTSIDE) {
            rim.extend([next(twin), next(next(twin))]);
            free.push(twin / 3);
        }
        let describe = |edge: u32| {
            (self.corners[edge as usize], self.corners[next(edge) as usize], self.twins[edge as usize])
        };
        let rim: Vec<_> = rim.into_iter().map(describe).collect();
        let count = self.corners.len() as u32 / 3;
        let fan: Vec<u32> = free.into_iter().chain(count..).take(rim.len()).collect();
        for (index, &(from, to, twin)) in rim.iter().enumerate() {
            let is_last = index + 1 == fan.len() && across != Some(OUTSIDE);
            let after = if is_last { 3 * fan[0] + 2 } else { OUTSIDE };
            let before = if index > 0 { 3 * fan[index - 1] + 1 } else { OUTSIDE };
            self.set(fan[index], [from, to, sample], [twin, after, before]);
        }
        self.restore_delaunay(fan);
    }

    /// Flips side 0 of each triangle, whose corner 2 is the new vertex, while its circle is not empty.
    ///
    /// ```text
    ///        new                 new
    ///       /   \               / | \
    ///      a --- b     to      a  |  b
    ///       \   /               \ | /
    ///        far                 far
    /// ```
    fn restore_delaunay(&mut self, mut suspects: Vec<u32>) {
        while let Some(near) = suspects.pop() {
            let twin = self.twins[3 * near as usize];
            if twin == OUTSIDE {
                continue;
            }
            let edges = [3 * near, 3 * near + 1, 3 * near + 2, next(twin), next(next(twin))];
            let [a, b, new, _, far] = edges.map(|edge| self.corners[edge as usize]);
            if is_in_circle([a, b, new].map(|sample| self.cell(sample)), self.cell(far)) {
                let [_, b_to_new, new_to_a, a_to_far, far_to_b] = edges.map(|edge| self.twins[edge as usize]);
                self.set(near, [a, far, new], [a_to_far, OUTSIDE, new_to_a]);
                self.set(twin / 3, [far, b, new], [far_to_b, b_to_new, 3 * near + 1]);
                suspects.extend([near, twin / 3]);
            }
        }
    }
}
