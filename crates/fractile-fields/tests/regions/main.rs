//! The generators of regions, against plain references.

mod blend;
mod edge;
mod listed;
mod partition;
mod reference;
mod support;
mod voronoi;
