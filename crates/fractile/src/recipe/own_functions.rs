//! A recipe's own `fn`s and blocks. Each is written out wherever it is used.

use std::sync::Arc;

use super::arguments::{Slot, assign};
use super::checker::Checker;
use super::scope::{Callee, Closure, Frame, Local, Meaning, already_defined};
use super::syntax::{self, Binding, Expression, Form};
use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::brief;
use crate::functions::Value;
use crate::{ErrorKind, limits};

impl Checker {
    pub(super) fn inline(
        &mut self,
        closure: &Closure,
        call: &syntax::Call,
        frame: Frame<'_>,
    ) -> Result<Value, Fault> {
        let slot = |name| Slot { name, by_position: true, repeats: false, required: true };
        let slots: Vec<_> = closure.syntax.parameters.iter().map(|name| slot(&*name.text)).collect();
        let arguments: Vec<_> = assign(call, &slots)?
            .iter()
            .map(|given| self.value(given[0], frame))
            .collect::<Result<_, _>>()?;
        self.apply(closure, &arguments, call.span)
    }

    /// The value of a `fn` for these arguments. `span` is the call's.
    pub(super) fn apply(
        &mut self,
        closure: &Closure,
        arguments: &[Value],
        span: Span,
    ) -> Result<Value, Fault> {
        let earlier_warnings = self.warnings.len();
        let value = self.body(closure, arguments);
        self.warnings[earlier_warnings..].iter_mut().for_each(|warning| warning.called_at = Some(span));
        let value = value.map_err(|fault| fault.in_call(span))?;
        self.outline_own(closure, arguments, &value);
        Ok(value)
    }

    pub(super) fn body(&mut self, closure: &Closure, arguments: &[Value]) -> Result<Value, Fault> {
        self.value(&closure.syntax.body, closure.frame(&closure.locals_with(arguments)))
    }

    pub(super) fn block(
        &mut self,
        bindings: &[Binding],
        value: &Expression,
        frame: Frame<'_>,
    ) -> Result<Value, Fault> {
        let locals = self.block_locals(bindings, frame, |checker, name, expression, frame| {
            let value = checker.value(expression, frame)?;
            checker.outline_name(name, &value, true);
            Ok(value)
        })?;
        self.value(value, frame.with_locals(&locals))
    }

    /// The locals that a block's value sees. `define` gives the value of each of its definitions.
    fn block_locals(
        &mut self,
        bindings: &[Binding],
        frame: Frame<'_>,
        define: fn(&mut Self, &str, &Expression, Frame<'_>) -> Result<Value, Fault>,
    ) -> Result<Vec<Local>, Fault> {
        let mut locals = frame.locals.to_vec();
        for binding in bindings {
            let name = binding.name();
            if locals[frame.locals.len()..].iter().any(|(earlier, _)| *earlier == name.text) {
                return Err(already_defined(name));
            }
            if locals.len() >= limits::LOCAL_NAMES {
                let message = format!("a block can see at most {} local names", limits::LOCAL_NAMES);
                return Err(name.span.fault(message).of_kind(ErrorKind::Limit));
            }
            self.charge(locals.len(), name.span)?;
            let frame = frame.with_locals(&locals);
            let meaning = match binding {
                Binding::Definition(name, expression) => {
                    Meaning::Value(define(self, &name.text, expression, frame)?)
                }
                Binding::Function(function) => Meaning::Function(self.closure(function, frame)?),
            };
            locals.push((name.text.clone(), meaning));
        }
        Ok(locals)
    }

    /// A `fn` that is defined where `frame` is. Only its names are checked, since the kinds of its values are not known
    /// until it is called.
    pub(super) fn closure(
        &mut self,
        function: &Arc<syntax::Function>,
        frame: Frame<'_>,
    ) -> Result<Arc<Closure>, Fault> {
        let parameters = &function.parameters[..];
        if let Some(extra) = parameters.get(limits::FN_PARAMETERS) {
            let message = format!("a `fn` has at most {} parameters", limits::FN_PARAMETERS);
            return Err(extra.span.fault(message).of_kind(ErrorKind::Limit));
        }
        for (index, name) in parameters.iter().enumerate() {
            if parameters[..index].iter().any(|earlier| earlier.text == name.text) {
                return Err(name.span.fault(format!("`{}` is already a parameter", brief(&name.text))));
            }
        }
        let closure = self.scope.close(function, frame);
        self.check_names(
            &function.body,
            closure.frame(&closure.locals_with(&vec![Value::Auto; parameters.len()])),
        )?;
        Ok(closure)
    }

    fn check_names(&mut self, expression: &Expression, frame: Frame<'_>) -> Result<(), Fault> {
        let mut pending = vec![expression];
        while let Some(expression) = pending.pop() {
            // The body of a `fn` in a block is checked again each time that the block is written out.
            self.charge(1, expression.span)?;
            let mut parts = expression.parts();
            match &expression.form {
                Form::Name(name) => match self.scope.value(name, frame, &self.graph) {
                    // A file is missed only when the `fn` is called.
                    Err(fault) if fault.kind != ErrorKind::Input => return Err(fault),
                    _ => {}
                },
                Form::Call(call) => match self.scope.callee(&call.name, frame)? {
                    Callee::BuiltIn(function) if function.takes_functions() => {
                        parts.retain(|argument| self.named_function(argument, frame).is_err());
                    }
                    _ => {}
                },
                Form::Members(base, members) if self.through_aliases(base, members, frame)?.is_some() => {
                    parts.remove(0);
                }
                Form::Block(bindings, value) => {
                    let locals = self.block_locals(bindings, frame, |checker, _, expression, frame| {
                        checker.check_names(expression, frame).map(|()| Value::Auto)
                    })?;
                    self.check_names(value, frame.with_locals(&locals))?;
                }
                _ => {}
            }
            pending.extend(parts.into_iter().rev());
        }
        Ok(())
    }

    /// The `fn` that an argument names.
    pub(super) fn named_function(
        &self,
        argument: &Expression,
        frame: Frame<'_>,
    ) -> Result<Arc<Closure>, Fault> {
        let refusal = || {
            let help =
                "define one above, as in `fn next(z) = cmul(z, z) + (x, y)`, and write only its name here";
            argument.span.fault("this must be the name of a `fn`").hint(help)
        };
        match &argument.form {
            Form::Name(name) => match self.scope.callee(name, frame) {
                Ok(Callee::Own(closure)) => Ok(closure),
                Err(fault) if fault.kind == ErrorKind::UnknownName => Err(fault),
                _ => Err(refusal()),
            },
            Form::Members(base, members) => match self.through_aliases(base, members, frame)? {
                Some((meaning, [last])) if !last.has_brackets => meaning.function(&last.call.name),
                _ => Err(refusal()),
            },
            _ => Err(refusal()),
        }
    }
}
