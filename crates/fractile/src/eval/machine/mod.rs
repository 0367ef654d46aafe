//! The registers of one thread, and the loop that runs a program's steps on them.
//!
//! [`arithmetic`], [`branches`], [`generators`] and [`shifts`] each run one kind of step. They reach the registers
//! through [`operands`]. [`past_calls`] saves a shade from running a warped generator for each neighbour.

mod arithmetic;
mod branches;
mod generators;
mod operands;
mod past_calls;
mod shifts;

use std::cell::RefCell;

use fractile_fields::Points;
use fractile_fields::engine::{Axes, Context, Values};

use self::past_calls::PastCalls;
use super::buffer::Channels;
use super::neighbours::Repairs;
use super::program::{Action, Operand, Program, Step};
use super::queue::Queue;
use super::register::Register;
use super::shape::{Block, Shape};
use super::verdicts::Verdicts;
use crate::graph::Input;

thread_local! {
    /// Machines that are not running. There are several when a source runs a program of its own.
    #[expect(clippy::vec_box, reason = "a machine is large, and each single point takes one out")]
    static IDLE: RefCell<Vec<Box<Machine>>> = const { RefCell::new(Vec::new()) };
}

/// The arithmetic of a block with no more samples than this is run at once, since queueing it would take longer.
/// It is a game's usual chunk, with an apron.
const UNQUEUED_BLOCK: usize = 34 * 34;

/// How many constants may be needed as whole planes at once: x and y, or the channels of a colour.
const STAND_INS: usize = 4;

/// Scratch memory for running programs. No result depends on an earlier block, except that the slices of a volume share
/// the registers and verdicts of their first.
#[derive(Debug, Default)]
pub(crate) struct Machine {
    block: Block,
    registers: Vec<Register>,
    /// Registers for constants, where a whole plane of them is needed.
    stand_ins: Vec<Register>,
    verdicts: Verdicts,
    queue: Queue,
    /// The columns and rows to repair, for each value that the program shifts. It may be empty if there are none.
    /// Whoever starts a program that has shifts must set it.
    pub(super) repairs: Vec<Repairs>,
    pub(super) past_calls: PastCalls,
}

/// The step that a machine is at.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    program: &'a Program,
    index: usize,
    step: &'a Step,
    /// The shape of a result that varies in both directions: packed in a rare branch, and otherwise full.
    widest: Shape,
}

impl Machine {
    /// Lends a machine of this thread.
    pub(crate) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut machine = IDLE.with_borrow_mut(Vec::pop).unwrap_or_default();
        machine.stand_ins.resize_with(STAND_INS, Register::default);
        let result = work(&mut machine);
        IDLE.with_borrow_mut(|idle| idle.push(machine));
        result
    }

    /// Starts `program` on a new block, whose inputs are set next.
    pub(crate) fn start(&mut self, program: &Program, block: Block) {
        if self.registers.len() < program.registers {
            self.registers.resize_with(program.registers, Register::default);
        }
        self.verdicts.make_room(program.branches.len());
        self.past_calls.clear();
        self.block = block;
    }

    /// Sets an input. A slice has the given shape.
    pub(crate) fn set_input(&mut self, index: usize, shape: Shape, values: Values<'_>) {
        let register = &mut self.registers[index];
        match values {
            Values::Same(value) | Values::Each(&[value]) => register.set_uniform(value),
            Values::Each(values) => {
                register.memory(shape).resize(values.len()).copy_from_slice(values);
                register.set_shape(shape);
            }
        }
    }

    /// Starts on a block of a grid, for a program whose inputs are [`Input::ALL`].
    pub(super) fn start_grid(&mut self, program: &Program, Axes { x, y, z, t, pixel }: Axes<'_>) {
        self.start(program, Block { columns: x.len(), rows: y.len() });
        self.set_input(Input::X as usize, Shape::Across, Values::Each(x));
        self.set_input(Input::Y as usize, Shape::Down, Values::Each(y));
        for (input, value) in [(Input::Z, z), (Input::T, t), (Input::Pixel, pixel)] {
            self.set_input(input as usize, Shape::Uniform, Values::Same(value));
        }
    }

    /// The same for a batch.
    pub(super) fn start_batch(&mut self, program: &Program, points: Points<'_>) {
        self.start(program, Block::row(points.len()));
        let (x, y, pixel) = (Values::Each(points.x), Values::Each(points.y), Values::Same(points.pixel));
        for (index, values) in [x, y, points.z, points.t, pixel].into_iter().enumerate() {
            self.set_input(index, Shape::Full, values);
        }
    }

    /// Runs `program`, and gives each of its outputs, at most four, for every sample of the block.
    pub(crate) fn run(&mut self, program: &Program, context: &Context) -> [&[f64]; 4] {
        self.execute(program, 0, context);
        self.planes(&program.outputs, Shape::Full)
    }

    /// Runs `program` from step `first` on, and leaves its outputs for [`channels`](Self::channels).
    pub(super) fn execute(&mut self, program: &Program, first: usize, context: &Context) {
        for (index, step) in program.steps.iter().enumerate().skip(first) {
            if let Some(widest) = self.verdicts.widest_under(&step.guard) {
                self.perform(Cursor { program, index, step, widest }, context);
            }
        }
        self.queue.finish(program, self.block, &mut self.registers);
    }

    /// Up to four outputs of the program that has just run.
    pub(super) fn channels(&mut self, outputs: &[Operand]) -> Channels<'_> {
        let is_opaque = outputs.get(3).is_some_and(|&alpha| self.uniform(alpha) == Some(1.0));
        let outputs = if is_opaque { &outputs[..3] } else { outputs };
        let is_uniform = self.joint_shape(outputs) == Shape::Uniform;
        Channels {
            planes: self.planes(outputs, if is_uniform { Shape::Uniform } else { Shape::Full }),
            is_uniform,
        }
    }

    fn planes(&mut self, outputs: &[Operand], shape: Shape) -> [&[f64]; 4] {
        for (index, &output) in outputs.iter().enumerate() {
            self.prepare_slice(output, shape, index);
        }
        std::array::from_fn(|index| {
            outputs.get(index).map_or(&[][..], |&output| self.slice(output, shape, index))
        })
    }

    fn perform(&mut self, at: Cursor<'_>, context: &Context) {
        if self.queue.is_full() {
            self.run_queue(at);
        }
        match &at.step.action {
            Action::Unary(op) => self.unary(at, *op),
            Action::Binary(op) => self.binary(at, *op),
            Action::Test(verdict) => self.test(at, *verdict),
            Action::Choose(verdict) => self.choose(at, *verdict),
            Action::Shift(by, value) => self.shift(at, *by, *value, context),
            Action::Lookup(lookup) => self.look_up(at, &**lookup),
            Action::Sample(source) => self.sample(at, &**source, context),
        }
    }

    fn is_queued(&self, shape: Shape) -> bool {
        shape == Shape::Full && self.block.len() > UNQUEUED_BLOCK
    }

    fn run_queue(&mut self, at: Cursor<'_>) {
        self.queue.run(at.program, at.index, self.block, &mut self.registers);
    }
}
