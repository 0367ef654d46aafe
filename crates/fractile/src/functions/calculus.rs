//! Derivatives, slopes, and distances to implicit shapes.

use fractile_fields::engine::{Binary, Unary};

use super::{Accepts, Call, Function, Ground, Parameter, Problem, Value};
use crate::graph::{Input, Term};

const OVER: Parameter = Parameter::new(
        "over",
        Accepts::Number,
        "If given, the central difference from `f` this far on either side. If not, the derivative is exact through \
         arithmetic, `.at` and noise, and a central difference over `pixel` elsewhere.",
    )
    .or_else("exact");

const PARAMETERS: &[Parameter] = &[Parameter::number("f"), OVER];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("dx", "The rate at which `f` rises to the east.", |call| Ok(rate(call, Input::X)?.into()))
        .takes(PARAMETERS)
        .shader_function()
        .as_in("100 * dx(perlin(100, octaves: 3))"),
    Function::new("dy", "The rate at which `f` rises to the north.", |call| Ok(rate(call, Input::Y)?.into()))
        .takes(PARAMETERS)
        .shader_function()
        .as_in("dy(sin(x * y), over: 0.25)"),
    Function::new("dz", "The rate at which `f` rises with z.", |call| Ok(rate(call, Input::Z)?.into()))
        .takes(PARAMETERS)
        .shader_function()
        .as_in("100 * dz(simplex(100, dims: 3))"),
    Function::new("slope", "The steepness of the height field `f`, in degrees.", slope)
        .takes(PARAMETERS)
        .within(0.0, 90.0)
        .shader_function()
        .as_in("slope(150 * perlin(200, octaves: 4))"),
    Function::new(
        "curl",
        "The curl of a field: a flow that swirls, and neither gathers nor spreads. The curl of noise suits wind, smoke and \
         marbling. Of a number it is `(dy(f), -dx(f))`, and of a vector of 3 it is a flow in space.",
        curl,
    )
    .takes(&[Parameter::new("f", Accepts::Numbers, "A number, or a vector of 3."), OVER])
    .giving("a vector")
    .shader_function()
    .as_in("sin(x / 20).at((x, y) + 4000 * curl(perlin(200, octaves: 2)))"),
    Function::new(
        "implicit",
        "The signed distance to the shape `f = 0`, estimated as `f / |grad f|`. It is good near the shape, and no bound \
         far from it. Where the gradient vanishes it is very large, or 0 if `f` is.",
        implicit,
    )
    .takes(PARAMETERS)
    .shader_function()
    .as_in("stroke(implicit(sin(x^2 + y^2) - cos(x * y)))"),
];

fn along<'c>(call: &Call<'c>, f: Term<'c>, axis: Input) -> Result<Term<'c>, Problem> {
    along_ground(call, call.ground(), f, axis)
}

fn along_ground<'c>(call: &Call<'c>, ground: Ground, f: Term<'c>, axis: Input) -> Result<Term<'c>, Problem> {
    match call.optional_number("over") {
        Some(over) if over.range().high <= 0.0 => Err(Problem::with("over", "`over` must be above 0")),
        Some(over) => Ok(ground.difference(f, axis, over)),
        None => Ok(ground.derivative(f, axis)),
    }
}

/// As [`along`], with a warning where the steps of `f` are not all treated alike.
fn rate<'c>(call: &Call<'c>, axis: Input) -> Result<Term<'c>, Problem> {
    if call.get("over").is_none() && call.number("f").hides_steps(axis) {
        let message = "the steps that `hash`, a table or regions give `f` count as slopes within a pixel of each, \
                       though those of `floor` or `if` count as flat";
        let help =
            "`over: pixel` counts all steps alike; to count none, take the slope of the smooth part alone";
        call.warn(Problem::with("f", message).help(help.to_owned()));
    }
    along(call, call.number("f"), axis)
}

fn slope(call: &Call<'_>) -> Result<Value, Problem> {
    call.warn_of_degrees("f");
    let rise = rate(call, Input::X)?.binary(Binary::Hypot, rate(call, Input::Y)?);
    Ok(super::maths::degrees(rise.unary(Unary::Atan)).into())
}

fn curl(call: &Call<'_>) -> Result<Value, Problem> {
    let (x, y, z) = (Input::X, Input::Y, Input::Z);
    // A vector of 3 lies in space, even on a planet.
    let ground = if call.parts("f").len() == 3 { Ground::default() } else { call.ground() };
    let rate = |f, axis| along_ground(call, ground, f, axis);
    Ok(match call.parts("f")[..] {
        [f] => Value::of_vector([rate(f, y)?, -rate(f, x)?]),
        [u, v, w] => Value::of_vector([
            rate(w, y)? - rate(v, z)?,
            rate(u, z)? - rate(w, x)?,
            rate(v, x)? - rate(u, y)?,
        ]),
        _ => return Err(Problem::with("f", "`f` must be a number or a vector of 3")),
    })
}

fn implicit(call: &Call<'_>) -> Result<Value, Problem> {
    let f = call.number("f");
    if call.planet().is_some()
        && let Some(gradient) = call.ground().tangent([along(call, f, Input::X)?, along(call, f, Input::Y)?])
    {
        return Ok(super::curve::distance(f, &gradient).into());
    }
    let mut gradient = Vec::new();
    for axis in [Input::X, Input::Y, Input::Z] {
        if call.graph.graph().reads(f.id, axis) {
            gradient.push((axis, along(call, f, axis)?));
        }
    }
    Ok(super::curve::distance(f, &gradient).into())
}
