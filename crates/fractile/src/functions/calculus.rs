//! Derivatives, slopes, and distances to implicit shapes.

use fractile_fields::engine::{Binary, Unary};

use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Input, Op, Term};

const PARAMETERS: &[Parameter] = &[
    Parameter::number("f"),
    Parameter::new(
        "over",
        Accepts::Number,
        "If given, the central difference from `f` this far on either side. If not, the derivative is exact through \
         arithmetic, `.at` and noise, and a central difference over `pixel` elsewhere.",
    )
    .or_else("pixel"),
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("dx", "The rate at which `f` rises to the east.", |call| Ok(along(call, Input::X)?.into()))
        .takes(PARAMETERS)
        .as_in("100 * dx(perlin(100, octaves: 3))"),
    Function::new("dy", "The rate at which `f` rises to the north.", |call| Ok(along(call, Input::Y)?.into()))
        .takes(PARAMETERS)
        .as_in("dy(sin(x * y), over: 0.25)"),
    Function::new("dz", "The rate at which `f` rises with z.", |call| Ok(along(call, Input::Z)?.into()))
        .takes(PARAMETERS)
        .as_in("100 * dz(simplex(100, dims: 3))"),
    Function::new("slope", "The steepness of the height field `f`, in degrees.", slope)
        .takes(PARAMETERS)
        .within(0.0, 90.0)
        .as_in("slope(150 * perlin(200, octaves: 4))"),
    Function::new(
        "implicit",
        "The signed distance to the shape `f = 0`, estimated as `f / |grad f|`. It is good near the shape, and no bound \
         far from it. Where the gradient vanishes it is very large, or 0 if `f` is.",
        implicit,
    )
    .takes(PARAMETERS)
    .as_in("stroke(implicit(sin(x^2 + y^2) - cos(x * y)))"),
];

fn along<'c>(call: &Call<'c>, axis: Input) -> Result<Term<'c>, Problem> {
    let f = call.number("f");
    match call.optional_number("over") {
        Some(over) if over.range().high <= 0.0 => Err(Problem::with("over", "`over` must be above 0")),
        Some(over) => Ok(f.difference(axis, over)),
        None => Ok(f.derivative(axis)),
    }
}

fn slope(call: &Call<'_>) -> Result<Value, Problem> {
    let rise = along(call, Input::X)?.binary(Binary::Hypot, along(call, Input::Y)?);
    Ok(super::maths::degrees(rise.unary(Unary::Atan)).into())
}

/// The estimate where the gradient vanishes: finite in f32 too, and farther than any ray goes.
const FAR: f64 = 1e30;

/// A Newton step towards a curve leaves much less than this share of the distance. One away from
/// a pole leaves about twice it.
const CONVERGING: f64 = 0.75;

/// Closer to a curve than this share of a pixel, rounding hides whether a step converges.
const ON_CURVE: f64 = 1e-6;

fn implicit(call: &Call<'_>) -> Result<Value, Problem> {
    let f = call.number("f");
    let mut gradient = Vec::new();
    for axis in [Input::X, Input::Y, Input::Z] {
        if call.graph.graph().reads(f.id, axis) {
            gradient.push((axis, along(call, axis)?));
        }
    }
    let parts = gradient.iter().map(|&(_, part)| part);
    let length = parts
        .reduce(|length, part| length.binary(Binary::Hypot, part))
        .unwrap_or(call.graph.number(0.0))
        .abs();
    let estimate = (f / length.max(f64::MIN_POSITIVE)).clamp(-FAR, FAR);

    // A pole of f also makes the estimate small, but a Newton step leads away from it.
    let stepped: Vec<_> =
        gradient.iter().map(|&(axis, part)| (axis, call.input(axis) - estimate * (part / length))).collect();
    let converges = estimate.at(&stepped).abs().less(CONVERGING * estimate.abs());
    let is_curve = converges.binary(Binary::Or, estimate.abs().less(ON_CURVE * call.input(Input::Pixel)));
    Ok(call.graph.add(Op::Estimate, &[estimate.id, is_curve.choose(estimate, FAR).id]).into())
}
