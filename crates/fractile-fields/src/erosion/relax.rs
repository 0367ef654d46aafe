//! Lowering the land until each node stands at its proper height above its lowest neighbour.
//!
//! One sweep gives each node the least of its height and `u + rise`, for its neighbours' heights `u`:
//!
//! ```text
//! rise = clamp(target - u, least, most) * share
//! ```
//!
//! This is one long implicit step of the stream-power law. `share` is `d / (d + L)`, for the distance
//! `d` to the neighbour and the [erosion length](super::model::Layer::erosion_length) `L`. The rise
//! is always above 0, so a node that a sweep has lowered has a lower neighbour, and is no pit.

use fearless_simd::prelude::*;

use super::lanes::{Extremes, Neighbourhood, interior, read, vector_starts, write};
use crate::simd::{F32s, U32s};
use crate::tiles::area::Area;
use crate::tiles::plane::Plane;

/// Times a height, this is between 0.6 and 1.3 steps of an `f32` there. So adding it adds exactly one.
const ONE_STEP: f32 = 1.25 / (1 << 24) as f32;

/// The step at 0, and the least height that is not rounded to 0. Neither comes near the slow, subnormal numbers.
const STEP_AT_ZERO: f32 = 1e-25;
const LEAST_HEIGHT: f32 = 1e-20;

/// For each node, the terms of its rise above a neighbour.
#[derive(Debug, Default)]
pub(super) struct Slopes {
    /// The height that the node would have without erosion.
    pub(super) target: Plane<f32>,
    pub(super) least: Plane<f32>,
    pub(super) most: Plane<f32>,
    /// The share for a neighbour along an axis.
    pub(super) straight: Plane<f32>,
    /// The share for a diagonal neighbour.
    pub(super) diagonal: Plane<f32>,
    /// No sweep lowers the node below this.
    pub(super) lower_bound: Plane<f32>,
}

impl Slopes {
    /// Runs `sweeps` sweeps over `heights`. `margin` rings at the area's edge are wrong already, and each sweep spoils one more.
    ///
    /// A height that the law gives is [rounded down](round_down) by `SPARE_BITS`, but a node is always at least one step
    /// of an `f32` above a neighbour. So the nodes of a lake differ only in those bits, and rounding makes the lake level.
    pub(super) fn relax<const SPARE_BITS: u32>(
        &self,
        area: Area,
        margin: usize,
        sweeps: usize,
        heights: &mut Plane<f32>,
        spare: &mut Plane<f32>,
    ) {
        spare.reset(area.len());
        for sweep in 1..=sweeps {
            dispatch!(large simd => self.sweep::<_, SPARE_BITS>(simd, area, margin + sweep, heights, spare));
            std::mem::swap(heights, spare);
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, const SPARE_BITS: u32>(
        &self,
        simd: S,
        area: Area,
        margin: usize,
        heights: &[f32],
        out: &mut [f32],
    ) {
        let run = interior(area, margin);
        let heights = Neighbourhood::new(area, heights, &run);
        let (target, least, most) =
            (&self.target[run.clone()], &self.least[run.clone()], &self.most[run.clone()]);
        let (straight, diagonal) = (&self.straight[run.clone()], &self.diagonal[run.clone()]);
        let (lower_bound, out) = (&self.lower_bound[run.clone()], &mut out[run.clone()]);
        for at in vector_starts(run.len(), F32s::<S>::LEN) {
            // The result grows with `u`, so only the lowest neighbour of each kind can give the least.
            let (here, around) = heights.read::<S, F32s<S>>(simd, at);
            let beside = around[0].lesser(around[2]).lesser(around[4].lesser(around[6]));
            let across = around[1].lesser(around[3]).lesser(around[5].lesser(around[7]));
            let (target, least, most) = (read(simd, target, at), read(simd, least, at), read(simd, most, at));
            let from_beside = above::<S>(beside, target, least, most, read(simd, straight, at));
            let from_across = above::<S>(across, target, least, most, read(simd, diagonal, at));
            let by_law = clear_bits::<S>(from_beside.lesser(from_across), SPARE_BITS);

            let lowest = beside.lesser(across);
            write(
                here.lesser(by_law.greater(next_above::<S>(lowest)).greater(read::<S, F32s<S>>(
                    simd,
                    lower_bound,
                    at,
                ))),
                out,
                at,
            );
        }
    }
}

/// The height that the law gives a node whose neighbour is at `neighbour`.
#[inline(always)]
pub(super) fn above<S: Simd>(
    neighbour: F32s<S>,
    target: F32s<S>,
    least: F32s<S>,
    most: F32s<S>,
    share: F32s<S>,
) -> F32s<S> {
    // Written so, an infinite neighbour gives an infinite result, and no NaN.
    neighbour + (target - neighbour).lesser(most).greater(least) * share
}

/// The next `f32` above a height. Near 0, it is a step that [`round_down`] removes.
#[inline(always)]
pub(super) fn next_above<S: Simd>(height: F32s<S>) -> F32s<S> {
    height + (height.abs() * ONE_STEP + STEP_AT_ZERO)
}

/// As [`next_above`], for one height.
#[inline(always)]
pub(super) fn one_above(height: f32) -> f32 {
    height + (height.abs() * ONE_STEP + STEP_AT_ZERO)
}

#[inline(always)]
fn clear_bits<S: Simd>(heights: F32s<S>, bits: u32) -> F32s<S> {
    let mask = (1 << bits) - 1;
    let words = heights.bitcast::<U32s<S>>();
    let if_negative = (words.cast_signed() >> 31).cast_unsigned();
    ((words + (if_negative & mask)) & !mask).bitcast()
}

/// The greatest height that is no greater, and whose last `bits` bits are 0. It keeps heights in order.
#[inline(always)]
pub(super) fn round_down(height: f32, bits: u32) -> f32 {
    let mask = (1 << bits) - 1;
    let if_negative = (height.to_bits().cast_signed() >> 31).cast_unsigned();
    let rounded = f32::from_bits(height.to_bits().wrapping_add(if_negative & mask) & !mask);
    if height.abs() < LEAST_HEIGHT { 0.0 } else { rounded }
}

pub(super) fn round_all_down(heights: &mut [f32], bits: u32) {
    dispatch!(large _simd => heights.iter_mut().for_each(|height| *height = round_down(*height, bits)));
}
