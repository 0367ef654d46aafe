//! Shades, lines and marks, measured in pixels.

use fractile_fields::engine::{Binary, Unary};

use super::maths::radians;
use super::regions::Member;
use super::{Accepts, Call, Function, Ground, Parameter, Problem, Value};
use crate::graph::{Input, Interval, Term};

const HEIGHT: Parameter = Parameter::new("h", Accepts::Number, "Heights, in the units of x and y.");
const REGIONS: Parameter = Parameter::new("regions", Accepts::Regions, "");

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "hillshade",
        "How brightly the sun lights a height field. Level ground gets the sine of the sun's altitude, 0.71 by default.",
        hillshade,
    )
    .takes(&[
        HEIGHT,
        Parameter::new("azimuth", Accepts::Number, "Where the sun is, in degrees clockwise from north.").or(315.0),
        Parameter::new("altitude", Accepts::Number, "How high the sun is, from 0 to 90 degrees.").or(45.0),
    ])
    .within(0.0, 1.0)
    .shader_function()
    .as_in("hillshade(120 * perlin(200, octaves: 6))"),
    Function::new("normal", "The normal map of a height field: red is east, green is north and blue is up.", normal)
        .takes(&[
            HEIGHT,
            Parameter::new("strength", Accepts::Number, "Multiplies the heights.").or(1.0),
            Parameter::new(
                "green",
                Accepts::Choice(&["up", "down"]),
                "`\"up\"` for glTF, Godot, Unity and Blender. `\"down\"`, for Unreal, makes green south.",
            )
            .or_text("up"),
        ])
        .giving("a colour")
        .shader_function()
        .as_in("normal(60 * perlin(200, octaves: 5))"),
    Function::new("outline", "1 where the sample to the east or south has another owner, else 0.", outline)
        .takes(&[REGIONS])
        .within(0.0, 1.0)
        .shader_function()
        .as_in("outline(partition(100))"),
    Function::new(
        "stroke",
        "An antialiased line where a distance is 0. Given an `implicit` distance, it draws only where it finds a root, so no pole shows.",
        stroke,
    )
    .takes(&[
        Parameter::new("distance", Accepts::Number, "In the units of x and y, signed or not."),
        Parameter::new("width", Accepts::Number, "In pixels.").or(1.5),
    ])
    .within(0.0, 1.0)
    .shader_function()
    .as_in("stroke(hypot(x, y) - 5, width: 3)"),
    Function::new("dots", "An antialiased disc at each region's site, as far as it lies in that region.", dots)
        .takes(&[REGIONS, Parameter::new("radius", Accepts::Number, "In pixels.").or(3.0)])
        .within(0.0, 1.0)
        .shader_function()
        .as_in("dots(partition(100, depth: 0))"),
];

/// How fast `h` rises to the east and to the north, across a pixel on either side.
fn rises(ground: Ground, h: Term<'_>) -> [Term<'_>; 2] {
    [Input::X, Input::Y].map(|axis| ground.difference(h, axis, h.builder.input(Input::Pixel)))
}

/// The length of the normal `(-east, -north, 1)`.
fn normal_length<'g>([east, north]: [Term<'g>; 2]) -> Term<'g> {
    (1.0 + east.squared() + north.squared()).sqrt()
}

fn hillshade(call: &Call<'_>) -> Result<Value, Problem> {
    if call.optional_constant("altitude").is_some_and(|altitude| !(0.0..=90.0).contains(&altitude)) {
        return Err(Problem::with("altitude", "`altitude` must be from 0 to 90 degrees"));
    }
    let [azimuth, altitude] = ["azimuth", "altitude"].map(|name| radians(call.number(name)));
    let sun = [Unary::Sin, Unary::Cos].map(|part| azimuth.unary(part) * altitude.unary(Unary::Cos));
    let [east, north] = rises(call.ground(), call.number("h"));
    let light = altitude.unary(Unary::Sin) - east * sun[0] - north * sun[1];
    Ok((light / normal_length([east, north])).clamp(0.0, 1.0).into())
}

fn normal(call: &Call<'_>) -> Result<Value, Problem> {
    Ok(normal_map(call.ground(), call.number("h"), call.number("strength"), call.text("green") == Some("up")))
}

pub(crate) fn normal_map<'g>(ground: Ground, h: Term<'g>, strength: Term<'g>, green_up: bool) -> Value {
    let [east, north] = rises(ground, h).map(|rise| rise * strength);
    let half = 0.5 / normal_length([east, north]);
    let green = if green_up { 0.5 - north * half } else { 0.5 + north * half };
    let [r, g, b] = [0.5 - east * half, green, 0.5 + half].map(|channel| channel.within(Interval::UNIT));
    [r, g, b, h.builder.number(1.0)].into()
}

fn outline(call: &Call<'_>) -> Result<Value, Problem> {
    let id = call.regions().identity(call.graph, Member::Id);
    let differs = |axis, sign| {
        id.binary(Binary::NotEqual, call.ground().beside(id, axis, sign, call.input(Input::Pixel)))
    };
    Ok(differs(Input::X, 1).binary(Binary::Or, differs(Input::Y, -1)).into())
}

/// The share of a pixel that a band covers, whose middle is `distance` away and which is `width` pixels wide.
pub(super) fn coverage<'c>(call: &Call<'c>, distance: Term<'c>, width: Term<'c>) -> Term<'c> {
    let covered = (0.5 * width + 0.5 - distance.abs() / call.input(Input::Pixel)).min(width.min(1.0));
    // Written so that NaN draws nothing.
    call.graph.number(0.0).less(covered).choose(covered, 0.0).within(Interval::UNIT)
}

pub(super) fn pixels<'c>(call: &Call<'c>, name: &'static str) -> Result<Term<'c>, Problem> {
    let pixels = call.number(name);
    if pixels.range().high < 0.0 {
        Err(Problem::with(name, format!("`{name}` cannot be negative")))
    } else {
        Ok(pixels)
    }
}

fn stroke(call: &Call<'_>) -> Result<Value, Problem> {
    let (distance, width) = (call.number("distance"), pixels(call, "width")?);
    let line = coverage(call, distance, width);
    let without_poles = call.graph.term(call.graph.edit(|graph| graph.drawable(&[line.id]))[0]);
    // Screening for poles costs more than the line itself, so blocks with no line skip it.
    let line = if without_poles.id == line.id { line } else { line.choose(without_poles, 0.0) };
    if call.planet().is_some() {
        return Ok(line.into());
    }
    // The samples on both sides of a gap find it, so each is taken to be half a pixel away.
    let beside = coverage(call, 0.5 * call.input(Input::Pixel), width);
    let is_missed = super::steep_curve::is_missed(distance, line.less(0.5 * beside));
    Ok(is_missed.map_or(line, |is_missed| is_missed.choose(beside, line)).into())
}

fn dots(call: &Call<'_>) -> Result<Value, Problem> {
    let regions = call.regions();
    let [x, y, z] =
        [Member::SiteX, Member::SiteY, Member::SiteZ].map(|axis| regions.member(call.graph, axis));
    let distance = call.ground().distance(regions.position().map(|id| call.graph.term(id)), [x?, y?, z?]);
    Ok(coverage(call, distance, 2.0 * pixels(call, "radius")?).into())
}
