//! Making routines, and proving that a call is an instance of one.
//!
//! A routine's body is found by checking its function once more, with *placeholders* for arguments. That need not
//! give the same function. For example, the slope of a placeholder is 0, and a `ramp` takes its ends from the range
//! of its argument. So each call is [proved](Graph::is_instance) before it is noted.

use std::collections::BTreeSet;
use std::sync::Arc;

use fractile_fields::engine::{Context, Samples, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Note, Part, Repetition, Routine, input_parts};
use crate::graph::rewrite::replaced;
use crate::graph::{Graph, Id, Input, Interval, Op, Outputs, POSITION_INPUTS, Shared, Source};
use crate::wgsl::{NoShader, Shader};

/// A number of which nothing is known. No field is ever computed from one.
#[derive(Debug)]
struct Placeholder;

impl Source for Placeholder {
    fn fill(&self, _: Samples<'_>, _: &[Values<'_>], _: Outputs<'_>, _: &Context) {}

    fn range(&self, _: usize) -> Interval {
        Interval::ALL
    }

    fn reads(&self, _: Input) -> bool {
        false
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader("an argument outside its function".to_owned()))
    }
}

/// What some nodes need from outside.
#[derive(Default)]
pub(super) struct Needs {
    /// One bit for each [`Input`] that they read themselves.
    direct_inputs: u8,
    /// Those, and the inputs of their definitions.
    pub(super) inputs: u8,
    definitions: BTreeSet<usize>,
    placeholders: BTreeSet<Id>,
}

impl Graph {
    pub(crate) fn placeholder(&mut self, name: &str) -> Id {
        let zero = self.number(0.0);
        let call = self.add(Op::Sample(Shared(Arc::new(Placeholder))), &[zero; POSITION_INPUTS]);
        let id = self.add(Op::Output(0), &[call]);
        if let Some(outline) = &mut self.outline {
            outline.placeholders.insert(id, name.to_owned());
        }
        id
    }

    pub(super) fn needs(&self, nodes: &[Id]) -> Needs {
        let mut needs = Needs::default();
        let Some(outline) = self.outline() else { return needs };
        let mut pending: Vec<(Id, usize)> = nodes.iter().map(|&id| (id, outline.count)).collect();
        let mut seen = FxHashSet::default();
        while let Some((id, before)) = pending.pop() {
            if !seen.insert((id, before)) {
                continue;
            }
            match (outline.note(id, before), &self.node(id).op) {
                (Some(Note::Named(index)), _) => {
                    let definition = &outline.definitions[index];
                    if definition.is_local {
                        pending.extend(definition.part.nodes.iter().map(|&id| (id, definition.notes_before)));
                    } else {
                        needs.definitions.insert(index);
                        needs.inputs |= definition.inputs;
                    }
                }
                (_, &Op::Input(input)) => needs.direct_inputs |= 1 << input as u8,
                _ if outline.placeholders.contains_key(&id) => drop(needs.placeholders.insert(id)),
                _ => pending.extend(self.written_from(id, before).iter().map(|&id| (id, before))),
            }
        }
        needs.inputs |= needs.direct_inputs;
        needs
    }

    /// Adds a function of `arguments`, and gives its index. Whatever else its results need becomes further
    /// parameters. So a definition that it uses is computed once by its caller, and not at each call.
    pub(crate) fn add_routine(
        &mut self,
        name: String,
        arguments: Vec<Part>,
        results: Vec<Part>,
        repetition: Option<Repetition>,
    ) -> usize {
        let mut routine =
            Routine { name, parameters: arguments, results, notes_before: 0, is_field: false, repetition };
        let mut needs = self.needs(&routine.roots());
        let own = routine.parameters.iter().flat_map(|part| part.nodes.iter().copied());
        for id in own.chain(repetition.map(|repetition| repetition.turn)) {
            needs.placeholders.remove(&id);
        }
        if let Some(outline) = self.outline() {
            routine
                .parameters
                .extend(needs.definitions.iter().map(|&index| outline.definitions[index].part.clone()));
        }
        routine.parameters.extend(input_parts(needs.direct_inputs));
        self.push_routine(routine, &needs)
    }

    /// Adds a field as a function of its position, and gives its index.
    pub(super) fn add_field(&mut self, name: String, results: Vec<Part>) -> usize {
        let routine = Routine {
            name,
            parameters: Vec::new(),
            results,
            notes_before: 0,
            is_field: true,
            repetition: None,
        };
        let needs = self.needs(&routine.roots());
        self.push_routine(Routine { parameters: input_parts(needs.inputs), ..routine }, &needs)
    }

    /// The placeholders that it `needs` are arguments of a function around it, which passes them on.
    fn push_routine(&mut self, mut routine: Routine, needs: &Needs) -> usize {
        let outline = self.outline.get_or_insert_default();
        let passed_on = |id: &Id| Part { name: outline.placeholders[id].clone(), nodes: vec![*id] };
        routine.parameters.extend(needs.placeholders.iter().map(passed_on));
        outline.routines.push(Routine { notes_before: outline.count, ..routine });
        outline.routines.len() - 1
    }

    /// Notes that `results` are what a routine gives when the nodes of its parameters are replaced by `bindings`.
    pub(crate) fn note_instance(
        &mut self,
        routine: usize,
        bindings: &FxHashMap<Id, Id>,
        results: &[Vec<Id>],
    ) {
        let Some(outline) = self.outline() else { return };
        let arguments = bound(&outline.routines[routine].parameters, bindings);
        self.note_call(super::Callee::Routine(routine), arguments, results);
    }

    /// Whether `body`, with its placeholders replaced by `bindings`, computes just what `actual` does.
    pub(crate) fn is_instance(&mut self, body: &[Id], bindings: &FxHashMap<Id, Id>, actual: &[Id]) -> bool {
        // No node that is older than the placeholders can depend on them.
        let oldest = bindings.keys().copied().min().unwrap_or(Id(u32::MAX));
        let mut copies = bindings.clone();
        let may_change = |id: Id| id > oldest && !bindings.contains_key(&id);
        let order = self.reachable(body, |id, node| if may_change(id) { &node.inputs } else { &[] });
        self.charge(order.len());
        order.into_iter().for_each(|id| self.copy_if_changed(id, &mut copies));
        let instance = replaced(body, &copies);
        (instance == actual || self.bare(&instance) == self.bare(actual)) && !self.is_exhausted()
    }

    /// The same values, without the nodes that only state a range.
    fn bare(&mut self, roots: &[Id]) -> Vec<Id> {
        let mut bare =
            self.outline.as_mut().map(|outline| std::mem::take(&mut outline.bare)).unwrap_or_default();
        for id in self.reachable(roots, |id, node| if bare.contains_key(&id) { &[] } else { &node.inputs }) {
            if !bare.contains_key(&id) {
                let node = self.node(id);
                let inputs: Vec<Id> = node.inputs.iter().map(|input| bare[input]).collect();
                let copy =
                    if let Op::Within(_) = node.op { inputs[0] } else { self.add(node.op.clone(), &inputs) };
                bare.insert(id, copy);
            }
        }
        let copies = roots.iter().map(|root| bare[root]).collect();
        self.outline.get_or_insert_default().bare = bare;
        copies
    }
}

/// The nodes of each part, with those that `bindings` has replaced.
pub(super) fn bound(parts: &[Part], bindings: &FxHashMap<Id, Id>) -> Vec<Vec<Id>> {
    parts.iter().map(|part| replaced(&part.nodes, bindings)).collect()
}
