//! The formulas that turn the corners of a cell into the value of one octave.
//!
//! Each lane is one sample here, and nothing is shared between samples. The batch path calls these
//! formulas as they are. The grid path calls their parts, so that it can reuse some of them.
//!
//! | File | Job |
//! |---|---|
//! | [`formula`] | Defines the trait [`Basis`]. |
//! | [`box_cells`] | Gives Perlin and value noise, whose cells are squares or cubes. |
//! | [`simplex`] | Gives simplex noise, whose cells are triangles or tetrahedra. |
//! | [`corner`] | Gives the random slope or height of a corner, from its hash or from a table. |

mod box_cells;
mod corner;
mod formula;
mod simplex;

pub(super) use box_cells::{AxisWeights, BoxCells, CellProfile, Line, Perlin, Value, fade};
pub(super) use corner::{CornerSource, CornerTable, four_slopes, random_height};
pub(super) use formula::Basis;
pub(super) use simplex::Simplex;
