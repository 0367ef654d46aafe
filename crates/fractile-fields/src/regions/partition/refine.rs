//! Makes the window of one layer from that of the layer above.
//!
//! Along each axis, the parents of children `2q - 1` and `2q` are among cells `q - 2 ..= q + 1`:
//!
//! ```text
//! layer above   |  q-2  |  q-1  |   q   |  q+1  |
//! this layer                |2q-1|2q |
//! ```
//!
//! That is because a child is less than √2 cells from the site of the cell that it lies in, while any cell
//! outside that range is at least 1.5 cells away.
//!
//! Where those 4x4 cells agree, the children take their label without a search, so the work follows
//! the borders. Repeating the rule, whatever lies in a cell descends from the 7x7 cells around it.

use fearless_simd::prelude::*;

use super::agreement::{Agreement, list_mixed};
use super::ancestors::AncestorSearch;
use super::cell_rect::CellRect;
use super::lattice_walk::MAX_WALKERS;
use super::listed_cells::mark_contested;
use super::stack::LayerStack;
use super::window::{LabelWindow, MIXED, SLACK};
use crate::regions::label::{LISTED, Label};
use crate::regions::list::NearestFinder;
use crate::regions::metric::Metric;
use crate::simd::U32s;

/// The side of the square of cells that holds all the possible parents of a site.
const PARENT_SQUARE: usize = 4;

/// Makes windows, in memory that it uses again. Its user may borrow that memory between calls.
#[derive(Debug, Default)]
pub(super) struct WindowBuilder {
    pub(super) agreement: Agreement,
    pub(super) ancestors: AncestorSearch,
    /// The numbers of the cells that need a search.
    pub(super) undecided: Vec<u32>,
    finder: NearestFinder,
}

impl WindowBuilder {
    /// Makes `window` cover `rect` in the stack's [first layer](LayerStack::first_layer).
    ///
    /// Usually each site there is a region of its own, and its label is the number of its cell. But at
    /// level 0 of a list the regions are the listed sites, and each lattice site gets the label of the
    /// nearest of those.
    pub(super) fn start(&mut self, stack: LayerStack<'_>, rect: CellRect, window: &mut LabelWindow) {
        let layer = &stack.layers[stack.first_layer()];
        window.rect = rect;
        window.labels.clear();
        match stack.tree {
            Some(tree) if stack.level == 0 => {
                for cell in rect.cells() {
                    let [x, y, _] = layer.position(cell, 0.0);
                    window
                        .labels
                        .push(LISTED | self.finder.find::<false>(tree, Metric::Euclidean, [x, y]).site.row);
                }
            }
            _ => window.labels.extend(0..rect.len() as Label),
        }
        window.labels.resize(rect.len() + SLACK, 0);
        mark_contested(stack.tree, layer, window);
    }

    /// Makes `child` cover `rect` in `layer`. The window `parent` is of the layer above, and must hold all
    /// their possible parents.
    pub(super) fn refine(
        &mut self,
        stack: LayerStack<'_>,
        layer: usize,
        parent: &LabelWindow,
        rect: CellRect,
        child: &mut LabelWindow,
    ) {
        let agreed = self.agreement.of_squares(parent, PARENT_SQUARE);
        child.rect = rect;
        child.labels.resize(child.labels.len().max(rect.len() + SLACK), MIXED);
        dispatch!(simd => inherit(simd, agreed, parent.rect, child));
        for cells in list_mixed(&mut child.labels, rect.len(), &mut self.undecided).chunks(MAX_WALKERS) {
            self.ancestors.find_parents(stack, layer, rect, cells);
            self.ancestors.write_labels(parent, cells, &mut child.labels);
        }
        mark_contested(stack.tree, &stack.layers[layer], child);
    }
}

/// Gives each child the label of the square of its possible parents, which may be [`MIXED`]. `agreed` holds
/// the labels of those squares, for the cells of `above`.
#[inline(always)]
fn inherit<S: Simd>(simd: S, agreed: &[Label], above: CellRect, child: &mut LabelWindow) {
    let lanes = U32s::<S>::LEN;
    let rect = child.rect;
    let first_parent = |child: i64| ((child + 1) >> 1) - 2;
    // Children share a square in pairs, an odd one and then an even one. So a row that starts on an odd
    // child reads squares 0, 0, 1, 1 and so on, and one that starts on an even child reads 0, 1, 1, 2.
    let starts_even = usize::from(rect.corner[0] & 1 == 0);
    for row in 0..rect.height {
        let first_square =
            above.index([first_parent(rect.corner[0]), first_parent(rect.corner[1] + row as i64), 0]);
        for column in (0..rect.width).step_by(2 * lanes) {
            let squares = &agreed[first_square + column / 2..];
            let for_first = U32s::<S>::from_slice(simd, &squares[..lanes]);
            let for_second = U32s::<S>::from_slice(simd, &squares[starts_even..][..lanes]);
            // This may run on into the next row, which is written afterwards, or into the slack.
            let out = &mut child.labels[row * rect.width + column..][..2 * lanes];
            for_first.zip_low(for_second).store_slice(&mut out[..lanes]);
            for_first.zip_high(for_second).store_slice(&mut out[lanes..]);
        }
    }
}
