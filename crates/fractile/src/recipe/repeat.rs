//! `repeat`, which is written out turn by turn.
//!
//! With `until`, a turn is `if(until(state), state, step(state))`. The evaluator skips a branch that no sample of a
//! block takes, but would still make the test for each of the remaining turns. So the turns are grouped: a group of 8
//! is inside one `if`, a group of 8 such groups is inside another, and so on. That gives the same values, since a state
//! that has passed the test never changes again.

use std::sync::Arc;

use super::checker::Checker;
use super::scope::{Closure, Frame};
use super::syntax::Expression;
use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::brief;
use crate::functions::{Parameter, Value};
use crate::graph::{Builder, Id, Op};

const GROUP: u32 = 8;

/// One `repeat`, while it is written out.
pub(super) struct Loop {
    pub(super) count: u32,
    pub(super) start: Value,
    pub(super) step: Arc<Closure>,
    until: Option<Arc<Closure>>,
    span: Span,
    /// Each turn's number, the state before it, and the state after it.
    pub(super) turns: Vec<(Value, Value, Value)>,
    /// Each state that was tested, and the result of its test.
    pub(super) tests: Vec<(Value, Id)>,
}

impl Checker {
    /// `assigned` holds what the call gave for each of the `parameters` of `repeat`.
    pub(super) fn repeat(
        &mut self,
        parameters: &[Parameter],
        assigned: &[Vec<&Expression>],
        span: Span,
        frame: Frame<'_>,
    ) -> Result<Value, Fault> {
        let [_, start, step, until] = assigned else { unreachable!("`repeat` has four parameters") };
        let count = self.argument(&parameters[0], &assigned[0], frame).map_err(|fault| {
            if fault.message.ends_with("a number that varies") {
                return fault.hint("give the most turns that it may take, and end it sooner with `until:`");
            }
            fault
        })?;
        let count = count.and_then(|count| count.number(&self.graph)?.constant()).unwrap_or_default() as u32;
        let state = self.value(start[0], frame)?;
        let state = as_state(&state, &self.graph).ok_or_else(|| {
            let message = format!("`start` must be {}, not {}", parameters[1].accepts(), state.describe());
            start[0].span.fault(message).help(state.advice())
        })?;
        let step = self.function_of_state(step[0], 2, frame)?;
        let until = until.first().map(|until| self.function_of_state(until, 1, frame)).transpose()?;
        let mut repeated =
            Loop { count, start: state.clone(), step, until, span, turns: Vec::new(), tests: Vec::new() };
        let is_for_shader = self.is_outlining();
        let was_in_loop = std::mem::replace(&mut self.world.is_in_shader_loop, is_for_shader);
        let last =
            if count == 0 { Ok(state) } else { self.turns_unless_ended(&mut repeated, 0, count, state) };
        if let Ok(last) = &last {
            self.outline_loop(&repeated, last);
        }
        self.world.is_in_shader_loop = was_in_loop;
        last
    }

    fn function_of_state(
        &self,
        argument: &Expression,
        most: usize,
        frame: Frame<'_>,
    ) -> Result<Arc<Closure>, Fault> {
        let closure = self.named_function(argument, frame)?;
        if !(1..=most).contains(&closure.syntax.parameters.len()) {
            let more = if most > 1 { ", and may take the number of the turn" } else { "" };
            let message =
                format!("`{}` must take the state as one parameter{more}", brief(&closure.syntax.name.text));
            return Err(argument
                .span
                .fault(message)
                .hint("a state of several numbers is a vector, such as `(x, y, 0)`"));
        }
        Ok(closure)
    }

    /// Takes `count` turns from turn `first` on, wherever the state has not yet passed the test.
    fn turns_unless_ended(
        &mut self,
        repeated: &mut Loop,
        first: u32,
        count: u32,
        state: Value,
    ) -> Result<Value, Fault> {
        let Some(has_ended) = self.test_state(repeated, &state)? else {
            return self.turns(repeated, first, count, state);
        };
        repeated.tests.push((state.clone(), has_ended));
        if self.graph.graph().constant(has_ended).is_some_and(|has_ended| has_ended != 0.0) {
            return Ok(state);
        }
        let next = self.turns(repeated, first, count, state.clone())?;
        let choose = |(&old, new): (&Id, Id)| self.graph.add(Op::Choose, &[has_ended, old, new]).id;
        Ok(state.rewritten(|old| old.iter().zip(next.nodes()).map(choose).collect()))
    }

    /// Takes the first of `count` turns, and the others wherever the state has not yet passed the test.
    fn turns(&mut self, repeated: &mut Loop, first: u32, count: u32, state: Value) -> Result<Value, Fault> {
        if count == 1 {
            let turn = Value::from(self.graph.number(first.into()));
            let next = self.next_state(repeated, &state, &turn)?;
            repeated.turns.push((turn, state, next.clone()));
            return Ok(next);
        }
        let group = GROUP.pow((count - 1).ilog(GROUP));
        let mut state = self.turns(repeated, first, group, state)?;
        for done in (group..count).step_by(group as usize) {
            state = self.turns_unless_ended(repeated, first + done, group.min(count - done), state)?;
        }
        Ok(state)
    }

    pub(super) fn next_state(
        &mut self,
        repeated: &Loop,
        state: &Value,
        turn: &Value,
    ) -> Result<Value, Fault> {
        let Loop { step, span, .. } = repeated;
        let given =
            self.apply(step, &[state.clone(), turn.clone()][..step.syntax.parameters.len()], *span)?;
        as_state(&given, &self.graph).filter(|next| have_one_shape(next, state)).ok_or_else(|| {
            let (name, given, wanted) = (brief(&step.syntax.name.text), shape(&given), shape(state));
            let help = "the start and every later state must be alike, as in `repeat(50, (0, 0), square)`";
            span.fault(format!("`{name}` gives {given}, but the state is {wanted}")).hint(help)
        })
    }

    /// The number that says whether the loop ends at this state, if it has a test.
    pub(super) fn test_state(&mut self, repeated: &Loop, state: &Value) -> Result<Option<Id>, Fault> {
        let Some(until) = &repeated.until else { return Ok(None) };
        let verdict = self.apply(until, std::slice::from_ref(state), repeated.span)?;
        let message =
            || format!("`{}` must give a number, not {}", brief(&until.syntax.name.text), verdict.describe());
        let number = verdict
            .number(&self.graph)
            .ok_or_else(|| repeated.span.fault(message()).help(verdict.advice()))?;
        Ok(Some(number.id))
    }
}

/// The value with each of its numbers as a plain one, if it can be a state.
fn as_state(value: &Value, graph: &Builder) -> Option<Value> {
    match value {
        Value::Colour(_) => Some(value.clone()),
        Value::Tuple(tuple) if !tuple.items().is_empty() => {
            Value::tuple(tuple.items().iter().map(|item| as_state(item, graph)).collect::<Option<_>>()?).ok()
        }
        _ => value.number(graph).map(Value::from),
    }
}

fn have_one_shape(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Tuple(first), Value::Tuple(second)) => {
            let (first, second) = (first.items(), second.items());
            first.len() == second.len() && first.iter().zip(second).all(|(a, b)| have_one_shape(a, b))
        }
        _ => first.kind() == second.kind(),
    }
}

fn shape(value: &Value) -> String {
    match value {
        Value::Tuple(tuple) if value.weight() > 1 + tuple.items().len() => {
            format!("a tuple of {} that holds {} values", tuple.items().len(), value.nodes().len())
        }
        Value::Tuple(tuple) => format!("{} of {}", value.describe(), tuple.items().len()),
        _ => value.describe().to_owned(),
    }
}
