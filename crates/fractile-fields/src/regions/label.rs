//! Short names for the regions in one block of samples.

use super::site::{Cell, listed_cell};

/// Names a region while one block is worked on.
///
/// A label is usually an index into a list of cells that comes with it. A listed site may instead be labelled
/// `LISTED | row`, which needs no such list.
pub(crate) type Label = u32;

/// The bit that marks a label as a row of a list of sites.
pub(crate) const LISTED: Label = 1 << 30;

/// The site that a label names.
#[inline(always)]
pub(crate) fn cell_of(label: Label, cells: &[Cell]) -> Cell {
    if label & LISTED == 0 { cells[label as usize] } else { listed_cell(label ^ LISTED) }
}
