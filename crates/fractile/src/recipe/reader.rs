//! Reading a recipe's statements from first to last.

use rustc_hash::FxHashSet;

use super::builder::Settings;
use super::checker::{Checked, Checker};
use super::files::Step;
use super::scope::{Frame, Meaning, RECIPE};
use super::syntax::{Binding, Call, Expression, Form, Name, ParamDeclaration, Statement, Use};
use super::{Liveness, Param, params, uniform};
use crate::ErrorKind;
use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::brief;
use crate::functions::{self, Value};
use crate::graph::Input;

/// The last definition so far.
pub(super) struct Output {
    pub(super) value: Value,
    pub(super) name: Option<Name>,
    pub(super) span: Span,
}

pub(super) struct Reader<'s> {
    pub(super) checker: Checker,
    settings: &'s Settings,
    /// Whether a setting that is not allowed is replaced by one that is.
    pub(super) fits_settings: bool,
    open: &'s [(usize, Liveness)],
    pub(super) params: Vec<Param>,
    param_names: FxHashSet<String>,
    states_planet: bool,
    /// Whether a definition so far depends on x, y or z.
    has_fields: bool,
    pub(super) view: Option<Value>,
    pub(super) output: Option<Output>,
}

impl<'s> Reader<'s> {
    pub(super) fn new(
        mut checked: Checked,
        steps: &[Step],
        settings: &'s Settings,
        open: &'s [(usize, Liveness)],
    ) -> Self {
        checked.scope.announced = steps
            .iter()
            .filter_map(|step| Some((step.file, defined_name(&step.statement)?.text.clone())))
            .collect();
        let checker = Checker::resume(checked);
        Self {
            checker,
            settings,
            fits_settings: false,
            open,
            params: Vec::new(),
            param_names: FxHashSet::default(),
            states_planet: false,
            has_fields: false,
            view: None,
            output: None,
        }
    }

    pub(super) fn read(&mut self, &Step { file, ref statement, used }: &Step) -> Result<(), Fault> {
        if let Some(Output { name: None, span, .. }) = self.output
            && !matches!(statement, Statement::View(_))
        {
            let help =
                "name it, as in `height = ...`; if it goes on from the line above, put brackets around both";
            return Err(span.fault("only the last expression of a recipe may go without a name").hint(help));
        }
        let frame = Frame::top(file);
        match statement {
            // `planet` is no reserved word, so a `fn` of that name comes first.
            Statement::Output(Expression { form: Form::Call(call), .. })
                if &*call.name.text == "planet"
                    && self.checker.scope.meaning(&call.name, frame, true).is_none() =>
            {
                self.planet(call, frame)?;
            }
            Statement::Binding(Binding::Definition(name, expression)) => {
                self.define(file, name, expression)?;
            }
            Statement::Binding(Binding::Function(function)) => {
                let closure = self.checker.closure(function, frame)?;
                self.checker.scope.define(file, &function.name, Meaning::Function(closure))?;
            }
            Statement::Param(declaration) => self.param(file, declaration)?,
            Statement::Use(Use { alias: Some(alias), .. }) => {
                self.checker.scope.define(file, alias, Meaning::File(used))?;
            }
            Statement::Use(Use { path, .. }) => {
                self.checker.charge(self.checker.scope.len(), path.span)?;
                self.checker.scope.import(file, used, &path.text);
            }
            // A used file may be a recipe of its own too. What it shows then is no business of this one.
            Statement::Output(_) | Statement::View(_) if file != RECIPE => {}
            Statement::Output(expression) => {
                let value = self.checker.value(expression, frame)?;
                self.output = Some(Output { value, name: None, span: expression.span });
            }
            Statement::View(call) if self.view.is_some() => {
                return Err(call.span.fault("a recipe has only one `view`"));
            }
            Statement::View(call) => {
                self.view = Some(self.checker.call(&functions::VIEW, None, call, frame)?);
            }
        }
        Ok(())
    }

    /// The first `planet` counts. So a recipe can use another planet's file at a radius of its own.
    fn planet(&mut self, call: &Call, frame: Frame<'_>) -> Result<(), Fault> {
        if frame.file == RECIPE && std::mem::replace(&mut self.states_planet, true) {
            return Err(call.span.fault("a recipe has only one `planet`"));
        }
        if self.checker.world.planet.is_some() && frame.file != RECIPE {
            return Ok(());
        }
        if self.has_fields || self.checker.world.planet.is_some() {
            let help = "it changes what x, y and z are, so move it to the top; only params, constants and `fn`s may come before it";
            return Err(call.span.fault("`planet` must come before the recipe's fields").hint(help));
        }
        self.checker.call(&functions::PLANET, None, call, frame)?;
        self.checker.scope.place = self.checker.world.planet.map(|planet| planet.place);
        Ok(())
    }

    fn define(&mut self, file: usize, name: &Name, expression: &Expression) -> Result<(), Fault> {
        let (value, meaning) = match self.checker.value(expression, Frame::top(file)) {
            Ok(value) => (value.clone(), Meaning::Value(value)),
            Err(fault) if fault.kind == ErrorKind::Input && self.settings.tolerates_missing_files => {
                self.checker.warn(fault.clone().hint("the fields that do not need this file still work"));
                (Value::Auto, Meaning::Unreadable(fault))
            }
            Err(fault) => return Err(fault),
        };
        let varies = |node| {
            [Input::X, Input::Y, Input::Z].iter().any(|&axis| self.checker.graph.graph().reads(node, axis))
        };
        self.has_fields = self.has_fields || value.nodes().into_iter().any(varies);
        self.checker.scope.define(file, name, meaning)?;
        self.checker.outline_name(&name.text, &value, false);
        if file == RECIPE {
            self.output = Some(Output { value, name: Some(name.clone()), span: expression.span });
        }
        Ok(())
    }

    fn param(&mut self, file: usize, declaration: &ParamDeclaration) -> Result<(), Fault> {
        let name = self.checker.files.param_name(file, &declaration.name.text);
        let setting = self.settings.params.iter().find(|(set, _)| *set == name).map(|(_, value)| value);
        let param =
            params::declare(&mut self.checker, declaration, Frame::top(file), setting, self.fits_settings)?;
        let graph = &self.checker.graph;
        let meaning = match (param.word(), self.open.iter().find(|(index, _)| *index == self.params.len())) {
            (Some(word), _) => Meaning::Choice(Value::text(word, graph), param.choices.clone().into()),
            (None, Some(&(index, liveness))) => Meaning::Value(uniform::open(graph, index, &param, liveness)),
            (None, None) => Meaning::Value(graph.number(param.value).into()),
        };
        self.checker.scope.define(file, &declaration.name, meaning)?;
        if !self.param_names.insert(name.clone()) {
            let help = "rename one, or give its file a name with `use \"...\" as name`";
            let message = format!("another file has a param `{}` too", brief(&name));
            return Err(declaration.name.span.fault(message).hint(help));
        }
        self.params.push(Param { name, ..param });
        Ok(())
    }
}

fn defined_name(statement: &Statement) -> Option<&Name> {
    match statement {
        Statement::Binding(binding) => Some(binding.name()),
        Statement::Param(declaration) => Some(&declaration.name),
        Statement::Use(statement) => statement.alias.as_ref(),
        Statement::View(_) | Statement::Output(_) => None,
    }
}
