//! Cuts a request into blocks, and writes the members of each block's regions.
//!
//! A block gets one descent of its own, unless it is part of a large grid. A large grid is taken in large
//! blocks, each of which is quartered again and again. Every quarter goes on from the window of the block
//! that it was cut from, so the coarse layers are done once for all of them. A quarter that no border
//! crosses ends as soon as its window has only one label.

use std::cell::RefCell;

use super::cell_rect::APRON;
use super::descent::WindowDescent;
use super::sample_labels::SampleLabeller;
use super::stack::LayerStack;
use super::window::LabelWindow;
use crate::points::Values;
use crate::regions::request::{Block, LabelTable, Labels, MemberBuffers, Outputs};

/// The side of a block that gets a descent of its own. Its windows fit the first two levels of cache, and
/// their aprons are thin.
const BLOCK_SIDE: usize = 128;

/// The side of a block that is quartered.
const LARGE_BLOCK_SIDE: usize = 512;

/// A block is not quartered again once it has no more samples than this.
const LEAF_SAMPLES: usize = 64 * 64;

/// A large block is quartered only if its first window has no more cells than this. Each of its quarters
/// computes the members of all those regions, which must cost next to nothing.
const FEW_REGIONS: usize = 14 * 14;

/// The most cells in a window that quarters share. Each of them makes a copy of it.
const SHARED_WINDOW_CELLS: usize = 24 * 24;

/// The working memory of a partition, which each thread keeps from one request to the next.
#[derive(Debug, Default)]
pub(super) struct PartitionBuffers {
    pub(super) descent: WindowDescent,
    labeller: SampleLabeller,
    /// Windows that quarters have finished with, which are kept for their memory.
    spare_windows: Vec<LabelWindow>,
    members: MemberBuffers,
}

/// The most cells that the last window of a block may have. With more, it would take longer to make than
/// the samples take to walk.
fn max_window_cells(block: &Block<'_>) -> usize {
    block.len() * 3 / 2
}

impl PartitionBuffers {
    /// Lends this thread's buffers to `work`.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static BUFFERS: RefCell<PartitionBuffers> = RefCell::default());
        BUFFERS.with_borrow_mut(work)
    }

    /// Writes every output that depends on the owners of the samples.
    pub(super) fn fill_owners(&mut self, stack: LayerStack<'_>, whole: Block<'_>, outputs: &mut Outputs<'_>) {
        let is_large_grid = whole.is_grid() && whole.len() > LEAF_SAMPLES;
        for large in whole.pieces(if is_large_grid { LARGE_BLOCK_SIDE } else { BLOCK_SIDE }) {
            if is_large_grid
                && self.descend(stack, &large, SHARED_WINDOW_CELLS)
                && self.descent.cells.len() <= FEW_REGIONS
            {
                self.fill_by_quarters(stack, &large, outputs);
                continue;
            }
            for block in large.pieces(BLOCK_SIDE) {
                if self.descend(stack, &block, max_window_cells(&block)) {
                    self.fill_from_window(stack, &block, outputs);
                } else {
                    self.fill_by_walking(stack, &block, outputs);
                }
            }
        }
    }

    /// Starts a descent around a block. Returns false if there is no window, because the samples are too
    /// few or too far apart, or because one of them has no cell.
    fn descend(&mut self, stack: LayerStack<'_>, block: &Block<'_>, max_cells: usize) -> bool {
        const SMALLEST_WINDOW: usize = (1 + 2 * APRON).pow(2);
        max_cells >= SMALLEST_WINDOW
            && self
                .labeller
                .locate(stack, block)
                .is_some_and(|cells| self.descent.start(stack, cells, max_cells))
    }

    /// Fills a part of a grid, given a descent around it.
    fn fill_by_quarters(&mut self, stack: LayerStack<'_>, block: &Block<'_>, outputs: &mut Outputs<'_>) {
        if block.len() <= LEAF_SAMPLES || self.descent.window.sole_label().is_some() {
            return self.fill_from_window(stack, block, outputs);
        }
        let shared_layer = self.descent.layer;
        let mut shared_window = self.spare_windows.pop().unwrap_or_default();
        std::mem::swap(&mut shared_window, &mut self.descent.window);
        for half in block.halves() {
            for quarter in half.halves() {
                self.descent.window.copy_from(&shared_window);
                self.descent.layer = shared_layer;
                let max_cells = if quarter.len() <= LEAF_SAMPLES {
                    max_window_cells(&quarter)
                } else {
                    SHARED_WINDOW_CELLS
                };
                let cells = self
                    .labeller
                    .locate(stack, &quarter)
                    .expect("all the samples of the whole block had cells");
                self.descent.go_down(stack, cells, max_cells);
                self.fill_by_quarters(stack, &quarter, outputs);
            }
        }
        self.spare_windows.push(shared_window);
    }

    /// Fills a block, given a descent around it. The labeller must have located that block's samples last.
    fn fill_from_window(&mut self, stack: LayerStack<'_>, block: &Block<'_>, outputs: &mut Outputs<'_>) {
        let labels = match self.descent.window.sole_label() {
            Some(label) => Labels::All(label),
            None => Labels::Each(self.labeller.labels_from_window(stack, block, &mut self.descent)),
        };
        outputs.write_members(block.rect(), labels, label_table(stack, &self.descent), &mut self.members);
    }

    fn fill_by_walking(&mut self, stack: LayerStack<'_>, block: &Block<'_>, outputs: &mut Outputs<'_>) {
        self.labeller.walk_all(stack, block, &mut self.descent);
        outputs.write_members(
            block.rect(),
            Labels::Own,
            label_table(stack, &self.descent),
            &mut self.members,
        );
    }
}

fn label_table<'a>(stack: LayerStack<'a>, descent: &'a WindowDescent) -> LabelTable<'a> {
    LabelTable { sites: stack.owners(), cells: &descent.cells, times: Values::Same(stack.t) }
}
