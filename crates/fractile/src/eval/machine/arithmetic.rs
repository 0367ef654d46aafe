//! The steps that work sample by sample: arithmetic and tables.
//!
//! A step is run at once if its result is narrow or its block is small. Otherwise it is queued.

use fractile_fields::engine::{Binary, Unary, Values, has_exact_reciprocal};

use super::{Cursor, Machine};
use crate::eval::bounds::{Bounds, Outcome};
use crate::eval::program::Operand;
use crate::eval::queue::{Operation, TaskInput};
use crate::graph::Lookup;

impl Machine {
    pub(super) fn unary(&mut self, at: Cursor<'_>, op: Unary) {
        match self.uniform(at.step.operands[0]) {
            Some(a) => self.set_uniform(at, op.apply(a)),
            None => self.compute(at, Operation::Unary(op), &at.step.operands),
        }
    }

    pub(super) fn binary(&mut self, at: Cursor<'_>, op: Binary) {
        let operands = &at.step.operands[..];
        match (self.uniform(operands[0]), self.uniform(operands[1])) {
            (Some(a), Some(b)) => self.set_uniform(at, op.apply(a, b)),
            (None, Some(divisor)) if op == Binary::Div && has_exact_reciprocal(divisor) => {
                self.compute(
                    at,
                    Operation::Binary(Binary::Mul),
                    &[operands[0], Operand::Constant(1.0 / divisor)],
                );
            }
            _ => self.compute(at, Operation::Binary(op), operands),
        }
    }

    pub(super) fn copy(&mut self, at: Cursor<'_>, operand: Operand) {
        match self.uniform(operand) {
            Some(value) => self.set_uniform(at, value),
            None => self.compute(at, Operation::Copy, &[operand]),
        }
    }

    /// Runs or queues arithmetic whose operands are not all uniform.
    pub(super) fn compute(&mut self, at: Cursor<'_>, operation: Operation, operands: &[Operand]) {
        let shape = self.result_shape(at, operands);
        if self.is_queued(shape) {
            let outcome = if at.program.needs_bounds {
                self.outcome(operation, operands)
            } else {
                Outcome::Within(Bounds::UNKNOWN)
            };
            return match outcome {
                Outcome::Uniform(value) => self.set_uniform(at, value),
                Outcome::Operand(index) => self.copy(at, operands[index]),
                Outcome::Within(bounds) => {
                    if let Some(value) = bounds.sole_value() {
                        return self.set_uniform(at, value);
                    }
                    self.enqueue(at, operation, operands);
                    self.mark_queued(at, bounds);
                }
            };
        }
        self.prepare_all(at, operands, shape);
        self.produce_one(at, shape, |this, out| {
            let values =
                |index| operands.get(index).map_or(Values::Same(0.0), |&operand| this.values(operand, shape));
            operation.map([values(0), values(1), values(2)], out);
        });
    }

    fn outcome(&mut self, operation: Operation, operands: &[Operand]) -> Outcome {
        match (operation, operands) {
            (Operation::Unary(op), &[a]) => self.bounds(a).unary(op),
            (Operation::Binary(Binary::Mul), &[a, b]) if a == b => Outcome::Within(self.bounds(a).square()),
            (Operation::Binary(op), &[a, b]) => {
                self.bounds(a).binary(op, self.bounds(b), [a, b].map(|x| self.uniform(x)))
            }
            (Operation::Choose, &[_, a, b]) => Outcome::Within(self.bounds(a).hull(self.bounds(b))),
            _ => Outcome::Within(self.bounds(operands[0])),
        }
    }

    pub(super) fn look_up(&mut self, at: Cursor<'_>, lookup: &dyn Lookup) {
        let operand = at.step.operands[0];
        let shape = self.result_shape(at, &[operand]);
        if self.is_queued(shape) {
            let (input, mut slots) = (self.bounds(operand).interval(), 0);
            for result in &at.step.results {
                let register = &mut self.registers[result.register];
                let range = input.and_then(|input| lookup.range_over(result.slot, input));
                let bounds = range.map_or(Bounds::UNKNOWN, Bounds::from);
                // This is mostly the alpha of an opaque ramp, or a block that lies past a ramp's end.
                if let Some(value) = bounds.sole_value() {
                    register.set_uniform(value);
                } else {
                    register.set_queued(result.last_use, bounds);
                    slots |= 1 << result.slot;
                }
            }
            return self.enqueue(at, Operation::Lookup(slots), &[operand]);
        }
        self.prepare_all(at, &[operand], shape);
        self.prepare_slice(operand, shape, 0);
        self.produce(at, shape, |this, out| lookup.map(this.slice(operand, shape, 0), out));
    }

    fn enqueue(&mut self, at: Cursor<'_>, operation: Operation, operands: &[Operand]) {
        let mut inputs = [TaskInput::Same(0.0); 3];
        for (input, &operand) in inputs.iter_mut().zip(operands) {
            *input = match operand {
                Operand::Constant(value) => TaskInput::Same(value),
                Operand::Register(register) => {
                    self.queue.input(&mut self.registers[register], register, self.block)
                }
            };
        }
        self.queue.push(at.index, operation, inputs);
    }

    /// Notes that the queue will compute the one result of this step.
    pub(super) fn mark_queued(&mut self, at: Cursor<'_>, bounds: Bounds) {
        let result = at.step.results[0];
        self.registers[result.register].set_queued(result.last_use, bounds);
    }
}
