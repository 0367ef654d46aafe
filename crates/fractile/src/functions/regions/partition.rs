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
    Parameter::new("size", Accepts::Positive, "The width of the coarsest cells: about one region."),
    Parameter::new(
        "depth",
        Accepts::Detail(0, Partition::MAX_DEPTH),
        "How many finer layers crinkle the borders. 0 leaves them straight; `auto` stops at the first cell no larger than `pixel`.",
    )
    .or(8.0),
    Parameter::SEED,
    Parameter::PERIOD,
])
.giving("regions")
.as_in("partition(size: 256, depth: 7)")];

fn partition(call: &Call<'_>) -> Result<Value, Problem> {
    let (size, depth) = (call.constant("size"), call.detail("depth"));
    let partition = Partition::builder(size).seed(call.seed()).depth(depth).period(call.period()).build()?;
    call.offer_lattice_view(size);
    let reads = if depth == Detail::Auto { vec![Input::Pixel] } else { Vec::new() };
    Ok(Regions::generate(call, RegionGenerator::new(Typed::Partition(partition), reads)))
}
