//! The function of a field, and each function that it calls.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::Body;
use super::code::Code;
use super::homes::{Homes, Unit};
use super::module::Module;
use super::operand::{Operand, Sign, Traits, type_of};
use super::printer::Printer;
use crate::graph::outline::{Part, Repetition};
use crate::graph::{Graph, Id, Input};
use crate::wgsl::{Names, Section, Type, unmarked};
use crate::{Field, FieldKind};

/// Functions call one another no deeper than this, which is far below what would overflow the stack.
const DEEPEST_CALLS: usize = 48;

/// The traits of each lane of each parameter, or of each result.
pub(super) type Signature = Vec<Vec<Traits>>;

/// A function that has been written.
pub(super) struct Written {
    pub(super) name: String,
    pub(super) returns: String,
    pub(super) results: Signature,
    /// The member that holds each result, if it returns a struct.
    pub(super) members: Vec<String>,
}

/// Writes the functions of one field.
pub(super) struct Writer<'w> {
    pub(super) module: &'w mut Module,
    pub(super) graph: &'w Graph,
    pub(super) homes: &'w Homes,
    written: FxHashMap<(Unit, Signature), Rc<Written>>,
    /// What holds for the arguments of all calls of each function so far.
    signatures: &'w mut FxHashMap<Unit, Signature>,
    depth: usize,
    /// How many nodes have been written.
    pub(super) operations: usize,
}

/// The declaration of the function `name`, which gives `field`. An error says why there is no such function.
pub(super) fn write_field(module: &mut Module, field: &Field, name: &str) -> Result<String, String> {
    /// A function is written for the traits of its arguments. If a later call has wider ones, the field is written
    /// again, so that one copy serves all calls. This many tries are nearly always enough, and a second copy does no harm.
    const TRIES: usize = 4;
    let (graph, outputs) = field.graph();
    let (homes, mut signatures) = (Homes::new(graph, outputs), FxHashMap::default());
    let mut tries = 1;
    loop {
        let mut draft = module.clone();
        let written = FxHashMap::default();
        let mut writer = Writer {
            module: &mut draft,
            graph,
            homes: &homes,
            written,
            signatures: &mut signatures,
            depth: 0,
            operations: 0,
        };
        let declaration = writer.field(field, name)?;
        if tries == TRIES || writer.written.len() == writer.signatures.len() {
            *module = draft;
            return Ok(declaration);
        }
        tries += 1;
    }
}

impl Writer<'_> {
    fn field(&mut self, field: &Field, name: &str) -> Result<String, String> {
        let mut names = self.module.local_names();
        let mut body = Body::new(self);
        for (parameter, inputs) in [("p", &Input::ALL[..3]), ("t", &[Input::T]), ("pixel", &[Input::Pixel])] {
            names.local(parameter);
            body.take_inputs(parameter, inputs);
        }
        body.define_variables(Unit::Field)?;
        let outputs = body.compute(field.graph().1, usize::MAX)?;
        let (returns, result) = match field.kind() {
            FieldKind::Id | FieldKind::Regions => ("vec2<u32>", body.id(&outputs[0])?),
            FieldKind::Colour => ("vec4<f32>", body.vector(&outputs)?),
            FieldKind::Number => ("f32", body.number(&outputs[0])?),
        };
        let mut printer = Printer::new(&body.codes, &mut names, &[result]);
        let result = printer.expressions(&[result]).remove(0);
        printer.line(&format!("return {result};"));
        Ok(format!("fn {name}(p: vec3<f32>, t: f32, pixel: f32) -> {returns} {{\n{}}}", printer.finish()))
    }

    /// The function of a routine or a definition, for arguments with these traits.
    pub(super) fn function(&mut self, unit: Unit, arguments: Signature) -> Result<Rc<Written>, String> {
        let known = self.signatures.entry(unit).or_insert_with(|| arguments.clone());
        let signature =
            either(known, &arguments).inspect(|wider| known.clone_from(wider)).unwrap_or(arguments);
        if let Some(written) = self.written.get(&(unit, signature.clone())) {
            return Ok(written.clone());
        }
        if self.depth == DEEPEST_CALLS {
            return Err("its functions call one another too deeply".to_owned());
        }
        self.depth += 1;
        let (signature, written) = self.write(unit, signature)?;
        self.depth -= 1;
        Ok(self.written.entry((unit, signature)).or_insert(written.into()).clone())
    }

    /// A loop's results are its next arguments, so it is written again until their traits settle.
    fn write(&mut self, unit: Unit, mut signature: Signature) -> Result<(Signature, Written), String> {
        let shape = Shape::of(unit, self.graph, self.homes);
        loop {
            let mut names = self.module.local_names();
            let parameters: Vec<String> =
                shape.parameters.iter().map(|part| names.local(&part.name)).collect();
            let turn = shape.repetition.map(|_| names.local("turn")).unwrap_or_default();
            let mut body = Body::new(self);
            for ((part, name), traits) in shape.parameters.iter().zip(&parameters).zip(&signature) {
                body.take_parameter(name, &part.nodes, traits);
            }
            if let Some(repetition) = shape.repetition {
                let traits = Traits { sign: Sign::NotNegative, ..Traits::of(Type::Whole) };
                body.take_parameter(&format!("f32({turn})"), &[repetition.turn], &[traits]);
            }
            body.define_variables(unit)?;
            let (stop, codes, results) = shape.compute(&mut body)?;
            if shape.repetition.is_some() {
                let state = &mut signature[..results.len()];
                let wider = either(state, &results).ok_or("it keeps an `.id` in the state of a `repeat`")?;
                if wider != state {
                    state.clone_from_slice(&wider);
                    self.signatures.insert(unit, signature.clone());
                    continue;
                }
            }
            let expressions = std::mem::take(&mut body.codes);
            let mut printer = Printer::new(&expressions, &mut names, &[&codes[..], stop.as_slice()].concat());
            let (parameters, values, results) = match shape.repetition {
                Some(Repetition { count, .. }) => {
                    let state = &parameters[..codes.len()];
                    let starts = print_loop(
                        &mut printer,
                        state,
                        &format!("var {turn} = 0; {turn} < {count}; {turn}++"),
                        stop,
                        &codes,
                    );
                    (
                        [&starts[..], &parameters[codes.len()..]].concat(),
                        state.to_vec(),
                        signature[..codes.len()].to_vec(),
                    )
                }
                None => (parameters, printer.expressions(&codes), results),
            };
            let (returns, members) = self.result_type(&shape, &results);
            let value = if members.is_empty() {
                values.concat()
            } else {
                format!("{returns}({})", values.join(", "))
            };
            printer.line(&format!("return {value};"));
            let declared = |(name, lanes): (&String, &Vec<Traits>)| format!("{name}: {}", type_of(lanes));
            let parameters: Vec<String> = parameters.iter().zip(&signature).map(declared).collect();
            let rest = format!("({}) -> {returns} {{\n{}}}", parameters.join(", "), printer.finish());
            let name = self.module.declare_own(Section::Recipe, "fn", &shape.name, &rest);
            return Ok((signature, Written { name, returns, results, members }));
        }
    }

    /// The type that a function returns, and its members if that is a struct.
    fn result_type(&mut self, shape: &Shape, results: &Signature) -> (String, Vec<String>) {
        if let [only] = &results[..] {
            return (type_of(only), Vec::new());
        }
        let mut names: Names = self.module.local_names();
        let members: Vec<String> = shape.results.iter().map(|part| names.local(&part.name)).collect();
        let lines: String = members
            .iter()
            .zip(results)
            .map(|(name, lanes)| format!("    {name}: {},\n", type_of(lanes)))
            .collect();
        let name = self.module.declare_own(
            Section::Recipe,
            "struct",
            &format!("{}_parts", shape.name),
            &format!(" {{\n{lines}}}"),
        );
        (name, members.iter().map(|member| unmarked(member).to_owned()).collect())
    }
}

/// What a routine and the function of a definition have in common.
struct Shape {
    name: String,
    parameters: Vec<Part>,
    results: Vec<Part>,
    notes_before: usize,
    repetition: Option<Repetition>,
}

impl Shape {
    fn of(unit: Unit, graph: &Graph, homes: &Homes) -> Self {
        let outline = graph.outline().expect("only an outline has further functions");
        match unit {
            Unit::Routine(index) => {
                let routine = outline.routines[index].clone();
                let (name, parameters, results) = (routine.name, routine.parameters, routine.results);
                Self {
                    name,
                    parameters,
                    results,
                    notes_before: routine.notes_before,
                    repetition: routine.repetition,
                }
            }
            Unit::Definition(index) => {
                let definition = &outline.definitions[index];
                let results = homes
                    .results(index)
                    .into_iter()
                    .map(|index| outline.definitions[index].part.clone())
                    .collect();
                let (name, parameters) = (definition.part.name.clone(), definition.parameters());
                Self { name, parameters, results, notes_before: usize::MAX, repetition: None }
            }
            Unit::Field => unreachable!("nothing calls the field"),
        }
    }

    /// The test that ends a loop, and the expression and the traits of each result.
    fn compute(&self, body: &mut Body<'_, '_>) -> Result<(Option<Code>, Vec<Code>, Signature), String> {
        let mut stop = None;
        if let Some(id) = self.repetition.and_then(|repetition| repetition.stop) {
            let verdict = body.compute(&[id], self.notes_before)?[0];
            stop = Some(body.truth(&verdict)?);
        }
        let nodes: Vec<Id> = self.results.iter().flat_map(|part| part.nodes.iter().copied()).collect();
        body.compute(&nodes, self.notes_before)?;
        let (mut codes, mut traits) = (Vec::new(), Vec::new());
        for part in &self.results {
            let lanes: Vec<Operand> = body.compute(&part.nodes, self.notes_before)?;
            let (code, lanes) = match lanes[..] {
                [only] if self.repetition.is_none() => (only.code, vec![only.traits]),
                _ => body.packed(&lanes)?,
            };
            codes.push(code);
            traits.push(lanes);
        }
        Ok((stop, codes, traits))
    }
}

/// Writes a loop that takes `state` to `next` until `stop`, and gives the names of the parameters that start it.
fn print_loop(
    printer: &mut Printer<'_>,
    state: &[String],
    header: &str,
    stop: Option<Code>,
    next: &[Code],
) -> Vec<String> {
    let starts: Vec<String> = state.iter().map(|_| printer.names.local("start")).collect();
    state.iter().zip(&starts).for_each(|(name, start)| printer.line(&format!("var {name} = {start};")));
    printer.line(&format!("for ({header}) {{"));
    printer.indent += 1;
    if let Some(stop) = stop {
        let stop = printer.expressions(&[stop]).remove(0);
        for line in [&format!("if {stop} {{"), "    break;", "}"] {
            printer.line(line);
        }
    }
    let mut values = printer.expressions(next);
    // One part's next value may read another part, so all are found before any is changed.
    for value in values.iter_mut().filter(|_| state.len() > 1) {
        let name = printer.names.local("next");
        printer.line(&format!("let {name} = {value};"));
        *value = name;
    }
    state.iter().zip(values).for_each(|(name, value)| printer.line(&format!("{name} = {value};")));
    printer.indent -= 1;
    printer.line("}");
    starts
}

/// What holds for both of two lists of arguments, unless an id stands against a number.
pub(super) fn either(first: &[Vec<Traits>], second: &[Vec<Traits>]) -> Option<Signature> {
    let part = |(first, second): (&Vec<Traits>, &Vec<Traits>)| {
        first.iter().zip(second).map(|(a, b)| a.either(*b)).collect()
    };
    first.iter().zip(second).map(part).collect()
}
