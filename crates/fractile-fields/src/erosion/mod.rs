//! Land shaped by water, on an endless plane.
//!
//! Water seems to need the whole map. It does not, if large rivers are settled on a coarse lattice and finer
//! ones only add tributaries. So the land is a *cascade* of layers, each with cells half as wide as the one
//! above. A node has a height, a *receiver* that it drains to, and a *flow*. Every pass reads only nearby
//! nodes, and runs a fixed number of times. A tile that is computed with a wide enough margin therefore
//! has the bits of the whole plane.
//!
//! There are three kinds of layer:
//!
//! - The *top* layer has only the input. It settles the largest rivers and the lakes. See `top`.
//! - A *carved* layer takes over the streams of the layer above, and raises the land between them anew.
//!   That land has new streams, which it hands down in turn.
//! - A *smooth* layer is too fine for new streams. It takes over only the rivers, and interpolates the land.
//!
//! `refine` computes one tile of a carved or a smooth layer, by these passes:
//!
//! ```text
//!  on the coarse lattice                      on the fine lattice
//!  ---------------------                      -------------------
//!  streams    list and link the streams       paths      lay the streams
//!  courses    smooth and bend them            inherit    interpolate the ground, and add detail
//!  rills      groove the slopes (smooth)      lakes      give lakes their new shores
//!  creep      round the ground                banks      hold the land above the streams
//!  valleys    mark floors and wide channels   law, relax raise the land from the streams (carved)
//!  incision   cut the streams deeper          smoothing  keep the land, as far as it drains (smooth)
//!  gates      choose their fine nodes         drainage   route and gather the water
//!  flows      count short streams afresh
//! ```
//!
//! `cascade` fetches tiles from the cache, and finds the tile of each sample. `surface`, `distance`, `basins`
//! and `network` read the members there, and `interpolation` and `row_splines` read between the nodes. `tests/reference` has
//! the whole cascade in plain code, and is a good place to start.
//!
//! Three rules hold in every layer, and `tests` checks them:
//!
//! - No step to a receiver rises. Streams inherit that, and any other node is placed above a neighbour.
//! - Every node drains, but for the sinks of the top layer, which lie in a lake or under the sea.
//! - A stream drains into a stream, and its flow never shrinks.

mod banks;
mod basins;
mod builder;
mod cascade;
mod channels;
mod courses;
mod creep;
mod curves;
mod distance;
mod drainage;
mod flows;
mod gates;
mod generator;
mod incision;
mod inherit;
mod inputs;
mod interpolation;
mod lakes;
mod lanes;
mod law;
mod members;
mod model;
mod network;
mod nodes;
mod paths;
mod refine;
mod relax;
mod rills;
mod row_splines;
mod smoothing;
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
