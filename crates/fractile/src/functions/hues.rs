//! Colours from a hue: HSV and OKLCH.

use std::f64::consts::TAU;

use fractile_fields::engine::{Binary, Unary};

use super::vectors::sum;
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Interval, Term};

const HUE: Parameter = Parameter::new(
    "hue",
    Accepts::Number,
    "In turns of the colour wheel, so 0 and 1 are alike. Divide degrees by 360.",
);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("hsv", "A colour from its hue, saturation and value. Red is at hue 0, green at 1/3 and blue at 2/3.", hsv)
        .takes(&[
            HUE,
            Parameter::new("saturation", Accepts::Number, "From 0 for grey to 1 for a pure colour.").or(1.0),
            Parameter::new("value", Accepts::Number, "From 0 for black to 1.").or(1.0),
        ])
        .giving("a colour")
        .shader_function()
        .as_in("hsv(voronoi(100).random, 0.6, 0.9)"),
    Function::new(
        "oklch",
        "A colour in the OKLCH space, where all hues of one lightness look equally bright. If a screen cannot show the \
         colour, each channel is held at its limit.",
        oklch,
    )
    .takes(&[
        Parameter::new("lightness", Accepts::Number, "From 0 for black to 1 for white."),
        Parameter::new("chroma", Accepts::Number, "0 is grey, 0.1 is soft and 0.3 is vivid."),
        HUE,
    ])
    .giving("a colour")
    .shader_function()
    .as_in("oklch(0.75, 0.12, atan2(y, x) / tau)"),
];

/// Björn Ottosson's matrix from Oklab's a and b to the cube roots of the cone responses, less the lightness.
const TO_CONES: [[f64; 2]; 3] = [
    [0.396_337_777_4, 0.215_803_757_3],
    [-0.105_561_345_8, -0.063_854_172_8],
    [-0.089_484_177_5, -1.291_485_548],
];

/// His matrix from the cone responses to linear sRGB.
const TO_LINEAR: [[f64; 3]; 3] = [
    [4.076_741_662_1, -3.307_711_591_3, 0.230_969_929_2],
    [-1.268_438_004_6, 2.609_757_401_1, -0.341_319_396_5],
    [-0.004_196_086_3, -0.703_418_614_7, 1.707_614_701],
];

fn hue<'c>(call: &Call<'c>) -> Term<'c> {
    if let Some(degrees) = call.optional_constant("hue").filter(|hue| (2.0..=360.0).contains(hue)) {
        let problem = Problem::with("hue", "`hue` is in turns, so only its fraction counts");
        call.warn(problem.help(format!("for degrees, write `{degrees} / 360`")));
    }
    call.number("hue")
}

/// An argument that runs from 0 to 1.
fn share<'c>(call: &Call<'c>, name: &'static str) -> Result<Term<'c>, Problem> {
    match call.optional_constant(name) {
        Some(stray) if !(0.0..=1.0).contains(&stray) => {
            let help =
                (2.0..=100.0).contains(&stray).then(|| format!("for a percentage, write `{stray} / 100`"));
            Err(Problem::with(name, format!("`{name}` runs from 0 to 1, not to {stray}")).help(help))
        }
        _ => Ok(call.number(name)),
    }
}

fn hsv(call: &Call<'_>) -> Result<Value, Problem> {
    let (sixths, saturation, value) = (6.0 * hue(call), share(call, "saturation")?, share(call, "value")?);
    // Each channel is a trapezoid around the wheel, which starts to fall at its own place.
    let [r, g, b] = [5.0, 3.0, 1.0].map(|start| {
        let place = (start + sixths).binary(Binary::Mod, 6.0);
        value * (1.0 - saturation * place.min(4.0 - place).clamp(0.0, 1.0))
    });
    Ok([r, g, b, call.graph.number(1.0)].into())
}

fn oklch(call: &Call<'_>) -> Result<Value, Problem> {
    let (lightness, chroma, angle) = (share(call, "lightness")?, share(call, "chroma")?, TAU * hue(call));
    let [a, b] = [Unary::Cos, Unary::Sin].map(|part| chroma * angle.unary(part));
    let cones = TO_CONES.map(|[of_a, of_b]| lightness + of_a * a + of_b * b).map(|root| root * root * root);
    let [r, g, b] = TO_LINEAR.map(|row| {
        let linear = sum(row.into_iter().zip(cones).map(|(weight, cone)| weight * cone)).clamp(0.0, 1.0);
        let curved = 1.055 * linear.binary(Binary::Pow, 1.0 / 2.4) - 0.055;
        linear.less(0.003_130_8).choose(12.92 * linear, curved).within(Interval::UNIT)
    });
    Ok([r, g, b, call.graph.number(1.0)].into())
}
