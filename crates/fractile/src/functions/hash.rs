//! `hash`: a random value for each number, or for each list of numbers.

use std::sync::Arc;

use fractile_fields::Seed;
use fractile_fields::engine::{Context, IndexSet, ListHash, NumberHash, RoundingRanges, Samples, Values};

use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::graph::{Id, Input, Interval, Lookup, Op, Outputs, POSITION_INPUTS, Shared, Source, Term};
use crate::limits;
use crate::wgsl::{Arguments, NoShader, Shader, Template, key_words};

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "hash",
    "An independent random value for each number, or for each list of numbers. With a region's `.id` and a few seeds, it \
     gives the region as many random properties as it needs. `hash(floor((x, y) / 10))` gives one for each square.",
    hash,
)
.takes(&[
    Parameter::new("number", Accepts::Numbers, "A vector counts as its parts."),
    Parameter::new("more", Accepts::Numbers, "Further numbers. Their order matters.").or_else("none").repeated(),
    Parameter::SEED,
])
.within(0.0, 1.0)
.as_in("hash(partition(100).id, seed: 2)")];

fn hash(call: &Call<'_>) -> Result<Value, Problem> {
    let mut numbers = call.parts("number");
    for more in call.items("more") {
        numbers.extend(more.vector(call.graph).into_iter().flatten().chain(more.number(call.graph)));
    }
    if let [number] = numbers[..] {
        let [random] = call.run_shared(Op::Lookup(table(call.seed())), &[call.get("seed")], &[number.id]);
        return Ok(random.into());
    }
    if numbers.len() > limits::HASHED_NUMBERS {
        return Err(Problem::limit(format!("`hash` takes at most {} numbers", limits::HASHED_NUMBERS)));
    }
    let hash = ListHash::new(call.seed(), numbers.len());
    if let Some(constants) =
        numbers.iter().map(|number| number.constant().map(Values::Same)).collect::<Option<Vec<_>>>()
    {
        let mut random = [0.0];
        hash.map(&constants, &mut random);
        return Ok(call.graph.number(random[0]).into());
    }
    let length = Value::from(call.graph.number(numbers.len() as f64));
    let position = [call.graph.number(0.0); POSITION_INPUTS];
    let inputs: Vec<Id> = position.iter().chain(&numbers).map(|input: &Term<'_>| input.id).collect();
    let [random] =
        call.run_shared(Op::Sample(Shared(Arc::new(hash))), &[call.get("seed"), Some(&length)], &inputs);
    Ok(random.into())
}

pub(super) fn table(seed: Seed) -> Shared<dyn Lookup> {
    Shared(Arc::new(NumberHash::new(seed)))
}

/// The shader of a hash that takes one number for each of `places`.
fn shader(places: &[NumberHash]) -> Shader {
    let hashed = |(index, place): (usize, &NumberHash)| {
        let [low, high] = key_words(place.key());
        format!("hash_number(bits{index}, Wide({low}, {high}))")
    };
    // As on the CPU, each number's finished hash is joined to the finished hash of those before it.
    let joined = match places {
        [only] => hashed((0, only)),
        _ => (places.iter().enumerate().map(|place| format!("finish_hash({})", hashed(place))))
            .reduce(|so_far, next| format!("finish_hash({so_far}) ^ {next}"))
            .unwrap_or_default(),
    };
    let each =
        |write: fn(usize) -> String, between| (0..places.len()).map(write).collect::<Vec<_>>().join(between);
    let mut template = Template::new(include_str!("hash.wgsl"));
    template.set("parameters", each(|index| format!("bits{index}: vec2<u32>"), ", ")).set("joined", joined);
    template.set("missing", each(|index| format!("are_missing(bits{index})"), " || "));
    Shader::new("hash", template, Arguments::Bits)
}

impl Lookup for NumberHash {
    fn map(&self, input: &[f64], [out, ..]: Outputs<'_>) {
        NumberHash::map(self, input, out.unwrap_or_default());
    }

    fn range(&self, _: usize) -> Interval {
        Interval::UNIT
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Ok(shader(&[*self]))
    }
}

/// The numbers are its extras, and it ignores its position.
impl Source for ListHash {
    fn fill(&self, _: Samples<'_>, numbers: &[Values<'_>], [out, ..]: Outputs<'_>, _: &Context) {
        self.map(numbers, out.unwrap_or_default());
    }

    fn range(&self, _: usize) -> Interval {
        Interval::UNIT
    }

    fn unsteady(&self, _: usize, _: RoundingRanges<'_>) -> IndexSet {
        0
    }

    fn reads(&self, _: Input) -> bool {
        false
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Ok(shader(self.places()))
    }
}
