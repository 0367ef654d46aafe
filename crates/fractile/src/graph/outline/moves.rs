//! Notes on `.at`, which a shader writes as a call of the field at another position.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::routines::bound;
use super::{Callee, Note, Part};
use crate::graph::{Graph, Id};

/// A field with no name is written out again where it is moved, if it has no more nodes than this.
const SHORT_FIELD: usize = 16;

impl Graph {
    /// Notes that `copies` holds the nodes of `roots` at another position.
    pub(in crate::graph) fn note_move(&mut self, roots: &[Id], copies: &FxHashMap<Id, Id>) {
        let Some(outline) = self.outline() else { return };
        let is_unnamed_copy = |id: Id| copies.contains_key(&id) && outline.shared_definition(id).is_none();
        let nodes = self
            .reachable(roots, |id, node| if is_unnamed_copy(id) { node.unshifted_operands() } else { &[] });
        let unnamed: Vec<Id> = nodes.iter().copied().filter(|&id| is_unnamed_copy(id)).collect();
        let is_result = |&id: &Id| matches!(outline.note(id, outline.count), Some(Note::Result { .. }));
        if unnamed.len() > SHORT_FIELD || unnamed.iter().any(is_result) {
            return self.note_moved_field(roots, copies);
        }
        let moved = nodes.iter().filter(|id| copies.contains_key(id));
        let definitions: BTreeSet<usize> = moved.filter_map(|&id| outline.shared_definition(id)).collect();
        let call = |index: usize| {
            let definition = &outline.definitions[index];
            let results = copied(std::slice::from_ref(&definition.part), copies);
            (Callee::Definition(index), bound(&definition.parameters(), copies), results)
        };
        for (callee, arguments, results) in definitions.into_iter().map(call).collect::<Vec<_>>() {
            self.note_call(callee, arguments, &results);
        }
    }

    /// A field with no name of its own becomes one function, however often it is moved.
    fn note_moved_field(&mut self, roots: &[Id], copies: &FxHashMap<Id, Id>) {
        let Some(outline) = self.outline() else { return };
        let mut nodes: Vec<Id> = roots
            .iter()
            .copied()
            .filter(|&id| copies.contains_key(&id) && self.is_computed(outline, id))
            .collect();
        nodes.dedup();
        let name = match nodes.first().and_then(|&id| outline.note(id, outline.count)) {
            Some(Note::Named(index)) => outline.definitions[index].part.name.clone(),
            _ => "field".to_owned(),
        };
        let results: Vec<Part> =
            nodes.chunks(4).map(|nodes| Part { name: name.clone(), nodes: nodes.to_vec() }).collect();
        let moved = copied(&results, copies);
        let known = outline.fields.get(&nodes).copied();
        let routine = known.unwrap_or_else(|| self.add_field(name, results));
        self.outline.get_or_insert_default().fields.insert(nodes, routine);
        self.note_instance(routine, copies, &moved);
    }
}

/// The copy of each node. In place of one that was not copied stands x, which never takes a note.
fn copied(parts: &[Part], copies: &FxHashMap<Id, Id>) -> Vec<Vec<Id>> {
    parts.iter().map(|part| part.nodes.iter().map(|id| *copies.get(id).unwrap_or(&Id(0))).collect()).collect()
}
