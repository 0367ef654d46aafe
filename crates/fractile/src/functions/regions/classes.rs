//! `classes`: regions from a computed number.

use std::sync::{Arc, OnceLock};

use fractile_fields::{NO_REGION, Seed};

use super::class_edge::no_edge;
use super::{Base, Regions};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value, hash};
use crate::graph::{Builder, Id, Interval, Lookup, POSITION_INPUTS, Shared, Source, Term};

/// Ids stay below this, 2^53, so that an f64 holds them.
pub(crate) const ID_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "classes",
    "One region for each whole value of a number, so that computed biomes get outlines and polygons. The number is \
     rounded down, and is the id; a negative one counts down from 2^53. NaN is no region.",
    classes,
)
.takes(&[
    Parameter::number("number"),
    Parameter::SEED,
    Parameter::new("period", Accepts::Period(3), "The number's own period, if it has one, so that `.blend` repeats too.")
        .or(0.0)
        .by_name(),
    Parameter::new(
        "reach",
        Accepts::Positive,
        "The greatest `.edge`, which is the distance to the nearest other class, such as to a coast. With none, `.edge` \
         depends on `pixel`: it finds borders to within a pixel, up to 64 pixels away.",
    )
    .or_else("by pixel")
    .by_name(),
    Parameter::new("depth", Accepts::Whole(2, 8), "With a `reach`, `.edge` looks for borders between nodes that are `reach / 2 ^ depth` apart.")
        .or(6.0)
        .by_name(),
])
.giving("regions")
.as_in("classes(3 + 3 * perlin(200, octaves: 3))")];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Classes {
    pub(super) number: Id,
    /// The number before any `.at`, and where that reads it. A blend scatters its points in that space.
    pub(super) unmoved: Id,
    pub(super) position: [Id; POSITION_INPUTS],
    pub(super) seed: Seed,
    /// The bits of each axis's period.
    period: [u64; 3],
    hash: Shared<dyn Lookup>,
    /// The bits of `reach`, and `depth`.
    pub(super) edge_lattice: Option<(u64, u32)>,
    /// It is made when it is first needed. All copies of these classes share it, and so share its tiles.
    pub(super) edge: Shared<OnceLock<Result<Shared<dyn Source>, Problem>>>,
}

fn classes(call: &Call<'_>) -> Result<Value, Problem> {
    let (seed, period) = (call.seed(), call.period());
    if let Some(length) = period.iter().find(|&&length| length < 0.0) {
        return Err(Problem::with("period", format!("`period` must be 0 or more, not {length}")));
    }
    let edge_lattice = call.optional_constant("reach").map(|reach| (reach.to_bits(), call.whole("depth")));
    let classes = Classes { edge_lattice, ..Classes::new(call.number("number"), seed, period) };
    if call.planet().is_some() {
        classes.edge.get_or_init(|| Err(no_edge("classes on a planet")));
    }
    Ok(classes.into_value())
}

/// One region for each whole value of `number`.
pub(in crate::functions) fn of_number(number: Term<'_>, seed: Seed, period: [f64; 3]) -> Value {
    Classes::new(number, seed, period).into_value()
}

/// The whole value of `number`, with its sign, or NaN where there is no class.
pub(super) fn class_of(number: Term<'_>) -> Term<'_> {
    let whole = number.floor();
    whole.abs().less(ID_LIMIT).choose(whole, f64::NAN)
}

impl Classes {
    fn new(number: Term<'_>, seed: Seed, period: [f64; 3]) -> Self {
        let (graph, number) = (number.builder, number.id);
        Self {
            number,
            unmoved: number,
            position: graph.position_of(|input| graph.graph().reads(number, input)),
            seed,
            period: period.map(f64::to_bits),
            hash: hash::table(seed),
            edge_lattice: None,
            edge: Shared(Arc::default()),
        }
    }

    fn into_value(self) -> Value {
        Value::Regions(Regions { base: Base::Classes(self.into()), mask: None })
    }

    pub(super) fn period(&self) -> [f64; 3] {
        self.period.map(f64::from_bits)
    }

    pub(super) fn id<'g>(&self, graph: &'g Builder) -> Term<'g> {
        let whole = graph.term(self.number).floor();
        let id =
            if whole.range().low < 0.0 { whole.less(0.0).choose(whole + ID_LIMIT, whole) } else { whole };
        // Adding zero turns -0 into 0.
        let id = whole.abs().less(ID_LIMIT).choose(id + 0.0, NO_REGION as f64);
        id.within(Interval::new(NO_REGION as f64, ID_LIMIT - 1.0))
    }

    pub(super) fn random<'g>(&self, graph: &'g Builder) -> Term<'g> {
        let id = self.id(graph);
        id.less(0.0).choose(f64::NAN, id.look_up(&self.hash, 0))
    }
}
