//! Takes a window down through the layers, around one box of the finest layer's cells.

use super::cell_rect::CellRect;
use super::refine::WindowBuilder;
use super::stack::LayerStack;
use super::window::LabelWindow;
use crate::regions::site::Cell;

/// Listed sites are compared in f64. Past this cell, that is too coarse for the rule that windows rely on.
const LAST_SHARP_CELL: i64 = 1 << 44;

/// The cells of the finest layer that some samples lie in, from `low` to `high` inclusive.
#[derive(Clone, Copy, Debug)]
pub(super) struct FinestCells {
    pub(super) low: [i64; 2],
    pub(super) high: [i64; 2],
}

impl FinestCells {
    /// The cells of a window around these in `layer`. It is `None` if there would be more than `max_cells`,
    /// or if no window can be trusted so far out.
    fn window_rect(self, stack: LayerStack<'_>, layer: usize, max_cells: usize) -> Option<CellRect> {
        let halvings = stack.depth - layer;
        let low = [self.low[0] >> halvings, self.low[1] >> halvings];
        let high = [self.high[0] >> halvings, self.high[1] >> halvings];
        if stack.tree.is_some() && low.iter().chain(&high).any(|cell| cell.abs() > LAST_SHARP_CELL) {
            return None;
        }
        CellRect::with_apron(low, high, max_cells)
    }
}

/// A window on its way down, and the memory that it needs.
#[derive(Debug, Default)]
pub(super) struct WindowDescent {
    /// The finest window so far, and its layer.
    pub(super) window: LabelWindow,
    pub(super) layer: usize,
    /// The site that each label names. These are the cells of the first window. Where there is no
    /// window, each sample is its own label, and this holds the samples' owners.
    pub(super) cells: Vec<Cell>,
    pub(super) builder: WindowBuilder,
    /// The next window is built here, and then swapped with `window`.
    next: LabelWindow,
}

impl WindowDescent {
    /// Starts in the first layer, and [goes down](Self::go_down). Returns false if even the first window
    /// cannot be used.
    pub(super) fn start(&mut self, stack: LayerStack<'_>, target: FinestCells, max_cells: usize) -> bool {
        self.layer = stack.first_layer();
        let Some(rect) = target.window_rect(stack, self.layer, max_cells) else { return false };
        self.builder.start(stack, rect, &mut self.window);
        self.cells.clear();
        self.cells.extend(rect.cells());
        self.go_down(stack, target, max_cells);
        true
    }

    /// Refines the window around `target`, which must lie within the cells that it was made for.
    ///
    /// It stops when the window has only one label, or is in the finest layer, or when the next would have
    /// more than `max_cells`.
    pub(super) fn go_down(&mut self, stack: LayerStack<'_>, target: FinestCells, max_cells: usize) {
        while self.layer < stack.depth && self.window.sole_label().is_none() {
            let Some(rect) = target.window_rect(stack, self.layer + 1, max_cells) else { break };
            self.layer += 1;
            self.builder.refine(stack, self.layer, &self.window, rect, &mut self.next);
            std::mem::swap(&mut self.window, &mut self.next);
        }
    }
}
