//! Soil creep, which rounds crests and fills in gullies that are too small to carry a stream.

use fearless_simd::prelude::*;

use super::lanes::{Neighbourhood, interior, read, vector_starts, write};
use super::model::Layer;
use super::nodes::Nodes;
use crate::simd::F32s;

/// Moves the ground of each node towards the mean of its neighbours, by as much as the layer is smooth.
/// Valley floors stay as they are, and soft rock creeps more than hard.
pub(super) fn creep(layer: &Layer<'_>, nodes: &mut Nodes, before: &mut Vec<f32>) {
    #[inline(always)]
    fn blur<S: Simd>(simd: S, strength: f32, before: &[f32], nodes: &mut Nodes) {
        let run = interior(nodes.area, 1);
        let before = Neighbourhood::new(nodes.area, before, &run);
        let (on_floor, hardness) = (&nodes.valley_floor[run.clone()], &nodes.hardness[run.clone()]);
        let ground = &mut nodes.ground[run.clone()];
        for at in vector_starts(run.len(), F32s::<S>::LEN) {
            let (here, around) = before.read::<S, F32s<S>>(simd, at);
            let beside =
                ((around[0] - here) + (around[4] - here)) + ((around[2] - here) + (around[6] - here));
            let across =
                ((around[1] - here) + (around[5] - here)) + ((around[3] - here) + (around[7] - here));
            let share = (-read::<S, F32s<S>>(simd, on_floor, at) + 1.0) * strength
                / read::<S, F32s<S>>(simd, hardness, at).max(1.0);
            write(here + (beside * 0.125 + across * 0.0625) * share, ground, at);
        }
    }
    before.clone_from(&nodes.ground);
    dispatch!(simd => blur(simd, layer.smoothness, before, nodes));
}
