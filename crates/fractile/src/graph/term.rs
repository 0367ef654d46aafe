//! Writing graphs as formulas: a [`Term`] is a node with operators.

use std::cell::{Ref, RefCell};
use std::ops::{Add, Div, Mul, Neg, Sub};

use fractile_fields::engine::{Binary, Unary};

use super::{Graph, Id, Input, Interval, Lookup, Op, POSITION_INPUTS, Shared, Source};

/// A graph that terms can add to.
#[derive(Debug)]
pub(crate) struct Builder(RefCell<Graph>);

impl Builder {
    pub(crate) fn new(graph: Graph) -> Self {
        Self(RefCell::new(graph))
    }

    pub(crate) fn finish(self) -> Graph {
        self.0.into_inner()
    }

    pub(crate) fn graph(&self) -> Ref<'_, Graph> {
        self.0.borrow()
    }

    pub(crate) fn graph_mut(&mut self) -> &mut Graph {
        self.0.get_mut()
    }

    pub(crate) fn edit<T>(&self, edit: impl FnOnce(&mut Graph) -> T) -> T {
        edit(&mut self.0.borrow_mut())
    }

    pub(crate) fn term(&self, id: Id) -> Term<'_> {
        Term { builder: self, id }
    }

    pub(crate) fn number(&self, value: f64) -> Term<'_> {
        self.term(self.edit(|graph| graph.number(value)))
    }

    pub(crate) fn input(&self, input: Input) -> Term<'_> {
        self.term(input.id())
    }

    pub(crate) fn add(&self, op: Op, inputs: &[Id]) -> Term<'_> {
        self.term(self.edit(|graph| graph.add(op, inputs)))
    }

    /// The position inputs of `source` where nothing has moved it. What it ignores is 0, so that
    /// it does not seem to depend on that.
    pub(crate) fn position(&self, source: &dyn Source) -> [Id; POSITION_INPUTS] {
        self.position_of(|input| source.reads(input))
    }

    /// The same, for whatever `reads` these inputs.
    pub(crate) fn position_of(&self, reads: impl Fn(Input) -> bool) -> [Id; POSITION_INPUTS] {
        let zero = self.number(0.0).id;
        let optional = |input: Input| if reads(input) { input.id() } else { zero };
        [Input::X.id(), Input::Y.id(), optional(Input::Z), optional(Input::T), optional(Input::Pixel)]
    }

    /// One result of `source`, run on `inputs`.
    pub(crate) fn sample(&self, source: &Shared<dyn Source>, inputs: &[Id], slot: usize) -> Term<'_> {
        self.add(Op::Output(slot), &[self.add(Op::Sample(source.clone()), inputs).id])
    }
}

/// One number of a recipe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'g> {
    pub(crate) builder: &'g Builder,
    pub(crate) id: Id,
}

/// A term, or a constant that can become one.
pub(crate) trait Operand: Copy {
    fn id(self, builder: &Builder) -> Id;
}

impl Operand for Term<'_> {
    fn id(self, _: &Builder) -> Id {
        self.id
    }
}

impl Operand for f64 {
    fn id(self, builder: &Builder) -> Id {
        builder.number(self).id
    }
}

impl Term<'_> {
    pub(crate) fn constant(self) -> Option<f64> {
        self.builder.graph().constant(self.id)
    }

    pub(crate) fn range(self) -> Interval {
        self.builder.graph().range(self.id)
    }

    pub(crate) fn unary(self, op: Unary) -> Self {
        self.builder.add(Op::Unary(op), &[self.id])
    }

    pub(crate) fn binary(self, op: Binary, other: impl Operand) -> Self {
        self.builder.add(Op::Binary(op), &[self.id, other.id(self.builder)])
    }

    /// `then` where this is not zero, else `otherwise`.
    pub(crate) fn choose(self, then: impl Operand, otherwise: impl Operand) -> Self {
        self.builder.add(Op::Choose, &[self.id, then.id(self.builder), otherwise.id(self.builder)])
    }

    /// This term, with a range that the caller knows better than interval arithmetic does.
    pub(crate) fn within(self, range: Interval) -> Self {
        self.builder.add(Op::Within([range.low.to_bits(), range.high.to_bits()]), &[self.id])
    }

    /// One result of `table` at this term.
    pub(crate) fn look_up(self, table: &Shared<dyn Lookup>, slot: usize) -> Self {
        self.builder.add(Op::Output(slot), &[self.builder.add(Op::Lookup(table.clone()), &[self.id]).id])
    }

    pub(crate) fn abs(self) -> Self {
        self.unary(Unary::Abs)
    }

    pub(crate) fn floor(self) -> Self {
        self.unary(Unary::Floor)
    }

    pub(crate) fn sqrt(self) -> Self {
        self.unary(Unary::Sqrt)
    }

    pub(crate) fn squared(self) -> Self {
        self.binary(Binary::Pow, 2.0)
    }

    pub(crate) fn min(self, other: impl Operand) -> Self {
        self.binary(Binary::Min, other)
    }

    pub(crate) fn max(self, other: impl Operand) -> Self {
        self.binary(Binary::Max, other)
    }

    pub(crate) fn clamp(self, low: impl Operand, high: impl Operand) -> Self {
        let [low, high] = [low.id(self.builder), high.id(self.builder)].map(|id| self.builder.term(id));
        self.max(low).min(high).known_as("clamp", &[&[self], &[low], &[high]])
    }

    /// Eases from 0 where this is `start` to 1 where it is `end`.
    pub(crate) fn smoothstep(self, start: Self, end: Self) -> Self {
        let along = ((self - start) / (end - start)).clamp(0.0, 1.0);
        let eased = along * along * (3.0 - 2.0 * along);
        eased.known_as("smoothstep", &[&[start], &[end], &[self]]).within(Interval::UNIT)
    }

    pub(crate) fn less(self, other: impl Operand) -> Self {
        self.binary(Binary::Less, other)
    }

    pub(crate) fn equals(self, other: impl Operand) -> Self {
        self.binary(Binary::Equal, other)
    }
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Neg)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<O: Operand> $operator<O> for Term<'_> {
            type Output = Self;

            fn $method(self, other: O) -> Self {
                self.binary(Binary::$operator, other)
            }
        }

        impl<'g> $operator<Term<'g>> for f64 {
            type Output = Term<'g>;

            fn $method(self, other: Term<'g>) -> Term<'g> {
                other.builder.number(self).binary(Binary::$operator, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
