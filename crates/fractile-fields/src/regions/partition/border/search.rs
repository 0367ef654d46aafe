//! Searches the border's quadtree for the segments nearest to a packet.
//!
//! The nearest node is always visited first, so the cost of a search follows the depth, and not the length
//! of the border.

use fearless_simd::prelude::*;

use super::index::{Border, BorderIndex, Contents};
use super::packet::Packet;
use super::segment::Segment;
use super::tile::tile_width;

/// The nodes that one request has opened, and the memory for searching them.
#[derive(Debug, Default)]
pub(super) struct BorderSearch {
    pub(super) index: BorderIndex,
    /// The nodes that each search starts from.
    starts: Vec<usize>,
    /// The nodes that [`Self::narrow_starts`] has yet to look at.
    pending: Vec<usize>,
    /// The nodes that a search has yet to visit, each with the square of its distance. The nearest comes
    /// last.
    queue: Vec<(f64, usize)>,
    /// The result of [`Self::segments_near`].
    nearby: Vec<Segment>,
}

impl BorderSearch {
    /// Makes searches start from the roots that can come within `limit` of a box.
    pub(super) fn start_from_roots(&mut self, border: &Border<'_>, bounds: [f64; 4], limit: f64) {
        self.index.roots_near(border.stack, bounds, limit, &mut self.starts);
    }

    /// Makes searches start from nodes that are about as wide as a box, and that hold the nearest segment
    /// to each of its points. All the packets in the box then share the way down to those nodes.
    ///
    /// Returns the middle of the box, as a packet that looks as far as those segments can be. It is `None` if the box is
    /// so far from the origin that rounding blurs it.
    pub(super) fn start_near(
        &mut self,
        border: &Border<'_>,
        bounds @ [x0, y0, x1, y1]: [f64; 4],
        limit: f64,
    ) -> Option<Packet> {
        let middle = [(x0 + x1) / 2.0, (y0 + y1) / 2.0];
        let width = (x1 - x0).max(y1 - y0);
        if width <= 1e-12 * (middle[0].abs() + middle[1].abs() + limit) {
            return None;
        }
        self.index.clear_if_full();
        self.start_from_roots(border, bounds, limit);
        let mut packet = Packet::single(middle, limit);
        self.run(border, &mut packet);

        // A sample is within `radius` of the middle, so its distance to the border is at most that much
        // greater. Its nearest segment is at most another `radius` farther from the middle.
        let radius = 0.72 * width;
        let farthest = (packet.least_squared[0].sqrt() + radius).min(limit) + radius;
        let around = Packet::single(middle, farthest);
        self.narrow_starts(border, &around, 2.5 * width);
        Some(around)
    }

    /// The segments in or below the starts that are within the reach of the one sample in `around`. It is `None` if
    /// there are more than `most`.
    pub(super) fn segments_near(
        &mut self,
        border: &Border<'_>,
        around: &Packet,
        most: usize,
    ) -> Option<&[Segment]> {
        self.narrow_starts(border, around, 0.0);
        self.nearby.clear();
        for &node in &self.starts {
            let Contents::Segments(tile) = self.index.nodes[node].contents else {
                unreachable!("only segments are left in the starts")
            };
            let is_near = |segment: &&Segment| {
                segment.distance_squared([around.x[0], around.y[0]]) <= around.least_squared[0]
            };
            self.nearby.extend(self.index.segments(tile).iter().filter(is_near));
        }
        (self.nearby.len() <= most).then_some(&self.nearby)
    }

    /// Replaces the starts with those of their descendants that `packet` can reach and that are at most
    /// `max_width` wide.
    fn narrow_starts(&mut self, border: &Border<'_>, packet: &Packet, max_width: f64) {
        let Self { index, starts, pending, .. } = self;
        pending.clear();
        pending.append(starts);
        while let Some(node) = pending.pop() {
            let place = &index.nodes[node].place;
            if dispatch!(large simd => packet.gap_to(simd, place.bounds)) == f64::INFINITY {
                continue;
            }
            match index.nodes[node].contents.clone() {
                _ if tile_width(border.stack, place.layer) <= max_width => starts.push(node),
                Contents::Segments(_) => starts.push(node),
                Contents::Quarters(quarters) => pending.extend(quarters),
                Contents::Unopened => {
                    index.open(border, node);
                    pending.push(node);
                }
            }
        }
    }

    /// Lowers each of the packet's distances to that of the nearest segment in or below the starts.
    pub(super) fn run(&mut self, border: &Border<'_>, packet: &mut Packet) {
        dispatch!(large simd => self.visit_nodes(simd, border, packet));
    }

    #[inline(always)]
    fn visit_nodes<S: Simd>(&mut self, simd: S, border: &Border<'_>, packet: &mut Packet) {
        let Self { index, starts, queue, .. } = self;
        for &node in &*starts {
            enqueue(queue, packet.gap_to(simd, index.nodes[node].place.bounds), node);
        }
        while let Some((_, node)) = queue.pop() {
            // The node is measured again, because the samples that it was nearest to may have found
            // something nearer since.
            let gap = packet.gap_to(simd, index.nodes[node].place.bounds);
            if gap == f64::INFINITY || queue.last().is_some_and(|&(next, _)| next < gap) {
                enqueue(queue, gap, node);
                continue;
            }
            match index.nodes[node].contents.clone() {
                Contents::Unopened => {
                    // Opening shrinks the node's box, so it goes back to be measured once more.
                    index.open(border, node);
                    enqueue(queue, gap, node);
                }
                Contents::Quarters(quarters) => {
                    for quarter in quarters {
                        enqueue(queue, packet.gap_to(simd, index.nodes[quarter].place.bounds), quarter);
                    }
                }
                Contents::Segments(tile) => packet.try_segments(simd, index.segments(tile)),
            }
        }
    }
}

/// Puts a node in its place in the queue, unless its gap is infinite. The place is usually near the end.
#[inline(always)]
fn enqueue(queue: &mut Vec<(f64, usize)>, gap: f64, node: usize) {
    if gap < f64::INFINITY {
        let mut place = queue.len();
        queue.push((gap, node));
        while place > 0 && queue[place - 1].0 < gap {
            queue[place] = queue[place - 1];
            place -= 1;
        }
        queue[place] = (gap, node);
    }
}
