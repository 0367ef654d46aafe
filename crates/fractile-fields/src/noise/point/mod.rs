//! The point path: noise at one position.
//!
//! A call takes only a few nanoseconds, so [`PointPath`] picks a function once, when the noise is built.
//! A call then passes through these files:
//!
//! 1. [`path`] runs that function. For a 2D noise with no period, it tries the next two steps.
//! 2. [`square`] locates the point along both axes at once, in a vector of four lanes.
//! 3. [`box_cells`] or [`simplex`] evaluates all the corners at once, with a corner in each lane. Each is a
//!    second form of a formula in [`basis`](super::basis), and must do the same arithmetic.
//! 4. [`general`] serves every other noise, and any point that turns out not to be near.

mod box_cells;
mod general;
mod path;
mod simplex;
mod square;

pub(super) use path::PointPath;
