//! The land between the rivers of a smooth layer. It keeps the heights that it inherits, as far as they drain.
//!
//! Every coarse node drains. So each coarse step is turned into *ceilings* on the fine nodes along it, which never rise
//! downstream. All other nodes start at infinity. A few sweeps then lower each node towards its inherited height, but
//! never to or below its lowest neighbour. So every node ends either above a neighbour, or at a ceiling that leads on.

use fearless_simd::prelude::*;

use super::gates::ring_shifts;
use super::lanes::{Extremes, Neighbourhood, interior, read, vector_starts, write};
use super::model::{lesser, mix};
use super::nodes::{Nodes, STREAM};
use super::relax::{next_above, one_above};
use crate::simd::F32s;
use crate::tiles::area::{Area, SINK};
use crate::tiles::plane::Plane;

/// Three sweeps reach every node from a ceiling or a river. A fourth lets crests be lowered further.
pub(super) const SMOOTHING_SWEEPS: usize = 4;

/// The index of each coarse node whose ring lies in the fine area, and that of the fine node that it lies on.
#[inline(always)]
fn centres(parents: Area, fine: Area) -> impl Iterator<Item = impl Iterator<Item = (usize, usize)>> {
    let inner = Area {
        corner: fine.corner.map(|node| node / 2 + 1),
        width: fine.width / 2 - 1,
        height: fine.height / 2 - 1,
    };
    (0..)
        .zip(parents.rows(inner))
        .map(move |(row, coarse)| coarse.zip(((2 * row + 2) * fine.width + 2..).step_by(2)))
}

/// Lowers `fine.surface` to the ceilings of the coarse steps that are not part of a river, which drains at least `least` cells.
pub(super) fn set_ceilings(parents: &Nodes, least: f32, fine: &mut Nodes) {
    let (coarse_shifts, shifts) = (ring_shifts(parents.area.width), ring_shifts(fine.area.width));
    let (heights, receivers, flags, flows) =
        (&*parents.surface, &*parents.receiver, &*parents.flags, &*parents.flow);
    let surface = &mut *fine.surface;
    for (index, centre) in centres(parents.area, fine.area).flatten() {
        let direction = usize::from(receivers[index].min(SINK));
        let (is_stream, height) = (flags[index] & STREAM != 0, heights[index]);
        // Interpolation would fill the middle of a diagonal gully, and leave a chain of dents.
        let next = heights[index.wrapping_add_signed(coarse_shifts[direction])];
        let middle = mix(height, next, 0.5 * f32::from(u8::from(is_stream)));
        // A river may stay level with its coarse node, and the ceilings that lead to it must be higher.
        let ceiling = std::hint::select_unpredictable(
            is_stream & (flows[index] >= least),
            f32::INFINITY,
            one_above(middle),
        );
        for steps in [1, 2] {
            if let Some(node) = surface.get_mut(centre.wrapping_add_signed(steps * shifts[direction])) {
                *node = lesser(*node, ceiling);
            }
        }
    }
}

/// Lowers `heights` towards `floors`. `margin` rings are wrong already, and each sweep spoils one more.
pub(super) fn lower_to_floors(
    area: Area,
    margin: usize,
    floors: &[f32],
    heights: &mut Plane<f32>,
    spare: &mut Plane<f32>,
) {
    #[inline(always)]
    fn sweep<S: Simd>(simd: S, floors: &[f32], heights: Neighbourhood<'_, f32>, out: &mut [f32]) {
        for at in vector_starts(out.len(), F32s::<S>::LEN) {
            let (here, [a, b, c, d, e, f, g, h]) = heights.read::<S, F32s<S>>(simd, at);
            let lowest = a.lesser(b).lesser(c.lesser(d)).lesser(e.lesser(f).lesser(g.lesser(h)));
            write(
                here.lesser(next_above::<S>(lowest).greater(read::<S, F32s<S>>(simd, floors, at))),
                out,
                at,
            );
        }
    }
    for done in 0..SMOOTHING_SWEEPS {
        let run = interior(area, margin + done + 1);
        let (before, after) =
            (Neighbourhood::new(area, heights, &run), &mut spare.reset(area.len())[run.clone()]);
        dispatch!(large simd => sweep(simd, &floors[run.clone()], before, after));
        std::mem::swap(heights, spare);
    }
}

/// A node that has stayed at its ceiling may have no lower neighbour. It drains along its coarse step, on the level.
pub(super) fn route_level_steps(parents: &Nodes, fine: &mut Nodes) {
    let shifts = ring_shifts(fine.area.width);
    let (directions, receivers) = (&*parents.receiver, &mut *fine.receiver);
    for (index, centre) in centres(parents.area, fine.area).flatten() {
        let direction = directions[index].min(SINK);
        for at in [centre, centre.wrapping_add_signed(shifts[usize::from(direction)])] {
            if receivers[at] == SINK {
                receivers[at] = direction;
            }
        }
    }
}
