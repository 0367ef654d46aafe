//! The step that copies each sample's neighbour, and repairs the columns or rows in which that copy is wrong.

use fractile_fields::engine::{Axes, Context, IndexSet, indices};

use super::{Cursor, Machine};
use crate::eval::neighbours::repaired_lines;
use crate::eval::program::{Operand, Program};
use crate::eval::queue::{Operation, TaskInput};
use crate::eval::sampler::SIDE;
use crate::eval::shape::Shape;
use crate::graph::Input;

impl Machine {
    /// `value` is the operand's index in [`Program::shifted`].
    pub(super) fn shift(&mut self, at: Cursor<'_>, by: [i8; 2], value: usize, context: &Context) {
        match self.repairs.get(value).map(|&repairs| repaired_lines(repairs, by)) {
            Some((axis, lines @ 1..)) => {
                let repair = Repair { program: &at.program.repairing[value], axis, lines };
                self.shift_and_repair(at, by, repair, context);
            }
            _ => self.shift_all(at, by),
        }
    }

    fn shift_all(&mut self, at: Cursor<'_>, [east, south]: [i8; 2]) {
        let operand = at.step.operands[0];
        let shape = self.shape(operand);
        let distance = match shape {
            Shape::Across => isize::from(east),
            Shape::Down => isize::from(south),
            Shape::Full => self.block.distance([east, south]),
            Shape::Uniform | Shape::Packed(_) => return self.copy(at, operand),
        };
        let Operand::Register(register) = operand else { unreachable!("a constant is uniform") };
        if self.registers[register].queued_until.is_some() {
            self.run_queue(at);
        }
        self.registers[register].memory(shape).extend_for_shift(distance);
        if self.is_queued(shape) {
            let (input, bounds) = (TaskInput::Stored { register, shift: distance }, self.bounds(operand));
            self.queue.push(at.index, Operation::Copy, [input, TaskInput::Same(0.0), TaskInput::Same(0.0)]);
            return self.mark_queued(at, bounds);
        }
        self.produce_one(at, shape, |this, out| {
            this.registers[register].stored_plane().shifted(distance, out);
        });
    }

    fn shift_and_repair(&mut self, at: Cursor<'_>, by: [i8; 2], repair: Repair<'_>, context: &Context) {
        let operand = at.step.operands[0];
        Self::with(|repairer| {
            let repaired = self.run_repair(repairer, by, repair, context);
            // A block often lies inside one region, and its repairs with it.
            if let Some(value) = self.uniform(operand)
                && repairer.uniform(repaired).is_some_and(|other| other.to_bits() == value.to_bits())
            {
                return self.set_uniform(at, value);
            }
            let [repaired, ..] = repairer.planes(&[repaired], Shape::Full);
            self.run_queue(at);
            self.prepare_slice(operand, Shape::Full, 0);
            self.produce_one(at, Shape::Full, |this, out| {
                copy_shifted(this.slice(operand, Shape::Full, 0), this.block.distance(by), out);
                repair.write(repaired, this.block.columns, out);
            });
        });
    }

    /// Computes the value one pixel from the repaired columns or rows, on another machine. Gives that machine's result.
    fn run_repair(&self, repairer: &mut Self, by: [i8; 2], repair: Repair<'_>, context: &Context) -> Operand {
        let input = |input: Input| self.registers[input as usize].stored();
        let [z, t, pixel] = [Input::Z, Input::T, Input::Pixel].map(|uniform| input(uniform)[0]);
        let mut axes = [Input::X, Input::Y].map(input);
        // Rows run south, and y runs north.
        let stride = pixel * f64::from(by[0] - by[1]);
        let mut moved = [0.0; SIDE];
        for (moved, line) in moved.iter_mut().zip(indices(repair.lines)) {
            *moved = axes[repair.axis][line] + stride;
        }
        axes[repair.axis] = &moved[..repair.lines.count_ones() as usize];
        repairer.start_grid(repair.program, Axes { x: axes[0], y: axes[1], z, t, pixel });
        repairer.execute(repair.program, 0, context);
        repair.program.outputs[0]
    }
}

/// Some columns or rows of a block, and the program that computes a shifted value anywhere.
#[derive(Clone, Copy)]
struct Repair<'p> {
    program: &'p Program,
    /// 0 for columns, and 1 for rows.
    axis: usize,
    lines: IndexSet,
}

impl Repair<'_> {
    /// Puts the `values` of a block that has only these columns or rows into their places in a whole one.
    fn write(self, values: &[f64], columns: usize, out: &mut [f64]) {
        let count = self.lines.count_ones() as usize;
        for (index, line) in indices(self.lines).enumerate() {
            if self.axis == 0 {
                let column = values.chunks_exact(count).map(|row| row[index]);
                out.chunks_exact_mut(columns).zip(column).for_each(|(row, value)| row[line] = value);
            } else {
                out[line * columns..][..columns].copy_from_slice(&values[index * columns..][..columns]);
            }
        }
    }
}

/// Fills `out` with the `values` from `distance` further on. The samples that have none there keep their own.
fn copy_shifted(values: &[f64], distance: isize, out: &mut [f64]) {
    let (gap, len) = (distance.unsigned_abs(), out.len());
    if distance < 0 {
        out[..gap].copy_from_slice(&values[..gap]);
        out[gap..].copy_from_slice(&values[..len - gap]);
    } else {
        out[..len - gap].copy_from_slice(&values[gap..]);
        out[len - gap..].copy_from_slice(&values[len - gap..]);
    }
}
