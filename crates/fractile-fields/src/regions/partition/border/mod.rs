//! The distance from each sample to a partition's border.
//!
//! The border is made of those edges of the finest layer's Voronoi cells that part two regions. It is far
//! too long to trace whole, so it is kept in a quadtree that is built only where searches go. Each level of
//! the quadtree is one layer of the partition. All lengths in this folder are in cells of the finest layer,
//! unless a comment says otherwise.
//!
//! Batches and grids take the same path. A call passes through these files:
//!
//! 1. [`distance`] arranges the samples in packets of 16, and finds the nodes that each packet starts from.
//! 2. [`search`] visits the nodes, nearest first, and [`packet`] measures a packet's distance to a box or
//!    to some segments.
//! 3. [`index`] holds the nodes that this request has opened, and fetches others from the tile cache.
//! 4. [`tile`] computes a node that is not in the cache, by refining its parent's window of labels.
//! 5. [`trace`] turns a window of the finest layer into [`segment`]s.

mod distance;
mod index;
mod packet;
mod search;
mod segment;
mod tile;
mod trace;

pub(super) use distance::fill_distances;
pub(super) use index::Border;
