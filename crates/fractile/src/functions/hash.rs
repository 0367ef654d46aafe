//! `hash`: a random value for each number.

use std::sync::Arc;

use fractile_fields::Seed;
use fractile_fields::engine::NumberHash;

use super::{Function, Parameter};
use crate::graph::{Interval, Lookup, Outputs, Shared};
use crate::wgsl::{Arguments, NoShader, Shader, Template, key_words};

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "hash",
    "An independent random value for each number. With a region's `.id` and a few seeds, it gives the region as many \
     random properties as it needs.",
    |call| Ok(call.number("number").look_up(&table(call.seed()), 0).into()),
)
.takes(&[Parameter::number("number"), Parameter::SEED])
.within(0.0, 1.0)
.as_in("hash(partition(100).id, seed: 2)")];

pub(super) fn table(seed: Seed) -> Shared<dyn Lookup> {
    Shared(Arc::new(NumberHash::new(seed)))
}

impl Lookup for NumberHash {
    fn map(&self, input: &[f64], [out, ..]: Outputs<'_>) {
        NumberHash::map(self, input, out.unwrap_or_default());
    }

    fn range(&self, _: usize) -> Interval {
        Interval::UNIT
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        let [low, high] = key_words(self.key());
        let mut template = Template::new(include_str!("hash.wgsl"));
        template.set("low", low).set("high", high);
        Ok(Shader::new("hash", template, Arguments::Bits))
    }
}
