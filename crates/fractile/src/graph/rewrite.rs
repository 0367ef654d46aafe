//! Copies of a field with some of its nodes replaced: `.at`, and reading a neighbouring sample.

use fractile_fields::engine::Binary;
use rustc_hash::FxHashMap;

use super::{Graph, Id, Input, Node, Op, Source, Term};

impl Graph {
    /// Copies of `roots` in which each first node of `replacements` is its second, all at once.
    pub(crate) fn substitute(&mut self, roots: &[Id], replacements: &[(Id, Id)]) -> Vec<Id> {
        let mut copies: FxHashMap<Id, Id> =
            replacements.iter().copied().filter(|(old, new)| old != new).collect();
        // Once x or y has a new part to play, the next sample is no longer this field a pixel away.
        let planar = |id: Id| self.reads(id, Input::X) || self.reads(id, Input::Y);
        if copies.iter().any(|(&old, &new)| planar(old) || planar(new)) {
            copies.insert(Input::Regular.id(), self.number(0.0));
        }
        self.rebuild(roots, &mut copies, false);
        if self.outline.is_some() && replacements.iter().all(|&(old, _)| old < Input::Regular.id()) {
            self.note_move(roots, &copies);
        }
        replaced(roots, &copies)
    }

    /// Copies of `roots` in which every distance estimate is the form that is safe to draw.
    pub(crate) fn drawable(&mut self, roots: &[Id]) -> Vec<Id> {
        let mut copies = FxHashMap::default();
        self.rebuild(roots, &mut copies, true);
        replaced(roots, &copies)
    }

    /// A copy of `root` in which every generator gives its [smooth](super::Source::smooth) result.
    pub(crate) fn smoothed(&mut self, root: Id) -> Id {
        let mut replacements = Vec::new();
        for id in self.reachable(&[root], |_, node| node.operands()) {
            if let Some((source, slot)) = self.sampled(id) {
                let (smooth, call) = (Op::Output(source.smooth(slot)), self.node(id).inputs[0]);
                replacements.push((id, self.add(smooth, &[call])));
            }
        }
        self.substitute(&[root], &replacements)[0]
    }

    /// Copies of `roots` that compute their neighbouring samples, and copy none.
    pub(crate) fn without_shifts(&mut self, roots: &[Id]) -> Vec<Id> {
        let never = self.number(0.0);
        self.substitute(roots, &[(Input::Regular.id(), never)])
    }

    /// If `call` runs a generator one pixel away, the call that runs it at the sample itself, and the [`Op::Shift`]
    /// from one to the other.
    pub(crate) fn unmoved_call(&mut self, call: Id) -> Option<(Id, [i8; 2])> {
        let Node { op: Op::Sample(source), mut inputs } = self.node(call).clone() else { return None };
        let (axis, shift) = self.shift_of_call(&*source, &inputs)?;
        inputs[axis as usize] = axis.id();
        Some((self.add(Op::Sample(source), &inputs), shift))
    }

    /// The axis along which a generator with these `inputs` is read one pixel away, and the [`Op::Shift`] to that sample.
    /// No other input may change along that axis.
    fn shift_of_call(&self, source: &dyn Source, inputs: &[Id]) -> Option<(Input, [i8; 2])> {
        let pixel = Input::Pixel.id();
        if source.reads(Input::Pixel) && inputs[Input::Pixel as usize] != pixel {
            return None;
        }
        [Input::X, Input::Y].into_iter().find_map(|axis| {
            let moved = self.node(inputs[axis as usize]);
            let sign = match moved.op {
                Op::Binary(Binary::Add) => 1,
                Op::Binary(Binary::Sub) => -1,
                _ => return None,
            };
            let readers = inputs.iter().filter(|&&input| self.reads(input, axis)).count();
            (*moved.inputs == [axis.id(), pixel] && readers == 1).then(|| (axis, shift_along(axis, sign)))
        })
    }

    /// A new graph that holds only `root` and what it is computed from, and the id that `root` has there.
    pub(crate) fn extract(&mut self, root: Id) -> (Self, Id) {
        let order = self.reachable(&[root], |_, node| &node.inputs);
        self.charge(order.len());
        let mut extracted = Self::new();
        let mut copies = FxHashMap::default();
        for id in order {
            let node = self.node(id);
            let inputs: Vec<Id> = node.inputs.iter().map(|input| copies[input]).collect();
            copies.insert(id, extracted.add(node.op.clone(), &inputs));
        }
        (extracted, copies[&root])
    }

    /// Adds to `copies` each node of `roots` that depends on one which is there already.
    fn rebuild(&mut self, roots: &[Id], copies: &mut FxHashMap<Id, Id>, drawable: bool) {
        if self.is_exhausted() {
            return copies.clear();
        }
        let drops_shifts = copies.contains_key(&Input::Regular.id());
        let order = self.reachable(roots, |id, node| match node.op {
            _ if copies.contains_key(&id) => &[],
            Op::Choose if drops_shifts && node.inputs[0] == Input::Regular.id() => &node.inputs[2..],
            _ => &node.inputs,
        });
        self.charge(order.len());
        for id in order {
            match self.node(id) {
                Node { op: Op::Estimate, inputs } if drawable => {
                    copies.insert(id, replaced(inputs, copies)[1]);
                }
                _ => self.copy_if_changed(id, copies),
            }
        }
    }

    /// Adds a node to `copies` if any of its inputs is there.
    pub(super) fn copy_if_changed(&mut self, id: Id, copies: &mut FxHashMap<Id, Id>) {
        let node = self.node(id);
        let inputs = replaced(&node.inputs, copies);
        if *inputs != *node.inputs && !copies.contains_key(&id) {
            let copy = self.add(node.op.clone(), &inputs);
            copies.insert(id, copy);
        }
    }
}

/// The columns east and rows south to the next sample along x or y, in the direction of `sign`.
fn shift_along(axis: Input, sign: i8) -> [i8; 2] {
    if axis == Input::X { [sign, 0] } else { [0, -sign] }
}

pub(super) fn replaced(nodes: &[Id], copies: &FxHashMap<Id, Id>) -> Vec<Id> {
    nodes.iter().map(|id| *copies.get(id).unwrap_or(id)).collect()
}

impl Term<'_> {
    /// This field with some inputs replaced.
    pub(crate) fn at(self, moves: &[(Input, Self)]) -> Self {
        let replacements: Vec<(Id, Id)> = moves.iter().map(|(input, term)| (input.id(), term.id)).collect();
        self.builder.term(self.builder.edit(|graph| graph.substitute(&[self.id], &replacements))[0])
    }

    /// This field `distance` further along `axis` (`sign` 1) or back along it (`sign` -1).
    ///
    /// One pixel away on a regular grid there is a sample already, with the same bits, so there
    /// the evaluator copies it.
    pub(crate) fn beside(self, axis: Input, sign: i8, distance: Self) -> Self {
        let here = self.builder.input(axis);
        let computed = self.at(&[(axis, if sign > 0 { here + distance } else { here - distance })]);
        let shift = match axis {
            _ if distance.id != Input::Pixel.id() || computed.id == self.id => return computed,
            Input::X | Input::Y => shift_along(axis, sign),
            _ => return computed,
        };
        self.builder.input(Input::Regular).choose(self.builder.add(Op::Shift(shift), &[self.id]), computed)
    }
}
