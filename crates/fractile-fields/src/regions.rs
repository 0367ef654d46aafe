//! Generators that divide the world into regions, each of which belongs to a site.

mod canvas;
mod kernel;
mod layer;
mod metric;
mod partition;
mod ruler;
mod search;
mod site;

pub use kernel::{RegionKernel, RegionPlanes, Samples};
pub use partition::{Adaptive, Partition, PartitionBuilder};
pub use site::{NO_REGION, Site};
