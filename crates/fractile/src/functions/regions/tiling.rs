//! `hexes` and `bricks`: regions in rows.

use fractile_fields::Metric;
use fractile_fields::engine::{RegionKernel, TileShape, Tiling};

use super::{Member, RegionGenerator, Regions, shader};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Input, Kernels};
use crate::wgsl::{Arguments, NoShader, Shader, Template, float, key_words, vector};

const fn period(summary: &'static str) -> Parameter {
    Parameter::new("period", Accepts::Period(2), summary).or(0.0).by_name()
}

pub(in crate::functions) const FUNCTIONS: &[Function] = &[
    Function::new("hexes", "Regular hexagons as regions. Each site is a centre, and one of them is at the origin.", hexes)
        .takes(&[
            Parameter::new("size", Accepts::Positive, "The distance between neighbouring centres, which is also that between opposite sides."),
            Parameter::new("top", Accepts::Choice(&["pointy", "flat"]), "Whether a corner or a side faces north.").or_text("pointy"),
            Parameter::SEED,
            period(
                "Repeats them after this distance. Along a row it is a whole multiple of `size`. Across the rows, the \
                 hexagons are stretched a little to fit.",
            ),
        ])
        .giving("regions")
        .flat_only("`voronoi` and `poisson` give cells on a planet")
        .as_in("palette(hexes(100))"),
    Function::new("bricks", "Rectangles in staggered rows as regions, for walls, floors and planks. Each site is a brick's middle.", bricks)
        .takes(&[
            Parameter::new("width", Accepts::Positive, ""),
            Parameter::new("height", Accepts::Positive, "").or_else("width / 2"),
            Parameter::new("shift", Accepts::Constant(-1.0, 1.0), "How far each row is shifted along the one below, in widths. 0 gives a grid.")
                .or(0.5),
            Parameter::new("jitter", Accepts::Constant(0.0, 1.0), "Moves each upright joint at random within this share of a width, so that bricks differ in length.")
                .or(0.0),
            Parameter::SEED,
            period("Repeats them after this distance, a whole multiple of `width` along x and of `height` along y."),
        ])
        .giving("regions")
        .flat_only("`voronoi` and `poisson` give cells on a planet")
        .as_in("palette(bricks(200, 80, jitter: 0.5))"),
];

fn hexes(call: &Call<'_>) -> Result<Value, Problem> {
    let [x, y, _] = call.period();
    let tiling =
        Tiling::hexagons(call.constant("size"), call.text("top") == Some("flat"), call.seed(), [x, y])?;
    Ok(Regions::generate(call, tiling))
}

fn bricks(call: &Call<'_>) -> Result<Value, Problem> {
    let (width, [x, y, _]) = (call.constant("width"), call.period());
    let sides = [width, call.optional_constant("height").unwrap_or(width / 2.0)];
    let tiling = Tiling::bricks(sides, call.constant("shift"), call.constant("jitter"), call.seed(), [x, y])?;
    call.offer_lattice_view(width);
    Ok(Regions::generate(call, tiling))
}

impl RegionGenerator for Tiling {
    fn kernel(&self) -> &dyn RegionKernel {
        self
    }

    fn reads(&self, _: Input) -> bool {
        false
    }

    fn farthest(&self, distance: Member) -> f64 {
        let [width, height] = self.pitch();
        match (self.shape(), distance) {
            (TileShape::Brick { jitter, .. }, _) => 0.5 * height.min(width * (1.0 + jitter)),
            (_, Member::Edge) => 0.5 * width,
            // A corner is the farthest from the centre.
            (_, Member::F1) => (0.25 * width * width + height * height) / (2.0 * height),
            _ => width,
        }
    }

    fn check_member(&self, member: Member) -> Result<(), Problem> {
        if matches!((self.shape(), member), (TileShape::Brick { .. }, Member::F1 | Member::F2)) {
            let help = "the distance to a brick's side is `.edge`, and its middle is `.site`".to_owned();
            return Err(Problem::new("`bricks` have no `.f1` or `.f2`").help(help));
        }
        Ok(())
    }

    fn kernels(&self, _: Member) -> Kernels {
        Kernels::default()
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let plan = self.plan();
        let ([low, high], periods) = (key_words(plan.key), [plan.periods[0] as f64, plan.periods[1] as f64]);
        let mut template =
            Template::new(concat!(include_str!("region.wgsl"), "\n", include_str!("tiling.wgsl")));
        template.set("low", low).set("high", high).set("pitch", vector(self.pitch()));
        template.flag("periodic", periods != [0.0; 2]).set("period", vector(periods));
        let name = match self.shape() {
            TileShape::Hexagon { has_flat_top } => {
                template.flag("turned", has_flat_top);
                "hexes"
            }
            TileShape::Brick { shift, jitter } => {
                template.set("shift", float(shift)).set("jitter", float(jitter));
                "bricks"
            }
        };
        template.flag(name, true);
        let outputs = Member::ALL.map(|member| shader::output(member, Metric::Euclidean));
        Ok(Shader::new(name, template, Arguments::Inputs(&[&[0, 1]])).with_outputs("Region", outputs))
    }
}
