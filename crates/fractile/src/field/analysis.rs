//! What a field's graph tells without a sample being taken.

use fractile_fields::Grid;
use fractile_fields::engine::Binary;

use super::Field;
use crate::FieldKind;
use crate::graph::{Builder, Graph, Id, Input, Interval, Node, Op, Spacing};

impl Field {
    /// The least and greatest value of a number, if the recipe bounds it.
    ///
    /// This follows from the recipe alone, by interval arithmetic, so it is the same for every tile.
    /// Samples need not come near its ends. Only `mix` and the elementary functions can round past one, by the last bits.
    pub fn range(&self) -> Option<(f64, f64)> {
        let range @ Interval { low, high } = self.graph.range(self.outputs[0]);
        (self.kind != FieldKind::Colour && range.is_finite()).then_some((low, high))
    }

    /// Whether it depends on `pixel`, the step between samples. If not, it does not depend on the
    /// grid at all; if so, points need [`Point::pixel`](crate::Point::pixel).
    pub fn uses_pixel(&self) -> bool {
        self.uses_pixel
    }

    /// Whether it depends on `t`.
    pub fn uses_time(&self) -> bool {
        self.reads(Input::T)
    }

    /// Whether it depends on `z`.
    pub fn uses_z(&self) -> bool {
        self.reads(Input::Z)
    }

    /// Whether 64-bit arithmetic tells neighbouring samples apart in the middle of `grid`. If not, a
    /// Julia or Mandelbrot set is magnified so far that its picture is blocks.
    pub fn resolves(&self, grid: &Grid) -> bool {
        let middle = grid.point(grid.size[0] / 2, grid.size[1] / 2, 0);
        let builder = Builder::new(Graph::clone(&self.graph));
        let position = |call: &Node, east: f64| {
            let at = [middle.x + east, middle.y, middle.z, middle.t, middle.pixel];
            let moves: Vec<_> = Input::ALL.into_iter().zip(at.map(|at| builder.number(at))).collect();
            let part = |&id: &Id| builder.term(id).at(&moves).constant();
            call.inputs[..3].iter().map(part).collect::<Option<Vec<f64>>>()
        };
        self.nodes().all(|call| {
            let Op::Sample(source) = &call.op else { return true };
            // Most generators resolve everything, and a position that is warped by one is not followed.
            let ends =
                (!source.resolves(0.0, 0.0)).then(|| position(call, 0.0).zip(position(call, grid.step)));
            ends.flatten().is_none_or(|(here, beside)| {
                let radius = here.iter().map(|part| part * part).sum::<f64>().sqrt();
                source.resolves(
                    radius,
                    here.iter().zip(beside).map(|(here, beside)| (here - beside).abs()).sum(),
                )
            })
        })
    }

    /// Why samples about `step` apart are far slower than usual, and what would cure that, for the jobs.
    #[doc(hidden)]
    pub fn slow_parts(&self, step: f64) -> Vec<&'static str> {
        let varies = |id: Id| [Input::X, Input::Y, Input::Z].iter().any(|&axis| self.graph.reads(id, axis));
        let advice = |node: &Node| {
            let Op::Output(slot) = node.op else { return None };
            let Node { op: Op::Sample(source), inputs } = self.graph.node(node.inputs[0]) else {
                return None;
            };
            source.slowness(slot, Spacing { step, time_varies: varies(inputs[Input::T as usize]) })
        };
        let mut all: Vec<&str> = self.nodes().filter_map(advice).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Whether these are regions that `.where` has cut, for the jobs.
    #[doc(hidden)]
    pub fn is_masked(&self) -> bool {
        self.regions().is_ok_and(|regions| regions.is_masked())
    }

    /// A note for those who list the sites of regions that `.where` has cut.
    #[doc(hidden)]
    pub fn note_on_sites(&self) -> Option<&'static str> {
        (self.is_masked() && self.planet.is_none()).then_some(
            "`.where` removes no site, since a region may keep land away from its own; to list only the sites that it leaves, \
             give the same regions as `keep`",
        )
    }

    /// About how many turns of loops one sample can take.
    pub(crate) fn iterations(&self) -> u64 {
        self.nodes()
            .map(|node| if let Op::Sample(source) = &node.op { source.iterations().into() } else { 0 })
            .sum()
    }

    /// Whether it is made with `implicit`, whose distance can overstate without limit.
    pub(crate) fn is_estimate(&self) -> bool {
        self.nodes().any(|node| node.op == Op::Estimate)
    }

    /// Whether the recipe shows that it is never negative, or that a part joined to it by `min` stops at 0.
    pub(crate) fn is_unsigned(&self) -> bool {
        let is_joint = |node: &Node| matches!(node.op, Op::Binary(Binary::Min | Binary::Max));
        let parts =
            self.graph.reachable(&self.outputs, |_, node| if is_joint(node) { node.operands() } else { &[] });
        let stops = |part: Id| self.graph.range(part).low == 0.0 && self.graph.constant(part).is_none();
        self.graph.range(self.outputs[0]).low >= 0.0 || parts.into_iter().any(stops)
    }

    /// All that the field is computed from.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.graph
            .reachable(&self.outputs, |_, node| node.operands())
            .into_iter()
            .map(|id| self.graph.node(id))
    }

    fn reads(&self, input: Input) -> bool {
        self.outputs.iter().any(|&output| self.graph.reads(output, input))
    }
}
