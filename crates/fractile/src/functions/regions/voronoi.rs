//! `voronoi`: the cells of a lattice's sites, or of a list's.

use fractile_fields::{Metric, Voronoi};

use super::generator::Typed;
use super::{RegionGenerator, Regions};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::Input;

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "voronoi",
    "Regions in which each point belongs to its nearest site. The sites are one in each cell of an endless lattice, \
     or those of a list. `.f1` and `.f2` are Worley's cellular noise.",
    voronoi,
)
.takes(&[
    Parameter::new("size", Accepts::Positive, "The width of the lattice's cells. Not with `sites`.").or_else("none"),
    Parameter::new("jitter", Accepts::Constant(0.0, 1.0), "0 puts each site in the middle of its cell, and 1 anywhere in it.").or(1.0),
    Parameter::new(
        "metric",
        Accepts::Choice(&["euclidean", "manhattan", "chebyshev"]),
        "How distance is measured. The last two give crystals, with borders at multiples of 45 degrees.",
    )
    .or_text("euclidean"),
    Parameter::new("dims", Accepts::Whole(2, 3), "With 3, the cells fill space.").or(2.0),
    Parameter::new(
        "drift",
        Accepts::Constant(0.0, 1.0),
        "Each site goes round a circle of this share of its cell, once for each unit of t.",
    )
    .or(0.0),
    Parameter::new("sites", Accepts::Sites, "Sites of your own, in place of the lattice's.").or_else("none").by_name(),
    Parameter::SEED,
    Parameter::PERIOD,
])
.giving("regions")
.as_in("voronoi(size: 100, metric: \"manhattan\", drift: 0.5)")];

fn voronoi(call: &Call<'_>) -> Result<Value, Problem> {
    let (size, sites) = (call.optional_constant("size"), call.sites());
    let builder = match (size, sites) {
        (Some(size), None) => Voronoi::builder(size),
        (None, Some(sites)) => Voronoi::of_sites(sites.list.clone()),
        (Some(_), Some(_)) => {
            return Err(Problem::with("size", "`size` is the lattice's, and means nothing with `sites`"));
        }
        (None, None) => return Err(Problem::new("`voronoi` needs its argument `size`, or else `sites`")),
    };
    let (dims, drift) = (call.whole("dims"), call.constant("drift"));
    // In cells: a point's own cell holds a site, and so does the nearest one beside it.
    let (metric, farthest): (_, fn(f64, f64) -> f64) = match call.text("metric") {
        Some("manhattan") => (Metric::Manhattan, |along, others| along + others),
        Some("chebyshev") => (Metric::Chebyshev, |along, _| along),
        _ => (Metric::Euclidean, |along, others| (along * along + others).sqrt()),
    };
    let builder =
        builder.seed(call.seed()).metric(metric).jitter(call.constant("jitter")).dims(dims).drift(drift);
    let voronoi = builder.period(call.period()).build()?;

    let [f1, f2] = [1.0, 1.5]
        .map(|along| size.map_or(f64::INFINITY, |size| size * farthest(along, f64::from(dims - 1))));
    let edge = if metric == Metric::Euclidean { (f1 + f2) / 2.0 } else { f2 / 2.0 };
    let reads = [(dims == 3).then_some(Input::Z), (drift > 0.0).then_some(Input::T)];
    let generator =
        RegionGenerator::new(Typed::Voronoi(voronoi), reads.into_iter().flatten().collect(), [f1, f2, edge]);
    Ok(Regions::generate(call, generator))
}
