//! The built-in functions. Each has one [`Function`] descriptor, which drives checking, the
//! reference and the conformance tests: a new function costs its own file, and two lines here.

mod accepts;
mod areas;
mod calculus;
mod call;
mod colour;
mod compound;
mod curve;
mod descriptor;
mod earth;
mod erosion;
mod hash;
mod hues;
mod kernels;
mod loaded_inputs;
mod maths;
mod noise;
mod operators;
mod planet;
mod plot;
mod ramp;
mod ramp_tables;
mod raster;
mod regions;
mod repeat;
mod sets;
mod shading;
mod shapes;
mod shaping;
mod space;
mod steep_curve;
mod terrain;
mod value;
mod vectors;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use accepts::Accepts;
use call::Call;
pub(crate) use call::{Problem, World};
pub(crate) use colour::palette;
use compound::{Compound, CompoundKind};
use descriptor::Receiver;
pub use descriptor::{Function, Parameter};
pub(crate) use earth::Earth;
pub(crate) use erosion::LandSource;
pub(crate) use loaded_inputs::LoadedInputs;
pub(crate) use operators::{infix, prefix};
pub(crate) use planet::{Ground, PLANET, Planet};
pub(crate) use regions::classes::ID_LIMIT;
pub(crate) use regions::{Member, PlacedSites, Regions, Sites};
pub(crate) use shading::normal_map;
pub(crate) use space::VIEW;
pub(crate) use value::Value;
pub use value::hex_colour;
pub(crate) use vectors::swizzle;

/// The sections of the reference, in order.
static TOPICS: &[(&str, &[&[Function]])] = &[
    ("Noise", &[noise::FUNCTIONS, hash::FUNCTIONS]),
    ("Terrain", &[terrain::FUNCTIONS, raster::FUNCTIONS]),
    ("Erosion", &[erosion::FUNCTIONS]),
    (
        "Regions",
        &[
            regions::partition::FUNCTIONS,
            regions::territories::FUNCTIONS,
            regions::voronoi::FUNCTIONS,
            regions::poisson::FUNCTIONS,
            regions::tiling::FUNCTIONS,
            regions::classes::FUNCTIONS,
            regions::members::FUNCTIONS,
            regions::blend::FUNCTIONS,
            regions::lists::FUNCTIONS,
        ],
    ),
    ("Escape-time sets", &[sets::FUNCTIONS]),
    ("Shapes", &[shapes::FUNCTIONS]),
    ("Space and slopes", &[space::FUNCTIONS, calculus::FUNCTIONS, areas::FUNCTIONS]),
    ("Curves and tables", &[shaping::FUNCTIONS]),
    ("Colours", &[colour::FUNCTIONS, hues::FUNCTIONS, ramp::FUNCTIONS]),
    ("Shades and lines", &[shading::FUNCTIONS, plot::FUNCTIONS]),
    ("Vectors and loops", &[vectors::FUNCTIONS, repeat::FUNCTIONS]),
    ("Maths", &[maths::FUNCTIONS]),
];

/// The built-in functions and members, with the topic that each is listed under.
pub fn functions() -> impl Iterator<Item = (&'static str, &'static Function)> {
    TOPICS
        .iter()
        .flat_map(|&(topic, files)| files.iter().copied().flatten().map(move |function| (topic, function)))
}

pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    functions().map(|(_, function)| function)
}

/// The function of this name. Members are not found so, since their names start with a dot.
pub(crate) fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| all().map(|function| (function.name(), function)).collect());
    BY_NAME.get(name).copied()
}

pub(crate) fn members_of(value: &Value) -> impl Iterator<Item = &'static Function> {
    all().filter(|function| function.is_member_of(value))
}
