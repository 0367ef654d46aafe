//! Land shaped by water, on an endless plane.
//!
//! Water seems to need the whole map. It does not, if large rivers are settled on a coarse lattice and finer
//! ones only add tributaries. So the land is a *cascade* of layers, each with cells half as wide as the one
//! above. A node has a height, a *receiver* that it drains to, and a *flow*. Every pass reads only nearby
//! nodes, and runs a fixed number of times. A tile that is computed with a wide enough margin therefore
//! has the bits of the whole plane.
//!
//! ```text
//!  top layer                  each finer layer, from the one above              a sample
//!  ---------                  ------------------------------------              --------
//!  top      relax, drain      streams   bend and cut the coarse streams         spots     find its tile
//!                             creep     round the coarse ground                 surface   ground and water
//!                             valleys   mark floors and wide channels           distance  to a river
//!                             flows     count short streams afresh              basins    which mouth
//!                             paths     lay the streams on the fine lattice     network   rivers as lines
//!                             law       set each node's slope
//!                             relax     raise the land from the streams
//!                             drainage  route and gather the water
//! ```
//!
//! `refine` runs the middle column for one tile, and `cascade` fetches tiles from the cache.
//!
//! Three rules hold in every layer, and `tests` checks them:
//!
//! - No step to a receiver rises. Streams inherit that, and any other node is placed above a neighbour.
//! - Every node drains, but for the sinks of the top layer, which lie in a lake or under the sea.
//! - A stream drains into a stream, and its flow never shrinks.

mod area;
mod basins;
mod builder;
mod cascade;
mod channels;
mod creep;
mod curves;
mod distance;
mod drainage;
mod flows;
mod generator;
mod inputs;
mod lanes;
mod law;
mod members;
mod model;
mod network;
mod nodes;
mod paths;
mod refine;
mod relax;
mod spots;
mod streams;
mod surface;
#[cfg(test)]
mod tests;
mod top;
mod upsample;
mod valleys;

pub use builder::ErosionBuilder;
pub use generator::Erosion;
pub use inputs::ErosionInput;
pub use members::{Basins, ErosionField, ErosionMember};
pub use network::River;
pub use surface::ErosionPlanes;
