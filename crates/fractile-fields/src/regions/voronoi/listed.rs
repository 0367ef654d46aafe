//! The Voronoi diagram of a list of sites. All distances here are in world units and in f64.
//!
//! Each scattered point searches the list's tree. A block of a grid asks the tree once for the sites that
//! can matter in it. Each patch of the block keeps fewer of those, and compares every sample with all that it kept.

use std::ops::ControlFlow;

use super::listed_patch::compare_all;
use super::query::{OwnerBuffers, VoronoiQuery};
use super::shortlist::{SampleBox, Shortlist};
use crate::points::Values;
use crate::regions::list::{ListedSite, NearestFinder, SiteTree, is_searchable};
use crate::regions::plane::xy;
use crate::regions::request::{Block, LabelTable, Labels, Outputs, RegionPlanes};
use crate::regions::site::{Cell, NOWHERE, listed_cell};

/// The most samples along a side of a block.
const BLOCK_SIDE: usize = 64;

/// The most samples along a side of a patch.
const PATCH_SIDE: usize = 32;

/// A block with more candidates than this is halved.
const MAX_CANDIDATES: usize = 48;

/// A block with no more samples than this is not halved again. Its samples search the tree one by one
/// instead.
const SMALLEST_BLOCK: usize = 64;

/// The working memory of a list's diagram.
#[derive(Debug, Default)]
pub(super) struct ListedBuffers {
    finder: NearestFinder,
    /// The sites that can win somewhere in a block, in order of row, which is the order that breaks ties.
    candidates: Vec<ListedSite>,
    /// Those of them that matter in one patch.
    shortlist: Shortlist,
}

/// `tree` holds the sites as they are at time `t`.
pub(super) fn fill_listed(
    query: &VoronoiQuery<'_>,
    tree: &SiteTree,
    t: f64,
    whole: Block<'_>,
    outputs: &mut Outputs<'_>,
    owners: &mut OwnerBuffers,
    buffers: &mut ListedBuffers,
) {
    let mut diagram = ListedDiagram { query, tree, t, owners, buffers };
    for block in whole.pieces(BLOCK_SIDE) {
        let all_searchable =
            |coordinates: &[f64]| coordinates.iter().all(|&coordinate| is_searchable([coordinate; 2]));
        if block.is_grid() && block.coordinates().into_iter().all(all_searchable) {
            diagram.fill_grid(block, outputs);
        } else {
            diagram.fill_points(block, outputs);
        }
    }
}

/// One request, for the sites of a list at one time.
struct ListedDiagram<'a> {
    query: &'a VoronoiQuery<'a>,
    tree: &'a SiteTree,
    t: f64,
    owners: &'a mut OwnerBuffers,
    buffers: &'a mut ListedBuffers,
}

impl ListedDiagram<'_> {
    fn fill_points(&mut self, block: Block<'_>, outputs: &mut Outputs<'_>) {
        let RegionPlanes { f1, f2, edge, .. } = &mut outputs.planes;
        self.owners.cells.clear();
        for row in 0..block.rows() {
            for column in 0..block.columns() {
                let (owner, distances) = self.search(block.position(column, row));
                self.owners.cells.push(owner);
                for (plane, distance) in [&mut *f1, &mut *f2, &mut *edge].into_iter().zip(distances) {
                    if let Some(plane) = plane {
                        plane[block.index(column, row)] = distance;
                    }
                }
            }
        }
        let table =
            LabelTable { sites: self.query.sites, cells: &self.owners.cells, times: Values::Same(self.t) };
        outputs.write_members(block.rect(), Labels::Own, table, &mut self.owners.members);
    }

    /// The owner of one point, with its `f1`, `f2` and `edge`. Only the distances that are wanted mean
    /// anything.
    #[inline(always)]
    fn search(&mut self, point: [f64; 2]) -> (Cell, [f64; 3]) {
        if !is_searchable(point) {
            return (NOWHERE, [f64::NAN; 3]);
        }
        let metric = self.query.metric;
        let finder = &mut self.buffers.finder;
        let nearest = if self.query.wants_second {
            finder.find::<true>(self.tree, metric, point)
        } else {
            finder.find::<false>(self.tree, metric, point)
        };
        let edge = if self.query.wants_bisectors {
            finder.edge(self.tree, point, nearest)
        } else {
            (nearest.second_rank - nearest.rank) * 0.5
        };
        (
            listed_cell(nearest.site.row),
            [metric.distance_one(nearest.rank), metric.distance_one(nearest.second_rank), edge],
        )
    }

    fn fill_grid(&mut self, block: Block<'_>, outputs: &mut Outputs<'_>) {
        if !self.find_candidates(&block) {
            if block.len() <= SMALLEST_BLOCK {
                return self.fill_points(block, outputs);
            }
            for half in block.halves() {
                self.fill_grid(half, outputs);
            }
            return;
        }
        let OwnerBuffers { labels, cells, members } = self.owners;
        for patch in block.pieces(PATCH_SIDE) {
            let sites = self.buffers.shortlist.choose(
                self.query,
                SampleBox::around(&patch),
                &self.buffers.candidates,
            );
            labels.resize(patch.len(), 0);
            dispatch!(large simd => compare_all(simd, self.query, &patch, sites, labels, &mut outputs.planes));
            cells.clear();
            cells.extend(sites.owners.iter().map(|site| listed_cell(site.row)));
            let table = LabelTable { sites: self.query.sites, cells, times: Values::Same(self.t) };
            let labels = if cells.len() == 1 { Labels::All(0) } else { Labels::Each(labels) };
            outputs.write_members(patch.rect(), labels, table, members);
        }
    }

    /// Lists the sites that can matter somewhere in a block. Returns false if there are too many.
    fn find_candidates(&mut self, block: &Block<'_>) -> bool {
        let metric = self.query.metric;
        let area = SampleBox::around(block);
        let least_rank = |bounds: [f64; 4]| area.least_rank(metric, bounds);
        let greatest_rank = |site: [f64; 2]| area.greatest_rank(metric, site);

        // No sample is farther from its own nearest sites than from those that are nearest to the block's
        // middle.
        let middle = xy(|axis| (area.low[axis] + area.high[axis]) / 2.0);
        let nearest = self.buffers.finder.find::<true>(self.tree, metric, middle);
        let first_limit = greatest_rank(nearest.site.position);
        let mut limit = first_limit;
        if self.query.looks_past_nearest() {
            // The second rank is infinite for a list of one site, whose second position means nothing.
            limit = limit.max(greatest_rank(nearest.second_position).max(nearest.second_rank));
        }
        if self.query.wants_bisectors {
            // The edge is at most (f1 + f2) / 2, and the site across it is within f1 + 2 * edge.
            let range = (2.0 * first_limit.sqrt() + limit.sqrt()) * 1.001;
            limit = range * range;
        }

        let candidates = &mut self.buffers.candidates;
        candidates.clear();
        let add_candidate = |site: &ListedSite| {
            let [x, y] = site.position;
            if least_rank([x, y, x, y]) <= limit {
                candidates.insert(candidates.partition_point(|other| other.row < site.row), *site);
            }
            if candidates.len() > MAX_CANDIDATES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.tree.sweep(|node| least_rank(node.bounds) <= limit, add_candidate).is_continue()
    }
}
