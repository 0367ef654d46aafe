//! Generators that divide the world into regions, each of which belongs to a site.

mod blend;
mod bounds;
mod canvas;
mod kernel;
mod layer;
mod list;
mod metric;
mod naming;
mod partition;
mod polygon;
mod ruler;
mod search;
mod site;
mod tile;
mod views;
mod voronoi;

pub use blend::{Blend, BlendLayer, BlendLayers, ClassBlend};
pub use kernel::{RegionKernel, RegionPlanes, Samples};
pub use list::SiteList;
pub use metric::Metric;
pub use partition::{Adaptive, Partition, PartitionBuilder};
pub use polygon::CellPolygon;
pub use site::{NO_REGION, Site};
pub use views::{Distance, Owners};
pub use voronoi::{Voronoi, VoronoiBuilder};

/// A value for x and one for y. `[0, 1].map` is not always inlined, which inner loops feel.
#[inline(always)]
fn xy<T>(mut along: impl FnMut(usize) -> T) -> [T; 2] {
    [along(0), along(1)]
}
