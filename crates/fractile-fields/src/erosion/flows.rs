//! Counting the flow of short streams afresh, in a way that never lets a flow shrink downstream.
//!
//! A stream inherits its flow from a coarser layer, which knew its catchment only to the nearest coarse cell.
//! That is close enough for a long river, but not near a source. So where the longest stream above a node
//! is short, its flow is the sum of what this layer drains to it.

use super::inputs::LEAST_RAIN;
use super::model::{Layer, TOP_LAYER, greater, lesser};
use super::nodes::{Nodes, STREAM};
use super::streams::Streams;

/// Flow is counted afresh up to this many steps from a stream's source.
pub(super) const RECOUNTED_STEPS: usize = 12;

/// A count can only be lowered afterwards, so it starts this much too high. On average the two then cancel.
const ALLOWANCE: f32 = 1.1;

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    flow: f32,
    /// The donors that have not been counted yet.
    waiting: u8,
    is_recounted: bool,
}

#[derive(Debug, Default)]
pub(super) struct FlowCounter {
    counts: Vec<Count>,
    /// The nodes that are counted afresh, each after all of its donors.
    order: Vec<u32>,
}

impl FlowCounter {
    /// Sets the flow of every stream node.
    pub(super) fn settle(&mut self, layer: &Layer<'_>, streams: &mut Streams, parents: &Nodes) {
        let least = 4.0 * if layer.model.rain.is_some() { LEAST_RAIN } else { 1.0 };
        // The top layer has counted all of its flows itself.
        self.count(streams, parents, if layer.number == TOP_LAYER { 0 } else { RECOUNTED_STEPS });
        for (node, count) in streams.nodes.iter_mut().zip(&self.counts) {
            // A stream that is new in this layer has inherited no flow. It is rarely too long to count.
            let inherited = if parents.flags[node.index as usize] & STREAM != 0 { node.flow } else { least };
            node.flow = greater(if count.is_recounted { count.flow * ALLOWANCE } else { inherited }, least);
        }
        // From downstream up, no fresh count may exceed the flow below it.
        for &number in self.order.iter().rev() {
            let node = streams.nodes[number as usize];
            let below = streams.get(node.next).map_or(node.flow, |next| next.flow);
            streams.nodes[number as usize].flow = lesser(node.flow, below);
        }
    }

    /// Works down from the sources, one step of all streams at a time.
    fn count(&mut self, streams: &Streams, parents: &Nodes, steps: usize) {
        let Self { counts, order } = self;
        counts.clear();
        counts.extend(
            streams
                .nodes
                .iter()
                .map(|node| Count { flow: parents.inflow[node.index as usize], ..Count::default() }),
        );
        // A last entry stands for every receiver that is no stream node, which saves a test at each step.
        let nowhere = counts.len();
        counts.push(Count::default());
        let receiver = |number: usize| (streams.nodes[number].next as usize).min(nowhere);
        for number in 0..nowhere {
            let count = &mut counts[receiver(number)];
            count.waiting = count.waiting.wrapping_add(1);
        }
        order.clear();
        order.resize(nowhere + 1, 0);
        let mut end = 0;
        for (number, count) in (0..).zip(&counts[..nowhere]) {
            order[end] = number;
            end += usize::from(count.waiting == 0);
        }
        let mut start = 0;
        for _ in 0..steps {
            let ready = start..end;
            start = end;
            for at in ready {
                let number = order[at] as usize;
                let (flow, next) = (counts[number].flow, receiver(number));
                counts[number].is_recounted = true;
                let count = &mut counts[next];
                count.flow += flow;
                count.waiting = count.waiting.wrapping_sub(1);
                order[end] = next as u32;
                end += usize::from((count.waiting == 0) & (next != nowhere));
            }
        }
        order.truncate(start);
    }
}
