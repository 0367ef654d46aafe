//! One value that is copied from the next sample, and the columns and rows in which that copy would be wrong.

use fractile_fields::engine::{Binary, IndexSet, RoundingRanges};

use crate::eval::plan::{Neighbours, Plan};
use crate::eval::sampler::SIDE;
use crate::graph::{Graph, Id, Input, Op, Shared, Source};

/// Some outputs of generators, each with its slot.
type GeneratorOutputs = Vec<(Shared<dyn Source>, usize)>;

/// The columns or rows whose copy is wrong: first for the shift to the east or south, then for the opposite one.
pub(in crate::eval) type AxisRepairs = [IndexSet; 2];

/// The columns and the rows in which a value must be computed, because its copy is wrong.
pub(in crate::eval) type Repairs = [AxisRepairs; 2];

/// The columns or the rows of a block, its apron included.
pub(super) struct BlockAxis {
    /// 0 for x, and 1 for y.
    axis: usize,
    len: usize,
    pixel: f64,
    apron: usize,
    /// Where the next coordinate is not exactly one pixel away.
    inexact: AxisRepairs,
    /// The least and the greatest coordinate that stands for each column or row. They are set only if some are inexact.
    ends: [[f64; SIDE]; 2],
}

impl BlockAxis {
    pub(super) fn new(axis: usize, coordinates: &[f64], pixel: f64, apron: usize) -> Self {
        let stride = if axis == 0 { pixel } else { -pixel };
        let mut inexact = [0; 2];
        for (index, pair) in coordinates.windows(2).enumerate() {
            inexact[0] |= IndexSet::from((pair[0] + stride).to_bits() != pair[1].to_bits()) << index;
            inexact[1] |= IndexSet::from((pair[1] - stride).to_bits() != pair[0].to_bits()) << (index + 1);
        }
        let ends = match inexact {
            [0, 0] => [[0.0; SIDE]; 2],
            _ => [Binary::Min, Binary::Max].map(|extreme| reached(coordinates, stride, apron, extreme)),
        };
        Self { axis, len: coordinates.len(), pixel, apron, inexact, ends }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_exact(&self) -> bool {
        self.inexact == [0, 0]
    }

    fn ranges(&self) -> RoundingRanges<'_> {
        RoundingRanges {
            axis: self.axis,
            ends: self.ends.each_ref().map(|ends| &ends[..self.len]),
            pixel: self.pixel,
        }
    }
}

/// For each column or row, the `extreme` of its own coordinate and of those that up to `steps` strides from others reach.
fn reached(coordinates: &[f64], stride: f64, steps: usize, extreme: Binary) -> [f64; SIDE] {
    let mut ends = [0.0; SIDE];
    ends[..coordinates.len()].copy_from_slice(coordinates);
    for _ in 0..steps {
        let before = ends;
        for index in 1..coordinates.len() {
            ends[index] = extreme.apply(ends[index], before[index - 1] + stride);
            ends[index - 1] = extreme.apply(ends[index - 1], before[index] - stride);
        }
    }
    ends
}

/// How a copied value depends on x and y.
#[derive(Debug)]
pub(super) struct CopiedField {
    /// For each axis, the outputs through which the value sees it. It is `None` if the value also sees it in another way.
    generators: [Option<GeneratorOutputs>; 2],
}

impl CopiedField {
    pub(super) fn new(graph: &Graph, value: Id) -> Self {
        let plan = Plan::new(graph, &Input::ALL.map(Input::id), &[value], Neighbours::Copied);
        let generators = [Input::X, Input::Y]
            .map(|axis| if value == axis.id() { None } else { generators_along(&plan, axis) });
        Self { generators }
    }

    /// Whether the value does no arithmetic on x or y.
    pub(super) fn has_only_generators(&self) -> bool {
        self.generators.iter().all(Option::is_some)
    }

    /// A copy is right if the next sample lies at exactly the wanted position, or if the value is steady around it.
    pub(super) fn repairs(&self, along: &BlockAxis) -> AxisRepairs {
        let Some(generators) = self.generators[along.axis].as_ref().filter(|_| !along.is_exact()) else {
            return along.inexact;
        };
        let mut unsteady =
            generators.iter().fold(0, |set, (source, slot)| set | source.unsteady(*slot, along.ranges()));
        // The value may itself read its neighbours.
        for _ in 1..along.apron {
            unsteady |= (unsteady << 1) | (unsteady >> 1);
        }
        // The first shift copies each column from the next, and the second from the one before.
        [along.inexact[0] & (unsteady >> 1), along.inexact[1] & (unsteady << 1)]
    }
}

/// The outputs of the generators that take `axis` as their own, unless anything else in the plan reads it too.
fn generators_along(plan: &Plan<'_>, axis: Input) -> Option<GeneratorOutputs> {
    let mut generators = Vec::new();
    for &id in &plan.order {
        let operands = plan.operands(id);
        let reads = operands.iter().filter(|&&operand| operand == axis.id()).count();
        if reads == 0 {
            continue;
        }
        let Op::Sample(source) = &plan.graph.node(id).op else { return None };
        let keeps = |input: Input| operands[input as usize] == input.id();
        if reads > 1 || !keeps(axis) || source.reads(Input::Pixel) && !keeps(Input::Pixel) {
            return None;
        }
        generators.extend(plan.results[&id].iter().map(|&(slot, _)| (source.clone(), slot)));
    }
    Some(generators)
}
