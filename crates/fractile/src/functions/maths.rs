//! The usual maths and shader functions, with GLSL's argument order.

use std::f64::consts::{FRAC_PI_2, PI};

use fractile_fields::engine::{Binary, Unary};

use super::operators::{channelwise, combine};
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Interval, Term};

const X: Parameter = Parameter::numbers("x");
const Y: Parameter = Parameter::numbers("y");

const fn paint(name: &'static str) -> Parameter {
    Parameter::new(name, Accepts::NumberVectorOrColour, "")
}

const PAINT: &str = "a number, a vector or a colour";

macro_rules! unary {
    ($name:literal, $op:ident, $summary:literal, $argument:literal) => {
        Function::new($name, $summary, |call| Ok(call.number("x").unary(Unary::$op).into()))
            .takes(&[X])
            .as_in(concat!($name, "(", $argument, ")"))
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("if", "Gives `a` where the condition is not 0, else `b`.", branch)
        .takes(&[Parameter::number("condition"), paint("a"), paint("b")])
        .giving(PAINT)
        .as_in("if(perlin(100) > 0, \"#e9d8a6\", \"#0a9396\")"),
    Function::new(
        "select",
        "Gives the option that `index` counts to, from 0. The index is rounded down; past either end it takes that \
         end, and NaN takes the last.",
        select,
    )
    .takes(&[Parameter::number("index"), paint("options").repeated()])
    .giving(PAINT)
    .as_in("select(3 * partition(100).random, \"#ca6702\", \"#94d2bd\", \"#005f73\")"),
    Function::new("mix", "Goes from `a` to `b` as `amount` goes from 0 to 1: `a * (1 - amount) + b * amount`.", mix)
        .takes(&[paint("a"), paint("b"), Parameter::numbers("amount")])
        .giving(PAINT)
        .as_in("mix(\"#001219\", \"#ee9b00\", 0.5 + 0.5 * simplex(100))"),
    Function::new("clamp", "Holds `x` between `lo` and `hi`, which also gives it that range.", clamp)
        .takes(&[paint("x"), Parameter::numbers("lo"), Parameter::numbers("hi")])
        .giving(PAINT)
        .as_in("clamp(x, -2, 2)"),
    Function::new("min", "The least of its arguments, or NaN if any is.", |call| Ok(fold(call, Binary::Min)))
        .takes(&[paint("a"), paint("b").repeated()])
        .giving(PAINT)
        .as_in("min(x, y, 3)"),
    Function::new("max", "The greatest of its arguments, or NaN if any is.", |call| Ok(fold(call, Binary::Max)))
        .takes(&[paint("a"), paint("b").repeated()])
        .giving(PAINT)
        .as_in("max(perlin(100), 0)"),
    Function::new("step", "0 where `x` is below `edge`, else 1.", |call| {
        Ok(call.number("x").less(call.number("edge")).unary(Unary::Not).into())
    })
    .takes(&[Parameter::numbers("edge"), X])
    .within(0.0, 1.0)
    .as_in("step(0.2, perlin(100))"),
    Function::new("smoothstep", "Eases from 0 at `edge0` to 1 at `edge1`.", smoothstep)
        .takes(&[Parameter::numbers("edge0"), Parameter::numbers("edge1"), X])
        .within(0.0, 1.0)
        .as_in("smoothstep(6, 2, hypot(x, y))"),
    Function::new("hypot", "The square root of the sum of the squares of its arguments, without overflow.", |call| Ok(fold(call, Binary::Hypot)))
        .takes(&[Parameter::number("a"), Parameter::number("b").repeated()])
        .as_in("hypot(x, y)"),
    Function::new("pow", "`x ^ y`.", |call| Ok(combine(call.graph, Binary::Pow, call.value("x"), call.value("y"))))
        .takes(&[paint("x"), Y])
        .giving(PAINT)
        .as_in("pow(abs(perlin(100)), 1.5)"),
    Function::new("mod", "`x % y`: the remainder, which has the sign of `y`.", |call| {
        Ok(call.number("x").binary(Binary::Mod, call.number("y")).into())
    })
    .takes(&[X, Y])
    .as_in("mod(x + y, 3)"),
    Function::new("atan2", "The angle of the point (x, y) in radians, anticlockwise from east.", |call| {
        Ok(call.number("y").binary(Binary::Atan2, call.number("x")).into())
    })
    .takes(&[Y, X])
    .within(-PI, PI)
    .as_in("atan2(y, x)"),
    Function::new("radians", "Degrees as radians.", |call| Ok(radians(call.number("x")).into()))
        .takes(&[X])
        .as_in("sin(radians(45 * x))"),
    Function::new("degrees", "Radians as degrees.", |call| Ok(degrees(call.number("x")).into()))
        .takes(&[X])
        .as_in("degrees(atan2(y, x))"),
    unary!("abs", Abs, "The magnitude.", "perlin(100)"),
    unary!("sign", Sign, "-1, 0 or 1.", "perlin(100)").within(-1.0, 1.0),
    unary!("floor", Floor, "Rounds down.", "4 * perlin(100)"),
    unary!("ceil", Ceil, "Rounds up.", "4 * perlin(100)"),
    unary!("round", Round, "Rounds to the nearest whole number, and halves away from zero.", "4 * perlin(100)"),
    unary!("trunc", Trunc, "Rounds towards zero.", "4 * perlin(100)"),
    unary!("fract", Fract, "`x - floor(x)`.", "4 * perlin(100)").within(0.0, 1.0),
    unary!("sqrt", Sqrt, "The square root.", "x^2 + y^2"),
    unary!("cbrt", Cbrt, "The cube root, of negative numbers too.", "x * y"),
    unary!("exp", Exp, "e to the power `x`.", "-(x^2 + y^2) / 16"),
    unary!("exp2", Exp2, "2 to the power `x`.", "3 * perlin(100)"),
    unary!("expm1", Expm1, "`exp(x) - 1`, accurate near 0.", "perlin(100)"),
    unary!("log", Log, "The natural logarithm.", "1 + x^2 + y^2"),
    unary!("log2", Log2, "The logarithm to base 2.", "2 + perlin(100)"),
    unary!("log10", Log10, "The logarithm to base 10.", "2 + perlin(100)"),
    unary!("log1p", Log1p, "`log(1 + x)`, accurate near 0.", "abs(perlin(100))"),
    unary!("sin", Sin, "The sine of an angle in radians.", "x * y").within(-1.0, 1.0),
    unary!("cos", Cos, "The cosine of an angle in radians.", "x + y").within(-1.0, 1.0),
    unary!("tan", Tan, "The tangent of an angle in radians.", "perlin(100)"),
    unary!("asin", Asin, "The inverse sine, in radians.", "perlin(100)").within(-FRAC_PI_2, FRAC_PI_2),
    unary!("acos", Acos, "The inverse cosine, in radians.", "perlin(100)").within(0.0, PI),
    unary!("atan", Atan, "The inverse tangent, in radians. `atan2` takes y and x apart.", "x * y").within(-FRAC_PI_2, FRAC_PI_2),
    unary!("sinh", Sinh, "The hyperbolic sine.", "2 * perlin(100)"),
    unary!("cosh", Cosh, "The hyperbolic cosine.", "2 * perlin(100)"),
    unary!("tanh", Tanh, "The hyperbolic tangent: a soft clamp.", "4 * perlin(100)").within(-1.0, 1.0),
];

pub(super) fn radians(degrees: Term<'_>) -> Term<'_> {
    degrees * (PI / 180.0)
}

pub(super) fn degrees(radians: Term<'_>) -> Term<'_> {
    radians * (180.0 / PI)
}

fn branch(call: &Call<'_>) -> Result<Value, Problem> {
    let (condition, sides) = (call.number("condition"), [call.value("a"), call.value("b")]);
    Ok(channelwise(call.graph, &sides, |sides| condition.choose(sides[0], sides[1])))
}

fn select(call: &Call<'_>) -> Result<Value, Problem> {
    let index = call.number("index");
    let options: Vec<&Value> = call.items("options").iter().collect();
    Ok(channelwise(call.graph, &options, |options| pick(options, 0, &|option| index.less(option as f64))))
}

/// One of some options, which are counted from `first`. `is_before(n)` says whether it comes before option `n`.
/// The options are halved at each test, so that a long list stays shallow.
pub(super) fn pick<'g>(
    options: &[Term<'g>],
    first: usize,
    is_before: &dyn Fn(usize) -> Term<'g>,
) -> Term<'g> {
    let (low, high) = options.split_at(options.len() / 2);
    if low.is_empty() {
        return high[0];
    }
    let middle = first + low.len();
    is_before(middle).choose(pick(low, first, is_before), pick(high, middle, is_before))
}

fn mix(call: &Call<'_>) -> Result<Value, Problem> {
    let amount = call.number("amount");
    Ok(channelwise(call.graph, &[call.value("a"), call.value("b")], |ends| {
        // A channel that both ends share, as alpha usually is, stays exactly what it was.
        if ends[0].id == ends[1].id && !call.world.borrow().is_in_shader_loop {
            return ends[0];
        }
        let mixed = ends[0] * (1.0 - amount) + ends[1] * amount;
        mixed.known_as("mix", &[&[ends[0]], &[ends[1]], &[amount]]);
        if amount.range().is_within(Interval::UNIT) {
            mixed.within(ends[0].range().hull(ends[1].range()))
        } else {
            mixed
        }
    }))
}

fn clamp(call: &Call<'_>) -> Result<Value, Problem> {
    if call.number("lo").range().low > call.number("hi").range().high {
        return Err(Problem::with("lo", "`lo` is above `hi`").help("write `clamp(x, lo, hi)`".to_owned()));
    }
    let (low, high) = (call.number("lo"), call.number("hi"));
    Ok(match call.value("x").colour(call.graph) {
        Some([r, g, b, a]) => [r.clamp(low, high), g.clamp(low, high), b.clamp(low, high), a].into(),
        None => call.number("x").clamp(low, high).into(),
    })
}

fn fold(call: &Call<'_>, op: Binary) -> Value {
    call.items("b")
        .iter()
        .fold(call.value("a").clone(), |so_far, next| combine(call.graph, op, &so_far, next))
}

fn smoothstep(call: &Call<'_>) -> Result<Value, Problem> {
    Ok(call.number("x").smoothstep(call.number("edge0"), call.number("edge1")).into())
}
