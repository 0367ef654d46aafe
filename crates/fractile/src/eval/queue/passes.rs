//! Turns the tasks of a queue into passes over a strip.
//!
//! Simple arithmetic becomes the links of a chain. A result stays in the chain's accumulator, and is stored only if
//! something other than the next task reads it. Any other task, such as a sine or a table, is a pass of its own.

use std::ops::Range;

use fractile_fields::engine::{Address, Argument, Binary, Indexing, Link, Unary};

use super::memory::Layout;
use super::{Operation, Task, TaskInput};
use crate::eval::program::{Destination, Program};

#[derive(Debug)]
pub(super) enum Pass {
    /// These of [`Passes::links`].
    Chain(Range<usize>),
    Map(Operation, [Argument; 2], Address),
    /// The table of this step, and these of [`Passes::table_results`].
    Lookup(usize, Address, Range<usize>),
}

#[derive(Debug, Default)]
pub(super) struct Passes {
    pub(super) each: Vec<Pass>,
    pub(super) links: Vec<Link>,
    /// The slot and the place of each result of a table.
    pub(super) table_results: Vec<(usize, Address)>,
}

impl Passes {
    pub(super) fn compile(&mut self, tasks: &[Task], program: &Program, layout: &mut Layout<'_>) {
        self.each.clear();
        self.links.clear();
        self.table_results.clear();
        let mut compiler = Compiler { passes: self, program, layout, first_link: 0, held: None };
        let mut rest = tasks;
        while let [task, later @ ..] = rest {
            rest = match later {
                [sum, after @ ..] if compiler.try_add_product(task, sum) => after,
                _ => {
                    compiler.add(task);
                    later
                }
            };
        }
        compiler.end_chain();
    }
}

/// The result that the accumulator holds, which has not been stored yet.
#[derive(Clone, Copy)]
struct Held {
    result: Destination,
    uses: usize,
}

struct Compiler<'a, 'l> {
    passes: &'a mut Passes,
    program: &'a Program,
    layout: &'a mut Layout<'l>,
    /// Where the present chain begins.
    first_link: usize,
    held: Option<Held>,
}

impl Compiler<'_, '_> {
    fn add(&mut self, task: &Task) {
        if self.try_link(task) {
            return self.hold(task);
        }
        self.store_held();
        let [a, b] = [0, 1].map(|index| self.slice_argument(task.inputs[index], index));
        self.end_chain();
        let mut places =
            task.results(self.program).map(|to| (to.slot, self.layout.result(to.register, to.last_use)));
        let pass = match (task.operation, a) {
            (Operation::Lookup(_), Argument::At(from)) => {
                let first = self.passes.table_results.len();
                self.passes.table_results.extend(places);
                Pass::Lookup(task.step, from, first..self.passes.table_results.len())
            }
            (operation, _) => Pass::Map(operation, [a, b], places.next().expect("a step has a result").1),
        };
        self.passes.each.push(pass);
    }

    /// Adds the links that leave a task's result in the accumulator, if it is simple enough.
    fn try_link(&mut self, task: &Task) -> bool {
        let [a, b, c] = task.inputs;
        let link = match task.operation {
            Operation::Copy => {
                self.load(a);
                return true;
            }
            Operation::Unary(op) => {
                let link = match op {
                    Unary::Neg => Link::Neg,
                    Unary::Abs => Link::Abs,
                    Unary::Floor => Link::Floor,
                    Unary::Sqrt => Link::Sqrt,
                    _ => return false,
                };
                self.load(a);
                link
            }
            Operation::Binary(Binary::Mul) if a == b => {
                self.load_for_uses(a, 2);
                Link::Square
            }
            Operation::Binary(op) => {
                let Some(link) = self.binary_link(op, a, b) else { return false };
                link
            }
            Operation::Choose => {
                let keeps_otherwise = self.holds(c);
                let (kept, other) = if keeps_otherwise { (c, b) } else { (b, c) };
                self.load(kept);
                let (Argument::At(test), other) = (self.argument(a, 1), self.argument(other, 2)) else {
                    unreachable!("a uniform condition has only one side")
                };
                if keeps_otherwise { Link::KeepUnless(test, other) } else { Link::KeepIf(test, other) }
            }
            Operation::Lookup(_) => return false,
        };
        self.passes.links.push(link);
        true
    }

    /// Loads one of the operands, and gives the link that combines it with the other.
    fn binary_link(&mut self, op: Binary, a: TaskInput, b: TaskInput) -> Option<Link> {
        let is_swapped = op != Binary::Div && (self.holds(b) || matches!(a, TaskInput::Same(_)));
        let (first, second) = if is_swapped { (b, a) } else { (a, b) };
        let link: fn(Argument) -> Link = match (op, second) {
            (Binary::Add, _) => Link::Add,
            (Binary::Sub, _) if is_swapped => Link::SubFrom,
            (Binary::Sub, _) => Link::Sub,
            (Binary::Mul, _) => Link::Mul,
            (Binary::Div, _) => Link::Div,
            (Binary::Less, _) if is_swapped => Link::Greater,
            (Binary::Less, _) => Link::Less,
            (Binary::NotEqual, _) => Link::NotEqual,
            (Binary::Or, _) => Link::Or,
            (Binary::Min | Binary::Max, TaskInput::Same(limit)) if limit.is_nan() => return None,
            (Binary::Min, TaskInput::Same(limit)) if limit.to_bits() == 0 => return None,
            (Binary::Max, TaskInput::Same(limit)) if (-limit).to_bits() == 0 => return None,
            (Binary::Min, _) => |other| match other {
                Argument::Same(limit) => Link::AtMost(limit),
                Argument::At(address) => Link::Min(address),
            },
            (Binary::Max, _) => |other| match other {
                Argument::Same(limit) => Link::AtLeast(limit),
                Argument::At(address) => Link::Max(address),
            },
            _ => return None,
        };
        self.load(first);
        Some(link(self.argument(second, 1)))
    }

    /// Makes one link of a product and the sum that follows it, if that adds it to the accumulator, as `mix` does.
    fn try_add_product(&mut self, product: &Task, sum: &Task) -> bool {
        let result = self.program.steps[product.step].results[0];
        let is_product =
            |input| input == TaskInput::Queued { register: result.register, last_use: result.last_use };
        let ([a, b, _], [left, right, _]) = (product.inputs, sum.inputs);
        let fits = [product.operation, sum.operation] == [Binary::Mul, Binary::Add].map(Operation::Binary)
            && product.uses == 1
            && (self.holds(left) && is_product(right) || is_product(left) && self.holds(right));
        if fits {
            self.load(if is_product(right) { left } else { right });
            let link = match (self.argument(a, 1), self.argument(b, 2)) {
                (Argument::At(address), other) | (other, Argument::At(address)) => {
                    Link::AddProduct(address, other)
                }
                _ => unreachable!("a uniform result is computed at once"),
            };
            self.passes.links.push(link);
            self.hold(sum);
        }
        fits
    }

    fn holds(&self, input: TaskInput) -> bool {
        self.held.is_some_and(|Held { result, .. }| {
            input == TaskInput::Queued { register: result.register, last_use: result.last_use }
        })
    }

    fn hold(&mut self, task: &Task) {
        self.held = Some(Held { result: self.program.steps[task.step].results[0], uses: task.uses });
    }

    /// Brings an operand into the accumulator, which the next link will change.
    fn load(&mut self, input: TaskInput) {
        self.load_for_uses(input, 1);
    }

    /// The same, for a link that stands for this many reads of the operand.
    fn load_for_uses(&mut self, input: TaskInput, uses: usize) {
        let is_held = self.holds(input);
        if !is_held || self.held.is_some_and(|held| held.uses > uses) {
            self.store_held();
        }
        if !is_held {
            let from = self.argument(input, 0);
            self.passes.links.push(Link::Load(from));
        }
        self.held = None;
    }

    fn store_held(&mut self) {
        if let Some(Held { result, .. }) = self.held.take() {
            let to = self.layout.result(result.register, result.last_use);
            self.passes.links.push(Link::Store(to));
        }
    }

    /// Where a link finds the operand with this index.
    fn argument(&mut self, input: TaskInput, index: usize) -> Argument {
        Argument::At(match input {
            TaskInput::Same(value) => return Argument::Same(value),
            TaskInput::Row(row) => row,
            TaskInput::Column(from) => {
                let to = self.layout.operand_strip(index);
                self.passes.links.push(Link::SpreadColumn { from, to });
                to
            }
            TaskInput::Stored { register, shift } => self.layout.whole(register, shift),
            TaskInput::Queued { register, last_use } => self.layout.result(register, last_use),
        })
    }

    /// The same for a pass of its own, which needs a number for each sample of the strip.
    fn slice_argument(&mut self, input: TaskInput, index: usize) -> Argument {
        match self.argument(input, index) {
            row @ Argument::At(Address { indexing: Indexing::Row, .. }) => {
                let to = self.layout.operand_strip(index);
                self.passes.links.extend([Link::Load(row), Link::Store(to)]);
                Argument::At(to)
            }
            argument => argument,
        }
    }

    fn end_chain(&mut self) {
        self.store_held();
        let links = self.first_link..self.passes.links.len();
        self.first_link = links.end;
        if !links.is_empty() {
            self.passes.each.push(Pass::Chain(links));
        }
    }
}
