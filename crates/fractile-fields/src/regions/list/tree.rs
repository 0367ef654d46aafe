//! A k-d tree of sites. It halves the sites at each level, so it stays shallow however they cluster.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use super::buckets::Buckets;
use super::listed_site::ListedSite;
use crate::regions::plane::bounds_of;

/// The most sites in a leaf.
const LEAF_SITES: usize = 12;

/// Some sites, which are halved between the node's two children unless it is a leaf.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// The least box that holds its sites. No other site is strictly inside it.
    pub(crate) bounds: [f64; 4],
    /// The lowest row among its sites, which tells whether the node could win a tie.
    pub(super) least_row: u32,
    /// Where its sites are in the tree's list of them.
    pub(crate) sites: Range<u32>,
}

impl Node {
    /// How far a point is outside the box, along each axis.
    #[inline(always)]
    pub(crate) fn gaps(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x0, y0, x1, y1] = self.bounds;
        [larger(larger(x0 - x, x - x1), 0.0), larger(larger(y0 - y, y - y1), 0.0)]
    }

    /// How far a point is inside the box. It is negative if the point is outside.
    #[inline(always)]
    fn inset(&self, [x, y]: [f64; 2]) -> f64 {
        let [x0, y0, x1, y1] = self.bounds;
        -larger(larger(x0 - x, x - x1), larger(y0 - y, y - y1))
    }
}

/// This is `max` in one instruction, for numbers that are not NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// One kind of search. The tree asks it which nodes to enter, and shows it the sites in their leaves.
pub(crate) trait TreeVisitor {
    /// How far away a node is, in any measure. Of two siblings, the nearer is entered first.
    fn distance_to(&self, node: &Node) -> f64;

    /// Whether a node at this [distance](Self::distance_to) can still matter.
    fn wants(&mut self, node: &Node, distance: f64) -> bool;

    /// Looks at one site, which is in the node with index `leaf`. Breaking ends the search.
    fn visit(&mut self, site: &ListedSite, leaf: usize) -> ControlFlow<()>;

    /// Whether the search can ignore every site that is at least `distance` from its start along either axis.
    fn can_ignore_beyond(&self, _distance: f64) -> bool {
        false
    }
}

/// The index of a list of sites, at one time.
#[derive(Debug)]
pub(crate) struct SiteTree {
    /// The root is node 1, and the children of node `n` are `2n` and `2n + 1`. The second half of the nodes
    /// are leaves.
    nodes: Vec<Node>,
    sites: Vec<ListedSite>,
    pub(super) buckets: Buckets,
    /// No two trees have the same serial number, so it can be part of the key of a cache.
    pub(crate) serial: u64,
}

impl SiteTree {
    pub(super) fn new(positions: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::build(number_rows(positions), LEAF_SITES)
    }

    /// A tree of only one leaf, which is quick to build and slow to search.
    pub(super) fn flat(positions: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::build(number_rows(positions), usize::MAX)
    }

    fn build(mut sites: Vec<ListedSite>, leaf_sites: usize) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        sites.sort_unstable_by_key(|site| (site.position[0].to_bits(), site.position[1].to_bits(), site.row));
        sites.dedup_by_key(|site| site.position);

        let leaves = sites.len().div_ceil(leaf_sites).next_power_of_two();
        let mut nodes = vec![Node::default(); 2 * leaves];
        nodes[1].sites = 0..sites.len() as u32;
        for index in 1..nodes.len() {
            let Range { start, end } = nodes[index].sites;
            let own = &mut sites[start as usize..end as usize];
            let bounds = bounds_of(own.iter().map(|site| site.position));
            nodes[index].bounds = bounds;
            nodes[index].least_row = own.iter().map(|site| site.row).min().unwrap_or(0);
            if index < leaves {
                let longer_axis = usize::from(bounds[3] - bounds[1] > bounds[2] - bounds[0]);
                let half = (end - start) / 2;
                own.select_nth_unstable_by(half as usize, |a, b| {
                    a.position[longer_axis].total_cmp(&b.position[longer_axis])
                });
                nodes[2 * index].sites = start..start + half;
                nodes[2 * index + 1].sites = start + half..end;
            }
        }
        let buckets = if leaves > 1 { Buckets::new(&sites, nodes[1].bounds) } else { Buckets::default() };
        Self { nodes, sites, buckets, serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    /// Searches from the root. It breaks if the visitor does.
    pub(crate) fn search(&self, visitor: &mut impl TreeVisitor) -> ControlFlow<()> {
        self.enter(1, visitor.distance_to(&self.nodes[1]), visitor)
    }

    /// Searches outwards from `point`. Starting at the `leaf` of an earlier search nearby saves the way
    /// down from the root. Any other number gives the same result, only more slowly.
    #[inline]
    pub(super) fn search_from(
        &self,
        point: [f64; 2],
        leaf: usize,
        visitor: &mut impl TreeVisitor,
    ) -> ControlFlow<()> {
        // Climb to a node that holds the point, and search all of it.
        let mut index = leaf.clamp(1, self.nodes.len() - 1);
        while index > 1 && self.nodes[index].inset(point) < 0.0 {
            index /= 2;
        }
        self.enter(index, visitor.distance_to(&self.nodes[index]), visitor)?;
        // Then add one sibling after another, for as long as a site outside the searched box could matter.
        while index > 1 && !visitor.can_ignore_beyond(self.nodes[index].inset(point)) {
            let sibling = index ^ 1;
            self.enter(sibling, visitor.distance_to(&self.nodes[sibling]), visitor)?;
            index /= 2;
        }
        ControlFlow::Continue(())
    }

    /// Searches a node if the visitor wants it.
    #[inline(always)]
    fn enter(&self, index: usize, distance: f64, visitor: &mut impl TreeVisitor) -> ControlFlow<()> {
        if visitor.wants(&self.nodes[index], distance) {
            self.search_node(index, visitor)
        } else {
            ControlFlow::Continue(())
        }
    }

    fn search_node(&self, index: usize, visitor: &mut impl TreeVisitor) -> ControlFlow<()> {
        let Some([left, right]) = self.nodes.get(2 * index..2 * index + 2) else {
            let Range { start, end } = self.nodes[index].sites;
            return self.sites[start as usize..end as usize]
                .iter()
                .try_for_each(|site| visitor.visit(site, index));
        };
        let distances = [visitor.distance_to(left), visitor.distance_to(right)];
        let nearer = usize::from(distances[1] < distances[0]);
        self.enter(2 * index + nearer, distances[nearer], visitor)?;
        self.enter(2 * index + 1 - nearer, distances[1 - nearer], visitor)
    }
}

fn number_rows(positions: impl Iterator<Item = [f64; 2]>) -> Vec<ListedSite> {
    positions.zip(0..).map(|(position, row)| ListedSite { position, row }).collect()
}
