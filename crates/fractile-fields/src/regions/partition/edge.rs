//! The distance to a partition's border.
//!
//! A search takes the nearest node of the border's quadtree first, so its cost follows the depth and not
//! the length of the border. Samples search in packets, and a group of packets shares the way down
//! to the nodes of its own size. Lengths here are in finest cells.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::border_index::{Border, BorderIndex, Contents};
use super::packet::{PACKET, PACKET_SIDE, Packet};
use crate::regions::list::Closest;
use crate::regions::tile::Tile;
use crate::simd::F64s;

/// On a grid, a group is a square of this side.
const GROUP_SIDE: usize = 16;
const GROUP: usize = GROUP_SIDE * GROUP_SIDE;

/// The memory that a thread uses again for each request.
#[derive(Debug, Default)]
struct SearchBuffers {
    index: BorderIndex,
    /// The nodes that a search starts from.
    starts: Vec<usize>,
    pending: Vec<usize>,
    /// The nodes to visit, each with the square of its distance. The nearest comes last.
    queue: Vec<(f64, usize)>,
}

thread_local! {
    static BUFFERS: RefCell<SearchBuffers> = RefCell::default();
}

/// Writes the distance from each sample to the border, or `reach` if that is less.
pub(super) fn measure(border: Border<'_>, reach: f64, tile: Tile<'_>, plane: &mut [f64]) {
    let stack = border.stack;
    // A lattice region lies within 2√2 cells of its site, so a border is never farther than that.
    let farthest =
        if stack.first_layer() == stack.level { 3.0 * stack.cell_width(stack.level) } else { f64::INFINITY };
    let limit = (reach / stack.layers[stack.depth].rulers[0].size).min(farthest);
    BUFFERS.with_borrow_mut(|buffers| {
        let mut search = BorderSearch { border, reach, limit, buffers };
        let mut group = Group { at: [[0.0; GROUP]; 2], indices: [0; GROUP], count: 0 };
        for piece in tile.pieces(4 * GROUP_SIDE).flat_map(|block| block.pieces(GROUP_SIDE)) {
            group.gather(&piece);
            dispatch!(simd => search.group(simd, &group, plane));
        }
        buffers.index.clear();
    });
}

struct BorderSearch<'a> {
    border: Border<'a>,
    /// The greatest distance that is written, in world units.
    reach: f64,
    /// No search goes farther than this.
    limit: f64,
    buffers: &'a mut SearchBuffers,
}

/// Samples, packet by packet, and their places in the output. The last is repeated to fill a packet.
struct Group {
    at: [[f64; GROUP]; 2],
    indices: [usize; GROUP],
    count: usize,
}

impl Group {
    fn gather(&mut self, tile: &Tile<'_>) {
        let (columns, rows, mut count) = (tile.columns(), tile.rows(), 0);
        let width = if rows == 1 { GROUP } else { PACKET_SIDE };
        for top in (0..rows).step_by(PACKET_SIDE) {
            for left in (0..columns).step_by(width) {
                for row in top..rows.min(top + PACKET_SIDE) {
                    for column in left..columns.min(left + width) {
                        [self.at[0][count], self.at[1][count]] = tile.position(column, row);
                        self.indices[count] = tile.index(column, row);
                        count += 1;
                    }
                }
            }
        }
        self.count = count;
        for axis in &mut self.at {
            let last = axis[count - 1];
            axis[count..count.next_multiple_of(PACKET)].fill(last);
        }
    }
}

impl BorderSearch<'_> {
    #[inline(always)]
    fn group<S: Simd>(&mut self, simd: S, group: &Group, plane: &mut [f64]) {
        let (rulers, count) =
            (self.border.stack.layers[self.border.stack.depth].rulers, group.count.next_multiple_of(PACKET));
        let mut cells = [[0.0; GROUP]; 2];
        for axis in 0..2 {
            for (at, out) in group.at[axis][..count]
                .chunks_exact(F64s::<S>::LEN)
                .zip(cells[axis].chunks_exact_mut(F64s::<S>::LEN))
            {
                let (measured, _, valid) = rulers[axis].measure(simd, F64s::<S>::from_slice(simd, at));
                valid.select(measured, F64s::<S>::splat(simd, f64::NAN)).store_slice(out);
            }
        }
        let [x, y] = [&cells[0][..count], &cells[1][..count]];
        let mut shared = count > PACKET
            && self.close_box(simd, x, y).is_some_and(
                #[inline(always)]
                |bounds| self.find_starts(simd, bounds),
            );
        let mut start = 0;
        while start < group.count {
            shared &= !self.buffers.index.clear_if_full();
            let mut packet = Packet::at([x[start], y[start]], self.limit);
            let (mut lanes, whole) = (1, start..start + PACKET);
            let mut bounds =
                Some([x[start], y[start], x[start], y[start]]).filter(|_| !(x[start] + y[start]).is_nan());
            if start % PACKET == 0 {
                let close =
                    if shared { bounds } else { self.close_box(simd, &x[whole.clone()], &y[whole.clone()]) };
                if close.is_some() {
                    (lanes, bounds) = (PACKET.min(group.count - start), close);
                    packet.at[0].copy_from_slice(&x[whole.clone()]);
                    packet.at[1].copy_from_slice(&y[whole]);
                }
            }
            if let Some(bounds) = bounds {
                if !shared {
                    self.buffers.index.roots_near(
                        self.border.stack,
                        bounds,
                        self.limit,
                        &mut self.buffers.starts,
                    );
                }
                self.search(simd, &mut packet);
                let distances = packet.distances(simd, self.limit, rulers[0].size, self.reach);
                group.indices[start..start + lanes]
                    .iter()
                    .zip(distances)
                    .for_each(|(&index, distance)| plane[index] = distance);
            } else {
                // A list owns the points past the last cell too.
                let owned = self.border.stack.list.is_some()
                    && Closest::can_reach([group.at[0][start], group.at[1][start]]);
                plane[group.indices[start]] = if owned { self.reach } else { f64::NAN };
            }
            start += lanes;
        }
    }

    /// The box around some whole packets, if they all have cells and are close enough to share work.
    #[inline(always)]
    fn close_box<S: Simd>(&self, simd: S, x: &[f64], y: &[f64]) -> Option<[f64; 4]> {
        let ([x0, x1], [y0, y1]) = (span(simd, x)?, span(simd, y)?);
        ((x1 - x0).max(y1 - y0) <= self.border.stack.cell_width(self.border.stack.first_layer()))
            .then_some([x0, y0, x1, y1])
    }

    /// Sets `starts` to nodes, about as wide as a box, that hold the nearest segment to each of its
    /// points. Fails if the box is so far away that rounding blurs it.
    #[inline(always)]
    fn find_starts<S: Simd>(&mut self, simd: S, bounds @ [x0, y0, x1, y1]: [f64; 4]) -> bool {
        let (middle, width) = ([(x0 + x1) / 2.0, (y0 + y1) / 2.0], (x1 - x0).max(y1 - y0));
        if width <= 1e-12 * (middle[0].abs() + middle[1].abs() + self.limit) {
            return false;
        }
        self.buffers.index.clear_if_full();
        self.buffers.index.roots_near(self.border.stack, bounds, self.limit, &mut self.buffers.starts);
        let mut packet = Packet::at(middle, self.limit);
        self.search(simd, &mut packet);
        // A sample is within `radius` of the middle, so its distance is at most that much greater.
        let radius = 0.72 * width;
        let packet = Packet::at(middle, (packet.least[0].sqrt() + radius).min(self.limit) + radius);
        let SearchBuffers { index, starts, pending, .. } = &mut *self.buffers;
        pending.clear();
        pending.append(starts);
        while let Some(node) = pending.pop() {
            let place = &index.nodes[node].place;
            match index.nodes[node].contents.clone() {
                _ if packet.gap(simd, place.bounds) == f64::INFINITY => {}
                _ if self.border.stack.tile_width(place.layer) <= 2.5 * width => starts.push(node),
                Contents::Segments(_) => starts.push(node),
                Contents::Quarters(quarters) => pending.extend(quarters),
                Contents::Unopened => {
                    index.open(&self.border, node);
                    pending.push(node);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, packet: &mut Packet) {
        for start in 0..self.buffers.starts.len() {
            let index = self.buffers.starts[start];
            self.enqueue(packet.gap(simd, self.buffers.index.nodes[index].place.bounds), index);
        }
        while let Some((_, index)) = self.buffers.queue.pop() {
            // The samples that it was nearest to may have found something nearer since.
            let gap = packet.gap(simd, self.buffers.index.nodes[index].place.bounds);
            if gap == f64::INFINITY || self.buffers.queue.last().is_some_and(|&(next, _)| next < gap) {
                self.enqueue(gap, index);
                continue;
            }
            match self.buffers.index.nodes[index].contents.clone() {
                Contents::Unopened => {
                    self.buffers.index.open(&self.border, index);
                    self.enqueue(gap, index);
                }
                Contents::Quarters(quarters) => {
                    for quarter in quarters {
                        self.enqueue(
                            packet.gap(simd, self.buffers.index.nodes[quarter].place.bounds),
                            quarter,
                        );
                    }
                }
                Contents::Segments(tile) => packet.approach(simd, self.buffers.index.segments(tile)),
            }
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, gap: f64, node: usize) {
        let queue = &mut self.buffers.queue;
        if gap < f64::INFINITY {
            let mut at = queue.len();
            queue.push((gap, node));
            while at > 0 && queue[at - 1].0 < gap {
                queue[at] = queue[at - 1];
                at -= 1;
            }
            queue[at] = (gap, node);
        }
    }
}

/// The least and the greatest of some whole vectors of numbers, unless one is NaN.
#[inline(always)]
fn span<S: Simd>(simd: S, numbers: &[f64]) -> Option<[f64; 2]> {
    let first = F64s::<S>::splat(simd, numbers[0]);
    let (mut low, mut high, mut odd) = (first, first, first.is_nan());
    for lanes in numbers.chunks_exact(F64s::<S>::LEN) {
        let lanes = F64s::<S>::from_slice(simd, lanes);
        (low, high, odd) = (low.min(lanes), high.max(lanes), odd | lanes.is_nan());
    }
    if odd.any_true() { None } else { Some([low.reduce_min(), high.reduce_max()]) }
}
