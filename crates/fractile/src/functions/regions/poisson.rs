//! `poisson`: sites with a least spacing, thinned by a density.

use std::sync::Arc;

use fractile_fields::engine::{FieldInput, Poisson, RegionKernel};

use super::{Member, RegionGenerator, Regions};
use crate::eval::SubField;
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Input, Kernels, Spacing};
use crate::wgsl::{NoShader, Shader};

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "poisson",
    "Regions whose sites are evenly scattered and never nearer than a spacing, for trees, rocks and villages. Each point \
     belongs to its nearest site, if one is within 8 spacings, or 4 in three dimensions. It has no shader.",
    poisson,
)
.takes(&[
    Parameter::new("spacing", Accepts::Positive, "The least distance between two sites. There are about 0.6 sites for each squared spacing."),
    Parameter::new(
        "density",
        Accepts::Number,
        "The chance that a site is kept, from 0 to 1. It is read at the site, with the spacing as `pixel`. Lowering it only removes sites.",
    )
    .or(1.0),
    Parameter::new("dims", Accepts::Whole(2, 3), "With 3, the sites fill space.").or(2.0),
    Parameter::SEED,
    Parameter::new(
        "period",
        Accepts::Period(3),
        "Repeats the sites after this distance, a whole multiple of `spacing` and at least twice it. 0 leaves an axis endless.",
    )
    .or(0.0)
    .by_name(),
])
.giving("regions")
.as_in("poisson(40, density: 0.6 + perlin(300))")];

fn poisson(call: &Call<'_>) -> Result<Value, Problem> {
    let (spacing, dims, density) = (call.constant("spacing"), call.whole("dims"), call.number("density"));
    if density.range().high <= 0.0 {
        call.warn(Problem::with("density", "`density` is nowhere above 0, so there are no sites"));
    }
    let keeps_all = density.constant().is_some_and(|chance| chance >= 1.0);
    let density = (!keeps_all).then(|| Arc::new(SubField::new(call.graph, density.id)));
    let nesting = SubField::nesting_around(density.as_deref())?;
    let density = density.map(|density| density as Arc<dyn FieldInput>);
    let poisson = Poisson::new(spacing, dims, call.seed(), call.period(), density)?;
    call.offer_lattice_view(2.0 * spacing);
    Ok(Regions::generate(call, PoissonCells { poisson, dims, nesting }))
}

#[derive(Debug)]
struct PoissonCells {
    poisson: Poisson,
    dims: u32,
    nesting: usize,
}

impl RegionGenerator for PoissonCells {
    fn kernel(&self) -> &dyn RegionKernel {
        &self.poisson
    }

    fn reads(&self, input: Input) -> bool {
        match input {
            Input::Z => self.dims == 3,
            Input::T => self.poisson.moves(),
            _ => false,
        }
    }

    fn farthest(&self, _: Member) -> f64 {
        self.poisson.reach()
    }

    fn slowness(&self, _: Member, spacing: Spacing) -> Option<&'static str> {
        if spacing.time_varies && self.poisson.moves() {
            return Some(
                "a `poisson` is read at another time at each sample, so its sites are found again for each",
            );
        }
        (spacing.step > self.poisson.reach()).then_some(
            "the sites of a `poisson` are far closer together than these samples, which each pay for hundreds of them; \
             from this far, its density looks the same",
        )
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn kernels(&self, _: Member) -> Kernels {
        Kernels::default()
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("poisson"))
    }
}
