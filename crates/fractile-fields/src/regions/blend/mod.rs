//! Smooth weights for the regions near each sample.
//!
//! # The method
//!
//! A blend scatters *probe points* over the world, on a jittered lattice of its own whose cells are a third
//! of the blend's width. It asks which region owns each probe. A region's weight at a sample is then the
//! sum of a smooth bump over its probes within the width, divided by the sum over all of them.
//!
//! ```text
//!      a   a   b   b          o is a sample, and the letters are the probes within the width of it.
//!    a   a   o   b   b        Each probe counts for more the nearer it is.
//!      a   c   c   b          The sample gets weights for the regions a, b and c.
//! ```
//!
//! # The files
//!
//! A point, a batch and a grid all take the same path. A call passes through these files:
//!
//! 1. [`generator`] holds the public [`Blend`]. [`classes`] is a second way in, for regions that have no
//!    sites. Both describe their regions through the trait in [`blendable`].
//! 2. [`weights`] cuts the samples into blocks that can share their probes.
//! 3. [`probes`] places the probes around a block, and labels each with its region.
//! 4. [`sums`] adds up the bumps for a patch of samples, region by region.
//! 5. [`label_layers`] collects the labels and weights of all the samples.
//! 6. [`layers`] turns those labels into the members of the public [`BlendLayers`].
//! 7. [`mean`] averages a field over those layers, for a recipe.

mod blendable;
mod classes;
mod generator;
mod label_layers;
mod layers;
mod mean;
mod probes;
mod sums;
mod weights;

pub(super) use blendable::{Blendable, SiteRegions};
pub use classes::ClassBlend;
pub use generator::Blend;
pub use layers::{BlendLayer, BlendLayers};
pub use mean::LayerMean;
pub(super) use probes::unsteady_weights;
