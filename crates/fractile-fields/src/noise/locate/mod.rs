//! The first step of an octave: from world positions to cells, fractions and axis hashes.
//!
//! The step has two halves. *Splitting* turns a lattice coordinate into a cell and a fraction, by the
//! rules of [`fixed_point`](super::fixed_point). *Hashing* then turns the cell into the axis hashes of its
//! two sides. Batches and grids work on a *run*, which is up to [`MAX_RUN`] samples along one axis.
//!
//! | File | Path | Job |
//! |---|---|---|
//! | [`coordinates`] | Batch, grid | Moves a run of world coordinates into their period, and pads it. |
//! | [`split`] | Batch, grid | Splits a run, into a [`CellRun`]. |
//! | [`hash`] | Batch, grid | Splits and hashes a run, into a [`PositionRun`]. |
//! | [`one_point`] | Point | Does both halves for a single sample. |
//! | [`position`] | All | Holds the types of the results. |

mod coordinates;
mod hash;
mod one_point;
mod position;
mod split;

pub(super) use coordinates::wrap_and_pad;
pub(super) use hash::locate_run;
pub(super) use one_point::{locate_point, near_cell};
pub(super) use position::{
    AxisPosition, CellPosition, CellRun, MAX_RUN, PositionRun, vector_count, vector_starts,
};
pub(super) use split::{CellRange, Term, low_fixed, split_run};
