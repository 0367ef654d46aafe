//! What a generator of regions is asked for, and how its answers are written. Batches and grids share all
//! of it.
//!
//! A request passes through these files:
//!
//! 1. [`samples`] holds its positions, and [`outputs`] the buffers that it wants filled.
//! 2. [`block`] cuts the samples into blocks, each of which knows its place in those buffers.
//! 3. [`moving_sites`] cuts a block by time as well, if the sites are a list that moves.
//! 4. The generator finds a label for each sample of a block. [`members`] then turns the labels into ids,
//!    sites and so on, and [`expand`] is its inner loop.

mod block;
mod expand;
mod members;
mod moving_sites;
mod outputs;
mod samples;

pub(super) use block::{Block, OutputRect};
pub(super) use members::{LabelTable, Labels, MemberBuffers};
pub(super) use moving_sites::for_each_list_time;
pub(super) use outputs::Outputs;
pub use outputs::RegionPlanes;
pub use samples::Samples;
