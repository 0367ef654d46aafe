//! The stream nodes of an area, as a list in which each is linked to its neighbours along the stream.
//!
//! About three nodes in ten are on a stream, and in no regular pattern. So the passes over this list avoid
//! branches, which a processor could not predict. That is why a node links to itself where it has no neighbour.

use super::nodes::{Nodes, OFFSET_PARTS};
use crate::tiles::area::{Area, SINK, STEPS};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StreamNode {
    /// Where the stream passes, measured from the node.
    pub(super) offset: [f32; 2],
    /// The way to its receiver.
    pub(super) step: [f32; 2],
    /// Its column and row in the area.
    pub(super) place: [i16; 2],
    /// Its index in the area's planes.
    pub(super) index: u32,
    /// The number of the stream node that it drains to.
    pub(super) next: u32,
    /// The number of its *main donor*: of the stream nodes that drain to it, the one with the most flow.
    pub(super) previous: u32,
    pub(super) flow: f32,
    pub(super) height: f32,
    /// The direction of its receiver. It is [`SINK`] also if that is not in the list.
    pub(super) direction: u8,
    pub(super) flags: u8,
}

impl StreamNode {
    #[inline(always)]
    pub(super) fn place(&self) -> [i32; 2] {
        self.place.map(i32::from)
    }

    /// Where the stream passes the receiver, measured from this node.
    #[inline(always)]
    pub(super) fn ahead(&self, receiver_offset: [f32; 2]) -> [f32; 2] {
        [self.step[0] + receiver_offset[0], self.step[1] + receiver_offset[1]]
    }

    /// Where the stream passes this node, measured from its receiver.
    #[inline(always)]
    pub(super) fn seen_from_receiver(&self) -> [f32; 2] {
        [self.offset[0] - self.step[0], self.offset[1] - self.step[1]]
    }
}

#[derive(Debug, Default)]
pub(super) struct Streams {
    pub(super) area: Area,
    /// In the order of the area's planes. A node's index in this list is its *number*.
    pub(super) nodes: Vec<StreamNode>,
    /// For each node of the area, its number if it is listed.
    numbers: Vec<u32>,
    /// For each node of the area, 1 or 0.
    is_listed: Vec<u8>,
    /// The flow and the number of each node's main donor, in one word.
    donors: Vec<u64>,
}

impl Streams {
    /// Lists the nodes that have a flag and at least some flow, and links each to its receiver.
    pub(super) fn collect(&mut self, from: &Nodes, flag: u8, least_flow: f32) {
        let (area, flags, flows) = (from.area, &*from.flags, &*from.flow);
        let (heights, offsets, receivers) = (&*from.surface, &*from.offset, &*from.receiver);
        self.area = area;
        self.nodes.clear();
        self.numbers.resize(area.len(), 0);
        self.is_listed.clear();
        self.is_listed.resize(area.len().next_multiple_of(64), 0);
        mark(&mut self.is_listed, flags, flows, flag, least_flow);
        let (mut row, mut row_start) = (0, 0);
        for (start, run) in (0..).step_by(64).zip(self.is_listed.as_chunks::<64>().0) {
            let mut bits = packed(run);
            while bits != 0 {
                let (index, number) = (start + bits.trailing_zeros() as usize, self.nodes.len() as u32);
                bits &= bits - 1;
                while index >= row_start + area.width {
                    (row, row_start) = (row + 1, row_start + area.width);
                }
                self.numbers[index] = number;
                self.nodes.push(StreamNode {
                    offset: offsets[index].map(|parts| f32::from(parts) / OFFSET_PARTS),
                    step: [0.0; 2],
                    place: [(index - row_start) as i16, row],
                    index: index as u32,
                    next: number,
                    previous: number,
                    flow: flows[index],
                    height: heights[index],
                    direction: receivers[index],
                    flags: flags[index],
                });
            }
        }
        self.link_receivers();
    }

    fn link_receivers(&mut self) {
        for node in &mut self.nodes {
            let ([column, row], [east, north]) = (node.place(), STEPS[usize::from(node.direction)]);
            match self.area.checked_index([column + east, row + north]) {
                Some(next) if self.is_listed[next] != 0 => {
                    (node.next, node.step) = (self.numbers[next], [east as f32, north as f32]);
                }
                _ => node.direction = SINK,
            }
        }
    }

    /// Of donors with equal flows, the northmost and then the eastmost is the main one.
    pub(super) fn link_main_donors(&mut self) {
        self.donors.clear();
        self.donors.extend(0..self.nodes.len() as u64);
        for (number, node) in (0..).zip(&self.nodes).filter(|(_, node)| node.direction != SINK) {
            // The bits of positive numbers are in the order of the numbers.
            let main = &mut self.donors[node.next as usize];
            *main = (*main).max(u64::from(node.flow.to_bits()) << 32 | number);
        }
        self.nodes.iter_mut().zip(&self.donors).for_each(|(node, &main)| node.previous = main as u32);
    }

    /// Lists the numbers of the nodes that lie in a part of the area.
    pub(super) fn numbers_in(&self, part: Area, out: &mut Vec<u32>) {
        let first = [0, 1].map(|axis| (part.corner[axis] - self.area.corner[axis]) as i16);
        let before = |row: i16| self.nodes.partition_point(|node| node.place[1] < row);
        let rows = before(first[1])..before(first[1] + part.height as i16);
        out.resize(rows.len() + 1, 0);
        let mut count = 0;
        for (number, node) in (rows.start as u32..).zip(&self.nodes[rows]) {
            out[count] = number;
            count += usize::from(((node.place[0] - first[0]) as usize) < part.width);
        }
        out.truncate(count);
    }

    #[inline(always)]
    pub(super) fn next(&self, node: &StreamNode) -> &StreamNode {
        &self.nodes[node.next as usize]
    }

    #[inline(always)]
    pub(super) fn previous(&self, node: &StreamNode) -> &StreamNode {
        &self.nodes[node.previous as usize]
    }
}

/// As a function of its own, this is known to write no slice that it reads, and so is vectorised.
#[inline(never)]
fn mark(is_listed: &mut [u8], flags: &[u8], flows: &[f32], flag: u8, least_flow: f32) {
    for ((is_listed, &flags), &flow) in is_listed.iter_mut().zip(flags).zip(flows) {
        *is_listed = u8::from((flags & flag != 0) & (flow >= least_flow));
    }
}

/// One bit for each of some bytes that are 1 or 0.
#[inline(always)]
fn packed(bytes: &[u8; 64]) -> u64 {
    // This product has the lowest bit of each of eight bytes in its highest byte.
    let eight = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks::<8>().0.iter().rev().fold(0, |bits, bytes| bits << 8 | eight(bytes))
}
