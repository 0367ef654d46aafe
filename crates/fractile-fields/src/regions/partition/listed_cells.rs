//! Finds the cells of a layer that listed sites lie in.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::cell_rect::CellRect;
use super::window::LabelWindow;
use crate::regions::label::LISTED;
use crate::regions::lattice::Layer;
use crate::regions::list::{Node, SiteTree};
use crate::regions::site::Cell;

/// The cell that a listed site at this position is in.
pub(super) fn cell_at(layer: &Layer, [x, y]: [f64; 2]) -> Cell {
    [layer.axes[0].rough_cell(x), layer.axes[1].rough_cell(y), 0]
}

/// The first and the last cell that a node of the tree touches. It is `None` if the node touches no cell of
/// `rect`.
pub(super) fn cells_touched(layer: &Layer, node: &Node, rect: CellRect) -> Option<[Cell; 2]> {
    let [x0, y0, x1, y1] = node.bounds;
    let low = cell_at(layer, [x0, y0]);
    let high = cell_at(layer, [x1, y1]);
    rect.overlaps(low, high).then_some([low, high])
}

/// Sets [`LabelWindow::contested`], for a window of `layer` whose labels are complete.
pub(super) fn mark_contested(tree: Option<&SiteTree>, layer: &Layer, window: &mut LabelWindow) {
    window.contested.clear();
    let Some(tree) = tree else { return };
    let rect = window.rect;
    // Both closures of the sweep add to the list.
    let contested = RefCell::new(&mut window.contested);
    let mark = |cell| contested.borrow_mut().push(rect.index(cell) as u32);
    let should_enter = |node: &Node| match cells_touched(layer, node, rect) {
        // Each listed site is a region of its own. So a cell that holds several is contested, and there is
        // no need to visit them.
        Some([low, high]) if low == high && node.sites.len() > 1 => {
            mark(low);
            false
        }
        touched => touched.is_some(),
    };
    let _ = tree.sweep(should_enter, |site| {
        let cell = cell_at(layer, site.position);
        if rect.contains(cell) && window.labels[rect.index(cell)] != LISTED | site.row {
            mark(cell);
        }
        ControlFlow::Continue(())
    });
}
