//! A k-d tree, which halves the sites at each level and so stays shallow however they cluster.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use super::buckets::Buckets;
use crate::regions::bounds::bounds_of;

const LEAF_SITES: usize = 12;

/// A site, of those in one place the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) at: [f64; 2],
    pub(crate) row: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// The least box that holds its sites. No other site is strictly inside it.
    pub(crate) bounds: [f64; 4],
    pub(crate) least_row: u32,
    pub(crate) entries: Range<u32>,
}

impl Node {
    /// How far a point is outside the box, along each axis.
    #[inline(always)]
    pub(crate) fn gaps(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x0, y0, x1, y1] = self.bounds;
        [larger(larger(x0 - x, x - x1), 0.0), larger(larger(y0 - y, y - y1), 0.0)]
    }

    /// How far a point is inside the box. Negative if it is outside.
    #[inline(always)]
    fn inset(&self, [x, y]: [f64; 2]) -> f64 {
        let [x0, y0, x1, y1] = self.bounds;
        -larger(larger(x0 - x, x - x1), larger(y0 - y, y - y1))
    }
}

/// `max` in one instruction, for numbers that are not NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// One kind of search.
pub(crate) trait Probe {
    /// Of two nodes, the one for which this is less is searched first.
    fn promise(&self, node: &Node) -> f64;

    /// Whether a node with this [promise](Self::promise) can still matter.
    fn wants(&mut self, node: &Node, promise: f64) -> bool;

    fn take(&mut self, entry: &Entry, leaf: usize) -> ControlFlow<()>;

    /// Whether no site can matter that is this far from the start along either axis.
    fn is_content_within(&self, _distance: f64) -> bool {
        false
    }
}

#[derive(Debug)]
pub(crate) struct Tree {
    /// The root is 1, and the children of `n` are `2n` and `2n + 1`. The second half are leaves.
    nodes: Vec<Node>,
    entries: Vec<Entry>,
    pub(super) buckets: Buckets,
    /// No two trees have the same, so that it can key a cache.
    pub(crate) serial: u64,
}

impl Tree {
    pub(crate) fn new(places: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::build(places, LEAF_SITES)
    }

    /// A tree of one leaf: quick to build, and slow to search.
    pub(crate) fn flat(places: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::build(places, usize::MAX)
    }

    fn build(places: impl Iterator<Item = [f64; 2]>, leaf_sites: usize) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let mut entries: Vec<Entry> = places.zip(0..).map(|(at, row)| Entry { at, row }).collect();
        entries.sort_unstable_by_key(|entry| (entry.at.map(f64::to_bits), entry.row));
        entries.dedup_by_key(|entry| entry.at);
        let leaves = entries.len().div_ceil(leaf_sites).next_power_of_two();
        let mut nodes = vec![Node::default(); 2 * leaves];
        nodes[1].entries = 0..entries.len() as u32;
        for index in 1..nodes.len() {
            let Range { start, end } = nodes[index].entries;
            let own = &mut entries[start as usize..end as usize];
            let bounds = bounds_of(own.iter().map(|entry| entry.at));
            nodes[index].bounds = bounds;
            nodes[index].least_row = own.iter().map(|entry| entry.row).min().unwrap_or(0);
            if index < leaves {
                let (axis, half) =
                    (usize::from(bounds[3] - bounds[1] > bounds[2] - bounds[0]), (end - start) / 2);
                own.select_nth_unstable_by(half as usize, |a, b| a.at[axis].total_cmp(&b.at[axis]));
                nodes[2 * index].entries = start..start + half;
                nodes[2 * index + 1].entries = start + half..end;
            }
        }
        let buckets = if leaves > 1 { Buckets::new(&entries, nodes[1].bounds) } else { Buckets::default() };
        Self { nodes, entries, buckets, serial: SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    /// Searches from the root. Breaks if the probe does.
    pub(crate) fn search(&self, probe: &mut impl Probe) -> ControlFlow<()> {
        self.enter(1, probe.promise(&self.nodes[1]), probe)
    }

    /// Searches outwards from `point`. Starting at the `leaf` of an earlier search nearby saves the
    /// way down from the root; any other number is merely slower.
    #[inline]
    pub(crate) fn search_from(
        &self,
        point: [f64; 2],
        leaf: usize,
        probe: &mut impl Probe,
    ) -> ControlFlow<()> {
        let mut index = leaf.clamp(1, self.nodes.len() - 1);
        while index > 1 && self.nodes[index].inset(point) < 0.0 {
            index /= 2;
        }
        self.enter(index, probe.promise(&self.nodes[index]), probe)?;
        while index > 1 && !probe.is_content_within(self.nodes[index].inset(point)) {
            self.enter(index ^ 1, probe.promise(&self.nodes[index ^ 1]), probe)?;
            index /= 2;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn enter(&self, index: usize, promise: f64, probe: &mut impl Probe) -> ControlFlow<()> {
        if probe.wants(&self.nodes[index], promise) {
            self.open(index, probe)
        } else {
            ControlFlow::Continue(())
        }
    }

    fn open(&self, index: usize, probe: &mut impl Probe) -> ControlFlow<()> {
        let Some([left, right]) = self.nodes.get(2 * index..2 * index + 2) else {
            let Range { start, end } = self.nodes[index].entries;
            return self.entries[start as usize..end as usize]
                .iter()
                .try_for_each(|entry| probe.take(entry, index));
        };
        let promises = [probe.promise(left), probe.promise(right)];
        let first = usize::from(promises[1] < promises[0]);
        self.enter(2 * index + first, promises[first], probe)?;
        self.enter(2 * index + 1 - first, promises[1 - first], probe)
    }
}
