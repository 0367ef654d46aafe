//! Fields that are asked for by a name, or by an expression of a recipe's names.

use std::sync::Arc;

use super::checker::{Checked, Checker};
use super::scope::{Frame, Meaning, RECIPE};
use super::syntax::Name;
use super::{check_length, parser};
use crate::data::diagnostic::{Fault, Span, Text};
use crate::data::suggest::did_you_mean_or_list;
use crate::functions::Value;
use crate::graph::Builder;
use crate::{Diagnostic, Error, Field, FieldSet, Recipe, limits};

impl Recipe {
    /// The definition of this name, or any expression of the recipe's names, such as `countries.id`.
    ///
    /// Making a field compiles it, so keep it for as long as it is sampled.
    ///
    /// # Errors
    /// If the name is unknown, the expression has a mistake, or it is nothing that can be sampled.
    pub fn field(&self, expression: &str) -> Result<Field, Error> {
        if self.is_bare_output(expression) {
            return self.output();
        }
        let mut checker = self.checker();
        let (value, warnings) = self.check_expression(&mut checker, expression)?;
        let Checked { graph, world, .. } = checker.finish();
        Ok(self.placed(Field::new(expression.trim(), &value, graph)?.with_warnings(warnings), &world.earth))
    }

    /// The [fields](Self::field) of these names or expressions, compiled together to be sampled in one pass.
    ///
    /// # Errors
    /// As [`field`](Self::field), or if there are none or more than [`limits::SET_FIELDS`].
    pub fn field_set(&self, expressions: &[&str]) -> Result<FieldSet, Error> {
        if expressions.is_empty() {
            return Err(Error::Invalid("a set of fields needs at least one".to_owned()));
        }
        if expressions.len() > limits::SET_FIELDS {
            return Err(Error::Invalid(format!(
                "that is past the limit of {} fields in a set",
                limits::SET_FIELDS
            )));
        }
        let mut checker = self.checker();
        let mut values = Vec::new();
        for expression in expressions {
            values.push(self.check_expression(&mut checker, expression)?);
        }
        let Checked { graph, world, .. } = checker.finish();
        // Some channels are only made when they are asked for. Making them all first gives every field one graph.
        let builder = Builder::new(graph);
        values.iter().for_each(|(value, _)| drop(value.channels(&builder)));
        let graph = builder.finish();
        let mut fields = Vec::new();
        for (expression, (value, warnings)) in expressions.iter().zip(values) {
            let field = Field::new(expression.trim(), &value, graph.clone())?;
            fields.push(self.placed(field.with_warnings(warnings), &world.earth));
        }
        Ok(FieldSet::new(fields))
    }

    /// A checker that knows the recipe's names, and the one that a bare output was given.
    fn checker(&self) -> Checker {
        let mut checker = Checker::resume(Checked::clone(&self.checked));
        if self.output_is_bare {
            let name = Name { text: self.output_name.clone(), span: Span::default() };
            // No definition has that name, so this cannot fail.
            let _ = checker.scope.define(RECIPE, &name, Meaning::Value(self.output.clone()));
        }
        checker
    }

    fn is_bare_output(&self, expression: &str) -> bool {
        self.output_is_bare && expression == &*self.output_name
    }

    /// The value of an expression, and the warnings about it.
    fn check_expression(
        &self,
        checker: &mut Checker,
        expression: &str,
    ) -> Result<(Value, Arc<[Diagnostic]>), Error> {
        check_length(expression)?;
        // Past the recipe's own spans, so that a fault in one of its functions can be told apart.
        let (text, used) =
            (Text::new("field", expression.into(), self.checked.files.end()), self.checked.files.used());
        let locate = |mut fault: Fault| {
            let names: Vec<&str> = self.fields().map(|(name, _)| name).collect();
            fault.help = fault.help.take().or_else(|| did_you_mean_or_list("", &names, "the recipe defines"));
            Error::from(fault.locate(&text, used))
        };
        let value = parser::expression(&text).and_then(|parsed| checker.value(&parsed, Frame::top(RECIPE)));
        let warnings = checker.warnings.drain(..).map(|warning| warning.locate_warning(&text, used));
        let warnings = warnings.collect();
        Ok((self.on_map(&checker.graph, value.map_err(locate)?), warnings))
    }
}
