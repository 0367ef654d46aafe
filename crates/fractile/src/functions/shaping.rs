//! Reshaping a number: curves, steps, soft corners and tables.

use fractile_fields::engine::{Binary, Unary};

use super::maths::pick;
use super::operators::channelwise;
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::Term;

const SOFT: &[Parameter] = &[
    Parameter::numbers("a"),
    Parameter::numbers("b"),
    Parameter::new(
        "k",
        Accepts::NumberOrVector,
        "Where `a` and `b` differ by less than this, they are blended.",
    ),
];

const BORDERS: Accepts = Accepts::Other("a number, or a tuple of rising numbers");

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "curve",
        "Takes a number through a smooth curve, as from noise to heights. The curve passes through every point, and never \
         overshoots between two. Past its ends it keeps their values. It is the monotone cubic spline known as PCHIP.",
        curve,
    )
    .takes(&[
        Parameter::number("v"),
        Parameter::new("points", Accepts::Other("a tuple of two or more pairs"), "Each is `(input, output)`, and the inputs must rise."),
        Parameter::new("interpolation", Accepts::Choice(&["cubic", "linear"]), "`\"linear\"` joins the points by straight lines.")
            .or_text("cubic"),
    ])
    .shader_function()
    .as_in("curve(perlin(200, octaves: 5), ((-1, 20), (-0.1, 62), (0.1, 68), (1, 200)))"),
    Function::new("remap", "Takes `v` from the range `a` to `b` to the range `c` to `d`, in a straight line. It does not clamp.", remap)
        .takes(&[
            Parameter::numbers("v"),
            Parameter::numbers("a"),
            Parameter::numbers("b"),
            Parameter::numbers("c").or(0.0),
            Parameter::numbers("d").or(1.0),
        ])
        .shader_function()
        .as_in("remap(perlin(100), -1, 1, 40, 120)"),
    Function::new("terrace", "Cuts a slope into level steps, which lie at whole multiples of `step`.", terrace)
        .takes(&[
            Parameter::number("v"),
            Parameter::new("step", Accepts::Number, "The height of each step."),
            Parameter::new("riser", Accepts::Number, "The share of each step that is a smooth rise to the next, from 0 to 1. The rest is level.")
                .or(0.3),
        ])
        .shader_function()
        .as_in("terrace(200 * perlin(300, octaves: 3), 25)"),
    Function::new(
        "smin",
        "A minimum with a rounded corner, which melts two shapes together. It is at most `k / 4` below `min(a, b)`.",
        |call| Ok((call.number("a").min(call.number("b")) - softening(call)?).into()),
    )
    .takes(SOFT)
    .shader_function()
    .as_in("smin(circle((x - 2, y), 2), box((x + 2, y), 1.5), 2)"),
    Function::new(
        "smax",
        "A maximum with a rounded corner. `smax(a, -b, k)` carves the shape `b` out of the shape `a`.",
        |call| Ok((call.number("a").max(call.number("b")) + softening(call)?).into()),
    )
    .takes(SOFT)
    .shader_function()
    .as_in("smax(perlin(100), 0, 0.3)"),
    Function::new(
        "lookup",
        "Looks up a table by two numbers, such as a biome by warmth and rain. Without borders, each counts from 0 as in \
         `select`. Past either end it takes that end, and NaN takes the last.",
        lookup,
    )
    .takes(&[
        Parameter::number("row"),
        Parameter::number("column"),
        Parameter::new("table", Accepts::Other("a tuple of rows, of numbers or colours"), "The first row is for the lowest values."),
        Parameter::new("rows", BORDERS, "The values of `row` at which each row but the first begins.").or_else("1, 2 and so on"),
        Parameter::new("columns", BORDERS, "The same for `column`.").or_else("1, 2 and so on"),
    ])
    .giving("a number or a colour")
    .shader_function()
    .as_in("lookup(perlin(300), perlin(200, seed: 1), ((0, 1, 1), (2, 3, 4)), rows: 0, columns: (-0.2, 0.2))"),
];

fn remap(call: &Call<'_>) -> Result<Value, Problem> {
    let [v, a, b, c, d] = ["v", "a", "b", "c", "d"].map(|name| call.number(name));
    if a.id == b.id {
        return Err(
            Problem::with("b", "`a` and `b` must differ").help("write `remap(v, a, b, c, d)`".to_owned())
        );
    }
    Ok((c + (v - a) / (b - a) * (d - c)).into())
}

fn terrace(call: &Call<'_>) -> Result<Value, Problem> {
    let (step, riser) = (call.number("step"), call.number("riser"));
    if step.range().high <= 0.0 {
        return Err(Problem::with("step", "`step` must be above 0"));
    }
    if riser.constant().is_some_and(|riser| !(0.0..=1.0).contains(&riser)) {
        return Err(Problem::with("riser", "`riser` must be from 0 to 1"));
    }
    let steps = call.number("v") / step;
    // The fraction of a tiny negative number rounds to 1, which a riser of 0 would turn into 0 / 0.
    let rise = steps.unary(Unary::Fract).smoothstep(1.0 - riser.max(1e-6), call.graph.number(1.0));
    Ok(((steps.floor() + rise) * step).into())
}

/// How far a rounded corner lies from the sharp one.
fn softening<'c>(call: &Call<'c>) -> Result<Term<'c>, Problem> {
    let k = call.number("k");
    if k.range().high < 0.0 {
        return Err(Problem::with("k", "`k` cannot be negative"));
    }
    let overlap = (k - (call.number("a") - call.number("b")).abs()).max(0.0);
    Ok(overlap.squared() / (4.0 * k.max(1e-30)))
}

/// Passes numbers that rise, as far as that can be told before sampling.
fn check_rising(name: &'static str, what: &str, numbers: &[Term<'_>]) -> Result<(), Problem> {
    let falls = |pair: &[Term<'_>]| pair[0].id == pair[1].id || pair[0].range().low >= pair[1].range().high;
    let is_odd = |number: &Term<'_>| number.constant().is_some_and(|number| !number.is_finite());
    if numbers.windows(2).any(falls) || numbers.iter().any(is_odd) {
        return Err(Problem::with(
            name,
            format!("{what} must be finite, and each must be above the one before it"),
        ));
    }
    Ok(())
}

fn curve(call: &Call<'_>) -> Result<Value, Problem> {
    let point =
        |item: &Value| item.vector(call.graph).filter(|pair| pair.len() == 2).map(|pair| (pair[0], pair[1]));
    let points: Option<(Vec<_>, Vec<_>)> = call.items("points").iter().map(point).collect();
    let (inputs, outputs) = points.filter(|(inputs, _)| inputs.len() > 1).ok_or_else(|| {
        let help = "write `curve(v, ((-1, 0), (0, 10), (1, 200)))`".to_owned();
        Problem::with("points", "`points` must be two or more pairs of numbers").help(help)
    })?;
    check_rising("points", "the first numbers of the points", &inputs)?;
    let widths: Vec<Term<'_>> = inputs.windows(2).map(|ends| ends[1] - ends[0]).collect();
    let chords: Vec<Term<'_>> =
        outputs.windows(2).zip(&widths).map(|(ends, &width)| (ends[1] - ends[0]) / width).collect();
    let slopes =
        (call.text("interpolation") == Some("cubic") && widths.len() > 1).then(|| slopes(&widths, &chords));

    let v = call.number("v").max(inputs[0]);
    let piece = |index: usize| {
        let (along, width, chord) = (v - inputs[index], widths[index], chords[index]);
        let rate = slopes.as_ref().map_or(chord, |slopes| {
            let (start, end) = (slopes[index], slopes[index + 1]);
            let bend = (start + end - 2.0 * chord) / width;
            start + along * ((chord - start) / width - bend + along * (bend / width))
        });
        // This holds rounding in check too, and gives the curve its range.
        let (from, to) = (outputs[index], outputs[index + 1]);
        (from + along * rate).clamp(from.min(to), from.max(to))
    };
    let pieces: Vec<Term<'_>> = (0..widths.len()).map(piece).collect();
    let within = pick(&pieces, 0, &|index| v.less(inputs[index]));
    let last = widths.len();
    Ok(inputs[last].binary(Binary::LessEqual, v).choose(outputs[last], within).into())
}

/// The slope at each point, by the rule of Fritsch and Butland. It is 0 at a peak, at a hollow and beside a level piece.
fn slopes<'g>(widths: &[Term<'g>], chords: &[Term<'g>]) -> Vec<Term<'g>> {
    let agree =
        |a: Term<'g>, b: Term<'g>| a.builder.number(0.0).less(a.unary(Unary::Sign) * b.unary(Unary::Sign));
    let between = |index: usize| {
        let (before, after) = (chords[index - 1], chords[index]);
        let weights = [2.0 * widths[index] + widths[index - 1], widths[index] + 2.0 * widths[index - 1]];
        agree(before, after)
            .choose((weights[0] + weights[1]) / (weights[0] / before + weights[1] / after), 0.0)
    };
    // An end takes the slope of the parabola through its three points, as far as that cannot overshoot.
    let at_end = |outer: usize, inner: usize| {
        let slope =
            chords[outer] + (chords[outer] - chords[inner]) * widths[outer] / (widths[outer] + widths[inner]);
        let steepest = 3.0 * chords[outer];
        slope.clamp(steepest.min(0.0), steepest.max(0.0))
    };
    let last = widths.len() - 1;
    [at_end(0, 1)].into_iter().chain((1..=last).map(between)).chain([at_end(last, last - 1)]).collect()
}

fn lookup(call: &Call<'_>) -> Result<Value, Problem> {
    let rows: Vec<&[Value]> = (call.items("table").iter())
        .map(|row| if let Value::Tuple(row) = row { row.items() } else { &[] })
        .collect();
    let width = rows.first().map_or(0, |row| row.len());
    let entries: Vec<&Value> = rows.iter().copied().flatten().collect();
    let fits = |entry: &&Value| entry.number(call.graph).is_some() || matches!(entry, Value::Colour(_));
    if width == 0 || !entries.iter().all(fits) {
        let help = "write ((1, 1, 2), (3, 4, 5)); `select` reads a single row".to_owned();
        return Err(Problem::with("table", "`table` must be rows of numbers or colours").help(help));
    }
    if let Some(odd) = rows.iter().position(|row| row.len() != width) {
        let message = format!(
            "row {} of the table has {} entries, and the first has {width}",
            odd + 1,
            rows[odd].len()
        );
        return Err(Problem::with("table", message));
    }
    let (row_starts, column_starts) = (borders(call, "rows", rows.len())?, borders(call, "columns", width)?);
    let (row, column) = (call.number("row"), call.number("column"));
    Ok(channelwise(call.graph, &entries, |entries| {
        let in_row = |entries| pick(entries, 0, &|index| column.less(column_starts[index - 1]));
        pick(&entries.chunks(width).map(in_row).collect::<Vec<_>>(), 0, &|index| {
            row.less(row_starts[index - 1])
        })
    }))
}

/// The values at which each of `count` rows or columns begins, apart from the first.
fn borders<'c>(call: &Call<'c>, name: &'static str, count: usize) -> Result<Vec<Term<'c>>, Problem> {
    if call.get(name).is_none() {
        return Ok((1..count).map(|index| call.graph.number(index as f64)).collect());
    }
    let borders = call.parts(name);
    if borders.len() + 1 != count || borders.len() < call.items(name).len() {
        let message = format!(
            "the table has {count} {name}, so `{name}` must hold the {} between them",
            match count {
                2 => "number".to_owned(),
                _ => format!("{} numbers", count - 1),
            }
        );
        return Err(Problem::with(name, message));
    }
    check_rising(name, &format!("the numbers of `{name}`"), &borders)?;
    Ok(borders)
}
