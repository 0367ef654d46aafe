//! `brownian`, `diamond_square` and `midpoint`.

use fractile_fields::engine::{Context, IndexSet, RoundingRanges, Samples, Values};
use fractile_fields::{Detail, Edges, Terrain, TerrainBuilder};

use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::functions::kernels::{fill_numbers, number_kernels};
use crate::graph::{Input, Interval, Kernels, Outputs, Source};
use crate::wgsl::{Arguments, Lattice, NoShader, Shader, vector};

const SIZE: Parameter =
    Parameter::new("size", Accepts::Positive, "The spacing of the coarsest heights, which are independent.");

const HURST: Parameter = Parameter::new(
    "hurst",
    Accepts::Constant(0.0, 2.0),
    "Smoothness: each level's offsets are `2 ^ -hurst` times as tall as the last's.",
)
.or(0.7);

const DEPTH: Parameter = Parameter::new(
    "depth",
    Accepts::Detail(0, Terrain::MAX_DEPTH),
    "How many times the lattice is halved. `auto` stops at the first cell no larger than `pixel`.",
)
.or(10.0);

const EDGES: Parameter = Parameter::new(
    "edges",
    Accepts::Choice(&["endless", "wrap", "clamp"]),
    "`\"wrap\"` and `\"clamp\"` give the one square from (0, 0) to (size, size). Outside it, `\"wrap\"` repeats and \
     `\"clamp\"` extends the edge.",
)
.or_text("endless");

const CORNER_HEIGHTS: Accepts =
    Accepts::Other("constants `(sw, se, nw, ne)`, or `(west, east)` for a profile");

const CORNERS: Parameter =
    Parameter::new("corners", CORNER_HEIGHTS, "The heights of that square's corners.").or_else("random");

const ON_A_PLANET: &str = "`perlin` and `simplex` fill space, as in `simplex(size, octaves: 8, hurst: 0.8)`";

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "brownian",
        "Land with the roughness asked for, and no creases: a fractional Brownian surface. The RMS height difference \
         over a distance d is `(d / size) ^ hurst`, up to `size / 2`. Nearly all heights are within ±1.8. \
         They spread widest on the coarsest lattice: at Hurst 0.8 their deviation is 0.83 there, and 0.61 in the middle of a cell.",
        |call| terrain(call, Terrain::brownian(call.constant("size"))),
    )
    .takes(&[
        SIZE,
        Parameter::new(
            "hurst",
            Accepts::Constant(0.01, 0.99),
            "The Hurst exponent that `fractile measure` will find. Lower is rougher; real land has 0.4 to 0.9.",
        )
        .or(0.7),
        DEPTH,
        Parameter::SEED,
        Parameter::PERIOD,
    ])
    .within(-4.0, 4.0)
    .flat_only(ON_A_PLANET)
    .as_in("brownian(size: 512, hurst: 0.8, depth: 9)"),
    Function::new(
        "diamond_square",
        "The classic craggy mountains, endless or as one square. The coarsest heights are in ±1. It is rougher than \
         `hurst` says above 0.3, and has spikes on its coarse lattices.",
        |call| terrain(call, Terrain::diamond_square(call.constant("size"))),
    )
    .takes(&[SIZE, HURST, DEPTH, EDGES, CORNERS, Parameter::SEED, Parameter::PERIOD])
    .flat_only(ON_A_PLANET)
    .as_in("diamond_square(size: 256, depth: 8, edges: \"clamp\", corners: (0, 0, 0, 2))"),
    Function::new(
        "midpoint",
        "Midpoint displacement: a jagged skyline along x. The coarsest heights are in ±1.",
        |call| terrain(call, Terrain::midpoint(call.constant("size")).dims(call.whole("dims"))),
    )
    .takes(&[
        SIZE,
        HURST,
        DEPTH,
        EDGES,
        CORNERS,
        Parameter::new("dims", Accepts::Whole(1, 2), "With 2, the older, creased surface whose line y = 0 is the skyline.")
            .or(1.0),
        Parameter::SEED,
        Parameter::PERIOD,
    ])
    .flat_only(ON_A_PLANET)
    .as_in("midpoint(size: 400, hurst: 0.9)"),
];

fn terrain(call: &Call<'_>, builder: TerrainBuilder) -> Result<Value, Problem> {
    let edges = match call.text("edges") {
        Some("wrap") => Edges::Wrap,
        Some("clamp") => Edges::Clamp,
        _ => Edges::Endless,
    };
    let (size, depth) = (call.constant("size"), call.detail("depth"));
    let mut builder = builder
        .seed(call.seed())
        .hurst(call.constant("hurst"))
        .depth(depth)
        .edges(edges)
        .period(call.period());
    if call.get("corners").is_some() {
        builder = builder.corners(&corners(call)?);
    }
    let terrain = builder.build()?;
    if edges == Edges::Endless {
        // One cell holds every scale, and at the default depth its lattice is that of the default picture.
        call.offer_view([0.0; 2], call.period_along_x().unwrap_or(size));
    } else {
        call.offer_view([size / 2.0; 2], size);
    }
    Ok(call.generate(TerrainSource { name: call.name(), terrain, edges, auto: depth == Detail::Auto }))
}

fn corners(call: &Call<'_>) -> Result<Vec<f64>, Problem> {
    let heights = call.items("corners").iter().map(|item| item.number(call.graph)?.constant());
    (heights.collect::<Option<Vec<_>>>().filter(|heights| !heights.is_empty()))
        .ok_or_else(|| Problem::with("corners", format!("`corners` must be {}", CORNER_HEIGHTS.describe())))
}

#[derive(Debug)]
struct TerrainSource {
    /// The function that made it.
    name: &'static str,
    terrain: Terrain,
    edges: Edges,
    auto: bool,
}

impl Source for TerrainSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [heights, ..]: Outputs<'_>, _: &Context) {
        if let Some(heights) = heights {
            fill_numbers(&self.terrain, at, heights);
        }
    }

    fn range(&self, _: usize) -> Interval {
        let (low, high) = self.terrain.range();
        Interval::new(low, high)
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::Pixel && self.auto
    }

    fn unsteady(&self, _: usize, ranges: RoundingRanges<'_>) -> IndexSet {
        self.terrain.unsteady(ranges)
    }

    fn ignores_y(&self) -> bool {
        self.terrain.is_profile()
    }

    fn kernels(&self, _: usize) -> Kernels {
        number_kernels(&self.terrain)
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        if self.name == "brownian" {
            return Err(NoShader::function(self.name));
        }
        let is_clamped = self.edges == Edges::Clamp;
        let corners = self.terrain.corners();
        let lattice = Lattice { is_endless: !is_clamped, ..Lattice::new(self.terrain.plan()) };
        let mut template = lattice.template(include_str!("terrain.wgsl"));
        template.flag(self.name, true).flag("clamped", is_clamped).flag("cornered", corners.is_some());
        template.set("corners", vector(corners.unwrap_or_default().map(f64::from)));
        Ok(Shader::new(self.name, template, Arguments::Lattice(lattice)))
    }
}
