//! `perlin`, `simplex` and `value`.

mod spacetime;

use fractile_fields::engine::{Context, IndexSet, RoundingRanges, Samples, Values};
use fractile_fields::{Detail, Noise, NoiseBuilder, Style};

use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::functions::kernels::{as_points, fill_numbers, number_kernels};
use crate::graph::{Input, Interval, Kernels, Outputs, Source};
use crate::wgsl::{Arguments, Lattice, NoShader, Shader, ShaderOutput};

const HURST: f64 = 1.0;
const LACUNARITY: f64 = 2.0;

const PARAMETERS: &[Parameter] = &[
    Parameter::new("size", Accepts::Positive, "The width of the coarsest cell: about one hill or one valley."),
    Parameter::new(
        "octaves",
        Accepts::Detail(1, Noise::MAX_OCTAVES),
        "Layers of ever finer detail. `auto` stops at the first cell no larger than `pixel`.",
    )
    .or(1.0),
    Parameter::new(
        "hurst",
        Accepts::Constant(0.0, 4.0),
        "Smoothness: each octave is `lacunarity ^ -hurst` times as tall as the last. 1 is rolling, 0.5 is rugged.",
    )
    .or(HURST),
    Parameter::new("lacunarity", Accepts::Constant(1.0, 16.0), "How many times finer each octave is than the last.").or(LACUNARITY),
    Parameter::new(
        "style",
        Accepts::Choice(&["plain", "ridged", "billow"]),
        "`\"ridged\"` folds each octave into sharp crests, and `\"billow\"` into puffs.",
    )
    .or_text("plain"),
    Parameter::new("dims", Accepts::Whole(2, 4), "With 3, the noise also varies with z. With 4 it varies with t too, which then counts in the units of x.").or(2.0),
    Parameter::SEED,
    Parameter::PERIOD.accepting(Accepts::Period(4)),
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("perlin", "Smooth gradient noise on a square lattice: the fastest on a grid.", |call| {
        noise(call, Noise::perlin(call.constant("size")).period(call.period()))
    })
    .takes(PARAMETERS)
    .within(-1.0, 1.0)
    .as_in("perlin(size: 200, octaves: 5)"),
    Function::new(
        "simplex",
        "Smooth gradient noise on a triangular lattice, with no bias towards the axes.",
        |call| noise(call, Noise::simplex(call.constant("size"))),
    )
    .takes(PARAMETERS.split_at(PARAMETERS.len() - 1).0)
    .within(-1.0, 1.0)
    .as_in("simplex(size: 200, octaves: 4, style: \"ridged\")"),
    Function::new("value", "Random heights on a square lattice, smoothly joined: soft and blocky.", |call| {
        noise(call, Noise::value(call.constant("size")).period(call.period()))
    })
    .takes(PARAMETERS)
    .within(-1.0, 1.0)
    .as_in("value(size: 100, octaves: 3, period: 400)"),
];

fn noise(call: &Call<'_>, builder: NoiseBuilder) -> Result<Value, Problem> {
    let style = match call.text("style") {
        Some("ridged") => Style::Ridged,
        Some("billow") => Style::Billow,
        _ => Style::Plain,
    };
    let (octaves, dims) = (call.detail("octaves"), call.whole("dims"));
    let builder = builder.seed(call.seed()).octaves(octaves).style(style).dims(dims);
    let builder = builder.hurst(call.constant("hurst")).lacunarity(call.constant("lacunarity"));
    if octaves == Detail::Fixed(1) {
        warn_of_idle_settings(call);
    }
    call.offer_lattice_view(call.constant("size"));
    let (name, auto) = (call.name(), octaves == Detail::Auto);
    if dims == 4 {
        let noise = builder.build_in_spacetime(call.period_with_time()[3])?;
        return Ok(call.generate(spacetime::SpacetimeSource { name, noise, style, auto }));
    }
    Ok(call.generate(NoiseSource { name, noise: builder.build()?, style, solid: dims == 3, auto }))
}

/// `hurst` and `lacunarity` compare each octave with the one before it, so with only one they do nothing.
fn warn_of_idle_settings(call: &Call<'_>) {
    for (name, default) in [("hurst", HURST), ("lacunarity", LACUNARITY)] {
        if call.constant(name) != default {
            let problem = Problem::with(name, format!("`{name}` has no effect on noise of one octave"));
            call.warn(problem.help("add finer detail with more octaves, as in `octaves: 5`".to_owned()));
        }
    }
}

/// The slots of the outputs: the value, and its derivatives along x, y and z.
const VALUE: usize = 0;
const GRADIENT: [usize; 3] = [1, 2, 3];

#[derive(Debug)]
struct NoiseSource {
    /// The function that made it.
    name: &'static str,
    noise: Noise,
    style: Style,
    solid: bool,
    auto: bool,
}

impl Source for NoiseSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [value, dx, dy, dz, ..]: Outputs<'_>, _: &Context) {
        if let Some(value) = value {
            fill_numbers(&self.noise, at, value);
        }
        let mut gradient = [dx, dy, dz];
        let is_done = gradient.iter().all(Option::is_none)
            || matches!(at, Samples::Axes(axes) if self.noise.gradient_planes_of_grid(axes, &mut gradient));
        if !is_done {
            as_points(at, |points| self.noise.gradient_planes(points, gradient));
        }
    }

    fn range(&self, slot: usize) -> Interval {
        if slot == VALUE { Interval::SIGNED_UNIT } else { Interval::ALL }
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::Z && self.solid || input == Input::Pixel && self.auto
    }

    fn unsteady(&self, _: usize, ranges: RoundingRanges<'_>) -> IndexSet {
        self.noise.unsteady(ranges)
    }

    fn gradient(&self, slot: usize) -> Option<[usize; 3]> {
        (slot == VALUE).then_some(GRADIENT)
    }

    fn kernels(&self, slot: usize) -> Kernels {
        if slot == VALUE { number_kernels(&self.noise) } else { Kernels::default() }
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let plan = self.noise.plan();
        let kinship = format!("{:?}", (self.name, self.style, self.solid, self.auto, plan.periods));
        let lattice = Lattice { kinship: Some(kinship), ..Lattice::new(plan) };
        let mut template = lattice.template(include_str!("noise.wgsl"));
        template
            .flag(self.name, true)
            .flag("auto", self.auto)
            .flag("sloped", self.name != "value")
            .flag("cubic", self.name != "simplex");
        template.flag("ridged", self.style == Style::Ridged).flag("billow", self.style == Style::Billow);
        let outputs = ["w", "x", "y", "z"].map(ShaderOutput::member);
        Ok(Shader::new(self.name, template, Arguments::Lattice(lattice)).with_outputs("vec4<f32>", outputs))
    }
}
