//! `classes`: regions from a computed number.

use fractile_fields::NO_REGION;

use super::{Base, Regions};
use crate::functions::{Call, Function, Parameter, Problem, Value, hash};
use crate::graph::{Interval, Lookup, Shared, Term};

/// Ids stay below this, 2^53, so that an f64 holds them.
pub(crate) const ID_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "classes",
    "One region for each whole value of a number, so that computed biomes get outlines and polygons. The number is \
     rounded down, and is the id; a negative one counts down from 2^53. NaN is no region.",
    classes,
)
.takes(&[Parameter::number("number"), Parameter::SEED])
.giving("regions")
.as_in("classes(3 + 3 * perlin(200, octaves: 3))")];

fn classes(call: &Call<'_>) -> Result<Value, Problem> {
    let whole = call.number("number").floor();
    let id = if whole.range().low < 0.0 { whole.less(0.0).choose(whole + ID_LIMIT, whole) } else { whole };
    // Adding zero turns -0 into 0.
    let id = whole.abs().less(ID_LIMIT).choose(id + 0.0, NO_REGION as f64);
    let id = id.within(Interval::new(NO_REGION as f64, ID_LIMIT - 1.0)).id;
    Ok(Value::Regions(Regions { base: Base::Classes { id, hash: hash::table(call.seed()) }, mask: None }))
}

pub(super) fn random<'g>(id: Term<'g>, hash: &Shared<dyn Lookup>) -> Term<'g> {
    id.less(0.0).choose(f64::NAN, id.look_up(hash, 0))
}
