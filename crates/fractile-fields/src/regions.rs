//! Generators that divide the world into regions, each of which belongs to a site.

mod blend;
mod canvas;
mod kernel;
mod layer;
mod list;
mod metric;
mod naming;
mod partition;
mod ruler;
mod search;
mod site;
mod tile;
mod views;
mod voronoi;

pub use blend::{Blend, BlendLayer, BlendLayers};
pub use kernel::{RegionKernel, RegionPlanes, Samples};
pub use list::SiteList;
pub use metric::Metric;
pub use partition::{Adaptive, Partition, PartitionBuilder};
pub use site::{NO_REGION, Site};
pub use views::{Distance, Owners};
pub use voronoi::{Voronoi, VoronoiBuilder};
