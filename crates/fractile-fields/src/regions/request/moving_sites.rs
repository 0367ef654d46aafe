//! Cuts a request by time, for a list of sites that may move.

use super::block::Block;
use super::outputs::Outputs;
use crate::regions::list::{SiteList, SiteTree};

/// A run with fewer samples than this, at a time of its own, does not repay the building of a whole tree.
const WORTH_A_TREE: usize = 32;

/// Visits each run of samples that are at one time, with the tree of the sites at that time.
///
/// Samples at a time when the sites have no position, such as NaN, get no region and are not visited.
pub(crate) fn for_each_list_time(
    list: &SiteList,
    block: Block<'_>,
    outputs: &mut Outputs<'_>,
    mut visit: impl FnMut(Block<'_>, &SiteTree, f64, &mut Outputs<'_>),
) {
    let mut visit_run = |run: Block<'_>, t: f64| {
        let is_short_part = run.len() < block.len().min(WORTH_A_TREE);
        let tree = if is_short_part { list.flat_tree_at(t) } else { list.tree_at(t) };
        match tree {
            Some(tree) => visit(run, &tree, t, outputs),
            None => outputs.write_no_region(run.rect()),
        }
    };
    if list.moves() { block.for_each_time(&mut visit_run) } else { visit_run(block, 0.0) }
}
