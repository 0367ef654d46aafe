//! What a basis is given to add one octave to one tile.

use fearless_simd::prelude::*;

use super::output::TileOutput;
use super::skewed_axis::SkewedAxis;
use crate::noise::basis::Basis;
use crate::noise::locate::{CellRun, MAX_RUN, PositionRun};
use crate::noise::octave::Octave;

/// A basis that can fill a grid.
pub(super) trait GridBasis: Basis {
    /// Writes one octave to the tile's output, with the bits of [`Basis::value`]. Returns whether the samples
    /// were all near the origin, as [`fixed_point`](crate::noise::fixed_point) defines that.
    fn add_octave<S: Simd>(simd: S, tile: &mut Tile<'_>, octave: &Octave) -> bool;
}

/// A rectangle of a grid. Its coordinates have been moved into their period, and padded to whole vectors.
pub(super) struct Tile<'a> {
    /// The x of each column.
    pub(super) x: &'a [f64],
    /// The y of each row.
    pub(super) y: &'a [f64],
    /// In 3D, the grid's one z, repeated to be as long as `y`. In 2D it is empty.
    pub(super) z: &'a [f64],
    /// The number of rows, without the padding.
    pub(super) rows: usize,
    pub(super) output: TileOutput<'a>,
    pub(super) buffers: &'a mut OctaveBuffers,
}

/// Where an octave keeps the located columns and rows of a tile.
pub(super) struct OctaveBuffers {
    pub(super) box_cells: BoxCellBuffers,
    /// Simplex noise has one for each axis of its lattice.
    pub(super) skewed_axes: [SkewedAxis; 3],
}

/// The buffers of Perlin and value noise.
#[repr(C, align(64))]
pub(super) struct BoxCellBuffers {
    /// The columns along x, the rows along y, and the grid's plane along z.
    pub(super) axes: [PositionRun; 3],
    /// Room to locate them in.
    pub(super) cells: CellRun,
    /// The fade of each row's fraction.
    pub(super) row_fades: [f32; MAX_RUN],
    /// Where each group of rows that share a cell ends.
    pub(super) group_ends: [u32; MAX_RUN],
}

impl OctaveBuffers {
    pub(super) const EMPTY: Self = Self {
        box_cells: BoxCellBuffers {
            axes: [PositionRun::EMPTY; _],
            cells: CellRun::EMPTY,
            row_fades: [0.0; _],
            group_ends: [0; _],
        },
        skewed_axes: [SkewedAxis::EMPTY; _],
    };
}
