//! A graph laid out as a list of steps over a few reused registers.

use fractile_fields::engine::{Binary, Unary};
use rustc_hash::{FxHashMap, FxHashSet};

use super::guards::Guards;
use crate::graph::{Graph, Id, Lookup, Op, Shared, Source};

/// A program with more registers than this no longer fits the second-level cache, so a second order is tried.
const MANY_REGISTERS: usize = 32;

#[derive(Clone, Copy, Debug)]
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
    Shift([i8; 2]),
    Sample(Shared<dyn Source>),
    Lookup(Shared<dyn Lookup>),
}

#[derive(Debug)]
pub(super) struct Step {
    pub(super) action: Action,
    pub(super) operands: Box<[Operand]>,
    /// The slot of each wanted result and its register, which is none of the operands'.
    pub(super) results: Box<[(usize, usize)]>,
    /// The step is needed only if each of these verdicts allows this side.
    pub(super) guard: Box<[(usize, bool)]>,
}

/// What computes some nodes of a graph from others. Input `i` arrives in register `i`.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Operand>,
    pub(super) registers: usize,
    pub(super) verdicts: usize,
    /// How many samples in from a block's edge [`Action::Shift`] leaves wrong.
    pub(super) apron: usize,
}

impl Program {
    /// Every path from `outputs` must end at a constant or at one of `inputs`.
    pub(crate) fn compile(graph: &Graph, inputs: &[Id], outputs: &[Id]) -> Self {
        let mut plan = Plan::new(graph, inputs, outputs);
        let program = Self::of_plan(&plan, inputs, outputs);
        if program.registers <= MANY_REGISTERS {
            return program;
        }
        plan.order_as_written();
        let other = Self::of_plan(&plan, inputs, outputs);
        if other.registers < program.registers { other } else { program }
    }

    fn of_plan(plan: &Plan<'_>, inputs: &[Id], outputs: &[Id]) -> Self {
        let mut writer = Writer {
            plan,
            uses_left: plan.uses.clone(),
            registers: inputs.iter().copied().zip(0..).collect(),
            free: Vec::new(),
            verdicts: FxHashMap::default(),
            aprons: FxHashMap::default(),
            program: Self {
                steps: Vec::new(),
                outputs: Vec::new(),
                registers: inputs.len(),
                verdicts: 0,
                apron: 0,
            },
        };
        inputs.iter().for_each(|&input| writer.test_if_condition(input, &[]));
        plan.order.iter().for_each(|&id| writer.write(id));
        let outputs = outputs.iter().map(|&id| writer.operand(plan.resolve(id))).collect();
        Self { outputs, verdicts: writer.verdicts.len(), ..writer.program }
    }

    /// How many programs deep this one runs others.
    pub(crate) fn nesting(&self) -> usize {
        let nesting =
            |step: &Step| if let Action::Sample(source) = &step.action { source.nesting() } else { 0 };
        self.steps.iter().map(nesting).max().unwrap_or(0)
    }
}

/// Which nodes are needed, in what order and by whom.
struct Plan<'g> {
    graph: &'g Graph,
    given: FxHashSet<Id>,
    /// Depth first, which keeps few values alive and puts a condition before its branches.
    order: Vec<Id>,
    uses: FxHashMap<Id, usize>,
    /// The wanted results of each generator or table.
    results: FxHashMap<Id, Vec<(usize, Id)>>,
    conditions: FxHashSet<Id>,
    guards: Guards,
}

impl<'g> Plan<'g> {
    fn new(graph: &'g Graph, inputs: &[Id], outputs: &[Id]) -> Self {
        let mut plan = Self {
            graph,
            given: inputs.iter().copied().collect(),
            order: Vec::new(),
            uses: FxHashMap::default(),
            results: FxHashMap::default(),
            conditions: FxHashSet::default(),
            guards: Guards::default(),
        };
        let roots: Vec<Id> = outputs.iter().map(|&id| plan.resolve(id)).collect();
        plan.order = plan.depth_first(&roots);
        // Inputs and outputs get a use that never ends, so their registers are never taken.
        for &id in inputs.iter().chain(&roots) {
            *plan.uses.entry(id).or_default() += 1;
            plan.guards.note_use(id, &Vec::new(), None);
        }
        for index in (0..plan.order.len()).rev() {
            plan.note_uses_by(plan.order[index]);
        }
        plan
    }

    /// The node that holds the value of `id`, past those that only annotate another.
    fn resolve(&self, mut id: Id) -> Id {
        while matches!(self.graph.node(id).op, Op::Within(_) | Op::Estimate) && !self.given.contains(&id) {
            id = self.graph.node(id).inputs[0];
        }
        id
    }

    fn operands(&self, id: Id) -> Vec<Id> {
        self.graph.node(id).operands().iter().map(|&input| self.resolve(input)).collect()
    }

    fn depth_first(&self, roots: &[Id]) -> Vec<Id> {
        let (mut order, mut seen) = (Vec::new(), self.given.clone());
        let mut pending: Vec<(Id, bool)> = roots.iter().rev().map(|&id| (id, false)).collect();
        while let Some((id, operands_done)) = pending.pop() {
            if operands_done {
                order.push(id);
            } else if self.graph.constant(id).is_none() && seen.insert(id) {
                pending.push((id, true));
                pending.extend(self.operands(id).into_iter().rev().map(|operand| (operand, false)));
                // Guards are known only once there is a first order, which reaches them through their `if`s.
                pending.extend(self.guards.of(id).into_iter().rev().map(|(condition, _)| (condition, false)));
            }
        }
        order
    }

    /// Computes the nodes in the order in which they were made, apart from the conditions that guard them.
    ///
    /// Depth first, one part of a `repeat`'s state would be taken through every turn before the next part. All that
    /// those parts share would stay alive meanwhile.
    fn order_as_written(&mut self) {
        self.order.sort_unstable();
        self.order = self.depth_first(&self.order);
    }

    fn note_uses_by(&mut self, id: Id) {
        let (operands, guard) = (self.operands(id), self.guards.of(id));
        let op = &self.graph.node(id).op;
        match op {
            Op::Output(slot) => self.results.entry(operands[0]).or_default().push((*slot, id)),
            Op::Choose => self.conditions.extend([operands[0]]),
            _ => {}
        }
        for (index, &operand) in operands.iter().enumerate() {
            let branch = (*op == Op::Choose && index > 0).then(|| (operands[0], index == 1));
            self.guards.note_use(operand, &guard, branch);
            *self.uses.entry(operand).or_default() += 1;
        }
    }
}

/// Turns a plan into steps, giving each value a register from its first step to its last use.
struct Writer<'p> {
    plan: &'p Plan<'p>,
    uses_left: FxHashMap<Id, usize>,
    registers: FxHashMap<Id, usize>,
    free: Vec<usize>,
    verdicts: FxHashMap<Id, usize>,
    aprons: FxHashMap<Id, usize>,
    program: Program,
}

impl Writer<'_> {
    fn write(&mut self, id: Id) {
        let mut operands = self.plan.operands(id);
        let used = operands.clone();
        let action = match &self.plan.graph.node(id).op {
            Op::Unary(op) => Action::Unary(*op),
            // The same bits as the general power, in a tenth of the time.
            Op::Binary(Binary::Pow) if self.plan.graph.constant(operands[1]) == Some(2.0) => {
                operands[1] = operands[0];
                Action::Binary(Binary::Mul)
            }
            Op::Binary(op) => Action::Binary(*op),
            Op::Choose => Action::Choose(self.verdicts[&operands[0]]),
            Op::Shift(by) => Action::Shift(*by),
            Op::Sample(source) => Action::Sample(source.clone()),
            Op::Lookup(lookup) => Action::Lookup(lookup.clone()),
            // Written by the step of its generator or table.
            Op::Output(_) => return,
            Op::Constant(_) | Op::Input(_) | Op::Within(_) | Op::Estimate => unreachable!("never planned"),
        };
        let inherited =
            used.iter().filter_map(|operand| self.aprons.get(operand).copied()).max().unwrap_or(0);
        let apron = inherited + usize::from(matches!(action, Action::Shift(_)));
        self.program.apron = self.program.apron.max(apron);

        let values = self.plan.results.get(&id).cloned().unwrap_or_else(|| vec![(0, id)]);
        let guard: Box<[_]> =
            self.plan.guards.of(id).iter().map(|(id, side)| (self.verdicts[id], *side)).collect();
        let results = values.iter().map(|&(slot, value)| (slot, self.allocate(value))).collect();
        let operands = operands.iter().map(|&operand| self.operand(operand)).collect();
        self.program.steps.push(Step { action, operands, results, guard: guard.clone() });
        for (_, value) in values {
            self.aprons.insert(value, apron);
            self.test_if_condition(value, &guard);
        }
        used.into_iter().for_each(|operand| self.release(operand));
    }

    fn test_if_condition(&mut self, id: Id, guard: &[(usize, bool)]) {
        if self.plan.conditions.contains(&id) {
            let (verdict, operands) = (self.verdicts.len(), [self.operand(id)].into());
            self.verdicts.insert(id, verdict);
            self.program.steps.push(Step {
                action: Action::Test(verdict),
                operands,
                results: [].into(),
                guard: guard.into(),
            });
        }
    }

    fn operand(&self, id: Id) -> Operand {
        self.plan.graph.constant(id).map_or_else(|| Operand::Register(self.registers[&id]), Operand::Constant)
    }

    fn allocate(&mut self, id: Id) -> usize {
        let register = self.free.pop().unwrap_or(self.program.registers);
        self.program.registers = self.program.registers.max(register + 1);
        self.registers.insert(id, register);
        register
    }

    fn release(&mut self, id: Id) {
        let left = self.uses_left.entry(id).and_modify(|left| *left -= 1).or_default();
        if *left == 0 {
            self.free.extend(self.registers.get(&id));
        }
    }
}
