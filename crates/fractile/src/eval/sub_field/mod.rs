//! A field inside a source, which the source samples wherever it likes.

use fractile_fields::engine::{Context, FieldInput};
use fractile_fields::{Grid, Points};

use super::{Sampler, Stored};
use crate::graph::{Builder, Graph, Id, Input};
use crate::limits;

/// One number of a recipe, with a graph and a program of its own.
///
/// An ordinary input of a source is computed at the sample's own position, before the source runs.
/// A source that must read a field elsewhere, such as over a whole tile, owns it as a `SubField`.
/// Making one only compiles it: nothing is sampled until the source is.
///
/// A source that owns one must pass on what it [reads](Self::reads), and its [nesting](Self::nesting).
#[derive(Debug)]
pub(crate) struct SubField {
    graph: Graph,
    output: Id,
    sampler: Sampler,
}

impl SubField {
    /// Copies `number`, and all that it is computed from, out of a recipe's graph.
    pub(crate) fn new(recipe: &Builder, number: Id) -> Self {
        let (graph, output) = recipe.edit(|graph| graph.extract(number));
        let builder = Builder::new(graph);
        // The source is already running on one of the request's threads, so this takes no others.
        let sampler = Sampler { parallel: false, ..Sampler::compile(&builder, &[output]) };
        Self { graph: builder.finish(), output, sampler }
    }

    /// Whether it depends on this input.
    pub(crate) fn reads(&self, input: Input) -> bool {
        self.graph.reads(self.output, input)
    }

    /// The [nesting](crate::graph::Source::nesting) of the deepest source in it.
    pub(crate) fn nesting(&self) -> usize {
        self.sampler.program.nesting()
    }

    /// The nesting of a source that owns these.
    pub(crate) fn nesting_around<'f>(fields: impl IntoIterator<Item = &'f Self>) -> Result<usize, TooDeep> {
        let nesting = fields.into_iter().map(|field| field.nesting() + 1).max().unwrap_or(0);
        if nesting > limits::BLEND_NESTING { Err(TooDeep) } else { Ok(nesting) }
    }

    /// Writes its value at each of `points`. If the context stops, part of `out` is left as it was.
    pub(crate) fn batch<T: Stored>(&self, points: Points<'_>, out: &mut [T], context: &Context) {
        self.sampler.batch(points, out, context);
    }

    /// Writes its value at each sample of `grid`. If the context stops, part of `out` is left as it was.
    pub(crate) fn grid<T: Stored>(&self, grid: &Grid, out: &mut [T], context: &Context) {
        self.sampler.grid(grid, out, context);
    }
}

/// Sources that own fields are nested past the limit.
#[derive(Debug)]
pub(crate) struct TooDeep;

impl FieldInput for SubField {
    fn batch(&self, points: Points<'_>, out: &mut [f64], context: &Context) {
        Self::batch(self, points, out, context);
    }

    fn grid(&self, grid: &Grid, out: &mut [f64], context: &Context) {
        Self::grid(self, grid, out, context);
    }

    fn reads_time(&self) -> bool {
        self.reads(Input::T)
    }
}

#[cfg(test)]
mod tests;
