//! Copying a field from the next sample, in place of computing it one pixel away.
//!
//! `hillshade(h)` reads `h` at `x + pixel`. If the step is a power of two, the next sample mostly lies at exactly that
//! position. At other steps it often lies a rounding error away, and a copy might change a bit. There are three remedies:
//!
//! - Most generators round positions far more coarsely than that. So a field that sees x only through them is *steady*,
//!   and can be copied all the same. [`copied_field`] finds the columns and rows in which that holds.
//! - In the other columns and rows, the copy is *repaired*: the field is computed there, on a narrow block of their own.
//! - `perlin(90) - hypot(x, y)` is not steady, because of its arithmetic. [`generators_only`] makes a second program,
//!   which copies the `perlin` and does the arithmetic for each neighbour.
//!
//! Each block runs the program that costs it least, repairs included. That may be the one that copies nothing. A warped
//! generator cannot be copied in any of these ways, but the machine shares its work in `past_calls`.

mod copied_field;
mod generators_only;

use fractile_fields::engine::IndexSet;

pub(super) use self::copied_field::Repairs;
use self::copied_field::{BlockAxis, CopiedField};
use self::generators_only::copying_generators;
use super::plan::{Neighbours, Plan};
use super::program::{Action, Program};
use crate::graph::{Graph, Id, Input};

/// Past this, copying from neighbouring samples would waste more of a block than it saves.
const MAX_APRON: usize = 4;

/// Starting a repair, and filling its last vectors, costs about as much as this many more columns of it.
const REPAIR_OVERHEAD: usize = 12;

/// The programs that copy neighbours, and what decides whether a block should run them.
#[derive(Debug)]
pub(super) struct Copying {
    /// It copies whole fields.
    whole: CopyingProgram,
    /// It copies only generators.
    partial: Option<CopyingProgram>,
    /// The cost of the program that copies nothing.
    usual_cost: usize,
}

#[derive(Debug)]
struct CopyingProgram {
    program: Program,
    cost: usize,
    /// One for each of the program's shifted values, with the cost of computing it. It is `None` if there are so many that
    /// compiling them would be slow. The program then suits only blocks whose samples are exactly a pixel apart.
    fields: Option<Vec<(CopiedField, usize)>>,
}

impl Copying {
    /// It is `None` if `outputs` read no neighbours, or too many. A program is kept only if it `fits`.
    pub(super) fn compile(
        graph: &Graph,
        outputs: &[Id],
        usual: &Program,
        fits: &dyn Fn(&Program) -> bool,
    ) -> Option<Self> {
        if !outputs.iter().any(|&id| graph.reads(id, Input::Regular)) {
            return None;
        }
        let is_useful = |program: &Program| (1..=MAX_APRON).contains(&program.apron) && fits(program);
        let whole = CopyingProgram::compile(graph, outputs, usual, &is_useful)?;
        let has_only_generators =
            whole.fields.as_ref().is_some_and(|all| all.iter().all(|(field, _)| field.has_only_generators()));
        let partial = if has_only_generators { None } else { copying_generators(graph, outputs) };
        let fits_whole = |program: &Program| program.apron <= whole.program.apron && fits(program);
        let partial = partial
            .and_then(|(graph, outputs)| CopyingProgram::compile(&graph, &outputs, usual, &fits_whole));
        Some(Self { whole, partial, usual_cost: usual.cost() })
    }

    /// The margin that a block needs, which is the widest of its programs'.
    pub(super) fn apron(&self) -> usize {
        self.whole.program.apron
    }

    /// Whether this is the program that copies whole fields. Any other runs some generators once for each neighbour.
    pub(super) fn is_whole(&self, program: &Program) -> bool {
        std::ptr::eq(program, &raw const self.whole.program)
    }

    /// The cheapest program for a block with these columns and rows, its apron included. It is `None` if that is the usual one.
    ///
    /// `repairs` gets an item for each of the program's shifted values. It stays empty if the samples are exactly a pixel apart.
    pub(super) fn program_for(
        &self,
        coordinates: [&[f64]; 2],
        step: f64,
        repairs: &mut Vec<Repairs>,
    ) -> Option<&Program> {
        repairs.clear();
        let whole_cost = self.whole.cost_with_repairs(coordinates, step, repairs);
        let (mut best, mut least) = (&self.whole, whole_cost);
        if let Some(partial) = self.partial.as_ref().filter(|partial| partial.cost < whole_cost) {
            let of_whole = repairs.len();
            let trim = self.apron() - partial.program.apron;
            let cost =
                partial.cost_with_repairs(coordinates.map(|all| &all[trim..all.len() - trim]), step, repairs);
            if cost < whole_cost {
                (best, least) = (partial, cost);
                repairs.drain(..of_whole);
            } else {
                repairs.truncate(of_whole);
            }
        }
        // A block that needs no repair always copies, since the costs are too rough to be trusted when they are close.
        (least == self.whole.cost || least < self.usual_cost).then_some(&best.program)
    }
}

impl CopyingProgram {
    /// It is `None` if the program is not `wanted`. That is asked before the programs for its repairs are compiled.
    fn compile(
        graph: &Graph,
        outputs: &[Id],
        usual: &Program,
        wanted: &dyn Fn(&Program) -> bool,
    ) -> Option<Self> {
        let inputs = &Input::ALL.map(Input::id);
        let mut program =
            Program::in_best_order(Plan::new(graph, inputs, outputs, Neighbours::Copied), inputs, outputs);
        if !wanted(&program) {
            return None;
        }
        // Shifted values may share most of their work, but each gets a program of its own.
        let mut steps_left = 4 * usual.steps.len();
        let mut fields = Some(Vec::new());
        for &value in &program.shifted {
            let repairing = Program::compile(graph, inputs, &[value]);
            let (Some(left), Some(list)) = (steps_left.checked_sub(repairing.steps.len()), &mut fields)
            else {
                fields = None;
                break;
            };
            steps_left = left;
            list.push((CopiedField::new(graph, value), repairing.cost()));
            program.repairing.push(repairing);
        }
        Some(Self { cost: program.cost(), program, fields })
    }

    /// Appends the repairs that a block needs, and gives the cost of a sample. That is `usize::MAX` if it cannot be repaired.
    fn cost_with_repairs(&self, coordinates: [&[f64]; 2], step: f64, repairs: &mut Vec<Repairs>) -> usize {
        let axes = [0, 1].map(|axis| BlockAxis::new(axis, coordinates[axis], step, self.program.apron));
        if axes.iter().all(BlockAxis::is_exact) {
            return self.cost;
        }
        let Some(fields) = &self.fields else { return usize::MAX };
        let first = repairs.len();
        repairs.extend(fields.iter().map(|(field, _)| axes.each_ref().map(|along| field.repairs(along))));
        let mut cost = self.cost;
        for step in &self.program.steps {
            if let Action::Shift(by, index) = step.action
                && let (axis, lines @ 1..) = repaired_lines(repairs[first + index], by)
            {
                let lines = lines.count_ones() as usize + REPAIR_OVERHEAD;
                cost += 1 + fields[index].1 * lines / axes[axis].len();
            }
        }
        cost
    }
}

/// The axis of a shift by so many columns east and rows south, and the columns or rows that it must repair.
pub(super) fn repaired_lines(repairs: Repairs, [east, south]: [i8; 2]) -> (usize, IndexSet) {
    let axis = usize::from(east == 0);
    (axis, repairs[axis][usize::from(east + south < 0)])
}

#[cfg(test)]
mod tests;
