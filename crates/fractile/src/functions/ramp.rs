//! `ramp`: numbers to colours.

use std::sync::Arc;

use fractile_fields::engine::{Binary, ColourRamp};

use super::ramp_tables::{NAMED, NAMES};
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::data::suggest::{brief, did_you_mean_or_list};
use crate::graph::{Interval, Lookup, Op, Outputs, Shared};
use crate::wgsl::{Arguments, NoShader, Shader, ShaderOutput, Template, float, vector};

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "ramp",
    "Colours a number along a gradient. Past its ends the gradient keeps their colours; NaN is clear.",
    ramp,
)
.takes(&[
    Parameter::number("v"),
    Parameter::new(
        "stops",
        Accepts::Other("a name, or a tuple of stops"),
        "`\"terrain\"` (shore to snow), `\"ocean\"` (deep to shallow), `\"gray\"`, `\"viridis\"`, `\"magma\"`, \
         `\"inferno\"`, `\"plasma\"`, `\"cividis\"`, `\"turbo\"` or `\"coolwarm\"`. Or colours, evenly spaced: \
         `(\"#000\", \"#f80\", \"#fff\")`. Or colours at rising positions: `((0, \"#000\"), (0.9, \"#f80\"))`, where a \
         repeated position makes a hard edge. Positions are values of `v`, unless `lo` and `hi` map `v` to 0..1.",
    ),
    Parameter::new("lo", Accepts::Number, "The value at the start. With `hi`, it defaults to the range of `v`, or to 0..1 if that is unbounded.")
        .or_else("least"),
    Parameter::new("hi", Accepts::Number, "The value at the end.").or_else("greatest"),
    Parameter::new(
        "cyclic",
        Accepts::Whole(0, 1),
        "With 1, the gradient repeats from `lo` to `hi`, which default to 0 and 1, and its last colour fades into its first. \
         Positions that are values of `v` repeat from the first to the last.",
    )
    .or(0.0)
    .by_name(),
])
.giving("a colour")
.as_in("ramp(perlin(200, octaves: 5), \"terrain\", -0.5, 0.6)")];

fn ramp(call: &Call<'_>) -> Result<Value, Problem> {
    let (mut ramp, positioned) = match call.text("stops") {
        Some(name) => (named(name)?, false),
        None => stops(call)?,
    };
    let (v, is_cyclic) = (call.number("v"), call.whole("cyclic") == 1);
    let natural =
        Some(v.range()).filter(|range| range.is_finite() && range.low < range.high).unwrap_or(Interval::UNIT);
    let mut along = match (call.optional_number("lo"), call.optional_number("hi")) {
        (Some(lo), Some(hi)) if lo.id == hi.id => {
            return Err(Problem::with("hi", "`lo` and `hi` must differ"));
        }
        (Some(lo), Some(hi)) => (v - lo) / (hi - lo),
        (None, None) if positioned || is_cyclic => v,
        (None, None) => (v - natural.low) / (natural.high - natural.low),
        _ => return Err(Problem::new("give both `lo` and `hi`, or neither")),
    };
    let beyond_unit = !Interval::around(ramp.positions.iter().copied()).is_within(Interval::UNIT);
    if beyond_unit && call.get("lo").is_some() {
        let help = "leave `lo` and `hi` out, and positions are values of `v`".to_owned();
        return Err(Problem::with("stops", "with `lo` and `hi`, positions run from 0 to 1").help(help));
    }
    let is_scaled = Value::Number(call.graph.number(f64::from(call.get("lo").is_some())).id);
    if is_cyclic {
        let (start, length) = ramp.close(positioned && call.get("lo").is_none())?;
        along = (along - start).binary(Binary::Mod, length) + start;
    }
    let settings = [call.get("stops"), call.get("cyclic"), is_cyclic.then_some(&is_scaled)];
    Ok(call
        .run_shared::<4>(Op::Lookup(Shared(Arc::new(RampLookup::from(ramp)))), &settings, &[along.id])
        .into())
}

fn named(name: &str) -> Result<Ramp, Problem> {
    let found = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let help = did_you_mean_or_list(name, &NAMES, "the names are");
        Problem::with("stops", format!("there is no ramp \"{}\"", brief(name))).help(help)
    })?;
    Ok(Ramp::evenly(NAMED[found]))
}

/// The ramp of a tuple of stops, and whether they came with positions.
fn stops(call: &Call<'_>) -> Result<(Ramp, bool), Problem> {
    let colour = |value: &Value| match value.colour(call.graph)?.map(|channel| channel.constant()) {
        [Some(r), Some(g), Some(b), Some(a)] => Some([r, g, b, a]),
        _ => None,
    };
    let stop = |value: &Value| match value {
        Value::Tuple(pair) => match pair.items() {
            [position, paint] => Some((position.number(call.graph)?.constant()?, colour(paint)?)),
            _ => None,
        },
        _ => None,
    };
    let items = call.items("stops");
    if let Some(colours) = items.iter().map(colour).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1) {
        return Ok((Ramp::spread(colours), false));
    }
    let stops = items.iter().map(stop).collect::<Option<(Vec<_>, Vec<_>)>>().filter(|_| items.len() > 1);
    let (positions, colours) = stops.ok_or_else(|| {
        let help = "write (\"#000000\", \"#ffffff\"), or ((0, \"#000000\"), (1, \"#ffffff\"))".to_owned();
        Problem::with(
            "stops",
            "`stops` must be a name, or two or more constant colours, all with positions or none",
        )
        .help(help)
    })?;
    if !positions.is_sorted() || positions.iter().any(|position| !position.is_finite()) {
        return Err(Problem::with("stops", "the positions of stops must be finite, and rise"));
    }
    Ok((Ramp { positions, colours, even: false }, true))
}

/// Two or more colours at rising positions, joined by straight lines in each channel.
#[derive(Debug)]
pub(super) struct Ramp {
    positions: Vec<f64>,
    colours: Vec<[f64; 4]>,
    /// The positions divide 0..1 evenly, so a segment is found without a search.
    even: bool,
}

impl Ramp {
    /// From opaque colours written as `0xrrggbb`.
    pub(super) fn evenly(colours: &[u32]) -> Self {
        let channels = |rgb: &u32| ((rgb << 8) | 0xff).to_be_bytes().map(|byte| f64::from(byte) / 255.0);
        Self::spread(colours.iter().map(channels).collect())
    }

    fn spread(colours: Vec<[f64; 4]>) -> Self {
        let last = (colours.len() - 1) as f64;
        Self { positions: (0..colours.len()).map(|index| index as f64 / last).collect(), colours, even: true }
    }

    /// Makes the ramp a cycle, and gives its start and its length. Unless it `has_own_ends`, it is 1 long, and ends
    /// in its first colour again.
    fn close(&mut self, has_own_ends: bool) -> Result<(f64, f64), Problem> {
        let (start, end) = (self.positions[0], self.positions[self.positions.len() - 1]);
        if has_own_ends {
            let problem = || Problem::with("stops", "the last position of a cycle must be above the first");
            return (end > start).then_some((start, end - start)).ok_or_else(problem);
        }
        let is_closed = self.colours.first() == self.colours.last();
        if !self.even {
            self.positions.push(start + 1.0);
            self.colours.push(self.colours[0]);
        } else if !is_closed {
            *self = Self::spread([&self.colours[..], &self.colours[..1]].concat());
        }
        Ok((start, 1.0))
    }
}

/// A ramp as a table of the graph.
#[derive(Debug)]
pub(super) struct RampLookup {
    ramp: Ramp,
    kernel: ColourRamp,
}

impl From<Ramp> for RampLookup {
    fn from(ramp: Ramp) -> Self {
        Self { kernel: ColourRamp::new(&ramp.positions, &ramp.colours, ramp.even), ramp }
    }
}

impl Lookup for RampLookup {
    fn map(&self, input: &[f64], [r, g, b, a, ..]: Outputs<'_>) {
        self.kernel.map(input, [r, g, b, a]);
    }

    fn range(&self, channel: usize) -> Interval {
        Interval::around(self.ramp.colours.iter().map(|colour| colour[channel]).chain([0.0]))
    }

    fn range_over(&self, channel: usize, inputs: Interval) -> Option<Interval> {
        /// The rounding of a colour between two stops is far less than this share of them.
        const SLACK: f64 = 1e-12;
        let Ramp { positions, colours, .. } = &self.ramp;
        let last = positions.len() - 1;
        let reached = match inputs {
            Interval { high, .. } if high < positions[0] => &colours[..1],
            Interval { low, .. } if low >= positions[last] => &colours[last..],
            _ => colours,
        };
        let values = reached.iter().map(|colour| colour[channel]);
        let Interval { low, high } = Interval::around(values.clone());
        let slack = if low == high { 0.0 } else { SLACK * (low.abs() + high.abs()) };
        let length = positions[last] - positions[0];
        (values.sum::<f64>() + length).is_finite().then_some(Interval::new(low - slack, high + slack))
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let mut template = Template::new(include_str!("ramp.wgsl"));
        template.flag("even", self.ramp.even).set("last", self.ramp.colours.len() - 1);
        template.table("rows", "vec4<f32>", self.ramp.colours.iter().map(|&colour| vector(colour)));
        template.table("stops", "f32", self.ramp.positions.iter().map(|&stop| float(stop)));
        let channel = |name| ShaderOutput { may_be_nan: Some(false), ..ShaderOutput::member(name) };
        Ok(Shader::new("ramp", template, Arguments::Inputs(&[&[0]]))
            .with_outputs("vec4<f32>", ["x", "y", "z", "w"].map(channel)))
    }
}
