//! Soil creep, which rounds crests and fills in gullies that are too small to carry a stream.

use fearless_simd::prelude::*;

use super::lanes::{Neighbourhood, interior, read_or, splat, vector_starts, write};
use super::nodes::Nodes;
use crate::simd::F32s;
use crate::tiles::plane::Plane;

/// The strength of the creep that a smooth layer starts from.
pub(super) const SMOOTH_CREEP: f32 = 0.875;

/// Moves the ground of each node towards the mean of its neighbours, by a `strength` of up to 1.
/// Soft rock creeps more than hard.
pub(super) fn creep(strength: f32, nodes: &mut Nodes, before: &mut Plane<f32>) {
    #[inline(always)]
    fn blur<S: Simd>(simd: S, strength: f32, before: &[f32], nodes: &mut Nodes) {
        let run = interior(nodes.area, 1);
        let before = Neighbourhood::new(nodes.area, before, &run);
        let hardness = &*nodes.hardness;
        let ground = &mut nodes.ground[run.clone()];
        for at in vector_starts(run.len(), F32s::<S>::LEN) {
            let (here, around) = before.read::<S, F32s<S>>(simd, at);
            let beside =
                ((around[0] - here) + (around[4] - here)) + ((around[2] - here) + (around[6] - here));
            let across =
                ((around[1] - here) + (around[5] - here)) + ((around[3] - here) + (around[7] - here));
            let share = splat(simd, strength) / read_or(simd, hardness, run.start + at, 1.0).max(1.0);
            write(here + (beside * 0.125 + across * 0.0625) * share, ground, at);
        }
    }
    before.reset(nodes.area.len()).copy_from_slice(&nodes.ground);
    dispatch!(large simd => blur(simd, strength, before, nodes));
}
