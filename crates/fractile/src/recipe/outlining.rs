//! Keeping the [outline](crate::graph::outline) of a recipe, which its shader is written from.
//!
//! An outline is a record of the recipe's names, functions and loops. It has nothing to do with the recipe function `outline`.
//!
//! All of this does nothing unless the graph has an outline. None of it can fail: a call that cannot be made a
//! function of the shader is simply written out there, as it is for the CPU.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::repeat::Loop;
use super::scope::Closure;
use super::syntax::Expression;
use crate::functions::{Function, Value};
use crate::graph::outline::{Note, Part, Repetition};
use crate::graph::{Graph, Id};

/// The most numbers and vectors that a shader passes in place of one tuple.
const MOST_PARTS: usize = 8;

/// The templates of each function, which is known by its address.
pub(super) type Templates = FxHashMap<usize, Vec<Arc<Template>>>;

/// A function that has been checked with placeholders for some of its arguments.
pub(super) struct Template {
    /// An argument that must be a constant, or that is read as a whole field, stays as it was given.
    arguments: Vec<Option<Value>>,
    placeholders: Vec<Id>,
    result: Value,
    routine: usize,
}

/// Checks a function again, with other arguments.
type Rebuild<'r> = &'r dyn Fn(&mut Checker, &[Option<Value>]) -> Option<Value>;

/// One call that may become a call in the shader.
struct CallSite<'s> {
    /// The function's address.
    key: usize,
    name: &'s str,
    parameters: Vec<&'s str>,
    arguments: &'s [Option<Value>],
    /// Whether each argument was given. A default is better written into the function.
    are_given: Vec<bool>,
    result: &'s Value,
    /// Whether the constants that it is made for are part of its name, as in `hills_400_300`.
    names_constants: bool,
    rebuild: Rebuild<'s>,
}

impl Checker {
    pub(super) fn is_outlining(&self) -> bool {
        self.graph.graph().outline().is_some()
    }

    pub(super) fn outline_name(&mut self, name: &str, value: &Value, is_local: bool) {
        if !self.is_outlining() {
            return;
        }
        let generator = value.generator_call(&self.graph);
        self.graph.edit(|graph| match generator {
            Some(call) => graph.note_name(Part { name: name.to_owned(), nodes: vec![call] }, is_local),
            None => parts(graph, name, value, true)
                .into_iter()
                .flatten()
                .for_each(|part| graph.note_name(part, is_local)),
        });
    }

    /// The node that runs the generator whose output this value is.
    fn generator_call(&self, value: &Value) -> Option<Id> {
        let Value::Number(output) = *value else { return value.generator_call(&self.graph) };
        let graph = self.graph.graph();
        graph.sampled(output).map(|_| graph.node(output).inputs[0])
    }

    pub(super) fn outline_own(&mut self, closure: &Closure, arguments: &[Value], result: &Value) {
        if !self.is_outlining() {
            return;
        }
        let syntax = &closure.syntax;
        self.outline_call(&CallSite {
            key: Arc::as_ptr(syntax).addr(),
            name: &syntax.name.text,
            parameters: syntax.parameters.iter().map(|name| &*name.text).collect(),
            arguments: &arguments.iter().cloned().map(Some).collect::<Vec<_>>(),
            are_given: vec![true; arguments.len()],
            result,
            names_constants: true,
            rebuild: &|checker, arguments| {
                checker.body(closure, &arguments.iter().flatten().cloned().collect::<Vec<_>>()).ok()
            },
        });
    }

    /// `assigned` holds what the call gave for each parameter.
    pub(super) fn outline_built_in(
        &mut self,
        function: &'static Function,
        assigned: &[Vec<&Expression>],
        arguments: &[Option<Value>],
        result: &Value,
    ) {
        if !self.is_outlining() {
            return;
        }
        if function.is_shader_function() {
            return self.outline_call(&CallSite {
                key: std::ptr::from_ref(function).addr(),
                name: function.name(),
                parameters: function.parameters().iter().map(|parameter| parameter.name()).collect(),
                arguments,
                are_given: assigned.iter().map(|given| !given.is_empty()).collect(),
                result,
                names_constants: false,
                rebuild: &|checker, arguments| {
                    for (parameter, argument) in function.parameters().iter().zip(arguments) {
                        argument
                            .clone()
                            .map(|argument| parameter.admit(argument, &checker.graph))
                            .transpose()
                            .ok()?;
                    }
                    function.build(&checker.graph, &mut checker.world, None, arguments).ok()
                },
            });
        }
        if let Some(call) = self.generator_call(result).filter(|_| !function.is_member()) {
            let given = function
                .parameters()
                .iter()
                .zip(arguments)
                .zip(assigned)
                .filter(|(_, given)| !given.is_empty());
            let setting =
                |name: &str, value: &Option<Value>| Some(format!("{name}: {}", self.spelt(value.as_ref()?)?));
            let settings: Vec<String> =
                given.filter_map(|((parameter, value), _)| setting(parameter.name(), value)).collect();
            let op = self.graph.graph().node(call).op.clone();
            let remark = format!("{}({})", function.name(), settings.join(", "));
            self.graph.edit(|graph| graph.note_remark(op, remark));
        }
    }

    /// A constant as a recipe would write it.
    fn spelt(&self, value: &Value) -> Option<String> {
        match value {
            Value::Text(text) => Some(format!("\"{text}\"")),
            Value::Auto => Some("auto".to_owned()),
            Value::LongWhole(whole) => Some(whole.to_string()),
            Value::Tuple(tuple) => {
                let items: Option<Vec<String>> = tuple.items().iter().map(|item| self.spelt(item)).collect();
                Some(format!("({})", items?.join(", ")))
            }
            _ => Some(
                format!("{:?}", value.number(&self.graph)?.constant()?).trim_end_matches(".0").to_owned(),
            ),
        }
    }

    fn outline_call(&mut self, call_site: &CallSite<'_>) {
        let is_constant = |id: &Id| self.graph.graph().constant(*id).is_some();
        if parts(&self.graph.graph(), "", call_site.result, true).is_none()
            || call_site.result.nodes().iter().all(is_constant)
        {
            return;
        }
        let known = self.templates.get(&call_site.key).cloned().unwrap_or_default();
        self.graph.edit(|graph| graph.charge(known.len()));
        if known.iter().any(|template| self.note_if_instance(template, call_site)) {
            return;
        }
        // As many arguments as possible become parameters. If not all can, each is tried alone.
        let candidates: Vec<usize> = (0..call_site.arguments.len())
            .filter(|&index| call_site.are_given[index] && self.can_be_parameter(&call_site.arguments[index]))
            .collect();
        let generalised = self.template_with(call_site, &candidates).or_else(|| {
            let works_alone =
                |index: &usize| candidates.len() > 1 && self.template_with(call_site, &[*index]).is_some();
            let working: Vec<usize> = candidates.iter().copied().filter(works_alone).collect();
            self.template_with(call_site, &working).or_else(|| self.template_with(call_site, &[]))
        });
        let Some((mut template, parameters)) = generalised else { return };
        let Some(results) = parts(&self.graph.graph(), "item", &template.result, true) else { return };
        let name = self.routine_name(call_site, &template);
        // Noise has a function of its own anyway, which can as well bear this name.
        if let (&Value::Number(output), []) = (&template.result, &parameters[..])
            && self.graph.graph_mut().name_generator(output, name.clone())
        {
            return;
        }
        template.routine = self.graph.edit(|graph| graph.add_routine(name, parameters, results, None));
        self.note_if_instance(&template, call_site);
        self.templates.entry(call_site.key).or_default().push(template.into());
    }

    /// A table of constants, such as the points of a `curve`, is better written into its function.
    fn can_be_parameter(&self, argument: &Option<Value>) -> bool {
        let graph = self.graph.graph();
        let parts =
            argument.as_ref().and_then(|argument| parts(&graph, "", argument, true)).unwrap_or_default();
        let varies = |part: &Part| part.nodes.iter().any(|&id| graph.constant(id).is_none());
        parts.len() == 1 || parts.iter().any(varies)
    }

    /// The template in which the arguments at these `indices` are placeholders, and those as parameters. It is `None`
    /// unless the call is an instance of it. Its routine is yet to be added.
    fn template_with(
        &mut self,
        call_site: &CallSite<'_>,
        indices: &[usize],
    ) -> Option<(Template, Vec<Part>)> {
        let (mut arguments, mut parameters) = (call_site.arguments.to_vec(), Vec::new());
        for &index in indices {
            let (generalised, parts) = self.graph.edit(|graph| {
                as_parameters(graph, call_site.parameters[index], arguments[index].as_ref()?, true)
            })?;
            arguments[index] = Some(generalised);
            parameters.extend(parts);
        }
        let result = if indices.is_empty() {
            call_site.result.clone()
        } else {
            (call_site.rebuild)(self, &arguments)?
        };
        let placeholders = parameters.iter().flat_map(|part| part.nodes.iter().copied()).collect();
        let template = Template { arguments, placeholders, result, routine: 0 };
        self.bind(&template, call_site).map(|_| (template, parameters))
    }

    /// The node that each placeholder stands for, if the call is an instance of the template.
    fn bind(&mut self, template: &Template, call_site: &CallSite<'_>) -> Option<FxHashMap<Id, Id>> {
        let mut bindings = FxHashMap::default();
        for (formal, actual) in
            template.arguments.iter().zip(call_site.arguments).filter(|(formal, actual)| formal != actual)
        {
            let (formal, actual) = (formal.as_ref()?.nodes(), actual.as_ref()?.nodes());
            let is_bindable =
                |(formal, actual): (&Id, &Id)| formal == actual || template.placeholders.contains(formal);
            (!formal.is_empty()
                && formal.len() == actual.len()
                && formal.iter().zip(&actual).all(is_bindable))
            .then_some(())?;
            bindings.extend(formal.into_iter().zip(actual).filter(|(formal, actual)| formal != actual));
        }
        let (body, actual) = (template.result.nodes(), call_site.result.nodes());
        self.graph.edit(|graph| graph.is_instance(&body, &bindings, &actual)).then_some(bindings)
    }

    fn note_if_instance(&mut self, template: &Template, call_site: &CallSite<'_>) -> bool {
        let Some(bindings) = self.bind(template, call_site) else { return false };
        self.graph.edit(|graph| {
            graph.note_instance(
                template.routine,
                &bindings,
                &results_of(graph, template.routine, &template.result, call_site.result),
            );
        });
        true
    }

    /// The function's name, and after it those of the arguments that are written into it.
    fn routine_name(&self, call_site: &CallSite<'_>, template: &Template) -> String {
        let graph = self.graph.graph();
        let word = |argument: &Value| match (graph.outline(), &argument.nodes()[..]) {
            (Some(outline), &[id]) if graph.constant(id).is_none() => match outline.note(id, usize::MAX)? {
                Note::Named(index) => Some(outline.definitions[index].part.name.clone()),
                Note::Result { .. } => None,
            },
            _ => None,
        };
        let is_fixed =
            |argument: &&Value| !argument.nodes().iter().any(|id| template.placeholders.contains(id));
        let fixed: Vec<&Value> = template.arguments.iter().flatten().filter(is_fixed).collect();
        let named: Vec<Option<String>> = fixed.iter().map(|argument| word(argument)).collect();
        drop(graph);
        let words = fixed.iter().zip(named).filter_map(|(argument, name)| {
            name.or_else(|| self.spelt(argument).filter(|_| call_site.names_constants))
        });
        [call_site.name.to_owned()].into_iter().chain(words).collect::<Vec<_>>().join("_")
    }

    /// Makes a `repeat` a loop, if every turn and every test is an instance of one template.
    pub(super) fn outline_loop(&mut self, repeated: &Loop, last: &Value) -> Option<()> {
        (self.is_outlining() && repeated.count > 1).then_some(())?;
        let name = &repeated.step.syntax.parameters[0].text;
        let (state, parameters) =
            self.graph.edit(|graph| as_parameters(graph, name, &repeated.start, false))?;
        let turn = self.graph.edit(|graph| graph.placeholder("turn"));
        let next = self.next_state(repeated, &state, &Value::Number(turn)).ok()?;
        let stop = self.test_state(repeated, &state).ok()?;

        let graph = self.graph.graph_mut();
        let bound =
            |actual: &Value| state.nodes().into_iter().zip(actual.nodes()).collect::<FxHashMap<Id, Id>>();
        for (number, before, after) in &repeated.turns {
            let mut bindings = bound(before);
            bindings.insert(turn, number.nodes()[0]);
            graph.is_instance(&next.nodes(), &bindings, &after.nodes()).then_some(())?;
        }
        for (tested, verdict) in &repeated.tests {
            graph.is_instance(&[stop?], &bound(tested), &[*verdict]).then_some(())?;
        }
        let results = parts(graph, "item", &next, false)?;
        let name = format!("repeat_{}", repeated.step.syntax.name.text);
        let routine = graph.add_routine(
            name,
            parameters,
            results,
            Some(Repetition { count: repeated.count, turn, stop }),
        );
        let ends: Vec<Vec<Id>> = parts(graph, "", last, false)?.into_iter().map(|part| part.nodes).collect();
        graph.note_instance(routine, &bound(&repeated.start), &ends);
        Some(())
    }
}

/// A value as the numbers and vectors that a shader holds it in, if it can. With `drops_alpha`, a colour whose alpha
/// is a constant has only three channels.
fn parts(graph: &Graph, name: &str, value: &Value, drops_alpha: bool) -> Option<Vec<Part>> {
    let one = |nodes: &[Id]| Some(vec![Part { name: name.to_owned(), nodes: nodes.to_vec() }]);
    let is_number = |item: &Value| matches!(item, Value::Number(_) | Value::RegionId(_));
    match value {
        Value::Number(id) | Value::RegionId(id) => one(&[*id]),
        Value::Colour(channels) if drops_alpha && graph.constant(channels[3]).is_some() => {
            one(&channels[..3])
        }
        Value::Colour(channels) => one(channels),
        Value::Tuple(tuple)
            if (1..=4).contains(&tuple.items().len()) && tuple.items().iter().all(is_number) =>
        {
            one(&value.nodes())
        }
        Value::Tuple(tuple) => {
            let mut all = Vec::new();
            for (index, item) in tuple.items().iter().enumerate() {
                all.extend(parts(graph, &format!("{name}_{index}"), item, drops_alpha)?);
            }
            (1..=MOST_PARTS).contains(&all.len()).then_some(all)
        }
        _ => None,
    }
}

/// A value of the same shape that is made of new placeholders, and its parts.
fn as_parameters(
    graph: &mut Graph,
    name: &str,
    value: &Value,
    drops_alpha: bool,
) -> Option<(Value, Vec<Part>)> {
    parts(graph, name, value, drops_alpha)?;
    let generalised = with_placeholders(graph, name, value, drops_alpha)?;
    let parts = parts(graph, name, &generalised, drops_alpha)?;
    Some((generalised, parts))
}

fn with_placeholders(
    graph: &mut Graph,
    name: &str,
    value: &Value,
    keeps_constant_alpha: bool,
) -> Option<Value> {
    Some(match value {
        &Value::Colour([.., alpha]) if keeps_constant_alpha && graph.constant(alpha).is_some() => {
            Value::Colour([graph.placeholder(name), graph.placeholder(name), graph.placeholder(name), alpha])
        }
        Value::Tuple(tuple) => {
            let items =
                tuple.items().iter().map(|item| with_placeholders(graph, name, item, keeps_constant_alpha));
            Value::tuple(items.collect::<Option<_>>()?).ok()?
        }
        _ => value.rewritten(|nodes| nodes.iter().map(|_| graph.placeholder(name)).collect()),
    })
}

/// The nodes of `actual` that stand where the results of a routine do in its template's `result`.
fn results_of(graph: &Graph, routine: usize, result: &Value, actual: &Value) -> Vec<Vec<Id>> {
    let places: FxHashMap<Id, Id> = result.nodes().into_iter().zip(actual.nodes()).collect();
    let results = graph.outline().into_iter().flat_map(|outline| &outline.routines[routine].results);
    results.map(|part| part.nodes.iter().map(|id| places[id]).collect()).collect()
}
