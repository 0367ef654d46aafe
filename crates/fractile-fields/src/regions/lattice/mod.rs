//! Endless lattices that have one hashed site in each cell.
//!
//! Positions on a lattice are a cell and a fixed-point fraction of it. Differences of fixed-point numbers
//! are exact. So the distance from a sample to a site is the same number, whichever cell or block it is
//! measured from, and that is why a grid has the bits of a batch.
//!
//! | File | Path | Job |
//! |---|---|---|
//! | [`axis`] | Both | Turns world coordinates into cells and fractions. |
//! | [`layer`] | Both | Hashes a cell into the place, id and random number of its site. |
//! | [`neighbours`] | Batch | Visits the sites around a vector of positions. |
//! | [`search`] | Batch | Finds the nearest of them. A partition's grid uses it too, along borders. |

mod axis;
mod layer;
mod neighbours;
mod search;

pub(super) use axis::{FRACTION_BITS, LatticeAxis, LocatedAxis, LocatedVector, ONE_CELL};
pub(super) use layer::{Layer, Placement};
pub(super) use neighbours::{MAX_RADIUS, Query, for_each_site_within, step_along};
pub(super) use search::{Nearest, Search};
