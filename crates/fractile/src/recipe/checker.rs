//! Turns expressions into values of a graph, finding every mistake on the way.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arguments::{Slot, assign};
use super::files::Files;
use super::habits;
use super::outlining::Templates;
use super::scope::{Callee, Frame, Meaning, RECIPE, Scope};
use super::syntax::{self, Expression, Form, Member};
use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::{brief, did_you_mean_or_list};
use crate::functions::{self, Function, Parameter, Problem, Value, World};
use crate::graph::{Builder, Graph};
use crate::{ErrorKind, limits};

/// All that checking has found out. A finished recipe keeps it, to check expressions given later.
#[derive(Clone, Debug)]
pub(super) struct Checked {
    pub(super) graph: Graph,
    pub(super) scope: Scope,
    pub(super) world: World,
    pub(super) files: Arc<Files>,
    calls: Calls,
}

/// The result of each call of a built-in, so that two equal calls are one field.
type Calls = FxHashMap<(&'static str, Option<Value>, Vec<Option<Value>>), Value>;

impl Checked {
    pub(super) fn new(world: World, files: Arc<Files>) -> Self {
        Self { graph: Graph::new(), scope: Scope::default(), world, files, calls: Calls::default() }
    }
}

pub(super) struct Checker {
    pub(super) graph: Builder,
    pub(super) scope: Scope,
    pub(super) world: World,
    pub(super) files: Arc<Files>,
    calls: Calls,
    pub(super) templates: Templates,
    depth: usize,
    /// What calls have warned of since checking was resumed.
    pub(super) warnings: Vec<Fault>,
}

impl Checker {
    pub(super) fn resume(Checked { graph, scope, world, files, calls }: Checked) -> Self {
        let (graph, templates) = (Builder::new(graph), Templates::default());
        Self { graph, scope, world, files, calls, templates, depth: 0, warnings: Vec::new() }
    }

    pub(super) fn finish(self) -> Checked {
        let Self { graph, scope, world, files, calls, .. } = self;
        Checked { graph: graph.finish(), scope, world, files, calls }
    }

    pub(super) fn value(&mut self, expression: &Expression, frame: Frame<'_>) -> Result<Value, Fault> {
        if self.depth == limits::INLINED_NESTING {
            let message =
                format!("with every `fn` written out, this is nested more than {} deep", self.depth);
            return Err(expression.span.fault(message).of_kind(ErrorKind::Limit));
        }
        self.depth += 1;
        let value = self.value_of_form(expression, frame);
        self.depth -= 1;
        self.charge(1 + frame.locals.len() / 8, expression.span)?;
        value
    }

    pub(super) fn charge(&self, work: usize, span: Span) -> Result<(), Fault> {
        self.graph.edit(|graph| graph.charge(work));
        if self.graph.graph().is_exhausted() {
            let message = format!(
                "the recipe is too large here: the limit is {} operations, or about {} generators",
                limits::OPERATIONS,
                limits::GENERATORS
            );
            let help = "each `.at`, each call of a `fn` and each turn of a `repeat` copies what it refers to, so nesting them multiplies";
            return Err(span.fault(message).of_kind(ErrorKind::Limit).hint(help));
        }
        Ok(())
    }

    fn value_of_form(&mut self, expression: &Expression, frame: Frame<'_>) -> Result<Value, Fault> {
        let span = expression.span;
        match &expression.form {
            Form::Number(number) => Ok(self.graph.number(*number).into()),
            Form::LongWhole(whole) => Ok(Value::LongWhole(*whole)),
            Form::Text(text) => self.charge(text.len() / 64, span).map(|()| Value::text(text, &self.graph)),
            Form::Name(name) => self.scope.value(name, frame, &self.graph),
            Form::Tuple(items) => self.tuple(items.iter(), frame, span),
            Form::Call(call) => match self.scope.callee(&call.name, frame)? {
                Callee::Own(closure) => self.inline(&closure, call, frame),
                Callee::BuiltIn(function) => self.call(function, None, call, frame),
            },
            Form::Prefix(operator, operand) => {
                let operand = self.value(operand, frame)?;
                functions::prefix(&self.graph, operator, &operand).map_err(|problem| fault(problem, span))
            }
            Form::Chain(first, rest) => {
                if let [("==" | "!=", second)] = &rest[..] {
                    self.check_compared_word(first, second, frame);
                    self.check_compared_word(second, first, frame);
                }
                let mut left = self.value(first, frame)?;
                for (operator, operand) in rest {
                    let right = self.value(operand, frame)?;
                    let joined = functions::infix(&self.graph, operator, &left, &right);
                    left = joined.map_err(|problem| fault(problem, first.span.to(operand.span)))?;
                }
                Ok(left)
            }
            Form::Members(base, members) => {
                let (base, members) = match self.through_aliases(base, members, frame)? {
                    Some((meaning, [first, rest @ ..])) if first.has_brackets => {
                        (self.inline(&*meaning.function(&first.call.name)?, &first.call, frame)?, rest)
                    }
                    Some((meaning, [first, rest @ ..])) => (meaning.value(&first.call.name)?, rest),
                    _ => (self.value(base, frame)?, &members[..]),
                };
                members.iter().try_fold(base, |value, member| self.member(&value, member, frame))
            }
            Form::Block(bindings, value) => self.block(bindings, value, frame),
        }
    }

    /// If `base` is the name of a used file, the meaning of what is taken from it, and the members from that one on.
    pub(super) fn through_aliases<'m>(
        &self,
        base: &Expression,
        mut members: &'m [Member],
        frame: Frame<'_>,
    ) -> Result<Option<(Meaning, &'m [Member])>, Fault> {
        let Form::Name(alias) = &base.form else { return Ok(None) };
        let Some(&Meaning::File(mut file)) = self.scope.meaning(alias, frame, false) else { return Ok(None) };
        let mut alias = alias;
        loop {
            let name = &members[0].call.name;
            match self.scope.offered(alias, file, name)? {
                &Meaning::File(inner) if members.len() > 1 => {
                    (alias, file, members) = (name, inner, &members[1..]);
                }
                meaning => return Ok(Some((meaning.clone(), members))),
            }
        }
    }

    /// Warns if `choice` names a choice, and `word` is none of its words.
    fn check_compared_word(&mut self, choice: &Expression, word: &Expression, frame: Frame<'_>) {
        let (Form::Name(name), Form::Text(text)) = (&choice.form, &word.form) else { return };
        let Some(Meaning::Choice(_, words)) = self.scope.meaning(name, frame, false).cloned() else { return };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if !words.contains(&&**text) {
            let warning = word.span.fault(format!("`{}` is never \"{}\"", brief(&name.text), brief(text)));
            self.warn(warning.help(did_you_mean_or_list(text, &words, "its words are")));
        }
    }

    fn tuple<'e>(
        &mut self,
        items: impl Iterator<Item = &'e Expression>,
        frame: Frame<'_>,
        span: Span,
    ) -> Result<Value, Fault> {
        let items = items.map(|item| self.value(item, frame)).collect::<Result<_, _>>()?;
        Value::tuple(items).map_err(|problem| fault(problem, span))
    }

    fn member(&mut self, receiver: &Value, member: &Member, frame: Frame<'_>) -> Result<Value, Fault> {
        let (name, span) = (&*member.call.name.text, member.call.name.span);
        let Some(function) = functions::members_of(receiver).find(|function| &function.name()[1..] == name)
        else {
            if let Some(picked) = functions::swizzle(receiver, name).filter(|_| !member.has_brackets) {
                return picked.map_err(|problem| fault(problem, span));
            }
            let known: Vec<_> =
                functions::members_of(receiver).map(|function| &function.name()[1..]).collect();
            let message = format!("there is no `.{}` on {}", brief(name), receiver.describe());
            return Err(span
                .fault(message)
                .of_kind(ErrorKind::UnknownName)
                .help(did_you_mean_or_list(name, &known, "it has")));
        };
        if !member.has_brackets && !function.parameters().is_empty() {
            return Err(span
                .fault(format!("`.{name}` needs arguments"))
                .help(format!("write `{}`", function.signature())));
        }
        self.call(function, Some(receiver), &member.call, frame)
    }

    pub(super) fn call(
        &mut self,
        function: &'static Function,
        receiver: Option<&Value>,
        call: &syntax::Call,
        frame: Frame<'_>,
    ) -> Result<Value, Fault> {
        let parameters = function.parameters();
        let slot = |parameter: &Parameter| Slot {
            name: parameter.name(),
            by_position: !parameter.is_named_only(),
            repeats: parameter.repeats(),
            required: parameter.is_required(),
        };
        let assigned = assign(call, &parameters.iter().map(slot).collect::<Vec<_>>()).map_err(|fault| {
            match habits::for_call(function.name(), call.arguments.len()) {
                Some(advice) => fault.hint(advice),
                None if fault.help.is_some() => fault,
                None => fault.help(format!("write `{}`", function.signature())),
            }
        })?;
        if function.takes_functions() {
            return self.repeat(parameters, &assigned, call.span, frame);
        }
        let mut arguments = Vec::new();
        for (parameter, given) in parameters.iter().zip(&assigned) {
            arguments.push(self.argument(parameter, given, frame)?);
        }
        self.build(function, receiver, arguments, &assigned, call.span)
    }

    /// It is not inlined, so that its locals are not on the stack while arguments are checked.
    #[inline(never)]
    fn build(
        &mut self,
        function: &'static Function,
        receiver: Option<&Value>,
        arguments: Vec<Option<Value>>,
        assigned: &[Vec<&Expression>],
        span: Span,
    ) -> Result<Value, Fault> {
        let parameters = function.parameters();
        self.charge(arguments.iter().flatten().map(Value::weight).sum(), span)?;

        let key = (function.name(), receiver.cloned(), arguments);
        if let Some(known) = self.calls.get(&key) {
            return Ok(known.clone());
        }
        // Making a generator hashes a key for each of its layers, which dwarfs any other step.
        let is_generator = parameters.iter().any(|parameter| parameter.name() == "seed");
        self.charge(if is_generator { limits::CHECKING_WORK / limits::GENERATORS } else { 0 }, span)?;
        let at_its_argument = |problem: Problem| {
            let blamed = parameters
                .iter()
                .zip(assigned)
                .find(|(parameter, _)| Some(parameter.name()) == problem.argument);
            let span = blamed.and_then(|(_, given)| given.first()).map_or(span, |given| given.span);
            fault(problem, span)
        };
        let value = function.build(&self.graph, &mut self.world, receiver, &key.2).map_err(at_its_argument);
        for warning in std::mem::take(&mut self.world.warnings) {
            self.warn(at_its_argument(warning));
        }
        self.charge(0, span)?;
        let value = value?;
        self.outline_built_in(function, assigned, &key.2, &value);
        self.calls.insert(key, value.clone());
        Ok(value)
    }

    /// A call in the body of a `fn` is built each time that `fn` is called, and its warning is kept only once.
    pub(super) fn warn(&mut self, warning: Fault) {
        let is_known = |known: &Fault| known.span == warning.span && known.message == warning.message;
        if self.warnings.len() < limits::WARNINGS && !self.warnings.iter().any(is_known) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn argument(
        &mut self,
        parameter: &Parameter,
        given: &[&Expression],
        frame: Frame<'_>,
    ) -> Result<Option<Value>, Fault> {
        let mut values = Vec::new();
        for expression in given {
            let value = self.value(expression, frame).map_err(|fault| match &expression.form {
                Form::Name(name) if parameter.choices().contains(&&*name.text) => {
                    fault.help(format!("write it in quotes: \"{}\"", name.text))
                }
                _ => fault,
            })?;
            // A path that a `fn` was handed was written by its caller.
            let is_handed =
                matches!(&expression.form, Form::Name(name) if frame.local(name, false).is_some());
            let is_path = parameter.names_files() && frame.file != RECIPE && !is_handed;
            let value = if is_path { self.beside_file(frame.file, value) } else { value };
            values.push(
                parameter.admit(value, &self.graph).map_err(|problem| fault(problem, expression.span))?,
            );
        }
        match given.last() {
            None if parameter.name() == "dims" && self.world.planet.is_some() => {
                Ok(Some(self.graph.number(3.0).into()))
            }
            None => Ok(parameter.default_value(&self.graph)),
            Some(last) if parameter.repeats() => {
                Value::tuple(values).map(Some).map_err(|problem| fault(problem, last.span))
            }
            Some(_) => Ok(values.pop()),
        }
    }

    /// Paths that were written in a used file, as paths from the recipe's folder.
    fn beside_file(&self, file: usize, paths: Value) -> Value {
        match &paths {
            Value::Text(path) => Value::Text(self.files.resolve(file, path).into()),
            Value::Tuple(tuple) => {
                let items = tuple.items().iter().map(|path| self.beside_file(file, path.clone()));
                Value::tuple(items.collect()).unwrap_or(paths)
            }
            _ => paths,
        }
    }
}

pub(super) fn fault(problem: Problem, span: Span) -> Fault {
    span.fault(problem.message).of_kind(problem.kind).help(problem.help)
}
