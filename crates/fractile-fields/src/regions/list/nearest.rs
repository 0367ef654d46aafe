//! Finds the listed sites that are nearest to one point, and the nearest border between their cells.

use std::ops::{Add, ControlFlow, Div, Mul, Sub};

use super::listed_site::ListedSite;
use super::tree::{Node, SiteTree, TreeVisitor};
use crate::regions::metric::Metric;

/// Whether the squares of a point's distances to sites are finite. If they are not, the point has no region.
#[inline(always)]
pub(crate) fn is_searchable(point: [f64; 2]) -> bool {
    point.iter().all(|part| part.abs() <= 1e150)
}

/// The site that is nearest to a point. Of sites with the same rank, the one in the lowest row wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearestListed {
    pub(crate) site: ListedSite,
    pub(crate) rank: f64,
    /// The rank of the second nearest site, if that was asked for. It is infinite if there is only one site.
    pub(crate) second_rank: f64,
    /// Where the second nearest is, if its rank is finite.
    pub(crate) second_position: [f64; 2],
}

/// Searches a tree from where its last search ended, so it is fastest when each point is near the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NearestFinder {
    leaf: usize,
}

impl NearestFinder {
    /// The nearest site to a point, and with `SECOND` the second nearest too.
    #[inline(always)]
    pub(crate) fn find<const SECOND: bool>(
        &mut self,
        tree: &SiteTree,
        metric: Metric,
        point: [f64; 2],
    ) -> NearestListed {
        let none = NearestListed {
            site: ListedSite { position: point, row: u32::MAX },
            rank: f64::INFINITY,
            second_rank: f64::INFINITY,
            second_position: point,
        };
        if !SECOND && let Some((site, rank)) = tree.buckets.nearest(metric, point) {
            return NearestListed { site, rank, ..none };
        }
        let mut search = SiteSearch::<SECOND> { metric, point, nearest: none, leaf: self.leaf };
        let _ = tree.search_from(point, self.leaf, &mut search);
        self.leaf = search.leaf;
        search.nearest
    }

    /// The Euclidean distance from a point to the border of its cell, given its nearest site.
    pub(crate) fn edge(&mut self, tree: &SiteTree, point: [f64; 2], owner: NearestListed) -> f64 {
        let mut search = BisectorSearch {
            point,
            owner,
            to_owner: owner.rank.sqrt(),
            least: f64::INFINITY,
            least_squared: f64::INFINITY,
            leaf: self.leaf,
        };
        let _ = tree.search_from(point, self.leaf, &mut search);
        self.leaf = search.leaf;
        search.least
    }
}

/// The square of the distance from a point to the line halfway between its owner and another site. It is
/// NaN if they are the same site. It takes plain numbers or vectors of them.
#[inline(always)]
pub(crate) fn bisector_distance_squared<V>(point: [V; 2], owner: [V; 2], other: [V; 2]) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<Output = V> + Mul<f64, Output = V> + Div<Output = V>,
{
    let dx = other[0] - owner[0];
    let dy = other[1] - owner[1];
    // This is twice the way from the point to the middle of the two sites.
    let x = (other[0] - point[0]) + (owner[0] - point[0]);
    let y = (other[1] - point[1]) + (owner[1] - point[1]);
    let across = (x * dx + y * dy) * 0.5;
    across * (across / (dx * dx + dy * dy))
}

/// Looks for the nearest site, or with `SECOND` for the nearest two.
struct SiteSearch<const SECOND: bool> {
    metric: Metric,
    point: [f64; 2],
    /// The best so far, and the leaf that it is in.
    nearest: NearestListed,
    leaf: usize,
}

impl<const SECOND: bool> SiteSearch<SECOND> {
    /// A site with a greater rank than this changes nothing.
    #[inline(always)]
    fn limit(&self) -> f64 {
        if SECOND { self.nearest.second_rank } else { self.nearest.rank }
    }
}

impl<const SECOND: bool> TreeVisitor for SiteSearch<SECOND> {
    #[inline(always)]
    fn distance_to(&self, node: &Node) -> f64 {
        let [dx, dy] = node.gaps(self.point);
        self.metric.rank(dx, dy)
    }

    #[inline(always)]
    fn wants(&mut self, node: &Node, rank: f64) -> bool {
        rank < self.limit() || (rank == self.nearest.rank && node.least_row < self.nearest.site.row)
    }

    #[inline(always)]
    fn visit(&mut self, &site: &ListedSite, leaf: usize) -> ControlFlow<()> {
        let rank = self.metric.rank(site.position[0] - self.point[0], site.position[1] - self.point[1]);
        if rank <= self.limit() {
            let best = self.nearest;
            if (rank, site.row) < (best.rank, best.site.row) {
                self.nearest =
                    NearestListed { site, rank, second_rank: best.rank, second_position: best.site.position };
                self.leaf = leaf;
            } else {
                self.nearest.second_rank = rank;
                self.nearest.second_position = site.position;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn can_ignore_beyond(&self, distance: f64) -> bool {
        self.metric.rank(distance, 0.0) > self.limit()
    }
}

/// Looks for the nearest of the lines that lie halfway between the owner and each other site.
struct BisectorSearch {
    point: [f64; 2],
    owner: NearestListed,
    /// The distance from the point to the owner.
    to_owner: f64,
    /// The distance to the nearest bisector so far, its square, and the leaf of the site across it.
    least: f64,
    least_squared: f64,
    leaf: usize,
}

impl BisectorSearch {
    /// The distance within which a bisector matters. It adds far more than the rounding of such a distance.
    fn limit(&self) -> f64 {
        self.least + 1e-12 * (self.to_owner + self.least)
    }
}

impl TreeVisitor for BisectorSearch {
    fn distance_to(&self, node: &Node) -> f64 {
        let [dx, dy] = node.gaps(self.point);
        dx * dx + dy * dy
    }

    /// The distance to a site's bisector is `(its rank - the owner's rank) / (2 * their distance apart)`.
    /// For a node, the least rank and the greatest distance apart give a lower bound.
    fn wants(&mut self, node: &Node, rank: f64) -> bool {
        let [x0, y0, x1, y1] = node.bounds;
        let [x, y] = self.owner.site.position;
        let apart = Metric::Euclidean.rank((x - x0).max(x1 - x), (y - y0).max(y1 - y)).sqrt();
        let excess = rank * (1.0 - 1e-14) - self.owner.rank;
        let limit = self.limit();
        excess <= 0.0 || (excess <= 2.0 * apart * limit && rank.sqrt() <= self.to_owner + 2.0 * limit)
    }

    fn visit(&mut self, site: &ListedSite, leaf: usize) -> ControlFlow<()> {
        let squared = bisector_distance_squared(self.point, self.owner.site.position, site.position);
        if squared < self.least_squared {
            self.least_squared = squared;
            self.least = squared.sqrt();
            self.leaf = leaf;
        }
        ControlFlow::Continue(())
    }

    fn can_ignore_beyond(&self, distance: f64) -> bool {
        distance > self.to_owner + 2.0 * self.limit()
    }
}
