//! Regions that grow from capitals by travel cost, so that their borders settle on ridges and rivers.
//!
//! # The method
//!
//! Like eroded land, territories are a cascade of lattices, each with cells half as wide as the one above. Every node
//! has an owner.
//!
//! - The *top* layer has 16 cells between capitals. There all capitals spread at once, and each node goes to the first
//!   that arrives. See [`growth`].
//! - Each finer layer takes over the owners of the layer above, and settles a narrow band along the borders anew. A
//!   border so slides onto the dearest ground nearby, at every scale. See [`refine`].
//!
//! The cost of each node has a random part. That makes borders ragged where the ground is even.
//!
//! A finer *level* divides each territory into provinces in the same way. It has capitals of its own, and starts one
//! layer further down. The borders of the level above are walls that no province crosses.
//!
//! Two rules hold for the territories of level 0 in every layer, and `tests` checks them:
//!
//! - A territory is in one piece. Its nodes are joined by steps east, west, north and south.
//! - A territory holds its capital.
//!
//! # The files
//!
//! | File | Job |
//! |---|---|
//! | [`generator`] | Reads the members of samples from tiles. |
//! | [`cascade`] | Fetches tiles from the cache, or has them computed. |
//! | [`growth`], [`refine`] | Compute a tile of the top layer, and one of a finer layer. |
//! | [`capitals`] | Places the capitals. |
//! | [`patch`] | Holds the owners of an area. |
//! | [`model`] | Checks the settings, and reads the cost. |
//!
//! `tests/reference` has the whole cascade in plain code, and is a good place to start.

mod capitals;
mod cascade;
mod generator;
mod growth;
mod model;
mod patch;
mod refine;
#[cfg(test)]
mod tests;

pub use generator::Territories;
pub use model::TerritorySettings;
