//! Graph paper, for curves drawn by `stroke`.

use fractile_fields::engine::{Binary, Unary};

use super::maths::radians;
use super::shading::{coverage, pixels};
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Input, Term};

/// Lines that space themselves are at least this many pixels apart.
const LEAST_GAP: f64 = 40.0;

/// The degrees between a planet's meridians and parallels, unless they are given.
const GRATICULE: f64 = 15.0;

const SPACING: Parameter = Parameter::new(
    "spacing",
    Accepts::Number,
    "In the units of x and y. By default, the least of 1, 2 or 5 times a power of ten that is 40 pixels or more.",
)
.or_else("by pixel");

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("axes", "Antialiased lines along the x and y axes, with ticks.", axes)
        .takes(&[
            SPACING,
            Parameter::new("width", Accepts::Number, "In pixels.").or(1.5),
            Parameter::new("ticks", Accepts::Number, "How far they reach to each side, in pixels.").or(4.0),
        ])
        .within(0.0, 1.0)
        .shader_function()
        .flat_only("`grid` draws a planet's meridians and parallels")
        .as_in("max(axes(), stroke(implicit(y - tan(x))))"),
    Function::new("grid", "Antialiased lines at whole multiples of `spacing`, in x and in y. On a planet they are meridians and parallels, and `spacing` is in degrees, 15 by default.", grid)
        .takes(&[SPACING, Parameter::new("width", Accepts::Number, "In pixels.").or(1.0)])
        .within(0.0, 1.0)
        .shader_function()
        .as_in("1 - 0.3 * grid(2)"),
];

fn spacing<'c>(call: &Call<'c>) -> Result<Term<'c>, Problem> {
    match call.optional_number("spacing") {
        Some(spacing) if spacing.range().high <= 0.0 => {
            Err(Problem::with("spacing", "`spacing` must be above 0"))
        }
        Some(spacing) => Ok(spacing),
        None if call.planet().is_some() => Ok(call.graph.number(GRATICULE)),
        None => {
            let least = LEAST_GAP * call.input(Input::Pixel);
            let ten = call.graph.number(10.0).binary(Binary::Pow, least.unary(Unary::Log10).floor());
            let wide_enough =
                |wider: Term<'c>, factor: f64| (factor * ten).less(least).choose(wider, factor * ten);
            Ok([5.0, 2.0, 1.0].into_iter().fold(10.0 * ten, wide_enough))
        }
    }
}

/// The lines of a grid that cross the x axis, and those that cross the y axis.
fn rules<'c>(call: &Call<'c>) -> Result<[Term<'c>; 2], Problem> {
    let (spacing, width) = (spacing(call)?, pixels(call, "width")?);
    let past_line = |along: Term<'c>| along - (along / spacing).unary(Unary::Round) * spacing;
    let distances = match call.planet() {
        Some(planet) => {
            let [longitude, latitude] = planet.place.map(|id| call.graph.term(id));
            let [east, north] = [longitude, latitude].map(|angle| planet.radius * radians(past_line(angle)));
            [east * radians(latitude).unary(Unary::Cos), north]
        }
        None => [Input::X, Input::Y].map(|axis| past_line(call.input(axis))),
    };
    Ok(distances.map(|distance| coverage(call, distance, width)))
}

fn grid(call: &Call<'_>) -> Result<Value, Problem> {
    let [upright, level] = rules(call)?;
    Ok(upright.max(level).into())
}

fn axes(call: &Call<'_>) -> Result<Value, Problem> {
    let ([upright, level], width, ticks) = (rules(call)?, pixels(call, "width")?, pixels(call, "ticks")?);
    let [x_axis, y_axis] = [(Input::Y, upright), (Input::X, level)].map(|(across, rules)| {
        let across = call.input(across);
        coverage(call, across, width).max(rules * coverage(call, across, 2.0 * ticks))
    });
    Ok(x_axis.max(y_axis).into())
}
