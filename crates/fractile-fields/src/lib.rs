//! The maths of fractile, as typed generators that a game can use alone.
//!
//! A [`Generator`] is a pure function of a [`Seed`] and a position. It answers one [`Point`], a
//! batch of [`Points`] or a [`Grid`], and gives the same bits whichever way it is asked, on every
//! processor. There is no I/O, parsing or threading here; generators are `Send + Sync`, so give
//! each thread its own tiles.

#[macro_use]
mod simd;

mod context;
mod erosion;
mod error;
mod escape;
mod generator;
mod grid;
mod hash;
mod lattice;
mod lookup;
mod math;
mod noise;
mod plan;
mod points;
mod regions;
#[cfg(test)]
mod same_bits;
mod terrain;
mod tiles;

pub use context::TileCache;
pub use erosion::{Basins, Erosion, ErosionBuilder, ErosionField, ErosionMember, River};
pub use error::Error;
pub use escape::{EscapeSet, EscapeSetBuilder, SetField, SetMember};
pub use generator::Generator;
pub use grid::Grid;
pub use hash::Seed;
pub use lattice::{Detail, Period};
pub use noise::{Noise, NoiseBuilder, NoiseGradient, Style};
pub use points::{Point, Points};
pub use regions::{
    Adaptive, Blend, BlendLayer, BlendLayers, Distance, Metric, NO_REGION, Owners, Partition,
    PartitionBuilder, Site, SiteList, Voronoi, VoronoiBuilder,
};
pub use simd::SimdLevel;
pub use terrain::{Edges, Terrain, TerrainBuilder};

/// What the `fractile` crate's evaluator needs. No part of the public API: it changes without notice.
#[doc(hidden)]
pub mod engine {
    pub use crate::context::{Context, GeneratorId, Tile, TileKey};
    pub use crate::erosion::{ErosionInput, ErosionPlanes};
    pub use crate::escape::{SMOOTH_DISTANCE, SetPlanes};
    pub use crate::generator::{Axes, IndexSet, Kernel, RoundingRanges, indices};
    pub use crate::hash::{ListHash, NumberHash};
    pub use crate::math::{
        Address, Argument, Binary, CHAIN_RUN, ColourRamp, Indexing, Link, Unary, are_all_same, choose,
        count_true, darken_by_digits, extremes, find_apart, find_runs, find_where, has_exact_reciprocal,
        narrow, narrow_to_rgba8, narrow_to_u8, narrow_to_u16, repeat_column, repeat_row, run_chain, widen,
        widen_one,
    };
    pub use crate::noise::SpacetimeNoise;
    pub use crate::plan::{LayerPlan, ListPlan, Plan};
    pub use crate::points::{Values, split_axes};
    pub use crate::regions::{
        Capitals, CellPolygon, ClassBlend, ClassEdge, EdgeLattice, LayerMean, Poisson, RegionKernel,
        RegionPlanes, Samples, SiteBox, Territories, TerritorySettings, TileShape, Tiling,
    };
    pub use crate::simd::warm;
    pub use crate::tiles::input::FieldInput;
}
