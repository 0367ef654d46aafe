//! Notes on how a graph was written: which nodes have names, and which came from calls.
//!
//! The checker writes out every `fn`, `.at` and `repeat`, so a graph alone says nothing of its recipe's shape. For a
//! shader that people will read, the recipe is checked again, with an outline beside its graph.
//!
//! A note never changes the graph. It states a fact, such as "node 90 is `ring` applied to nodes 12 and 31". So
//! a shader is right whether or not it makes use of a note.
//!
//! A node can have several notes. In `d = ring(p, 3)`, one node is first the result of `abs`, then of `ring`, and then
//! has the name `d`. Notes are therefore numbered in order, and whatever is written from them sees only those that
//! came before it. That keeps `d` from being written as `d`.

mod moves;
mod routines;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Graph, Id, Input, Op, Term};

/// One number, or one vector of up to four.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) nodes: Vec<Id>,
}

/// A name that the recipe gave.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) part: Part,
    /// A local one is a variable in each function that needs it. Any other is written only once.
    pub(crate) is_local: bool,
    pub(crate) notes_before: usize,
    /// One bit for each [`Input`] that it needs.
    inputs: u8,
}

impl Definition {
    /// Its parameters, if it is written as a function.
    pub(crate) fn parameters(&self) -> Vec<Part> {
        input_parts(self.inputs)
    }
}

/// A function of the shader: a `fn`, a built-in, a loop, or a field with no name that is read somewhere else.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub(crate) name: String,
    /// Their nodes are placeholders, inputs, or those of definitions that the function is handed.
    pub(crate) parameters: Vec<Part>,
    pub(crate) results: Vec<Part>,
    pub(crate) notes_before: usize,
    /// Whether it is a field, so that its first parameter is a position.
    pub(crate) is_field: bool,
    pub(crate) repetition: Option<Repetition>,
}

impl Routine {
    /// The nodes that its body computes.
    pub(crate) fn roots(&self) -> Vec<Id> {
        let stop = self.repetition.and_then(|repetition| repetition.stop);
        stop.into_iter().chain(self.results.iter().flat_map(|part| part.nodes.iter().copied())).collect()
    }
}

/// Makes a routine a loop, which feeds its results back into its first parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repetition {
    pub(crate) count: u32,
    /// The placeholder for the number of the turn.
    pub(crate) turn: Id,
    /// The loop ends early where this is not 0.
    pub(crate) stop: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Callee {
    /// A function that every shading language has, by its name in WGSL.
    Native(&'static str),
    Routine(usize),
    Definition(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) arguments: Vec<Vec<Id>>,
    /// The nodes of all arguments, apart from constants. Each comes before the call's results in the graph.
    operands: Box<[Id]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    /// The node is a part of the definition with this index.
    Named(usize),
    Result {
        call: usize,
        part: usize,
        lane: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) calls: Vec<Call>,
    /// The call that made each generator, with the values of its arguments.
    pub(crate) remarks: FxHashMap<Op, String>,
    /// The name of each generator that is all that a `fn` gives.
    pub(crate) generator_names: FxHashMap<Op, String>,
    /// Each node's notes, with their numbers.
    notes: FxHashMap<Id, SmallVec<[(usize, Note); 2]>>,
    count: usize,
    /// The routine of each field with no name that has been moved.
    fields: FxHashMap<Vec<Id>, usize>,
    /// The name of each placeholder.
    placeholders: FxHashMap<Id, String>,
    /// Each node that has been compared, without its [`Op::Within`]s.
    bare: FxHashMap<Id, Id>,
}

impl Outline {
    /// The last note on a node, of those that are numbered below `before`.
    pub(crate) fn note(&self, id: Id, before: usize) -> Option<Note> {
        self.notes.get(&id)?.iter().rfind(|&&(number, _)| number < before).map(|&(_, note)| note)
    }

    /// The definition that a node belongs to, unless that is local.
    fn shared_definition(&self, id: Id) -> Option<usize> {
        match self.note(id, self.count)? {
            Note::Named(index) if !self.definitions[index].is_local => Some(index),
            _ => None,
        }
    }

    fn add_note(&mut self, id: Id, note: Note) {
        self.notes.entry(id).or_default().push((self.count, note));
        self.count += 1;
    }
}

/// The parameters that stand for these inputs: a position, `t` and `pixel`.
fn input_parts(inputs: u8) -> Vec<Part> {
    let has = |input: Input| inputs & 1 << input as u8 != 0;
    let part = |name: &str, inputs: &[Input]| Part {
        name: name.to_owned(),
        nodes: inputs.iter().map(|input| input.id()).collect(),
    };
    let position = part("p", &Input::ALL[..if has(Input::Z) { 3 } else { 2 }]);
    let candidates = [
        (has(Input::X) || has(Input::Y) || has(Input::Z), position),
        (has(Input::T), part("t", &[Input::T])),
        (has(Input::Pixel), part("pixel", &[Input::Pixel])),
    ];
    candidates.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, part)| part).collect()
}

impl Graph {
    /// From now on, notes are kept. Without this, all the methods that take notes do nothing.
    pub(crate) fn start_outline(&mut self) {
        self.outline = Some(Box::default());
    }

    pub(crate) fn outline(&self) -> Option<&Outline> {
        self.outline.as_deref()
    }

    /// What a shader computes a node from, if it sees the notes below `before`. A definition is computed apart.
    pub(crate) fn written_from(&self, id: Id, before: usize) -> &[Id] {
        match self.outline().and_then(|outline| Some((outline, outline.note(id, before)?))) {
            Some((_, Note::Named(_))) => &[],
            Some((outline, Note::Result { call, .. })) => &outline.calls[call].operands,
            None => self.node(id).unshifted_operands(),
        }
    }

    /// Whether a node is worth a note. Constants, inputs and placeholders are always written as they are.
    fn is_computed(&self, outline: &Outline, id: Id) -> bool {
        !matches!(self.node(id).op, Op::Constant(_) | Op::Input(_)) && !outline.placeholders.contains_key(&id)
    }

    /// Notes a name. A node keeps the first name that it is given, unless that was local and this is not.
    pub(crate) fn note_name(&mut self, part: Part, is_local: bool) {
        let Some(outline) = self.outline() else { return };
        let is_free = |id: Id| match outline.note(id, outline.count) {
            Some(Note::Named(earlier)) => outline.definitions[earlier].is_local && !is_local,
            _ => self.is_computed(outline, id),
        };
        let free: Vec<Id> = part.nodes.iter().copied().filter(|&id| is_free(id)).collect();
        let inputs = if is_local { 0 } else { self.needs(&part.nodes).inputs };
        let Some(outline) = self.outline.as_deref_mut().filter(|_| !free.is_empty()) else { return };
        outline.definitions.push(Definition { part, is_local, notes_before: outline.count, inputs });
        let note = Note::Named(outline.definitions.len() - 1);
        free.into_iter().for_each(|id| outline.add_note(id, note));
    }

    /// Notes that `results`, part by part, are what `callee` gives for `arguments`.
    pub(crate) fn note_call(&mut self, callee: Callee, arguments: Vec<Vec<Id>>, results: &[Vec<Id>]) {
        let Some(mut outline) = self.outline.take() else { return };
        let operands: Box<[Id]> =
            arguments.iter().flatten().copied().filter(|&id| self.constant(id).is_none()).collect();
        let (last_operand, call) = (operands.iter().copied().max(), outline.calls.len());
        outline.calls.push(Call { callee, arguments, operands });
        for (part, nodes) in results.iter().enumerate() {
            for (lane, &id) in nodes.iter().enumerate() {
                // A result that is older than an argument may be what that argument is computed from.
                let is_later = Some(id) > last_operand;
                if is_later && self.is_computed(&outline, id) && outline.shared_definition(id).is_none() {
                    outline.add_note(id, Note::Result { call, part, lane });
                }
            }
        }
        self.outline = Some(outline);
    }

    /// Names the noise that `output` is the value of, if it is one that nothing has moved. It says whether that was so.
    pub(crate) fn name_generator(&mut self, output: Id, name: String) -> bool {
        let Some((source, 0)) = self.sampled(output) else { return false };
        let inputs = &self.node(self.node(output).inputs[0]).inputs;
        let is_unmoved = inputs.starts_with(&[Input::X.id(), Input::Y.id()]) && source.gradient(0).is_some();
        let generator = Op::Sample(source.clone());
        if let Some(outline) = self.outline.as_mut().filter(|_| is_unmoved) {
            outline.generator_names.entry(generator).or_insert(name);
        }
        is_unmoved
    }

    /// Notes the call that made a generator, for a comment.
    pub(crate) fn note_remark(&mut self, generator: Op, remark: String) {
        if let Some(outline) = &mut self.outline {
            outline.remarks.entry(generator).or_insert(remark);
        }
    }
}

impl Term<'_> {
    /// This term, with a note that shading languages have a function which gives it.
    pub(crate) fn known_as(self, native: &'static str, arguments: &[&[Self]]) -> Self {
        Self::all_known_as(&[self], native, arguments);
        self
    }

    /// The same, for a function that gives a vector.
    pub(crate) fn all_known_as(results: &[Self], native: &'static str, arguments: &[&[Self]]) {
        let builder = results[0].builder;
        if builder.graph().outline.is_some() && arguments.iter().all(|vector| vector.len() <= 4) {
            let nodes = |terms: &[Self]| terms.iter().map(|term| term.id).collect();
            let arguments = arguments.iter().map(|vector| nodes(vector)).collect();
            builder.edit(|graph| graph.note_call(Callee::Native(native), arguments, &[nodes(results)]));
        }
    }
}
