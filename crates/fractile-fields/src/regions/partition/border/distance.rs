//! Arranges the samples of a request so that they share as much of their searches as they can.
//!
//! Sixteen samples that are close together search as one *packet*. Sixteen packets make a *group*, which
//! shares the way down from the roots to nodes of about its own size. Samples that are too far apart for
//! either search alone.
//!
//! On a grid whose samples are much closer together than the border's bends, a group is near only a few segments. It
//! then lists those once, and measures every sample's distance to all of them.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::index::Border;
use super::packet::{PACKET, PACKET_SIDE, Packet};
use super::search::BorderSearch;
use crate::regions::lattice::LatticeAxis;
use crate::regions::list::is_searchable;
use crate::regions::request::Block;
use crate::simd::F64s;

/// On a grid, a group is a square of this side.
const GROUP_SIDE: usize = PACKET;
const GROUP: usize = GROUP_SIDE * GROUP_SIDE;

/// A group lists its segments only if it is at most this many cells wide, and has no more of them than this.
const LISTING_WIDTH: f64 = 4.0;
const MOST_LISTED: usize = 48;

thread_local! {
    static SEARCH: RefCell<BorderSearch> = RefCell::default();
}

/// Writes the distance from each sample to the border, or `reach` if that is less. Both are in world units.
pub(crate) fn fill_distances(border: Border<'_>, reach: f64, whole: Block<'_>, plane: &mut [f64]) {
    let stack = border.stack;
    // A region of the lattice lies within 2√2 cells of its site, so a border is never farther than that. A
    // listed site's has no bound.
    let farthest =
        if stack.first_layer() == stack.level { 3.0 * stack.cell_width(stack.level) } else { f64::INFINITY };
    let limit = (reach / stack.finest().cell_size()).min(farthest);
    SEARCH.with_borrow_mut(|search| {
        let mut request = DistanceRequest { border, reach, limit, search, plane };
        let mut group = Group { world: [[0.0; _]; 2], cells: [[0.0; _]; 2], indices: [0; _], count: 0 };
        // Groups are taken four by four, so that the next one needs mostly the same nodes.
        for square in whole.pieces(4 * GROUP_SIDE) {
            for block in square.pieces(GROUP_SIDE) {
                if !request.try_fill_from_list(&block) {
                    group.gather(&block, &stack.finest().axes);
                    request.fill_group(&group);
                }
            }
        }
        search.index.clear();
    });
}

/// Up to [`GROUP`] samples, packet by packet. The last is repeated to fill its packet.
struct Group {
    /// The x and the y of the samples, in world units.
    world: [[f64; GROUP]; 2],
    /// The same in finest cells, moved into the first period. A sample that has no cell has NaN.
    cells: [[f64; GROUP]; 2],
    /// Where each sample is in the output.
    indices: [usize; GROUP],
    count: usize,
}

impl Group {
    fn gather(&mut self, block: &Block<'_>, axes: &[LatticeAxis; 3]) {
        let columns = block.columns();
        let rows = block.rows();
        // A single row is already in the order of its packets.
        let packet_width = if rows == 1 { GROUP } else { PACKET_SIDE };
        let mut count = 0;
        for top in (0..rows).step_by(PACKET_SIDE) {
            for left in (0..columns).step_by(packet_width) {
                for row in top..rows.min(top + PACKET_SIDE) {
                    for column in left..columns.min(left + packet_width) {
                        [self.world[0][count], self.world[1][count]] = block.position(column, row);
                        self.indices[count] = block.index(column, row);
                        count += 1;
                    }
                }
            }
        }
        self.count = count;
        let padded = count.next_multiple_of(PACKET);
        for ((world, cells), axis) in self.world.iter_mut().zip(&mut self.cells).zip(axes) {
            let last = world[count - 1];
            world[count..padded].fill(last);
            dispatch!(large simd => convert_to_cells(simd, *axis, &world[..padded], cells));
        }
    }

    /// The box around `count` samples from `start` on, which must be whole packets. It is `None` if one of
    /// them has no cell, or if the box is wider than `max_width`.
    fn small_box(&self, start: usize, count: usize, max_width: f64) -> Option<[f64; 4]> {
        let span =
            |cells: &[f64]| dispatch!(large simd => least_and_greatest(simd, &cells[start..start + count]));
        let [x0, x1] = span(&self.cells[0])?;
        let [y0, y1] = span(&self.cells[1])?;
        ((x1 - x0).max(y1 - y0) <= max_width).then_some([x0, y0, x1, y1])
    }

    /// The packet that begins at sample `start`.
    fn packet(&self, start: usize, limit: f64) -> Packet {
        let [x, y] = &self.cells;
        Packet::new(x.as_chunks().0[start / PACKET], y.as_chunks().0[start / PACKET], limit)
    }
}

#[inline(always)]
fn convert_to_cells<S: Simd>(simd: S, axis: LatticeAxis, world: &[f64], cells: &mut [f64]) {
    for (world, out) in world.chunks_exact(F64s::<S>::LEN).zip(cells.chunks_exact_mut(F64s::<S>::LEN)) {
        let converted = axis.in_cells(simd, F64s::<S>::from_slice(simd, world));
        converted.has_cell.select(converted.cells, F64s::<S>::splat(simd, f64::NAN)).store_slice(out);
    }
}

/// The least and the greatest of some whole vectors of numbers. It is `None` if one of them is NaN.
#[inline(always)]
fn least_and_greatest<S: Simd>(simd: S, numbers: &[f64]) -> Option<[f64; 2]> {
    let mut least = F64s::<S>::splat(simd, numbers[0]);
    let mut greatest = least;
    let mut has_nan = least.is_nan();
    for vector in numbers.chunks_exact(F64s::<S>::LEN) {
        let vector = F64s::<S>::from_slice(simd, vector);
        least = least.min(vector);
        greatest = greatest.max(vector);
        has_nan |= vector.is_nan();
    }
    if has_nan.any_true() { None } else { Some([least.reduce_min(), greatest.reduce_max()]) }
}

/// One request for distances.
struct DistanceRequest<'a> {
    border: Border<'a>,
    /// The greatest distance that is written, in world units.
    reach: f64,
    /// No search goes farther than this.
    limit: f64,
    search: &'a mut BorderSearch,
    plane: &'a mut [f64],
}

impl DistanceRequest<'_> {
    /// Fills a group of a grid from a list of the segments near it, if that is short. Returns whether it did.
    fn try_fill_from_list(&mut self, block: &Block<'_>) -> bool {
        if !block.is_grid() || block.rows() == 1 {
            return false;
        }
        let finest = self.border.stack.finest();
        let mut cells = [[0.0; PACKET]; 2];
        let mut bounds = [0.0; 4];
        for (axis, (coordinates, cells)) in block.coordinates().into_iter().zip(&mut cells).enumerate() {
            let mut world = [coordinates[0]; PACKET];
            world[..coordinates.len()].copy_from_slice(coordinates);
            let span = dispatch!(large simd => {
                convert_to_cells(simd, finest.axes[axis], &world, cells);
                least_and_greatest(simd, cells)
            });
            let Some(span) = span.filter(|[low, high]| high - low <= LISTING_WIDTH) else { return false };
            [bounds[axis], bounds[axis + 2]] = span;
        }
        let Some(around) = self.search.start_near(&self.border, bounds, self.limit) else { return false };
        let Some(segments) = self.search.segments_near(&self.border, &around, MOST_LISTED) else {
            return false;
        };
        if segments.is_empty() {
            block.rect().fill(self.plane, self.reach);
            return true;
        }
        let [x, y] = cells;
        dispatch!(large simd => for (out, y) in block.rect().rows_of(self.plane).zip(y) {
            let mut row = Packet::new(x, [y; PACKET], self.limit);
            row.try_segments(simd, segments);
            out.copy_from_slice(&row.distances(simd, self.limit, finest.cell_size(), self.reach)[..out.len()]);
        });
        true
    }

    fn fill_group(&mut self, group: &Group) {
        // Samples share work only while they are within a cell of the first layer of each other.
        let max_width = self.border.stack.cell_width(self.border.stack.first_layer());
        let padded = group.count.next_multiple_of(PACKET);
        let mut shares_starts = padded > PACKET
            && group
                .small_box(0, padded, max_width)
                .is_some_and(|bounds| self.search.start_near(&self.border, bounds, self.limit).is_some());

        for start in (0..group.count).step_by(PACKET) {
            let samples = start..group.count.min(start + PACKET);
            // Clearing the index forgets the nodes that the group starts from.
            shares_starts &= !self.search.index.clear_if_full();
            if !shares_starts {
                let Some(bounds) = group.small_box(start, PACKET, max_width) else {
                    samples.for_each(|sample| self.fill_sample(group, sample));
                    continue;
                };
                self.search.start_from_roots(&self.border, bounds, self.limit);
            }
            self.fill_packet(group.packet(start, self.limit), &group.indices[samples]);
        }
    }

    /// Searches for one sample alone.
    fn fill_sample(&mut self, group: &Group, sample: usize) {
        let x = group.cells[0][sample];
        let y = group.cells[1][sample];
        if (x + y).is_nan() {
            // A list owns the points past the last cell too, and no border is near them.
            let has_region = self.border.stack.list.is_some()
                && is_searchable([group.world[0][sample], group.world[1][sample]]);
            self.plane[group.indices[sample]] = if has_region { self.reach } else { f64::NAN };
            return;
        }
        self.search.index.clear_if_full();
        self.search.start_from_roots(&self.border, [x, y, x, y], self.limit);
        self.fill_packet(Packet::single([x, y], self.limit), &group.indices[sample..=sample]);
    }

    /// Searches from the current starts, and writes the distances of the packet's first samples to these
    /// places in the output.
    fn fill_packet(&mut self, mut packet: Packet, indices: &[usize]) {
        self.search.run(&self.border, &mut packet);
        let cell_size = self.border.stack.finest().cell_size();
        let distances = dispatch!(large simd => packet.distances(simd, self.limit, cell_size, self.reach));
        for (&index, distance) in indices.iter().zip(distances) {
            self.plane[index] = distance;
        }
    }
}
