//! The questions that are put to a tree of sites.

use std::ops::{Add, ControlFlow, Div, Mul, Sub};

use super::tree::{Entry, Node, Probe, Tree};
use crate::regions::bounds::holds;
use crate::regions::metric::Metric;

/// The site nearest to a point. Of sites with the same rank, the lowest row wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) at: [f64; 2],
    pub(crate) row: u32,
    pub(crate) rank: f64,
    /// The rank of the second nearest if it was asked for, and infinite if there is none.
    pub(crate) second: f64,
    /// Where the second nearest is, if its rank is finite.
    pub(crate) second_at: [f64; 2],
}

/// Finds nearest sites, fastest when each point is near the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Closest {
    leaf: usize,
}

impl Closest {
    /// Whether the squares of a point's distances are finite. If not, it has no region.
    #[inline(always)]
    pub(crate) fn can_reach(point: [f64; 2]) -> bool {
        point.iter().all(|part| part.abs() <= 1e150)
    }

    #[inline(always)]
    pub(crate) fn find<const SECOND: bool>(&mut self, tree: &Tree, metric: Metric, point: [f64; 2]) -> Hit {
        let hit =
            Hit { at: point, row: u32::MAX, rank: f64::INFINITY, second: f64::INFINITY, second_at: point };
        if !SECOND && let Some((Entry { at, row }, rank)) = tree.buckets.nearest(metric, point) {
            return Hit { at, row, rank, ..hit };
        }
        let mut probe = Nearest::<SECOND> { metric, point, hit, leaf: self.leaf };
        let _ = tree.search_from(point, self.leaf, &mut probe);
        self.leaf = probe.leaf;
        probe.hit
    }

    /// The Euclidean distance from a point to the border of the cell of `owner`, its nearest site.
    pub(crate) fn edge(&mut self, tree: &Tree, point: [f64; 2], owner: Hit) -> f64 {
        let (square, least) = (f64::INFINITY, f64::INFINITY);
        let mut probe = Bisectors { point, owner, radius: owner.rank.sqrt(), square, least, leaf: self.leaf };
        let _ = tree.search_from(point, self.leaf, &mut probe);
        self.leaf = probe.leaf;
        probe.least
    }
}

/// The square of the distance from a point to the line halfway between its owner and another site.
/// NaN if they are the same site. It takes plain numbers or lanes.
#[inline(always)]
pub(crate) fn bisector_square<V>(point: [V; 2], owner: [V; 2], other: [V; 2]) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<Output = V> + Mul<f64, Output = V> + Div<Output = V>,
{
    let (dx, dy) = (other[0] - owner[0], other[1] - owner[1]);
    let (x, y) =
        ((other[0] - point[0]) + (owner[0] - point[0]), (other[1] - point[1]) + (owner[1] - point[1]));
    let across = (x * dx + y * dy) * 0.5;
    across * (across / (dx * dx + dy * dy))
}

struct Nearest<const SECOND: bool> {
    metric: Metric,
    point: [f64; 2],
    hit: Hit,
    leaf: usize,
}

impl<const SECOND: bool> Nearest<SECOND> {
    #[inline(always)]
    fn limit(&self) -> f64 {
        if SECOND { self.hit.second } else { self.hit.rank }
    }
}

impl<const SECOND: bool> Probe for Nearest<SECOND> {
    #[inline(always)]
    fn promise(&self, node: &Node) -> f64 {
        let [dx, dy] = node.gaps(self.point);
        self.metric.rank(dx, dy)
    }

    #[inline(always)]
    fn wants(&mut self, node: &Node, rank: f64) -> bool {
        rank < self.limit() || (rank == self.hit.rank && node.least_row < self.hit.row)
    }

    #[inline(always)]
    fn take(&mut self, &Entry { at, row }: &Entry, leaf: usize) -> ControlFlow<()> {
        let rank = self.metric.rank(at[0] - self.point[0], at[1] - self.point[1]);
        if rank <= self.limit() {
            if (rank, row) < (self.hit.rank, self.hit.row) {
                (self.hit, self.leaf) =
                    (Hit { at, row, rank, second: self.hit.rank, second_at: self.hit.at }, leaf);
            } else {
                (self.hit.second, self.hit.second_at) = (rank, at);
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn is_content_within(&self, distance: f64) -> bool {
        self.metric.rank(distance, 0.0) > self.limit()
    }
}

/// Finds the nearest of the lines halfway between the owner and each other site.
struct Bisectors {
    point: [f64; 2],
    owner: Hit,
    /// From the point to the owner.
    radius: f64,
    least: f64,
    /// The square of `least`.
    square: f64,
    leaf: usize,
}

impl Bisectors {
    /// Far more than the rounding of a distance to a bisector.
    fn slack(&self) -> f64 {
        1e-12 * (self.radius + self.least)
    }
}

impl Probe for Bisectors {
    fn promise(&self, node: &Node) -> f64 {
        let [dx, dy] = node.gaps(self.point);
        dx * dx + dy * dy
    }

    /// A bisector is `(rank - owner's rank) / (2 * the sites' distance apart)` away.
    fn wants(&mut self, node: &Node, rank: f64) -> bool {
        let ([x0, y0, x1, y1], [x, y]) = (node.bounds, self.owner.at);
        let apart = Metric::Euclidean.rank((x - x0).max(x1 - x), (y - y0).max(y1 - y)).sqrt();
        let (excess, within) = (rank * (1.0 - 1e-14) - self.owner.rank, self.least + self.slack());
        excess <= 0.0 || (excess <= 2.0 * apart * within && rank.sqrt() <= self.radius + 2.0 * within)
    }

    fn take(&mut self, entry: &Entry, leaf: usize) -> ControlFlow<()> {
        let square = bisector_square(self.point, self.owner.at, entry.at);
        if square < self.square {
            (self.square, self.least, self.leaf) = (square, square.sqrt(), leaf);
        }
        ControlFlow::Continue(())
    }

    fn is_content_within(&self, distance: f64) -> bool {
        distance > self.radius + 2.0 * (self.least + self.slack())
    }
}

/// Visits the sites of the nodes that a test lets in.
struct Sweep<Test, Visit>(Test, Visit);

impl<Test: FnMut(&Node) -> bool, Visit: FnMut(&Entry) -> ControlFlow<()>> Probe for Sweep<Test, Visit> {
    fn promise(&self, _: &Node) -> f64 {
        0.0
    }

    fn wants(&mut self, node: &Node, _: f64) -> bool {
        self.0(node)
    }

    fn take(&mut self, entry: &Entry, _: usize) -> ControlFlow<()> {
        self.1(entry)
    }
}

impl Tree {
    /// Visits the sites of each leaf that passes `test` along with all the nodes above it.
    pub(crate) fn sweep(
        &self,
        test: impl FnMut(&Node) -> bool,
        visit: impl FnMut(&Entry) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search(&mut Sweep(test, visit))
    }

    /// The rows of the sites with `x0 <= x < x1` and `y0 <= y < y1`, in order.
    pub(crate) fn rows_in(&self, bounds: [f64; 4]) -> Vec<u32> {
        let mut rows = Vec::new();
        let overlaps = |node: &Node| {
            (0..2).all(|axis| node.bounds[axis] < bounds[axis + 2] && node.bounds[axis + 2] >= bounds[axis])
        };
        let _ = self.sweep(overlaps, |entry| {
            rows.extend(holds(bounds, entry.at).then_some(entry.row));
            ControlFlow::Continue(())
        });
        rows.sort_unstable();
        rows
    }
}
