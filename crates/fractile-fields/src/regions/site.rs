//! The point that a region belongs to.

use super::ruler::NO_CELL;

/// The id where there is no region: at a position that is not finite, or is too far away.
pub const NO_REGION: i64 = -1;

/// A cell's index along x, y and z. It is not wrapped by a period, so it names one copy of a site.
pub(crate) type Cell = [i64; 3];

/// Stands for no region.
pub(crate) const NOWHERE: Cell = [NO_CELL; 3];

/// Stands for the site in this row of a list. No lattice has such a cell.
#[inline(always)]
pub(crate) fn listed(row: u32) -> Cell {
    [row.into(), NO_CELL, 0]
}

/// The row of a [`listed`] site.
#[inline(always)]
pub(crate) fn row_of(cell: Cell) -> Option<u32> {
    (cell[0] != NO_CELL && cell[1] == NO_CELL).then_some(cell[0] as u32)
}

/// The point that a region belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// The region's id, from 0 up to 2^53: a listed site's row, or the low bits of a lattice cell.
    pub id: i64,
    /// East. With a period, this is the copy near the position that was asked about.
    pub x: f64,
    /// North.
    pub y: f64,
    /// Up. 0 in two dimensions.
    pub z: f64,
    /// The region's own random number, from 0 up to, but not including, 1.
    pub random: f64,
    /// The partition's layer that the site was found in. 0 for a Voronoi diagram.
    pub layer: u32,
    pub(crate) cell: Cell,
    /// The time at which a list that moves was asked, else 0.
    pub(crate) t: f64,
}
