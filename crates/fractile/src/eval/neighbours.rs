//! Whether a block can copy a field from the next sample, in place of computing it one pixel away.
//!
//! `hillshade(h)` reads `h` at `x + pixel`. If the step is a power of two, the next sample mostly lies at exactly that
//! position. At other steps it lies a rounding error away. Copying still gives the same bits if the field sees x and y
//! only through generators, and those are too coarse to tell the two positions apart.
//!
//! A field such as `perlin(90) - hypot(x, y)` can tell them apart, through its arithmetic. Then only its generators are
//! copied, and the arithmetic is done for each neighbour.

use std::collections::BTreeMap;

use fractile_fields::engine::{Binary, RoundingRanges};

use super::plan::{Neighbours, Plan};
use super::program::Program;
use super::sampler::SIDE;
use crate::graph::{Graph, Id, Input, Op, Shared, Source};

/// Past this, copying from neighbouring samples would waste more of a block than it saves.
const MAX_APRON: usize = 4;

/// Some outputs of generators, each with its slot.
type GeneratorOutputs = Vec<(Shared<dyn Source>, usize)>;

/// The programs that copy neighbours, and what decides whether a block may run them.
#[derive(Debug)]
pub(super) struct Copying {
    /// It copies whole fields.
    whole: CopyingProgram,
    /// It copies only generators. There is one only if the whole fields do arithmetic on x or y.
    partial: Option<CopyingProgram>,
}

#[derive(Debug)]
struct CopyingProgram {
    program: Program,
    /// The outputs through which the copied values see x and y. It is `None` if they also see them in some other way.
    generators: Option<GeneratorOutputs>,
}

impl Copying {
    /// It is `None` if `outputs` read no neighbours, or too many. A program is kept only if it `fits`.
    pub(super) fn compile(graph: &Graph, outputs: &[Id], fits: &dyn Fn(&Program) -> bool) -> Option<Self> {
        if !outputs.iter().any(|&id| graph.reads(id, Input::Regular)) {
            return None;
        }
        let inputs = &Input::ALL.map(Input::id);
        let plan = Plan::new(graph, inputs, outputs, Neighbours::Copied);
        let shifts: Vec<Id> =
            plan.order.iter().copied().filter(|&id| matches!(graph.node(id).op, Op::Shift(_))).collect();
        let generators = generators_of(&Plan::new(graph, inputs, &shifts, Neighbours::Copied));
        let whole = CopyingProgram { program: Program::in_best_order(plan, inputs, outputs), generators };
        if !(1..=MAX_APRON).contains(&whole.program.apron) || !fits(&whole.program) {
            return None;
        }
        let partial =
            whole.generators.is_none().then(|| CopyingProgram::of_generators(graph, outputs)).flatten();
        let partial =
            partial.filter(|partial| partial.program.apron <= whole.program.apron && fits(&partial.program));
        Some(Self { whole, partial })
    }

    /// The margin that a block needs, which is the widest of its programs'.
    pub(super) fn apron(&self) -> usize {
        self.whole.program.apron
    }

    /// The quickest program that gives the right bits for a block with these columns and rows, its apron included.
    pub(super) fn program_for(&self, [x, y]: [&[f64]; 2], step: f64) -> Option<&Program> {
        let suits = |copying: &&CopyingProgram| {
            copying.suits_axis(0, x, step, step) && copying.suits_axis(1, y, -step, step)
        };
        std::iter::once(&self.whole).chain(&self.partial).find(suits).map(|copying| &copying.program)
    }
}

impl CopyingProgram {
    /// The program that copies the generators that are read one pixel away. It is `None` if there are none to copy.
    fn of_generators(graph: &Graph, outputs: &[Id]) -> Option<Self> {
        let (mut graph, inputs) = (graph.clone(), &Input::ALL.map(Input::id));
        let outputs = graph.without_shifts(outputs);
        let Plan { order, guards, results, .. } = Plan::new(&graph, inputs, &outputs, Neighbours::Computed);
        let mut moved_calls: BTreeMap<Id, Vec<(Id, [i8; 2])>> = BTreeMap::new();
        for call in order {
            if let Some((unmoved, shift)) = graph.unmoved_call(call) {
                moved_calls.entry(unmoved).or_default().push((call, shift));
            }
        }

        let (mut copies, mut generators) = (Vec::new(), Vec::new());
        for (unmoved, moved) in moved_calls {
            // Calls in different branches are left apart. One call for them all could never be skipped.
            let calls =
                moved.iter().map(|&(call, _)| call).chain(results.contains_key(&unmoved).then_some(unmoved));
            let branches: Vec<_> = calls.map(|call| guards.of(call)).collect();
            let outermost = branches.iter().min_by_key(|guard| guard.len())?;
            if !branches.iter().all(|guard| guard.starts_with(outermost)) {
                continue;
            }
            let Op::Sample(source) = graph.node(unmoved).op.clone() else {
                unreachable!("a call runs a generator")
            };
            for (call, shift) in moved {
                for &(slot, output) in &results[&call] {
                    let own = graph.add(Op::Output(slot), &[unmoved]);
                    copies.push((output, graph.add(Op::Shift(shift), &[own])));
                    if !generators.contains(&(source.clone(), slot)) {
                        generators.push((source.clone(), slot));
                    }
                }
            }
        }
        let outputs = graph.substitute(&outputs, &copies);
        (!copies.is_empty() && !graph.is_exhausted()).then(|| Self {
            program: Program::compile(&graph, inputs, &outputs),
            generators: Some(generators),
        })
    }

    /// Each of `coordinates` is about `stride` more than the one before it.
    fn suits_axis(&self, axis: usize, coordinates: &[f64], stride: f64, pixel: f64) -> bool {
        let are_one_apart = |pair: &[f64]| {
            (pair[0] + stride).to_bits() == pair[1].to_bits()
                && (pair[1] - stride).to_bits() == pair[0].to_bits()
        };
        if coordinates.windows(2).all(are_one_apart) {
            return true;
        }
        let Some(generators) = &self.generators else { return false };
        let lows = reached(coordinates, stride, self.program.apron, Binary::Min);
        let highs = reached(coordinates, stride, self.program.apron, Binary::Max);
        let ranges =
            RoundingRanges { axis, ends: [&lows[..coordinates.len()], &highs[..coordinates.len()]], pixel };
        generators.iter().all(|(source, slot)| source.is_steady(*slot, ranges))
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

/// The outputs of the generators that read x or y in a plan, unless anything else reads those too.
fn generators_of(plan: &Plan<'_>) -> Option<GeneratorOutputs> {
    let [x, y, pixel] = [Input::X, Input::Y, Input::Pixel].map(Input::id);
    let mut generators = Vec::new();
    for &id in &plan.order {
        let operands = plan.operands(id);
        if !operands.contains(&x) && !operands.contains(&y) {
            continue;
        }
        let Op::Sample(source) = &plan.graph.node(id).op else { return None };
        let is_unmoved = operands[..2] == [x, y]
            && !operands[2..].iter().any(|&operand| operand == x || operand == y)
            && (operands[Input::Pixel as usize] == pixel || !source.reads(Input::Pixel));
        if !is_unmoved {
            return None;
        }
        generators.extend(plan.results[&id].iter().map(|&(slot, _)| (source.clone(), slot)));
    }
    Some(generators)
}

#[cfg(test)]
mod tests {
    use fractile_fields::Grid;

    use crate::Recipe;

    #[derive(Debug, PartialEq)]
    enum Copied {
        Nothing,
        Generators,
        Fields,
    }

    /// What a block at an uneven step copies from its neighbours.
    fn copied(text: &str, origin: f64) -> Copied {
        let field = Recipe::new(text).unwrap().output().unwrap();
        let grid = Grid::new(64, 64).with_origin([origin, origin]).with_step(0.3);
        let (x, y): (Vec<f64>, Vec<f64>) = (0..64).map(|index| (grid.x(index), grid.y(index))).unzip();
        let copying = field.sampler.copying.unwrap();
        match copying.program_for([&x, &y], grid.step) {
            Some(program) if std::ptr::eq(program, &raw const copying.whole.program) => Copied::Fields,
            Some(_) => Copied::Generators,
            None => Copied::Nothing,
        }
    }

    #[test]
    fn only_what_cannot_tell_a_rounding_error_is_copied_at_an_uneven_step() {
        for generator in [
            "perlin(90, 6)",
            "simplex(90, 6)",
            "brownian(90, depth: 6)",
            "voronoi(7.7).f1",
            "partition(77).random",
        ] {
            let shaded = format!("hillshade(9 * {generator} ^ 2) + x");
            assert_eq!(copied(&shaded, 40.1), Copied::Fields, "{generator}");
            assert_eq!(copied(&shaded, 1e12), Copied::Nothing, "{generator}, far away");
            for field in [format!("{generator} + x"), format!("{generator}.at(x % 9, y)")] {
                assert_eq!(copied(&format!("hillshade({field})"), 40.1), Copied::Generators, "{field}");
            }
            let chosen = format!("hillshade(if(x > 50, {generator}, 0))");
            assert_eq!(copied(&chosen, 40.1), Copied::Nothing, "{generator}, in branches");
            let warped = format!("hillshade({generator}.at(x + y, x - y))");
            assert_eq!(copied(&warped, 40.1), Copied::Nothing, "{generator}, turned");
        }
        assert_eq!(copied("hillshade(partition(77).edge)", 40.1), Copied::Nothing);
    }
}
