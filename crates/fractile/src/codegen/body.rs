//! The nodes of one function, as expressions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Codes};
use super::functions::{Signature, Writer, Written, either};
use super::generators::GeneratorCall;
use super::homes::Unit;
use super::operand::{Operand, Sign, Traits, type_of};
use crate::graph::outline::{Callee, Note, Outline, Part};
use crate::graph::{Graph, Id, Input, Op};
use crate::limits;
use crate::wgsl::{Far, NoShader, Type, text, unmarked};

/// In a shader that people will read, fewer calls of one field than this are written one by one, and not as a loop.
const LOOPED_CALLS: usize = 4;

pub(super) struct Body<'b, 'w> {
    pub(super) writer: &'b mut Writer<'w>,
    pub(super) graph: &'w Graph,
    pub(super) codes: Codes,
    pub(super) values: FxHashMap<Id, Operand>,
    pub(super) generator_calls: FxHashMap<Id, GeneratorCall>,
    /// The calls of generators of which more than the first output is read.
    pub(super) read_in_full: FxHashSet<Id>,
    /// The lanes of each result of the outline's calls.
    results: FxHashMap<usize, Vec<Vec<Operand>>>,
}

/// What calls must share to be made by one loop. They differ only in their position.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'g> {
    Generator(&'g Op, &'g [Id]),
    Field(Callee, &'g [Vec<Id>]),
}

impl<'b, 'w> Body<'b, 'w> {
    pub(super) fn new(writer: &'b mut Writer<'w>) -> Self {
        let (codes, values, generator_calls, read_in_full, results) = Default::default();
        Self { graph: writer.graph, writer, codes, values, generator_calls, read_in_full, results }
    }

    fn outline(&self) -> &'w Outline {
        self.graph.outline().expect("only an outline has notes")
    }

    fn note(&self, id: Id, before: usize) -> Option<Note> {
        self.graph.outline()?.note(id, before)
    }

    pub(super) fn take_parameter(&mut self, name: &str, nodes: &[Id], traits: &[Traits]) {
        let parameter = self.codes.name(name);
        let lanes = self.unpacked(parameter, traits);
        self.assign(nodes, &lanes, parameter);
    }

    /// Takes a parameter of the field's own function.
    pub(super) fn take_inputs(&mut self, name: &str, inputs: &[Input]) {
        let nodes: Vec<Id> = inputs.iter().map(|input| input.id()).collect();
        let sign = if inputs == [Input::Pixel] { Sign::Positive } else { Sign::Unknown };
        self.take_parameter(name, &nodes, &vec![Traits { sign, ..Traits::of(Type::Number) }; nodes.len()]);
        for (axis, id) in
            nodes.iter().enumerate().filter(|_| nodes.len() == 3 && self.writer.module.origins.is_some())
        {
            self.values.entry(*id).and_modify(|coordinate| coordinate.far = Far::axis(axis));
        }
    }

    /// From now on, `nodes` are read from `lanes`, which are those of `vector`. Constants stay constants.
    fn assign(&mut self, nodes: &[Id], lanes: &[Operand], vector: Code) {
        let mut codes = Vec::new();
        for (&id, &lane) in nodes.iter().zip(lanes) {
            let value = self.graph.constant(id).map_or(lane, |constant| self.constant(constant));
            codes.push(value.code);
            self.values.insert(id, value);
        }
        self.codes.joined.insert(codes, (vector, 0));
    }

    /// The lanes of a number or a vector.
    fn unpacked(&mut self, vector: Code, traits: &[Traits]) -> Vec<Operand> {
        let lane = |(lane, &own): (usize, &Traits)| {
            Operand::with_traits(self.codes.lane(vector, traits.len(), lane), own)
        };
        traits.iter().enumerate().map(lane).collect()
    }

    /// A number or a vector as it is passed to a function, and the traits of its lanes there.
    pub(super) fn packed(&mut self, lanes: &[Operand]) -> Result<(Code, Vec<Traits>), String> {
        let code = match lanes {
            [only] if only.is_no_float() => only.code,
            _ => self.vector(lanes)?,
        };
        Ok((code, lanes.iter().map(|lane| lane.traits.as_number()).collect()))
    }

    pub(super) fn vector(&mut self, lanes: &[Operand]) -> Result<Code, String> {
        let numbers: Vec<Code> = lanes.iter().map(|lane| self.number(lane)).collect::<Result<_, _>>()?;
        Ok(self.codes.vector(&numbers))
    }

    /// Computes or fetches each definition that `unit` needs, and gives it its name.
    pub(super) fn define_variables(&mut self, unit: Unit) -> Result<(), String> {
        let homes = self.writer.homes;
        for index in homes.variables(unit) {
            let definitions = &self.outline().definitions;
            let Part { name, nodes } = &definitions[index].part;
            let lanes = match homes.supplier(index, unit) {
                None => self.compute(nodes, definitions[index].notes_before)?,
                Some(supplier) => {
                    let position: Vec<Vec<Id>> =
                        definitions[supplier].parameters().into_iter().map(|part| part.nodes).collect();
                    let mut results = self.call_own(Unit::Definition(supplier), &[&position])?.remove(0);
                    results.remove(
                        homes.results(supplier).iter().position(|&result| result == index).unwrap_or(0),
                    )
                }
            };
            if let [only] = lanes[..] {
                self.codes.give_name(only.code, name);
                self.values.insert(nodes[0], only);
            } else if !lanes.iter().any(Operand::is_id) {
                let (vector, traits) = self.packed(&lanes)?;
                self.codes.give_name(vector, name);
                let lanes = self.unpacked(vector, &traits);
                self.assign(nodes, &lanes, vector);
            }
        }
        Ok(())
    }

    /// The values of `roots`, written from the notes below `before`.
    pub(super) fn compute(&mut self, roots: &[Id], before: usize) -> Result<Vec<Operand>, String> {
        let graph = self.graph;
        let mut order = graph.reachable(roots, |id, _| {
            if self.values.contains_key(&id) { &[] } else { graph.written_from(id, before) }
        });
        order.retain(|id| !self.values.contains_key(id));
        self.writer.operations += order.len();
        if self.writer.operations > limits::SHADER_OPERATIONS {
            return Err(NoShader(format!("more than {} operations", limits::SHADER_OPERATIONS)).explain());
        }
        let later_outputs =
            order.iter().map(|&id| graph.node(id)).filter(|node| matches!(node.op, Op::Output(1..)));
        self.read_in_full.extend(later_outputs.map(|node| node.inputs[0]));
        for group in self.schedule(&order, before) {
            self.loop_over(&group, before)?;
            for id in group {
                if !self.values.contains_key(&id) {
                    let value = self.node(id, before)?;
                    self.values.insert(id, value);
                }
            }
        }
        self.operands(roots)
    }

    /// The values of nodes that have been computed, or are constants.
    pub(super) fn operands(&mut self, nodes: &[Id]) -> Result<Vec<Operand>, String> {
        let value =
            |id: &Id| self.values.get(id).copied().or_else(|| Some(self.constant(self.graph.constant(*id)?)));
        nodes
            .iter()
            .map(value)
            .collect::<Option<_>>()
            .ok_or_else(|| "a value is out of its function's reach".to_owned())
    }

    pub(super) fn constant(&mut self, value: f64) -> Operand {
        let of = if value.fract() == 0.0 { Type::Whole } else { Type::Number };
        let sign = if value > 0.0 {
            Sign::Positive
        } else if value == 0.0 {
            Sign::NotNegative
        } else {
            Sign::Unknown
        };
        let operand =
            Operand::new(self.codes.literal(text::float(value)), of).signed(sign).or_nan(value.is_nan());
        Operand { constant: Some(value), ..operand }
    }

    /// `order` in groups, inputs first. A group is one node, or calls that are alike and wait for no other of it.
    fn schedule(&self, order: &[Id], before: usize) -> Vec<Vec<Id>> {
        // Calls are made in odd rounds, and all else in even ones.
        let mut rounds: FxHashMap<Id, usize> = FxHashMap::default();
        let (mut groups, mut indices) = (Vec::<Vec<Id>>::new(), FxHashMap::default());
        for &id in order {
            let waits = self.graph.written_from(id, before).iter().filter_map(|input| rounds.get(input));
            let ready = waits.map(|round| round.next_multiple_of(2)).max().unwrap_or(0);
            let likeness = self.likeness(id, before);
            rounds.insert(id, ready + usize::from(likeness.is_some()));
            let index = likeness
                .map_or(groups.len(), |likeness| *indices.entry((ready, likeness)).or_insert(groups.len()));
            groups.resize(groups.len().max(index + 1), Vec::new());
            groups[index].push(id);
        }
        groups.sort_by_key(|group| rounds[&group[0]]);
        groups
    }

    fn likeness(&self, id: Id, before: usize) -> Option<Likeness<'w>> {
        let node = self.graph.node(id);
        match (self.note(id, before), &node.op) {
            (Some(Note::Result { call, .. }), _) => {
                let call = &self.outline().calls[call];
                let is_field = match call.callee {
                    Callee::Routine(index) => self.outline().routines[index].is_field,
                    callee => matches!(callee, Callee::Definition(_)),
                };
                Some(Likeness::Field(call.callee, call.arguments.get(1..).filter(|_| is_field)?))
            }
            (None, Op::Sample(source)) if source.param().is_none() => {
                Some(Likeness::Generator(&node.op, &node.inputs[3..]))
            }
            _ => None,
        }
    }

    /// Makes the calls of a group in one loop, if there are enough of them.
    fn loop_over(&mut self, group: &[Id], before: usize) -> Result<(), String> {
        let least = if self.graph.outline().is_some() { LOOPED_CALLS } else { 2 };
        let call_of = |&id: &Id| {
            if let Some(Note::Result { call, .. }) = self.note(id, before) { Some(call) } else { None }
        };
        let mut calls: Vec<usize> = group.iter().filter_map(call_of).collect();
        if calls.is_empty() && group.len() >= least {
            return self.call_generator_in_loop(group);
        }
        calls.sort_unstable();
        calls.dedup();
        if calls.len() >= least { self.make_calls(&calls) } else { Ok(()) }
    }

    /// Makes some of the outline's calls, which are all of one function.
    fn make_calls(&mut self, calls: &[usize]) -> Result<(), String> {
        let all = &self.outline().calls;
        let arguments: Vec<&[Vec<Id>]> = calls.iter().map(|&call| &all[call].arguments[..]).collect();
        let results = match all[calls[0]].callee {
            Callee::Routine(index) => self.call_own(Unit::Routine(index), &arguments)?,
            Callee::Definition(index) => self.call_own(Unit::Definition(index), &arguments)?,
            Callee::Native(function) => {
                let arguments: Vec<_> =
                    arguments[0].iter().map(|nodes| self.operands(nodes)).collect::<Result<_, _>>()?;
                let (code, traits) = self.native(function, &arguments)?;
                vec![vec![self.unpacked(code, &traits)]]
            }
        };
        self.results.extend(calls.iter().copied().zip(results));
        Ok(())
    }

    /// Calls a routine or a definition once for each list of arguments, and gives the lanes of each call's results.
    fn call_own(&mut self, unit: Unit, calls: &[&[Vec<Id>]]) -> Result<Vec<Vec<Vec<Operand>>>, String> {
        let mut signature: Option<Signature> = None;
        let mut arguments: Vec<Vec<Code>> = Vec::new();
        for call in calls {
            let packed = |nodes: &Vec<Id>| self.operands(nodes).and_then(|lanes| self.packed(&lanes));
            let (codes, traits): (Vec<Code>, Signature) =
                call.iter().map(packed).collect::<Result<_, _>>()?;
            signature = Some(signature.and_then(|so_far| either(&so_far, &traits)).unwrap_or(traits));
            arguments.push(codes);
        }
        let signature = signature.unwrap_or_default();
        let function = self.writer.function(unit, signature.clone())?;
        let codes = if let [only] = &arguments[..] {
            vec![self.codes.call(&function.name, only)]
        } else {
            let firsts: Vec<Code> = arguments.iter().map(|codes| codes[0]).collect();
            let types = [type_of(&signature[0]), function.returns.clone()];
            self.codes.calls_in_loop(function.name.clone(), &firsts, &arguments[0][1..], types)
        };
        Ok(codes.into_iter().map(|code| self.returned(&function, code)).collect())
    }

    fn returned(&mut self, function: &Written, call: Code) -> Vec<Vec<Operand>> {
        if !function.members.is_empty() {
            self.codes.hints.insert(call, unmarked(&function.returns).to_owned());
        }
        let result = |(index, traits): (usize, &Vec<Traits>)| {
            let part = function.members.get(index).map_or(call, |member| self.codes.member(call, member));
            self.unpacked(part, traits)
        };
        function.results.iter().enumerate().map(result).collect()
    }

    fn node(&mut self, id: Id, before: usize) -> Result<Operand, String> {
        match self.note(id, before) {
            Some(Note::Result { call, part, lane }) => {
                if !self.results.contains_key(&call) {
                    self.make_calls(&[call])?;
                }
                return Ok(self.results[&call][part][lane]);
            }
            // Definitions are computed before anything that uses them, and inputs are parameters.
            Some(Note::Named(_)) => return self.operands(&[id]).map(|known| known[0]),
            None => {}
        }
        let node = self.graph.node(id);
        let inputs = self.operands(node.unshifted_operands())?;
        match &node.op {
            Op::Constant(_) | Op::Input(_) => self.operands(&[id]).map(|known| known[0]),
            Op::Within(_) | Op::Estimate | Op::Shift(_) => Ok(inputs[0]),
            Op::Choose if inputs.len() == 1 => Ok(inputs[0]),
            Op::Choose => self.choose(&inputs[0], &inputs[1], &inputs[2]),
            &Op::Unary(op) => self.unary(op, &inputs[0]),
            &Op::Binary(op) => self.binary(op, &inputs[0], &inputs[1]),
            &Op::Output(slot) => self.output(node.inputs[0], slot),
            Op::Sample(_) | Op::Lookup(_) => self.call_generator(id),
        }
    }
}
