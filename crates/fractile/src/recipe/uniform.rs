//! Params that are left open, for a shader to take as uniforms.

use std::sync::Arc;

use fractile_fields::engine::{Context, Samples, Values};

use super::{Param, Recipe};
use crate::Error;
use crate::functions::Value;
use crate::graph::{Builder, Input, Interval, Outputs, POSITION_INPUTS, Shared, Source};
use crate::wgsl::{NoShader, Shader};

/// What the checker is told of the range of an open param.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Liveness {
    AtValue,
    OverRange,
}

impl Recipe {
    /// The same recipe, in which the params of these indices are no constants. Its graph may get an outline.
    pub(crate) fn reopened(
        &self,
        live: &[usize],
        liveness: Liveness,
        is_outlined: bool,
    ) -> Result<Self, Error> {
        let mut builder = self.to_builder();
        builder.is_outlined = is_outlined;
        builder.open = live.iter().map(|&index| (index, liveness)).collect();
        self.params.iter().fold(builder, |builder, param| builder.param(&param.name, param.value)).build()
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.checked.scope.values()
    }
}

#[derive(Debug)]
struct Uniform {
    index: usize,
    value: f64,
    range: Interval,
}

/// The value of the recipe's param number `index`, left open.
pub(super) fn open(graph: &Builder, index: usize, param: &Param, liveness: Liveness) -> Value {
    let range = match liveness {
        Liveness::AtValue => Interval::point(param.value),
        Liveness::OverRange => param.range.map_or(Interval::ALL, |(low, high)| Interval::new(low, high)),
    };
    let source: Shared<dyn Source> = Shared(Arc::new(Uniform { index, value: param.value, range }));
    graph.sample(&source, &[graph.number(0.0).id; POSITION_INPUTS], 0).into()
}

impl Source for Uniform {
    fn fill(&self, _: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, _: &Context) {
        out.unwrap_or_default().fill(self.value);
    }

    fn range(&self, _: usize) -> Interval {
        self.range
    }

    fn reads(&self, _: Input) -> bool {
        false
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("param"))
    }

    fn param(&self) -> Option<usize> {
        Some(self.index)
    }
}
