//! `erode`, and the members of the land that it gives.

mod source;

use std::sync::Arc;

use fractile_fields::{Detail, Erosion, ErosionMember};

pub(crate) use self::source::LandSource;
use self::source::{BasinSource, RiverSource};
use super::{Accepts, Call, Compound, CompoundKind, Function, Parameter, Problem, Receiver, Value, regions};
use crate::eval::SubField;
use crate::graph::{Input, Interval, Shared, Source, Term};

static LAND: CompoundKind = CompoundKind { receiver: "land", description: "eroded land", advice: None };

macro_rules! member {
    ($name:literal, $member:ident, $summary:literal) => {
        Function::new($name, $summary, |call| {
            Ok(call.compound().output(call.graph, ErosionMember::$member as usize).into())
        })
        .of(Receiver::Compound(&LAND))
    };
}

/// An example of a member. Its land is small and coarse, so that the example is quick.
macro_rules! example {
    ($member:literal) => {
        concat!("land = erode(300 * perlin(2000, octaves: 3) + 60, size: 4096, depth: 6)\nland", $member)
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "erode",
        "Land shaped by water: valleys, ridges, lakes, and rivers that run downhill to the sea. It is endless, and its \
         tiles join to the bit. Used as a number, it is its `.height`. It has no shader, so bake it to a texture.",
        erode,
    )
    .takes(&[
        Parameter::new("height", Accepts::Number, "The land before erosion, in the same unit as x and y. Its peaks are kept, and its valleys are cut."),
        Parameter::new("size", Accepts::Positive, "About the length of the longest river."),
        Parameter::new(
            "depth",
            Accepts::Detail(5, Erosion::MAX_DEPTH),
            "The finest nodes lie at whole multiples of `size / 2 ^ depth`. `auto` stops at the first cell no larger than `pixel`.",
        )
        .or(10.0),
        Parameter::new("amount", Accepts::Constant(0.01, 16.0), "How far the land is worn down. 0.2 only gullies the hills, and 4 leaves wide valleys between worn-down hills.")
            .or(Erosion::AMOUNT),
        Parameter::new("talus", Accepts::Constant(1.0, 89.0), "The slope at which rock of hardness 1 rises from its streams, in degrees.")
            .or(Erosion::TALUS),
        Parameter::new("sea", Accepts::Constant(-1e15, 1e15), "The level of the sea.").or(0.0),
        Parameter::new("rain", Accepts::Number, "More rain gives larger rivers and deeper valleys. It is held between 1/64 and 64.")
            .or(1.0),
        Parameter::new(
            "hardness",
            Accepts::Number,
            "Hard rock wears less and stands steeper. It is read with z at the ground, so bands in z give cliffs and \
             terraces. It is held between 1/16 and 16.",
        )
        .or(1.0),
        Parameter::new("lakes", Accepts::Constant(0.0, 1.0), "How many lakes there are. With 0, only rivers that find no way out end in one.")
            .or(Erosion::LAKES),
        Parameter::SEED,
        Parameter::PERIOD,
    ])
    .giving("eroded land")
    .flat_only("noise with `style: \"ridged\"` gives mountains on a planet")
    .as_in("erode(300 * perlin(2000, octaves: 3) + 60, size: 4096, depth: 6)"),
    member!(".height", Height, "The ground, with the beds of rivers, lakes and the sea.").as_in(example!(".height")),
    member!(".water", Water, "The level of the sea, lake or river here, and NaN where the ground is dry.").as_in(example!(".water")),
    member!(".surface", Surface, "The higher of the ground and the water. At the finest nodes it has no hollow above `sea`, except for lakes that have no outlet.")
        .as_in(example!(".surface")),
    member!(".flow", Flow, "The area that drains through here, times its rain, in world units squared.").as_in(example!(".flow")),
    member!(".sediment", Sediment, "The depth of what has been laid down in hollows and on the floors of valleys.").as_in(example!(".sediment")),
    member!(".wear", Wear, "The depth of what has been taken away. The ground is the input, less this, plus the sediment.").as_in(example!(".wear")),
    Function::new(
        ".river",
        "The distance to the middle of the nearest river that drains at least an area. It stops at a reach of \
         `sqrt(least) / 2`, or of `size / 8` if that is less.",
        river,
    )
    .of(Receiver::Compound(&LAND))
    .takes(&[Parameter::new(
        "least",
        Accepts::Positive,
        "That area, in world units squared. It counts as at least 64 of the finest cells, or 1024 with `depth: auto`, and as at least `(size / 256) ^ 2`.",
    )])
    .as_in(example!(".river(1e5)")),
    Function::new(".basins", "One region for all the land that shares a river's mouth. The sea is in none.", basins)
        .of(Receiver::Compound(&LAND))
        .giving("regions")
        .as_in(example!(".basins")),
];

fn erode(call: &Call<'_>) -> Result<Value, Problem> {
    let (size, depth) = (call.constant("size"), call.detail("depth"));
    let height = call.number("height");
    let sub_field = |number: Term<'_>| Arc::new(SubField::new(call.graph, number.id));
    let optional =
        |name: &str| Some(call.number(name)).filter(|number| number.constant() != Some(1.0)).map(sub_field);
    let (input, rain, hardness) = (sub_field(height), optional("rain"), optional("hardness"));

    let fields = || [Some(&input), rain.as_ref(), hardness.as_ref()].into_iter().flatten();
    let nesting = SubField::nesting_around(fields().map(|field| &**field))?;
    let reads_time = fields().any(|field| field.reads(Input::T));

    let sea = call.constant("sea");
    let mut builder =
        Erosion::of_input(size, input).depth(depth).seed(call.seed()).period(call.period()).sea(sea);
    builder =
        builder.amount(call.constant("amount")).talus(call.constant("talus")).lakes(call.constant("lakes"));
    if let Some(rain) = rain {
        builder = builder.rain_input(rain);
    }
    if let Some(hardness) = hardness {
        builder = builder.hardness_input(hardness);
    }
    let erosion = builder.build()?;

    let Interval { low, high } = height.range();
    if high <= sea {
        let problem = Problem::with("height", "`height` is nowhere above the sea, so nothing is eroded");
        call.warn(problem.help("raise it, or lower `sea`".to_owned()));
    } else if high - low < 1e-3 * size && high > low {
        let problem =
            Problem::with("height", "`height` is almost flat for this `size`, so it gets no valleys");
        call.warn(
            problem.help(
                "heights are in the unit of x and y, so scale it, as in `1000 * perlin(...)`".to_owned(),
            ),
        );
    }
    call.prefer_view([0.0; 2], call.period_along_x().unwrap_or(size));
    let source =
        LandSource::new(erosion, height.range(), size, sea, reads_time, depth == Detail::Auto, nesting);
    let inputs = call.graph.position(&source).to_vec();
    Ok(Value::Compound(Compound { kind: &LAND, source: Shared(Arc::new(source)), inputs }))
}

/// Samples another source of the same land, at the same position.
fn beside<'c, S: Source>(call: &Call<'c>, make: impl FnOnce(LandSource) -> S) -> Term<'c> {
    let land = call.compound();
    let source = make(LandSource::of(&*land.source).expect("the receiver is eroded land").clone());
    call.graph.sample(&Shared(Arc::new(source)), &land.inputs, 0)
}

fn river(call: &Call<'_>) -> Result<Value, Problem> {
    Ok(beside(call, |land| RiverSource { land, least: call.constant("least") }).into())
}

fn basins(call: &Call<'_>) -> Result<Value, Problem> {
    let seed = fractile_fields::Seed::from(call.world.borrow().seed);
    Ok(regions::classes::of_number(beside(call, BasinSource), seed, [0.0; 3]))
}
