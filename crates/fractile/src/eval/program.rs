//! A graph laid out as a list of steps over a few reused registers.

use fractile_fields::engine::{Binary, Unary};

use super::plan::{Neighbours, Plan};
use super::writer::Writer;
use crate::graph::{Graph, Id, Input, Lookup, Shared, Source};

/// A program with more registers than this no longer fits the second-level cache, so a second order is tried.
const CACHED_REGISTERS: usize = 32;

/// The last use of a value that must outlive the program.
pub(super) const FOREVER: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Constant(f64),
    Register(usize),
}

#[derive(Debug)]
pub(super) enum Action {
    Unary(Unary),
    Binary(Binary),
    /// Finds out whether a condition is ever true and ever false in the block, into this verdict.
    Test(usize),
    /// An `if`, whose condition has been tested into this verdict.
    Choose(usize),
    /// Copies each sample's neighbour, so many columns east and rows south. The index is that of the copied value in
    /// [`Program::shifted`].
    Shift([i8; 2], usize),
    Sample(Shared<dyn Source>),
    Lookup(Shared<dyn Lookup>),
}

impl Action {
    /// Whether it is the arithmetic of a warp or a sum of noises, of which bounds could hardly ever spare any.
    pub(super) fn is_smooth(&self) -> bool {
        matches!(self, Self::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Div) | Self::Sample(_))
    }

    /// Roughly how many additions take as long.
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Test(_) => 0,
            Self::Choose(_) | Self::Shift(..) => 1,
            Self::Unary(Unary::Neg | Unary::Not | Unary::Abs | Unary::Sign | Unary::Floor | Unary::Fract) => {
                1
            }
            Self::Unary(Unary::Sqrt) | Self::Binary(Binary::Div) => 4,
            Self::Binary(Binary::Mod | Binary::Hypot) | Self::Lookup(_) => 10,
            Self::Unary(_) | Self::Binary(Binary::Pow | Binary::Atan2) | Self::Sample(_) => 20,
            Self::Binary(_) => 1,
        }
    }
}

#[derive(Debug)]
pub(super) struct Step {
    pub(super) action: Action,
    pub(super) operands: Box<[Operand]>,
    /// One for each result that is wanted.
    pub(super) results: Box<[Destination]>,
    /// The step is needed only if each of these verdicts allows this side.
    pub(super) guard: Box<[(usize, bool)]>,
}

/// Where one result of a step goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    /// Which output of a generator or a table it is.
    pub(super) slot: usize,
    /// It is none of the operands' registers.
    pub(super) register: usize,
    /// The index of the last step that reads it.
    pub(super) last_use: usize,
}

/// The steps that only one side of a condition needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    /// Roughly how many additions take as long.
    pub(super) cost: usize,
    /// Whether one of them copies a neighbour, and so needs every sample of the block.
    pub(super) shifts: bool,
}

/// What computes some nodes of a graph from others. Input `i` arrives in register `i`.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Operand>,
    pub(super) registers: usize,
    /// The false and the true side of each verdict.
    pub(super) branches: Vec<[Branch; 2]>,
    /// How many samples in from a block's edge [`Action::Shift`] leaves wrong.
    pub(super) apron: usize,
    /// Whether some step is not [smooth](Action::is_smooth). If none is, no time is spent on finding bounds.
    pub(super) needs_bounds: bool,
    /// The nodes whose values [`Action::Shift`] copies.
    pub(super) shifted: Vec<Id>,
    /// For each of those, the program that computes it where a copy would be wrong.
    pub(super) repairing: Vec<Self>,
    /// The steps before this one need not be run again when only z has changed.
    pub(super) first_slice_step: usize,
}

impl Program {
    /// The program that is right at any positions. Every path from `outputs` must end at a constant or at one of
    /// `inputs`.
    pub(crate) fn compile(graph: &Graph, inputs: &[Id], outputs: &[Id]) -> Self {
        Self::in_best_order(Plan::new(graph, inputs, outputs, Neighbours::Computed), inputs, outputs)
    }

    /// The program for volumes, if some of its work is the same in every slice. It does that work first.
    pub(super) fn for_volumes(graph: &Graph, outputs: &[Id]) -> Option<Self> {
        let inputs = &Input::ALL.map(Input::id);
        let (varying, mut kept): (Vec<Id>, Vec<Id>) =
            outputs.iter().partition(|&&id| graph.reads(id, Input::Z));
        if varying.is_empty() {
            return None;
        }
        kept.extend(Plan::new(graph, inputs, &varying, Neighbours::Computed).same_in_every_slice());
        if kept.is_empty() {
            return None;
        }
        // As the first outputs of the plan, those values are computed first, in every block, and keep their registers.
        let plan = Plan::new(graph, inputs, &[kept, varying].concat(), Neighbours::Computed);
        let flat_nodes = plan.order.iter().take_while(|&&id| !graph.reads(id, Input::Z)).count();
        Some(Writer::write_program(&plan, inputs, outputs, Some(flat_nodes)))
    }

    pub(super) fn in_best_order(mut plan: Plan<'_>, inputs: &[Id], outputs: &[Id]) -> Self {
        let program = Writer::write_program(&plan, inputs, outputs, None);
        if program.registers <= CACHED_REGISTERS {
            return program;
        }
        plan.order_as_written();
        let other = Writer::write_program(&plan, inputs, outputs, None);
        if other.registers < program.registers { other } else { program }
    }

    /// Roughly how many additions take as long, if no branch is skipped.
    pub(super) fn cost(&self) -> usize {
        self.steps.iter().map(|step| step.action.cost()).sum()
    }

    /// How many programs deep this one runs others.
    pub(crate) fn nesting(&self) -> usize {
        let nesting =
            |step: &Step| if let Action::Sample(source) = &step.action { source.nesting() } else { 0 };
        self.steps.iter().map(nesting).max().unwrap_or(0)
    }
}
