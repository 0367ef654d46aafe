//! Rewrites a field so that it copies only its generators from the next sample, and does their arithmetic again.

use std::collections::BTreeMap;

use crate::eval::plan::{Neighbours, Plan};
use crate::graph::{Graph, Id, Input, Op};

/// The rewritten graph and its outputs. It is `None` if no generator can be copied.
pub(super) fn copying_generators(graph: &Graph, outputs: &[Id]) -> Option<(Graph, Vec<Id>)> {
    let mut graph = graph.clone();
    let outputs = graph.without_shifts(outputs);
    let Plan { order, guards, results, .. } =
        Plan::new(&graph, &Input::ALL.map(Input::id), &outputs, Neighbours::Computed);
    let mut moved_calls: BTreeMap<Id, Vec<(Id, [i8; 2])>> = BTreeMap::new();
    for call in order {
        if let Some((unmoved, shift)) = graph.unmoved_call(call) {
            moved_calls.entry(unmoved).or_default().push((call, shift));
        }
    }

    let mut copies = Vec::new();
    for (unmoved, moved) in moved_calls {
        // Calls in different branches are left apart. One call for them all could never be skipped.
        let calls =
            moved.iter().map(|&(call, _)| call).chain(results.contains_key(&unmoved).then_some(unmoved));
        let branches: Vec<_> = calls.map(|call| guards.of(call)).collect();
        let outermost = branches.iter().min_by_key(|guard| guard.len())?;
        if !branches.iter().all(|guard| guard.starts_with(outermost)) {
            continue;
        }
        for (call, shift) in moved {
            for &(slot, output) in &results[&call] {
                let own = graph.add(Op::Output(slot), &[unmoved]);
                copies.push((output, graph.add(Op::Shift(shift), &[own])));
            }
        }
    }
    let outputs = graph.substitute(&outputs, &copies);
    (!copies.is_empty() && !graph.is_exhausted()).then_some((graph, outputs))
}
