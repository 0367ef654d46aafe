//! Rills: the shallow grooves that run down the hillsides of a smooth layer, which has no streams of its own.

use fearless_simd::prelude::*;

use super::drainage::Drainage;
use super::lanes::{Extremes, Neighbourhood, interior, read, read_or, vector_starts, write};
use super::nodes::Nodes;
use crate::simd::F32s;
use crate::tiles::plane::Plane;

/// A rill gathers water along this many steps.
pub(super) const RILL_STEPS: usize = 3;

/// The depth of a rill, over the drop to the lowest neighbour and the root of the flow in cells.
pub(super) const RILL_DEPTH: f32 = 0.375;

/// A rill grows no deeper past this flow, in cells.
pub(super) const DEEPEST_RILL_FLOW: f32 = 12.0;

/// The mean of that root on a hillside. Nodes with less are raised, so the hillside keeps its height.
pub(super) const MEAN_ROOT_FLOW: f32 = 1.8;

/// Lowers the ground of each node by the water that it gathers. Valley floors stay as they are.
pub(super) fn cut_rills(sea: f32, nodes: &mut Nodes, drainage: &mut Drainage, spare: &mut Plane<f32>) {
    #[inline(always)]
    fn cut<S: Simd>(simd: S, sea: f32, nodes: &mut Nodes, flows: &[f32], out: &mut [f32]) {
        let run = interior(nodes.area, 1);
        let (surface, ground) =
            (Neighbourhood::new(nodes.area, &nodes.surface, &run), &nodes.ground[run.clone()]);
        let (on_floor, flows, out) = (&*nodes.valley_floor, &flows[run.clone()], &mut out[run.clone()]);
        for at in vector_starts(run.len(), F32s::<S>::LEN) {
            let (here, [a, b, c, d, e, f, g, h]) = surface.read::<S, F32s<S>>(simd, at);
            let drop = (here
                - a.lesser(b).lesser(c.lesser(d)).lesser(e.lesser(f).lesser(g.lesser(h))).greater(sea))
            .greater(0.0);
            let excess = read::<S, F32s<S>>(simd, flows, at).min(DEEPEST_RILL_FLOW).sqrt() - MEAN_ROOT_FLOW;
            let share = (-read_or(simd, on_floor, run.start + at, 0.0) + 1.0) * RILL_DEPTH;
            write(read::<S, F32s<S>>(simd, ground, at) - drop * excess * share, out, at);
        }
    }
    let rain = spare.reset(nodes.area.len());
    rain.fill(1.0);
    drainage.gather(nodes.area, 0, &nodes.receiver, rain, RILL_STEPS);
    dispatch!(large simd => cut(simd, sea, nodes, &drainage.flows, spare));
    std::mem::swap(&mut nodes.ground, spare);
}
