//! `partition`: regions with fractal borders.

use fractile_fields::{Detail, Partition};

use super::generator::Typed;
use super::{RegionGenerator, Regions};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::Input;

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "partition",
    "Regions with fractal borders, like countries. Each layer has a jittered site in every cell, and cells half as wide \
     as the layer above. A point belongs to its nearest site in the last layer, and each site to its nearest in the \
     layer above.",
    partition,
)
.takes(&[
    Parameter::new("size", Accepts::Positive, "The width of the coarsest cells: about one region. With `sites`, the scale of the borders' largest bends, by default twice their mean spacing.").or_else("none"),
    Parameter::new(
        "depth",
        Accepts::Detail(0, Partition::MAX_DEPTH),
        "How many finer layers crinkle the borders. 0 leaves them straight; `auto` stops at the first cell no larger than `pixel`.",
    )
    .or(8.0),
    Parameter::new("sites", Accepts::Sites, "Capitals of your own, in place of the first layer. Each lies in its own region, whatever the seed.").or_else("none"),
    Parameter::new("reach", Accepts::Positive, "The greatest `.edge`. A longer reach costs more.").or_else("size / 8"),
    Parameter::SEED,
    Parameter::PERIOD,
])
.giving("regions")
.as_in("partition(size: 256, depth: 7)")];

fn partition(call: &Call<'_>) -> Result<Value, Problem> {
    let mut builder = match (call.optional_constant("size"), call.sites()) {
        (Some(size), None) => Partition::builder(size),
        (Some(size), Some(sites)) => Partition::of_sites(sites.list.clone()).size(size),
        (None, Some(sites)) => Partition::of_sites(sites.list.clone()),
        (None, None) => return Err(Problem::new("`partition` needs its argument `size`, or else `sites`")),
    };
    if let Some(reach) = call.optional_constant("reach") {
        builder = builder.reach(reach);
    }
    let depth = call.detail("depth");
    let partition = builder.seed(call.seed()).depth(depth).period(call.period()).build()?;
    let reads = if depth == Detail::Auto { vec![Input::Pixel] } else { Vec::new() };
    let farthest = [partition.reach(); 3];
    Ok(Regions::generate(call, RegionGenerator::new(Typed::Partition(partition), reads, farthest)))
}
