//! `territories`: regions that grow from capitals by travel cost.

use std::sync::Arc;

use fractile_fields::Detail;
use fractile_fields::engine::{FieldInput, RegionKernel, Territories, TerritorySettings};

use super::{Member, RegionGenerator, Regions};
use crate::eval::SubField;
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Input, Kernels, Spacing};
use crate::wgsl::{NoShader, Shader};

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    "territories",
    "Countries that grow from capitals by the cost of travel. Borders settle where the cost is high, such as on ridges and \
     rivers, and are ragged where it is even. Each country is in one piece and holds its capital. `.level(1)` to `.level(3)` \
     give provinces. It has no shader.",
    territories,
)
.takes(&[
    Parameter::new("size", Accepts::Positive, "About the distance between capitals. With `sites`, it is their mean spacing by default.").or_else("none"),
    Parameter::new(
        "cost",
        Accepts::Number,
        "How dear the ground is to cross, from 1 for easy ground to 256. It is read at many scales, with each one's cell as \
         `pixel`, so a `stroke` of a river bars the way at all of them. NaN counts as 256.",
    )
    .or(1.0),
    Parameter::new(
        "depth",
        Accepts::Detail(Territories::MIN_DEPTH, Territories::MAX_DEPTH),
        "The finest nodes lie at whole multiples of `size / 2 ^ depth`. `auto` stops at the first cell no larger than `pixel`.",
    )
    .or(8.0),
    Parameter::new("where", Accepts::Number, "Capitals stand only where this is not 0. Those of `sites` stand anywhere.").or(1.0),
    Parameter::new("weight", Accepts::Number, "It is read at each capital, which spreads this many times as fast. It is held between 1/4 and 4.").or(1.0),
    Parameter::new("sites", Accepts::Sites, "Capitals of your own, in place of the lattice's.").or_else("none").by_name(),
    Parameter::new("range", Accepts::Positive, "The farthest that a territory reaches from its capital, up to `16 * size`. Land that none reaches is in no region.")
        .or_else("4 * size")
        .by_name(),
    Parameter::new("reach", Accepts::Positive, "The greatest `.edge`. That also stops at 256 of the finest cells.").or_else("size / 8").by_name(),
    Parameter::SEED,
    Parameter::PERIOD,
])
.giving("regions")
.flat_only("`partition` gives countries on a planet")
.as_in("territories(200, cost: 1 + 30 * stroke(implicit(perlin(300, octaves: 2))), depth: 6)")];

fn territories(call: &Call<'_>) -> Result<Value, Problem> {
    let (size, list) = (call.optional_constant("size"), call.sites().map(|sites| sites.list.clone()));
    if size.is_none() && list.is_none() {
        return Err(Problem::new("`territories` needs its argument `size`, or else `sites`"));
    }
    warn_of_idle_fields(call, list.is_some());
    let given = |name: &str| Some(call.number(name)).filter(|number| number.constant() != Some(1.0));
    let fields = ["cost", "where", "weight"]
        .map(|name| given(name).map(|number| Arc::new(SubField::new(call.graph, number.id))));
    let nesting = SubField::nesting_around(fields.iter().flatten().map(|field| &**field))?;
    let [cost, habitable, weight] = fields.map(|field| field.map(|field| field as Arc<dyn FieldInput>));
    let depth = call.detail("depth");
    let territories = Territories::new(TerritorySettings {
        size,
        list,
        cost,
        habitable,
        weight,
        // A weight of NaN counts as 1. The margin allows for a range that is rounded.
        heaviest: call.number("weight").range().high.max(1.0) * 1.001,
        depth,
        range: call.optional_constant("range"),
        reach: call.optional_constant("reach"),
        seed: call.seed(),
        period: call.period().into(),
    })?;
    Ok(Regions::generate(call, TerritoryLevel { territories, is_auto: depth == Detail::Auto, nesting }))
}

fn warn_of_idle_fields(call: &Call<'_>, has_list: bool) {
    let (cost, habitable) = (call.number("cost"), call.number("where"));
    if cost.constant().is_none() && cost.range().high <= 1.0 {
        let help = "a cost below 1 counts as 1, so scale it up, as in `1 + 30 * ridge`".to_owned();
        call.warn(Problem::with("cost", "`cost` is nowhere above 1, so it has no effect").help(help));
    }
    if habitable.constant() == Some(0.0) && !has_list {
        call.warn(Problem::with("where", "`where` is 0 everywhere, so there are no capitals"));
    }
}

#[derive(Debug)]
struct TerritoryLevel {
    territories: Territories,
    is_auto: bool,
    nesting: usize,
}

impl RegionGenerator for TerritoryLevel {
    fn kernel(&self) -> &dyn RegionKernel {
        &self.territories
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::T && self.territories.moves() || input == Input::Pixel && self.is_auto
    }

    fn farthest(&self, _: Member) -> f64 {
        self.territories.reach()
    }

    fn check_member(&self, member: Member) -> Result<(), Problem> {
        if matches!(member, Member::F1 | Member::F2) {
            let help =
                "the distance to a border is `.edge`, and that to the capital is `length((x, y) - r.site)`"
                    .to_owned();
            return Err(Problem::new("`territories` have no `.f1` or `.f2`").help(help));
        }
        Ok(())
    }

    fn is_in_one_piece(&self) -> bool {
        true
    }

    fn slowness(&self, _: Member, spacing: Spacing) -> Option<&'static str> {
        if spacing.time_varies && self.territories.moves() {
            return Some(
                "`territories` are read at another time at each sample, so they are grown again for each",
            );
        }
        (spacing.step > 8.0 * self.territories.cell(spacing.step)).then_some(
            "the nodes of `territories` are far closer together than these samples; `depth: auto`, a lower `depth` or a \
             greater `size` is much faster",
        )
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn level(&self, level: u32) -> Result<Box<dyn RegionGenerator>, Problem> {
        Ok(Box::new(Self { territories: self.territories.level(level)?, ..*self }))
    }

    fn kernels(&self, _: Member) -> Kernels {
        Kernels::default()
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("territories"))
    }
}
