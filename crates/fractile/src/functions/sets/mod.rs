//! `julia`, `mandelbrot` and `quaternion_julia`, and the members of the sets that they give.

use std::sync::Arc;

use fractile_fields::engine::{Binary, Context, SMOOTH_DISTANCE, Samples, Unary, Values};
use fractile_fields::{EscapeSet, EscapeSetBuilder, SetMember};

use super::{Accepts, Call, Compound, CompoundKind, Function, Parameter, Problem, Receiver, Value};
use crate::functions::kernels::as_points;
use crate::graph::{Input, Interval, Outputs, Shared, Source, Term};
use crate::wgsl::{Arguments, NoShader, Shader, ShaderOutput, Template, Type, float};

static SET: CompoundKind = CompoundKind {
    receiver: "set",
    description: "a set",
    advice: Some("a set gives numbers by `.distance`, `.escape`, `.inside` and other members"),
};

const POWER: Parameter = Parameter::new(
    "power",
    Accepts::Whole(2, EscapeSet::MAX_POWER),
    "Higher powers give rounder sets with more arms.",
)
.or(2.0);

const ITERATIONS: Parameter = Parameter::new(
    "iterations",
    Accepts::Whole(1, EscapeSet::MAX_ITERATIONS),
    "A point is inside if its orbit is still bounded after this many steps. More carve finer detail.",
);

/// The most points of an orbit that a shader keeps at once.
const ORBIT_STRETCH: u32 = 64;

macro_rules! member {
    ($name:literal, $member:ident, $summary:literal) => {
        Function::new($name, $summary, |call| {
            Ok(call.compound().output(call.graph, SetMember::$member as usize).into())
        })
        .of(Receiver::Compound(&SET))
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("julia", "The filled Julia set: the points `z = x + iy` that `z ^ power + c` never sends away.", |call| {
        generate(call, Family::Julia)
    })
    .takes(&[
        Parameter::new("c", Accepts::MovingTuple(&["re", "im"]), "Inside the Mandelbrot set it gives one piece, and outside it dust."),
        POWER,
        ITERATIONS.or(256.0),
    ])
    .giving("a set")
    .flat_only("`quaternion_julia` fills space")
    .as_in("julia(c: (-0.8, 0.156 + 0.01 * t)).escape"),
    Function::new("mandelbrot", "The Mandelbrot set: the points `c = x + iy` that `z ^ power + c` never sends away.", |call| {
        generate(call, Family::Mandelbrot)
    })
    .takes(&[POWER, ITERATIONS.or(256.0)])
    .giving("a set")
    .flat_only("`quaternion_julia` fills space")
    .as_in("stroke(mandelbrot(iterations: 500).distance)"),
    Function::new(
        "quaternion_julia",
        "A solid for `fractile march` and `fractile mesh --solid`: the quaternions `q = x + yi + zj + wk` that \
         `q ^ 2 + c` never sends away.",
        |call| generate(call, Family::Quaternion),
    )
    .takes(&[
        Parameter::new("c", Accepts::MovingTuple(&["a", "b", "c", "d"]), "The real part comes first."),
        Parameter::new("w", Accepts::Moving, "Which slice of the four-dimensional set fills space.").or(0.0),
        ITERATIONS.or(12.0),
    ])
    .giving("a set")
    .as_in("quaternion_julia(c: (-0.2, 0.6, 0.2, 0.2), w: 0.1 * t).distance"),
    member!(".distance", Distance, "A distance to the set that never overstates, so a ray may step by it. It is typically half the true one, and 0 inside. A set that is sampled as it is gives this.")
        .as_in("julia((0.4, 0.3), power: 3).distance"),
    member!(".estimate", Estimate, "The usual estimate of the distance, `|z| log|z| / |z'|`, and 0 inside. It is smooth, but can be far too large.")
        .as_in("mandelbrot(power: 3).estimate"),
    member!(".upper", Upper, "A distance that a connected complex set is no farther than: `2 sinh(G) / |G'|`, where G is the potential. It is 0 inside.")
        .as_in("julia((-1, 0)).upper"),
    member!(".potential", Potential, "The Hubbard-Douady potential `log|z| / power ^ n`, whose contours wrap the set ever closer. It is 0 inside.")
        .as_in("mandelbrot().potential"),
    member!(".escape", Escape, "The smooth escape time, from 0 to `iterations`, which it is inside.")
        .as_in("ramp(log(1 + mandelbrot().escape), \"magma\")"),
    member!(".inside", Inside, "1 where the orbit is still bounded after `iterations` steps, else 0.")
        .within(0.0, 1.0)
        .as_in("julia((-0.123, 0.745)).inside"),
    member!(".trap", Trap, "The orbit's least distance from the origin. It varies inside the set too, so it serves to colour one.")
        .as_in("quaternion_julia((-1, 0.2, 0, 0)).trap"),
];

fn generate(call: &Call<'_>, family: Family) -> Result<Value, Problem> {
    let power = call.optional_constant("power").map_or(2, |power| power as u32);
    let source = SetSource { family, power, iterations: call.whole("iterations") };
    let extras: Vec<Term<'_>> = call.numbers("c").into_iter().chain(call.optional_number("w")).collect();

    // What moves is checked as if it were 0, and is given room to move in the view.
    let radius = source.set(|index| extras[index].constant().unwrap_or(0.0)).build()?.radius();
    match family {
        Family::Mandelbrot => call.offer_view([if power == 2 { -0.75 } else { 0.0 }, 0.0], 3.0),
        _ if extras.iter().any(|extra| extra.constant().is_none()) => call.offer_view([0.0; 2], 4.0),
        _ => call.offer_view([0.0; 2], (8.5 * radius).ceil() / 4.0),
    }
    let inputs =
        call.graph.position(&source).into_iter().chain(extras.iter().map(|extra| extra.id)).collect();
    Ok(Value::Compound(Compound { kind: &SET, source: Shared(Arc::new(source)), inputs }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Julia,
    Mandelbrot,
    Quaternion,
}

/// Its outputs are the [`SetMember`]s and then [`SMOOTH_DISTANCE`]. Its extras are the parts of c, then w.
#[derive(Debug)]
struct SetSource {
    family: Family,
    power: u32,
    iterations: u32,
}

impl SetSource {
    fn set(&self, extra: impl Fn(usize) -> f64) -> EscapeSetBuilder {
        let builder = match self.family {
            Family::Julia => EscapeSet::julia([0, 1].map(extra)),
            Family::Mandelbrot => EscapeSet::mandelbrot(),
            Family::Quaternion => EscapeSet::quaternion_julia([0, 1, 2, 3].map(&extra)).w(extra(4)),
        };
        builder.power(self.power).iterations(self.iterations)
    }
}

impl Source for SetSource {
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], mut out: Outputs<'_>, _: &Context) {
        let is_one_set = extras.iter().all(|extra| matches!(extra, Values::Same(_)));
        as_points(at, |points| {
            // `.at` can give each sample its own time, and so its own set.
            let mut start = 0;
            while start < points.len() {
                let differs = |&index: &usize| {
                    extras.iter().any(|extra| extra.get(index).to_bits() != extra.get(start).to_bits())
                };
                let end = if is_one_set { None } else { (start..points.len()).find(differs) };
                let run = start..end.unwrap_or(points.len());
                let planes = out.each_mut().map(|plane| Some(&mut plane.as_mut()?[run.clone()]));
                match self.set(|index| extras[index].get(start)).build() {
                    Ok(set) => set.members(points.slice(run.clone()), planes),
                    Err(_) => planes.into_iter().flatten().for_each(|plane| plane.fill(f64::NAN)),
                }
                start = run.end;
            }
        });
    }

    fn range(&self, slot: usize) -> Interval {
        match slot {
            _ if slot == SetMember::Escape as usize => Interval::new(0.0, self.iterations.into()),
            _ if slot == SetMember::Inside as usize => Interval::UNIT,
            _ => Interval::POSITIVE,
        }
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::Z && self.family == Family::Quaternion
    }

    fn is_distance(&self, slot: usize) -> bool {
        slot == SetMember::Distance as usize
    }

    fn iterations(&self) -> u32 {
        self.iterations
    }

    fn smooth(&self, slot: usize) -> usize {
        if slot == SetMember::Distance as usize { SMOOTH_DISTANCE } else { slot }
    }

    /// An orbit's points are about 1 in size, so its first step must move them by a rounding of that.
    fn resolves(&self, radius: f64, step: f64) -> bool {
        let growth = f64::from(self.power) * Binary::Pow.apply(radius + step, f64::from(self.power - 1));
        step * if self.family == Family::Mandelbrot { 1.0 } else { growth } >= f64::EPSILON / 2.0
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let name = match self.family {
            Family::Julia => "julia",
            Family::Mandelbrot => "mandelbrot",
            Family::Quaternion => "quaternion",
        };
        let mut template = Template::new(include_str!("sets.wgsl"));
        template.flag(name, true).flag("squares", self.power == 2).set("power", self.power);
        template.set("iterations", self.iterations).set("stretch", self.iterations.min(ORBIT_STRETCH));
        // Past this squared size, times the radius's, c is lost in 32 bits beside `z ^ power`.
        template.set("bailout", float(Unary::Exp2.apply(48.0 / f64::from(self.power))));

        let member = ShaderOutput::member;
        let distance_flags: &[&str] = if self.family == Family::Mandelbrot { &["koebe"] } else { &["walks"] };
        let outputs = [
            ShaderOutput { flags: distance_flags, ..member("clearance") },
            member("estimate"),
            member("upper"),
            member("potential"),
            member("escape"),
            ShaderOutput { of: Type::Whole, ..member("inside") },
            member("trap"),
            ShaderOutput { flags: &["koebe"], ..member("koebe") },
        ];
        // The function takes the position, c and w.
        let arguments = Arguments::Inputs(&[&[0, 1, 2], &[5, 6, 7, 8], &[9]]);
        Ok(Shader::new(name, template, arguments).with_outputs("Members", outputs))
    }
}
