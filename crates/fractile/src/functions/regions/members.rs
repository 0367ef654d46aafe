//! The members of regions.

use fractile_fields::Partition;

use super::generator::no_levels;
use super::{Base, Cells, Member, RegionSource, Regions};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Receiver, Value};
use crate::graph::Input;

macro_rules! member {
    ($name:literal, $member:ident, $summary:literal) => {
        Function::new($name, $summary, |call| Ok(call.regions().member(call.graph, Member::$member)?.into()))
            .of(Receiver::Regions)
    };
}

pub(in crate::functions) const FUNCTIONS: &[Function] = &[
    Function::new(
        ".id",
        "The region's id: a whole number below 2^53, or -1 for no region. A given site's is its row, from 0. A lattice \
         site's is unique within its level over tens of millions of cells.",
        |call| Ok(Value::RegionId(call.regions().identity(call.graph, Member::Id).id)),
    )
    .of(Receiver::Regions)
    .giving("an id")
    .as_in("partition(100).id"),
    member!(".random", Random, "A random number that is the same throughout a region. `hash` gives more.")
        .within(0.0, 1.0)
        .as_in("partition(100).random"),
    member!(".site_x", SiteX, "The x of the region's site, which a fractal region need not contain.")
        .as_in("x - partition(100).site_x"),
    member!(".site_y", SiteY, "The y of the region's site.")
        .as_in("r = partition(100)\nsimplex(600).at(r.site_x, r.site_y)"),
    member!(".site_z", SiteZ, "The z of the region's site, which is 0 in two dimensions.").as_in("z - voronoi(100, dims: 3).site_z"),
    Function::new(".site", "The region's site as a vector, of 3 if the regions fill space and otherwise of 2.", site)
        .of(Receiver::Regions)
        .giving("a vector")
        .as_in("r = hexes(100)\nperlin(400).at(r.site)"),
    member!(".f1", F1, "The distance to the nearest site of `voronoi`, `poisson` or `hexes`, in world units.").as_in("voronoi(100).f1"),
    member!(".f2", F2, "The distance to the second nearest site of `voronoi`, `poisson` or `hexes`.").as_in("cells = voronoi(100, metric: \"chebyshev\")\ncells.f2 - cells.f1"),
    member!(".edge", Edge, "The distance to the nearest border between two regions. That of a partition, of territories and of classes stops at their `reach`. In the Manhattan and Chebyshev metrics it is `(f2 - f1) / 2`, a lower bound. The edge of a `.where` mask is no border.").as_in("partition(200, depth: 5).edge"),
    Function::new(
        ".level",
        "The provinces of a partition or of territories, which nest exactly in the coarser regions. Level 0 is the regions themselves; each \
         level has about four times as many regions as the last.",
        level,
    )
    .of(Receiver::Regions)
    .takes(&[Parameter::new("level", Accepts::Whole(0, Partition::MAX_DEPTH), "At most a partition's depth, or 3 for territories.")])
    .giving("regions")
    .as_in("partition(400).level(2)"),
    Function::new(
        ".where",
        "The same regions, but with no region where the mask is 0. There `.id` is -1 and the other members are NaN.",
        restrict,
    )
    .of(Receiver::Regions)
    .takes(&[Parameter::number("mask")])
    .giving("regions")
    .as_in("partition(100).where(perlin(300, octaves: 4) > 0)"),
];

fn site(call: &Call<'_>) -> Result<Value, Problem> {
    let regions = call.regions();
    let is_3d = matches!(&regions.base, Base::Cells(cells) if cells.source.generator.reads(Input::Z));
    let axes = &[Member::SiteX, Member::SiteY, Member::SiteZ][..2 + usize::from(is_3d)];
    let parts: Result<Vec<_>, _> = axes.iter().map(|&axis| regions.member(call.graph, axis)).collect();
    Ok(Value::of_vector(parts?))
}

fn level(call: &Call<'_>) -> Result<Value, Problem> {
    Ok(Value::Regions(call.regions().at_level(call.whole("level"))?))
}

impl Regions {
    pub(crate) fn at_level(&self, level: u32) -> Result<Self, Problem> {
        let Base::Cells(cells) = &self.base else {
            return Err(no_levels());
        };
        let cells = Cells { source: RegionSource::level(&cells.root, level)?, level, ..cells.clone() };
        Ok(Self { base: Base::Cells(cells), mask: self.mask })
    }
}

fn restrict(call: &Call<'_>) -> Result<Value, Problem> {
    Ok(Value::Regions(call.regions().clone().masked_by(call.number("mask"))))
}
