//! Turns a plan into steps, giving each value a register from its first step to its last use.

use fractile_fields::engine::Binary;
use rustc_hash::FxHashMap;

use super::plan::Plan;
use super::program::{Action, Destination, FOREVER, Operand, Program, Step};
use crate::graph::{Id, Input, Op};

pub(super) struct Writer<'p> {
    plan: &'p Plan<'p>,
    uses_left: FxHashMap<Id, usize>,
    registers: FxHashMap<Id, usize>,
    /// The step that computes each value, and its place among that step's results.
    origins: FxHashMap<Id, (usize, usize)>,
    free: Vec<usize>,
    verdicts: FxHashMap<Id, usize>,
    aprons: FxHashMap<Id, usize>,
    /// The index of each node in [`Program::shifted`].
    shifted: FxHashMap<Id, usize>,
    program: Program,
}

impl<'p> Writer<'p> {
    /// If `flat_nodes` is given, that many of the plan's first nodes are computed only for a volume's first slice.
    pub(super) fn write_program(
        plan: &'p Plan<'p>,
        inputs: &[Id],
        outputs: &[Id],
        flat_nodes: Option<usize>,
    ) -> Program {
        let mut writer = Self {
            plan,
            uses_left: plan.uses.clone(),
            registers: inputs.iter().copied().zip(0..).collect(),
            origins: FxHashMap::default(),
            free: Vec::new(),
            verdicts: FxHashMap::default(),
            aprons: FxHashMap::default(),
            shifted: FxHashMap::default(),
            program: Program { registers: inputs.len(), ..Program::default() },
        };
        let (flat, others) = plan.order.split_at(flat_nodes.unwrap_or(0));
        let (z, other_inputs): (Vec<Id>, Vec<Id>) = inputs.iter().partition(|&&input| input == Input::Z.id());
        writer.write_all(&other_inputs, flat);
        if flat_nodes.is_some() {
            writer.program.first_slice_step = writer.program.steps.len();
        }
        writer.write_all(&z, others);
        let outputs = outputs.iter().map(|&id| writer.operand(plan.resolve(id))).collect();
        let needs_bounds = !writer.program.steps.iter().all(|step| step.action.is_smooth());
        Program { outputs, needs_bounds, ..writer.program }
    }

    fn write_all(&mut self, inputs: &[Id], nodes: &[Id]) {
        inputs.iter().for_each(|&input| self.test_if_condition(input, &[]));
        nodes.iter().for_each(|&id| self.write(id));
    }

    fn write(&mut self, id: Id) {
        let used = self.plan.operands(id);
        let action = match &self.plan.graph.node(id).op {
            Op::Unary(op) => Action::Unary(*op),
            Op::Binary(op) => Action::Binary(*op),
            Op::Choose => Action::Choose(self.verdicts[&used[0]]),
            Op::Shift(by) => Action::Shift(*by, self.index_of_shifted(used[0])),
            Op::Sample(source) => {
                let capped = |&(slot, value): &(usize, Id)| source.capped(slot, self.plan.saturation(value)?);
                Action::Sample(
                    self.plan.results[&id].iter().find_map(capped).unwrap_or_else(|| source.clone()),
                )
            }
            Op::Lookup(lookup) => Action::Lookup(lookup.clone()),
            // Written by the step of its generator or table.
            Op::Output(_) => return,
            Op::Constant(_) | Op::Input(_) | Op::Within(_) | Op::Estimate => unreachable!("never planned"),
        };
        let mut operands: Box<[_]> = used.iter().map(|&operand| self.operand(operand)).collect();
        let action = cheaper(action, &mut operands);
        let shifts = matches!(action, Action::Shift(..));
        let inherited = used.iter().filter_map(|operand| self.aprons.get(operand).copied()).max();
        let apron = inherited.unwrap_or(0) + usize::from(shifts);
        self.program.apron = self.program.apron.max(apron);

        let guard: Box<[_]> =
            self.plan.guards.of(id).iter().map(|(id, side)| (self.verdicts[id], *side)).collect();
        for &(verdict, side) in &guard {
            let branch = &mut self.program.branches[verdict][usize::from(side)];
            branch.cost += action.cost();
            branch.shifts |= shifts;
        }

        let values = self.plan.results.get(&id).cloned().unwrap_or_else(|| vec![(0, id)]);
        let index = self.program.steps.len();
        let mut results = Vec::new();
        for &(slot, value) in &values {
            self.origins.insert(value, (index, results.len()));
            results.push(Destination { slot, register: self.allocate(value), last_use: FOREVER });
        }
        self.program.steps.push(Step { action, operands, results: results.into(), guard: guard.clone() });
        for (_, value) in values {
            self.aprons.insert(value, apron);
            self.test_if_condition(value, &guard);
        }
        // A queued shift reads the strips before its own, so nothing may ever overwrite its operand.
        if !shifts {
            used.into_iter().for_each(|operand| self.release(operand, index));
        }
    }

    fn index_of_shifted(&mut self, id: Id) -> usize {
        *self.shifted.entry(id).or_insert_with(|| {
            self.program.shifted.push(id);
            self.program.shifted.len() - 1
        })
    }

    fn test_if_condition(&mut self, id: Id, guard: &[(usize, bool)]) {
        if self.plan.conditions.contains(&id) {
            let verdict = self.program.branches.len();
            self.verdicts.insert(id, verdict);
            self.program.branches.push(Default::default());
            let operands = [self.operand(id)].into();
            let step =
                Step { action: Action::Test(verdict), operands, results: [].into(), guard: guard.into() };
            self.program.steps.push(step);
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

    /// Notes that step `user` has read a value. If no later step will, its register becomes free.
    fn release(&mut self, id: Id, user: usize) {
        let left = self.uses_left.entry(id).and_modify(|left| *left -= 1).or_default();
        if *left == 0
            && let Some(&(step, result)) = self.origins.get(&id)
        {
            let destination = &mut self.program.steps[step].results[result];
            destination.last_use = user;
            self.free.push(destination.register);
        }
    }
}

/// An action that gives the same bits in less time, once its operands have been changed.
fn cheaper(action: Action, operands: &mut [Operand]) -> Action {
    match (&action, &*operands) {
        (Action::Binary(Binary::Pow), &[base, Operand::Constant(2.0)]) => {
            operands[1] = base;
            Action::Binary(Binary::Mul)
        }
        (Action::Sample(source), _) if source.ignores_y() => {
            operands[Input::Y as usize] = Operand::Constant(0.0);
            action
        }
        _ => action,
    }
}
