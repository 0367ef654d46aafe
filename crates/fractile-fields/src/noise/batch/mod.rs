//! The batch path: noise at scattered points, with one point in each lane.
//!
//! A call passes through these files:
//!
//! 1. [`fill`] cuts the points into runs, and adds one octave at a time to each run's output.
//! 2. [`run`] holds the coordinates of one run, and the buffers that it is located in.
//! 3. [`two_pass`] is the general way to add an octave. It locates the whole run, and then evaluates the
//!    basis.
//! 4. [`one_pass`] is a quicker way for points that are near and have no period. It locates and evaluates
//!    each vector in one go. It serves the first octave, and any octave that has tables of axis hashes.
//! 5. [`hash_table`] makes those tables, if the run is only a few cells across, as part of a warped grid is.

mod fill;
mod hash_table;
mod one_pass;
mod run;
mod two_pass;

pub(super) use fill::fill_batch;
pub(super) use run::{BatchBuffers, PointRun};
pub(super) use two_pass::{OctaveWriter, add_located};
