//! Functions that read a field at a fixed pattern of places around each sample.
//!
//! The pattern is in world units, so the result is the same at every step between samples.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use fractile_fields::engine::Unary;

use super::vectors::sum;
use super::{Accepts, Call, Function, Ground, Parameter, Problem, Value};
use crate::graph::{Interval, Term};

const HEIGHT: Parameter = Parameter::new("h", Accepts::Number, "Heights, in the units of x and y.");

const RADIUS: Parameter = Parameter::new(
    "radius",
    Accepts::Number,
    "The standard deviation of the Gaussian, in the units of x and y.",
);

const SAMPLES: Parameter = Parameter::new(
    "samples",
    Accepts::Whole(4, 256),
    "How many places are read, a multiple of 4. Each costs as much as the field. A hard edge becomes about this many steps.",
)
.or(16.0);

/// The part of the golden angle that is left within a quarter turn. Multiples of it never line up.
const TURN: f64 = PI / 2.0 * 0.618_033_988_749_894_9;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("blur", "A Gaussian blur along x and y: the mean of a field around each point.", blur)
        .takes(&[Parameter::new("f", Accepts::NumberOrColour, ""), RADIUS, SAMPLES])
        .giving("a number or a colour")
        .shader_function()
        .as_in("blur(voronoi(100).edge, 6)"),
    Function::new(
        "cavity",
        "How far a point lies below the ground around it, which is `blur(h, radius) - h`. It is positive in cracks and \
         valleys, where dirt gathers, and negative on edges and ridges. An even slope gives 0.",
        |call| Ok((blurred(call, &[call.number("h")])?[0] - call.number("h")).into()),
    )
    .takes(&[HEIGHT, RADIUS, SAMPLES])
    .shader_function()
    .as_in("cavity(60 * perlin(100, octaves: 4), 8)"),
    Function::new(
        "occlusion",
        "The ambient occlusion of a height field: the share of an even sky's light that reaches each point. Open, level \
         ground gets 1. It finds the horizon in eight directions.",
        occlusion,
    )
    .takes(&[
        HEIGHT,
        Parameter::new("radius", Accepts::Number, "How far away the ground can still hide the sky, in the units of x and y."),
        Parameter::new("steps", Accepts::Whole(1, 32), "How many places are read in each direction. Each costs as much as the field.")
            .or(2.0),
    ])
    .within(0.0, 1.0)
    .shader_function()
    .as_in("occlusion(90 * perlin(100, octaves: 4), 30)"),
];

fn radius<'c>(call: &Call<'c>) -> Result<Term<'c>, Problem> {
    let radius = call.number("radius");
    if radius.range().high < 0.0 {
        return Err(Problem::with("radius", "`radius` cannot be negative"));
    }
    Ok(radius)
}

/// `fields` at `radius` times `offset` from the sample.
fn read_at<'g>(ground: Ground, fields: &[Term<'g>], radius: Term<'g>, offset: [f64; 2]) -> Vec<Term<'g>> {
    let graph = radius.builder;
    let moves: Vec<_> =
        ground.moves(radius, offset).into_iter().map(|(axis, to)| (axis.id(), to.id)).collect();
    let nodes: Vec<_> = fields.iter().map(|field| field.id).collect();
    graph.edit(|graph| graph.substitute(&nodes, &moves)).into_iter().map(|id| graph.term(id)).collect()
}

/// Places that each stand for an equal share of a Gaussian whose standard deviation is 1.
///
/// They come in rings of four, a quarter turn apart, so the pattern leans to no side and favours no direction.
/// The rings are then scaled to make its variance exactly that of the Gaussian.
fn gaussian_pattern(rings: u32) -> Vec<[f64; 2]> {
    let square = |ring: u32| -Unary::Log.apply(1.0 - (f64::from(ring) + 0.5) / f64::from(rings));
    let mean_square = (0..rings).map(square).sum::<f64>() / f64::from(rings);
    let ring = |ring: u32| {
        let distance = (2.0 * square(ring) / mean_square).sqrt();
        let [a, b] = [Unary::Cos, Unary::Sin].map(|part| distance * part.apply(TURN * f64::from(ring + 1)));
        [[a, b], [-b, a], [-a, -b], [b, -a]]
    };
    (0..rings).flat_map(ring).collect()
}

fn blurred<'c>(call: &Call<'c>, fields: &[Term<'c>]) -> Result<Vec<Term<'c>>, Problem> {
    let (radius, samples) = (radius(call)?, call.whole("samples"));
    if samples % 4 != 0 {
        return Err(Problem::with("samples", format!("`samples` must be a multiple of 4, not {samples}")));
    }
    let mut sums: Option<Vec<Term<'c>>> = None;
    for offset in gaussian_pattern(samples / 4) {
        let read = read_at(call.ground(), fields, radius, offset);
        sums = Some(match sums {
            Some(sums) => sums.into_iter().zip(read).map(|(sum, read)| sum + read).collect(),
            None => read,
        });
    }
    Ok(sums.into_iter().flatten().map(|sum| sum / f64::from(samples)).collect())
}

/// Colours are weighted by their alpha, so that what is clear tints nothing.
fn blur(call: &Call<'_>) -> Result<Value, Problem> {
    let Some([r, g, b, a]) = call.value("f").colour(call.graph) else {
        return Ok(blurred(call, &[call.number("f")])?[0].into());
    };
    if a.constant().is_some() {
        let mean = blurred(call, &[r, g, b])?;
        return Ok([mean[0], mean[1], mean[2], a].into());
    }
    let mean = blurred(call, &[r * a, g * a, b * a, a])?;
    let weight = mean[3].equals(0.0).choose(1.0, mean[3]);
    Ok([mean[0] / weight, mean[1] / weight, mean[2] / weight, mean[3]].into())
}

/// Of the light that falls on level ground, a horizon at the angle `a` lets through the share `cos(a)^2`.
fn occlusion(call: &Call<'_>) -> Result<Value, Problem> {
    const D: f64 = FRAC_1_SQRT_2;
    const DIRECTIONS: [[f64; 2]; 8] =
        [[1.0, 0.0], [D, D], [0.0, 1.0], [-D, D], [-1.0, 0.0], [-D, -D], [0.0, -1.0], [D, -D]];
    let (h, radius, steps) = (call.number("h"), radius(call)?.max(1e-30), call.whole("steps"));
    let light = |direction: [f64; 2]| {
        let rise = |step: u32| {
            let share = f64::from(step) / f64::from(steps);
            (read_at(call.ground(), &[h], radius, direction.map(|part| part * share))[0] - h)
                / (share * radius)
        };
        let steepest = (1..=steps).map(rise).fold(call.graph.number(0.0), Term::max);
        1.0 / (1.0 + steepest.squared())
    };
    Ok((sum(DIRECTIONS.map(light)) / DIRECTIONS.len() as f64).within(Interval::UNIT).into())
}
