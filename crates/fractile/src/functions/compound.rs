//! A generator whose outputs a recipe reads as members, such as a Julia set or eroded land.

use std::hash::{Hash, Hasher};

use crate::graph::{Builder, Id, Shared, Source, Term};

/// One kind of [`Compound`]. A generator declares its own as a `static`, and its members name that as their receiver.
#[derive(Debug)]
pub(crate) struct CompoundKind {
    /// What stands before the dot in a member's signature, such as `set`.
    pub(super) receiver: &'static str,
    /// What messages call a value of this kind, such as "a set".
    pub(super) description: &'static str,
    /// Tells a user who wrote it where a number should be which member to take.
    /// `None` means that no member need be named, since output 0 is the obvious one.
    pub(super) advice: Option<&'static str>,
}

impl PartialEq for CompoundKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for CompoundKind {}

impl Hash for CompoundKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.receiver.hash(state);
    }
}

/// A source with several outputs, as a value of a recipe. Sampled as it is, it gives output 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Compound {
    pub(super) kind: &'static CompoundKind,
    pub(super) source: Shared<dyn Source>,
    /// The position, and then the source's extras.
    pub(super) inputs: Vec<Id>,
}

impl Compound {
    pub(crate) fn output<'g>(&self, graph: &'g Builder, slot: usize) -> Term<'g> {
        graph.sample(&self.source, &self.inputs, slot)
    }
}
