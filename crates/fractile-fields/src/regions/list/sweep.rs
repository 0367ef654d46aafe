//! Visits all the listed sites in some area, in no particular order.

use std::ops::ControlFlow;

use super::listed_site::ListedSite;
use super::tree::{Node, SiteTree, TreeVisitor};
use crate::regions::plane::holds;

/// A visitor that is made of two closures.
struct Sweep<Test, Visit> {
    test: Test,
    visit: Visit,
}

impl<Test: FnMut(&Node) -> bool, Visit: FnMut(&ListedSite) -> ControlFlow<()>> TreeVisitor
    for Sweep<Test, Visit>
{
    fn distance_to(&self, _: &Node) -> f64 {
        0.0
    }

    fn wants(&mut self, node: &Node, _: f64) -> bool {
        (self.test)(node)
    }

    fn visit(&mut self, site: &ListedSite, _: usize) -> ControlFlow<()> {
        (self.visit)(site)
    }
}

impl SiteTree {
    /// Enters each node that passes `test`, and visits the sites of the leaves that it reaches. It breaks
    /// if `visit` does.
    pub(crate) fn sweep(
        &self,
        test: impl FnMut(&Node) -> bool,
        visit: impl FnMut(&ListedSite) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search(&mut Sweep { test, visit })
    }

    /// The rows of the sites with `x0 <= x < x1` and `y0 <= y < y1`, in order.
    pub(crate) fn rows_in(&self, bounds: [f64; 4]) -> Vec<u32> {
        let mut rows = Vec::new();
        let overlaps = |node: &Node| {
            (0..2).all(|axis| node.bounds[axis] < bounds[axis + 2] && node.bounds[axis + 2] >= bounds[axis])
        };
        let _ = self.sweep(overlaps, |site| {
            if holds(bounds, site.position) {
                rows.push(site.row);
            }
            ControlFlow::Continue(())
        });
        rows.sort_unstable();
        rows
    }
}
