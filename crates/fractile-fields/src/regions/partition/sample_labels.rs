//! Gives each sample of a block its label, from the last window or by walking.

use super::agreement::list_mixed;
use super::ancestors::AncestorSearch;
use super::cell_rect::APRON;
use super::descent::{FinestCells, WindowDescent};
use super::lattice_walk::MAX_WALKERS;
use super::refine::WindowBuilder;
use super::stack::LayerStack;
use crate::regions::label::Label;
use crate::regions::lattice::LocatedAxis;
use crate::regions::request::Block;
use crate::regions::site::NO_CELL;
use crate::simd::MAX_LANES;

/// A sample's nearest site in the finest layer is within this many cells of its own.
const NEAREST_RADIUS: usize = 2;

/// Labels the samples of one block at a time, in memory that it uses again.
#[derive(Debug, Default)]
pub(super) struct SampleLabeller {
    /// Where the columns and rows, or the points, lie in the finest layer.
    located: [LocatedAxis; 2],
    /// The label of each sample, row by row.
    labels: Vec<Label>,
    /// For each column of a grid, the column of the window's squares that it reads.
    square_columns: Vec<u32>,
    /// The x and y of the samples that walk together.
    walkers: [Vec<f64>; 2],
}

impl SampleLabeller {
    /// Locates the samples of a block, and gives the cells that they lie in. It is `None` if some sample
    /// has no cell.
    pub(super) fn locate(&mut self, stack: LayerStack<'_>, block: &Block<'_>) -> Option<FinestCells> {
        let mut cells = FinestCells { low: [0; 2], high: [0; 2] };
        for (axis, coordinates) in block.coordinates().into_iter().enumerate() {
            stack.finest().axes[axis].locate_all(coordinates, &mut self.located[axis]);
            [cells.low[axis], cells.high[axis]] = self.located[axis].extent();
        }
        (!cells.low.contains(&NO_CELL)).then_some(cells)
    }

    /// The label of each sample of the block that was located last, given a descent around it.
    pub(super) fn labels_from_window(
        &mut self,
        stack: LayerStack<'_>,
        block: &Block<'_>,
        descent: &mut WindowDescent,
    ) -> &[Label] {
        let WindowBuilder { agreement, ancestors, undecided, .. } = &mut descent.builder;
        let window = &descent.window;

        // A sample's ancestor in the window's layer is within `radius` of the sample's own cell there. So
        // the square of that radius gives the sample's label, if all its cells agree.
        let radius = if descent.layer == stack.depth { NEAREST_RADIUS } else { APRON };
        let agreed = agreement.of_squares(window, 2 * radius + 1);
        let halvings = stack.depth - descent.layer;
        let square_of = |finest_cell: i64, axis: usize| {
            ((finest_cell >> halvings) - window.rect.corner[axis]) as usize - radius
        };

        let [x, y] = &self.located;
        let labels = &mut self.labels;
        labels.resize(labels.len().max(block.len() + MAX_LANES), 0);
        if block.is_grid() {
            self.square_columns.clear();
            self.square_columns.extend(x.cells.iter().map(|&cell| square_of(cell, 0) as u32));
            let square_rows = y.cells.iter().map(|&cell| square_of(cell, 1));
            copy_to_grid(agreed, window.rect.width, &self.square_columns, square_rows, labels);
        } else {
            for (label, (&x, &y)) in labels.iter_mut().zip(x.cells.iter().zip(&y.cells)) {
                *label = agreed[square_of(y, 1) * window.rect.width + square_of(x, 0)];
            }
        }

        for samples in list_mixed(labels, block.len(), undecided).chunks(MAX_WALKERS) {
            walk(stack, block, samples, descent.layer, &mut self.walkers, ancestors);
            ancestors.write_labels(window, samples, labels);
        }
        &labels[..block.len()]
    }

    /// Walks every sample of a block all the way up, and replaces the descent's cells with the owner of each.
    pub(super) fn walk_all(&mut self, stack: LayerStack<'_>, block: &Block<'_>, descent: &mut WindowDescent) {
        let WindowBuilder { ancestors, undecided, .. } = &mut descent.builder;
        undecided.clear();
        undecided.extend(0..block.len() as u32);
        descent.cells.clear();
        for samples in undecided.chunks(MAX_WALKERS) {
            walk(stack, block, samples, stack.level, &mut self.walkers, ancestors);
            descent.cells.extend((0..samples.len()).map(|walker| ancestors.cell(walker)));
        }
    }
}

/// Fills the rows of `labels` from the squares in these `columns` and `rows` of `agreed`, whose own rows
/// are `stride` apart.
fn copy_to_grid(
    agreed: &[Label],
    stride: usize,
    columns: &[u32],
    rows: impl Iterator<Item = usize>,
    labels: &mut [Label],
) {
    let width = columns.len();
    let are_consecutive = columns.iter().zip(columns[0]..).all(|(&column, expected)| column == expected);
    let mut last_row = None;
    for (start, row) in (0..).step_by(width).zip(rows) {
        let squares = &agreed[row * stride..];
        if are_consecutive {
            labels[start..start + width].copy_from_slice(&squares[columns[0] as usize..][..width]);
        } else if last_row == Some(row) {
            labels.copy_within(start - width..start, start);
        } else {
            for (label, &column) in labels[start..].iter_mut().zip(columns) {
                *label = squares[column as usize];
            }
        }
        last_row = Some(row);
    }
}

/// Takes up to [`MAX_WALKERS`] samples to their ancestors in layer `top`. Samples are numbered row by row
/// in their block.
fn walk(
    stack: LayerStack<'_>,
    block: &Block<'_>,
    samples: &[u32],
    top: usize,
    [x, y]: &mut [Vec<f64>; 2],
    ancestors: &mut AncestorSearch,
) {
    let [all_x, all_y] = block.coordinates();
    x.clear();
    y.clear();
    if block.is_grid() {
        // Multiplying by this and shifting divides by the width. That is exact for the few samples that a
        // block has.
        let reciprocal = (1_u64 << 32).div_ceil(all_x.len() as u64);
        let row_of = |sample: u32| ((u64::from(sample) * reciprocal) >> 32) as usize;
        x.extend(samples.iter().map(|&sample| all_x[sample as usize - row_of(sample) * all_x.len()]));
        y.extend(samples.iter().map(|&sample| all_y[row_of(sample)]));
    } else {
        x.extend(samples.iter().map(|&sample| all_x[sample as usize]));
        y.extend(samples.iter().map(|&sample| all_y[sample as usize]));
    }
    ancestors.find_ancestors(stack, [x, y], top);
}
