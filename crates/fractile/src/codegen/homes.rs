//! Which function each of a recipe's definitions is written in, so that it is written once.
//!
//! - One that only a single function needs is a variable there.
//! - One that `.at` reads somewhere else is a function of its own.
//! - One that several functions need is handed out by one of them, if the others call that one anyway. It then returns
//!   a struct, and nothing is computed twice.
//! - Any other is a function of its own too.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::outline::{Callee, Note, Outline};
use crate::graph::{Graph, Id};

/// A function of the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Unit {
    /// The field that was asked for.
    Field,
    Routine(usize),
    Definition(usize),
}

#[derive(Debug, Default)]
pub(super) struct Homes {
    /// The definitions that each function needs at its own position, in the recipe's order.
    variables: FxHashMap<Unit, BTreeSet<usize>>,
    /// Where each definition is computed, unless it is local.
    homes: FxHashMap<usize, Unit>,
    /// The other definitions that the function of a definition hands out.
    handed_out: FxHashMap<usize, BTreeSet<usize>>,
}

impl Homes {
    pub(super) fn new(graph: &Graph, outputs: &[Id]) -> Self {
        let Some(outline) = graph.outline() else { return Self::default() };
        let (homes, users, moved, seen) = Default::default();
        let mut search = Search { graph, outline, homes, users, moved, seen };
        search.visit(Unit::Field, outputs, usize::MAX);
        // A definition is used only by those after it, so going backwards finds all of its users first.
        while let Some((index, users)) = search.users.pop_last() {
            search.settle(index, &users);
        }
        search.homes
    }

    pub(super) fn variables(&self, unit: Unit) -> Vec<usize> {
        self.variables.get(&unit).into_iter().flatten().copied().collect()
    }

    /// The definition whose function gives the one at `index`, unless `unit` computes that itself.
    pub(super) fn supplier(&self, index: usize, unit: Unit) -> Option<usize> {
        match self.homes.get(&index) {
            Some(&home @ Unit::Definition(supplier)) if home != unit => Some(supplier),
            _ => None,
        }
    }

    /// The definitions that the function of the one at `index` returns. Its own comes first.
    pub(super) fn results(&self, index: usize) -> Vec<usize> {
        [index].into_iter().chain(self.handed_out.get(&index).into_iter().flatten().copied()).collect()
    }
}

struct Search<'g> {
    graph: &'g Graph,
    outline: &'g Outline,
    homes: Homes,
    /// The functions that need each definition which has no home yet.
    users: BTreeMap<usize, BTreeSet<Unit>>,
    moved: FxHashSet<usize>,
    seen: FxHashSet<(Unit, Id, usize)>,
}

impl Search<'_> {
    fn settle(&mut self, index: usize, users: &BTreeSet<Unit>) {
        let calls = |user: Unit, supplier: usize| self.homes.variables[&user].contains(&supplier);
        let supplier = users.iter().find_map(|&user| match user {
            Unit::Definition(supplier) if users.iter().all(|&user| calls(user, supplier)) => Some(supplier),
            _ => None,
        });
        let home = match (users.first(), supplier) {
            _ if self.moved.contains(&index) => Unit::Definition(index),
            (Some(&only), _) if users.len() == 1 => only,
            (_, Some(supplier)) => {
                self.homes.handed_out.entry(supplier).or_default().insert(index);
                Unit::Definition(supplier)
            }
            _ => Unit::Definition(index),
        };
        self.homes.homes.insert(index, home);
        self.homes.variables.entry(home).or_default().insert(index);
        let definition = &self.outline.definitions[index];
        self.visit(home, &definition.part.nodes, definition.notes_before);
    }

    /// Finds the definitions that `unit` needs for these nodes, and those of every routine that it calls.
    fn visit(&mut self, unit: Unit, nodes: &[Id], before: usize) {
        let outline = self.outline;
        let mut pending: Vec<(Unit, Id, usize)> = nodes.iter().map(|&id| (unit, id, before)).collect();
        while let Some(next @ (unit, id, before)) = pending.pop() {
            let is_parameter = matches!(unit, Unit::Routine(routine)
                if outline.routines[routine].parameters.iter().any(|part| part.nodes.contains(&id)));
            if is_parameter || !self.seen.insert(next) {
                continue;
            }
            pending.extend(self.graph.written_from(id, before).iter().map(|&id| (unit, id, before)));
            match outline.note(id, before) {
                Some(Note::Named(index)) => {
                    let definition = &outline.definitions[index];
                    self.homes.variables.entry(unit).or_default().insert(index);
                    if definition.is_local {
                        pending.extend(
                            definition.part.nodes.iter().map(|&id| (unit, id, definition.notes_before)),
                        );
                    } else {
                        self.users.entry(index).or_default().insert(unit);
                    }
                }
                Some(Note::Result { call, .. }) => match outline.calls[call].callee {
                    Callee::Definition(index) => {
                        self.moved.insert(index);
                        self.users.entry(index).or_default();
                    }
                    Callee::Routine(index) => {
                        let routine = &outline.routines[index];
                        pending.extend(
                            routine
                                .roots()
                                .into_iter()
                                .map(|id| (Unit::Routine(index), id, routine.notes_before)),
                        );
                    }
                    Callee::Native(_) => {}
                },
                None => {}
            }
        }
    }
}
