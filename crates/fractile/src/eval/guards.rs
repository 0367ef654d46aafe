//! Which branches of which `if`s a node is needed in, so that a block can skip the rest.

use rustc_hash::FxHashMap;

use crate::graph::Id;

/// A chain of this many branches is as far as guards look; what is deeper shares its last guard.
const MAX_DEPTH: usize = 8;

/// The branches that all uses of a node lie in, outermost first: a condition and the side taken.
pub(super) type Guard = Vec<(Id, bool)>;

/// The guard of each node, filled in from the outputs down.
#[derive(Default)]
pub(super) struct Guards(FxHashMap<Id, Guard>);

impl Guards {
    /// Notes that `node` is used under `guard`, and inside `branch` if it is a side of an `if`.
    pub(super) fn note_use(&mut self, node: Id, guard: &Guard, branch: Option<(Id, bool)>) {
        let chain = || guard.iter().copied().chain(branch).take(MAX_DEPTH);
        let known = self.0.entry(node).or_insert_with(|| chain().collect());
        known.truncate(known.iter().zip(chain()).take_while(|(known, new)| *known == new).count());
    }

    /// Complete once every user of `node` has been noted.
    pub(super) fn of(&self, node: Id) -> Guard {
        self.0.get(&node).cloned().unwrap_or_default()
    }
}
