//! The batch path: noise at scattered points, with one point in each lane.
//!
//! A call passes through these files:
//!
//! 1. [`fill`] cuts the points into runs, and adds one octave at a time to each run's output.
//! 2. [`run`] holds the coordinates of one run, and locates them wherever they are.
//! 3. [`cell_box`] finds the few cells around a run whose points lie close together, as those of a warped grid do.
//!    Such a run can look its hashes up. How much it looks up depends on the size of that box:
//!    - [`corner_table`] serves a box of up to 32 corners, whose slopes or heights all fit in registers.
//!    - [`hash_table`] serves an axis of up to 32 sides, whose axis hashes do.
//! 4. [`writer`] evaluates the basis at the located points.

mod cell_box;
mod corner_table;
mod fill;
mod hash_table;
mod run;
mod writer;

pub(super) use fill::fill_batch;
pub(super) use run::{BatchBuffers, PointRun};
pub(super) use writer::{OctaveWriter, add_located};
