//! Voronoi cells and Worley distances, on the endless lattice or over a list of sites.
//!
//! Every sample belongs to its nearest site. The work is in comparing it with as few sites as possible, and
//! there is a path for each kind of request. A call passes through these files:
//!
//! 1. [`generator`] holds the public [`Voronoi`], which [`builder`] makes.
//! 2. [`fill`] notes what is wanted in a [`query`], and chooses the path.
//! 3. The path finds each sample's owner and distances.
//!    - **Points on the lattice.** [`points`] searches the cells around each sample, with a sample in each
//!      lane. [`plain`] is a quicker loop for the default settings.
//!    - **A grid on the lattice.** [`grid`] cuts the grid into blocks, and hashes the sites around each
//!      block once. [`patches`] cuts a block into patches of 16x16 or 32x32 samples. For each block, and
//!      then again for each patch, [`candidates`] rules out the sites that cannot win anywhere in it.
//!      [`band`] compares the samples with the few that are left.
//!    - **Points that lie close together**, as those of a warped grid do. [`grid`] hashes their sites once as
//!      well, and [`runs`] compares each short run of them with its own candidates.
//!    - **A list of sites.** [`listed`] searches the list's tree for each point, or once for each block of
//!      a grid. [`shortlist`] then narrows the sites down for each patch of that block, and
//!      [`listed_patch`] compares the samples with those.
//! 4. On the lattice, [`bisector`] gives the distance to a border, and [`distances`] writes all distances
//!    out.

mod band;
mod bisector;
mod builder;
mod candidates;
mod distances;
mod fill;
mod generator;
mod grid;
mod listed;
mod listed_patch;
mod patches;
mod plain;
mod points;
mod query;
mod runs;
mod shortlist;

pub use builder::VoronoiBuilder;
pub(super) use fill::fill_voronoi;
pub use generator::Voronoi;
