//! Signed distances to simple shapes. Each is negative inside its shape, and is exact everywhere.

use super::vectors::{difference, dot, length};
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::Term;

const fn position(least: usize, most: usize) -> Parameter {
    Parameter::new(
        "p",
        Accepts::Vector(least, most),
        "Where the distance is measured from. Subtract a point to move the shape there.",
    )
}

const RADIUS: Parameter = Parameter::number("radius");

const PATH: &[Parameter] = &[
    Parameter::new("p", Accepts::Vector(2, 3), "Where the distance is measured from."),
    Parameter::new(
        "points",
        Accepts::Other("a tuple of two or more points"),
        "The corners, from the start to the end.",
    ),
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("circle", "The signed distance to a circle about the origin, which is negative inside it.", ball)
        .takes(&[position(2, 2), RADIUS])
        .shader_function()
        .as_in("stroke(circle((x, y) - (2, 0), 3))"),
    Function::new("sphere", "The signed distance to a sphere about the origin.", ball)
        .takes(&[position(3, 3), RADIUS])
        .shader_function()
        .as_in("sphere((x, y, z), 4)"),
    Function::new("box", "The signed distance to a rectangle or a box about the origin.", cuboid)
        .takes(&[
            position(2, 3),
            Parameter::new("size", Accepts::Numbers, "How far it reaches from its centre along each axis: half its width, and half its height."),
            Parameter::new("rounding", Accepts::Number, "The radius of its corners. It stays as large.").or(0.0),
        ])
        .shader_function()
        .as_in("box((x, y), (5, 3), rounding: 1)"),
    Function::new("torus", "The signed distance to a ring that lies level, around the z axis.", torus)
        .takes(&[
            position(3, 3),
            Parameter::new("radius", Accepts::Number, "From the axis to the middle of the tube."),
            Parameter::new("tube", Accepts::Number, "The radius of the tube."),
        ])
        .shader_function()
        .as_in("torus((x, y, z), 4, 1)"),
    Function::new("capsule", "The signed distance to a rod with round ends. With no radius, it is the distance to a line segment.", capsule)
        .takes(&[
            Parameter::new("p", Accepts::Vector(2, 3), "Where the distance is measured from."),
            Parameter::new("a", Accepts::Vector(2, 3), "One end."),
            Parameter::new("b", Accepts::Vector(2, 3), "The other end."),
            RADIUS.or(0.0),
        ])
        .shader_function()
        .as_in("capsule((x, y), (-4, -2), (3, 2), 1)"),
    Function::new("polyline", "The distance to a path of straight lines, such as a road. It is never negative.", |call| {
        let squares = nearest_on_segments(call)?.into_iter().map(|nearest| nearest.square);
        Ok(squares.reduce(Term::min).expect("a path has a segment").sqrt().into())
    })
    .takes(PATH)
    .shader_function()
    .as_in("stroke(polyline((x, y), ((-6, -3), (-1, 2), (2, -1), (6, 4))), 4)"),
    Function::new(
        "along",
        "How far along a `polyline` its nearest point is, measured from its start. It gives a road its dashes or its \
         gradient. It jumps where two parts of the path are equally near.",
        along,
    )
    .takes(PATH)
    .shader_function()
    .as_in("along((x, y), ((-6, -3), (-1, 2), (2, -1), (6, 4))) % 1"),
];

fn ball(call: &Call<'_>) -> Result<Value, Problem> {
    if call.number("radius").range().high < 0.0 {
        return Err(Problem::with("radius", "`radius` cannot be negative"));
    }
    Ok((length(&call.numbers("p")) - call.number("radius")).into())
}

fn cuboid(call: &Call<'_>) -> Result<Value, Problem> {
    let ([p, size], rounding) = (call.vectors(["p", "size"])?, call.number("rounding"));
    if size.iter().any(|size| size.range().high < rounding.range().low) {
        return Err(Problem::with(
            "rounding",
            "`rounding` cannot be more than `size`, and `size` cannot be negative",
        ));
    }
    let beyond: Vec<Term<'_>> =
        p.iter().zip(size).map(|(part, size)| part.abs() - (size - rounding)).collect();
    let outside = length(&beyond.iter().map(|part| part.max(0.0)).collect::<Vec<_>>());
    let inside = beyond[1..].iter().fold(beyond[0], |most, &part| most.max(part)).min(0.0);
    Ok((outside + inside - rounding).into())
}

fn torus(call: &Call<'_>) -> Result<Value, Problem> {
    let p = call.numbers("p");
    Ok((length(&[length(&p[..2]) - call.number("radius"), p[2]]) - call.number("tube")).into())
}

/// The point of a segment that is nearest to the sample.
struct Nearest<'g> {
    /// The square of the distance to it.
    square: Term<'g>,
    /// How far along the segment it is, from 0 to 1.
    share: Term<'g>,
    segment_length: Term<'g>,
}

fn nearest_on_segment<'g>(p: &[Term<'g>], start: &[Term<'g>], end: &[Term<'g>]) -> Nearest<'g> {
    let (way, run) = (difference(p, start), difference(end, start));
    let run_square = dot(&run, &run);
    let share = (dot(&way, &run) / run_square.equals(0.0).choose(1.0, run_square)).clamp(0.0, 1.0);
    let rest = difference(&way, &run.iter().map(|&part| part * share).collect::<Vec<_>>());
    Nearest { square: dot(&rest, &rest), share, segment_length: run_square.sqrt() }
}

fn capsule(call: &Call<'_>) -> Result<Value, Problem> {
    let [p, start, end] = call.vectors(["p", "a", "b"])?;
    Ok((nearest_on_segment(&p, &start, &end).square.sqrt() - call.number("radius")).into())
}

fn nearest_on_segments<'c>(call: &Call<'c>) -> Result<Vec<Nearest<'c>>, Problem> {
    let p = call.numbers("p");
    let point = |item: &Value| item.vector(call.graph).filter(|point| point.len() == p.len());
    let points: Option<Vec<_>> = call.items("points").iter().map(point).collect();
    let points = points.filter(|points| points.len() > 1).ok_or_else(|| {
        let help = "write `polyline((x, y), ((0, 0), (40, 10), (90, -20)))`".replace("polyline", call.name());
        Problem::with("points", format!("`points` must be two or more vectors of {}, as `p` is", p.len()))
            .help(help)
    })?;
    Ok(points.windows(2).map(|ends| nearest_on_segment(&p, &ends[0], &ends[1])).collect())
}

/// Of two segments that are equally near, the earlier wins.
fn along(call: &Call<'_>) -> Result<Value, Problem> {
    let segments = nearest_on_segments(call)?;
    let Nearest { square: mut least, share, segment_length: mut passed } = segments[0];
    let mut along = share * passed;
    for &Nearest { square, share, segment_length } in &segments[1..] {
        along = square.less(least).choose(passed + share * segment_length, along);
        least = least.min(square);
        passed = passed + segment_length;
    }
    Ok(along.into())
}
