//! The point that a region belongs to.

/// The id where there is no region: at a position that is not finite, or is too far away.
pub const NO_REGION: i64 = -1;

/// A cell's index along x, y and z. It is not wrapped by a period, so it names one copy of a site.
pub(crate) type Cell = [i64; 3];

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
    /// `None` for a listed site.
    pub(crate) cell: Option<Cell>,
}
