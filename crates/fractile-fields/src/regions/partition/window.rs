//! The region of every site in a rectangle of one layer's cells.

use super::cell_rect::CellRect;
use crate::regions::label::{LISTED, Label};
use crate::regions::site::{Cell, row_of};
use crate::simd::MAX_LANES;

/// Takes the place of a label where more than one region is possible, so that a search must decide.
pub(super) const MIXED: Label = Label::MAX;

/// Every buffer of labels has this many spare items, which let whole vectors run past its end.
pub(super) const SLACK: usize = 2 * MAX_LANES;

/// The label of the lattice site in each cell of a rectangle.
#[derive(Clone, Debug, Default)]
pub(super) struct LabelWindow {
    pub(super) rect: CellRect,
    /// There is one for each cell, in the order of their numbers, and then at least [`SLACK`] more.
    pub(super) labels: Vec<Label>,
    /// The numbers of the cells that also hold a listed site of another region. Such a cell never agrees
    /// with its neighbours.
    pub(super) contested: Vec<u32>,
}

impl LabelWindow {
    /// Becomes the same as `other`, in the memory that it already has.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let len = other.rect.len() + SLACK;
        self.labels.resize(self.labels.len().max(len), MIXED);
        self.labels[..len].copy_from_slice(&other.labels[..len]);
        self.contested.clone_from(&other.contested);
        self.rect = other.rect;
    }

    /// The label of a site, which must be listed or else in the window.
    #[inline(always)]
    pub(super) fn label(&self, cell: Cell) -> Label {
        match row_of(cell) {
            Some(row) => LISTED | row,
            None => self.labels[self.rect.index(cell)],
        }
    }

    /// The label that every site in the window has, if there is one.
    pub(super) fn sole_label(&self) -> Option<Label> {
        let first = self.labels[0];
        // Within a chunk there is no early exit, so that the compiler can use vectors.
        let has_other = |chunk: &[Label]| chunk.iter().fold(0, |bits, label| bits | (label ^ first)) != 0;
        let is_uniform =
            self.contested.is_empty() && !self.labels[..self.rect.len()].chunks(64).any(has_other);
        is_uniform.then_some(first)
    }
}
