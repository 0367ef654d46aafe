//! The members that come from the far end of an orbit.

use std::f64::consts::LOG2_E;

use fearless_simd::prelude::*;

use super::batch::{ABREAST, Batch, abreast, read, slot_within, write};
use super::orbit::{Formula, Orbit};
use super::{EscapeSet, Family, SetPlanes};
use crate::math::{exp2, expm1, limit, log, log2, sinh, splat};
use crate::simd::{F64s, Mask64s, store};

/// An orbit's lead over the escape radius at least doubles with each step, so this takes the least
/// lead to the bailout.
pub(super) const LONGEST_FLIGHT: u32 = 96;

/// The squared size of the farthest position, and the greatest `|z'|²` that is relied on.
const HUGE: f64 = 1e300;

/// The greatest `|z| / |z'|`, which keeps an estimate finite where the derivative vanishes.
const FAR: f64 = 1e30;

/// Below this, `sinh(g) / g` and `expm1(g) / g` round to 1.
const TINY: f64 = 1e-20;

/// Steps the orbits that have escaped on to the bailout, or to step `last`.
pub(super) fn fly<F: Formula>(set: &EscapeSet, batch: &mut Batch, last: u32) {
    dispatch!(large simd => fly_lanes::<_, F>(simd, set, batch, last.into()));
}

#[inline(always)]
fn fly_lanes<S: Simd, F: Formula>(simd: S, set: &EscapeSet, batch: &mut Batch, last: f64) {
    // The compiler keeps a copy in registers, since it can see that no store changes it.
    let set = &{ *set };
    let (lanes, bound) = (F64s::<S>::LEN, set.radius * set.radius);
    for first in (0..batch.len).step_by(ABREAST * lanes) {
        let slots = abreast!(index => slot_within(first + index * lanes, batch.len));
        let mut orbits = abreast!(index => Orbit::load::<F, true>(simd, set, &batch.orbits, slots[index]));
        loop {
            let mut any = Mask64s::<S>::splat(simd, false);
            let moving = abreast!(index => {
                let size = orbits[index].size::<F>();
                let moving = size.simd_gt(bound) & may_step::<S>(set, size, orbits[index].steps, last);
                any |= moving;
                moving
            });
            if !any.any_true() {
                break;
            }
            abreast!(index => orbits[index].step::<F, true>(set, moving[index]));
        }
        abreast!(index => orbits[index].store::<F, true>(&mut batch.orbits, slots[index]));
    }
}

/// Whether an orbit of this squared `size` is short of the bailout and of step `last`.
#[inline(always)]
pub(super) fn may_step<S: Simd>(set: &EscapeSet, size: F64s<S>, steps: F64s<S>, last: f64) -> Mask64s<S> {
    size.simd_le(set.bailout) & steps.simd_lt(last)
}

/// Where some orbits have ended.
struct End<S: Simd> {
    /// `|z|²`, and `|z'|²`, which may have overflowed to infinity or NaN.
    size: F64s<S>,
    slope: F64s<S>,
    steps: F64s<S>,
    escaped: Mask64s<S>,
}

impl<S: Simd> End<S> {
    #[inline(always)]
    fn get(simd: S, set: &EscapeSet, batch: &Batch, first: usize) -> Self {
        let orbits = &batch.orbits;
        let (re, im) = (read(simd, &orbits.z[0], first), read(simd, &orbits.z[1], first));
        let (mut imaginary, mut slope) = (im * im, read(simd, &orbits.slope[0], first));
        match set.family {
            Family::Julia => {}
            Family::Quaternion => imaginary += read(simd, &orbits.z[2], first),
            Family::Mandelbrot => {
                let other = read(simd, &orbits.slope[1], first);
                slope = slope * slope + other * other;
            }
        }
        let (size, steps) = (re * re + imaginary, read(simd, &orbits.steps, first));
        Self { size, slope, steps, escaped: size.simd_gt(set.radius * set.radius) }
    }

    /// `|z| / |z'|`. Where the derivative has overflowed, it is too large.
    #[inline(always)]
    fn reach(&self, simd: S) -> F64s<S> {
        let slope = self.slope.simd_lt(HUGE).select(self.slope, splat(simd, HUGE));
        limit(simd, (self.size / slope).sqrt(), 0.0, FAR)
    }

    /// `outside` where the orbit has escaped, else `inside`.
    #[inline(always)]
    fn choose(&self, simd: S, outside: F64s<S>, inside: f64) -> F64s<S> {
        or_nan(simd, self.size, self.escaped.select(outside, splat(simd, inside)))
    }
}

/// `value`, or NaN where an orbit's `size` shows that its position was not finite or was too far.
#[inline(always)]
pub(super) fn or_nan<S: Simd>(simd: S, size: F64s<S>, value: F64s<S>) -> F64s<S> {
    size.simd_le(HUGE).select(value, splat(simd, f64::NAN))
}

/// Koebe's bound `(1 - e^(-2G)) / (4|G'|)`. `G` is the potential of the
/// shape that is drawn, `ln(|z_N| / R) / power^N`, so the orbits must not have gone past step `N`.
pub(super) fn koebe(set: &EscapeSet, batch: &Batch, out: &mut [f64]) {
    dispatch!(large simd => koebe_lanes(simd, set, batch, out));
}

#[inline(always)]
fn koebe_lanes<S: Simd>(simd: S, set: &EscapeSet, batch: &Batch, out: &mut [f64]) {
    let (lanes, log_radius) = (F64s::<S>::LEN, log(simd, splat(simd, set.radius)));
    for (first, out) in (0..).step_by(lanes).zip(out.chunks_mut(lanes)) {
        let end = End::get(simd, set, batch, first);
        let mut bound = splat(simd, 0.0);
        if end.escaped.any_true() {
            let left = halvings(simd, set, splat(simd, set.iterations.into()) - end.steps);
            let height = log(simd, end.size) * 0.5 - log_radius * left;
            let twice = limit(simd, height * halvings(simd, set, end.steps) * 2.0, TINY, HUGE);
            let koebe = end.reach(simd) * height * (expm1(simd, -twice) / twice) * -0.5;
            bound = (end.slope.simd_lt(HUGE) & koebe.simd_gt(0.0)).select(koebe, bound);
        }
        store(end.choose(simd, bound, 0.0), out);
    }
}

/// `power^-steps`, but no less than 2^-128, since subnormal numbers are slow.
#[inline(always)]
fn halvings<S: Simd>(simd: S, set: &EscapeSet, steps: F64s<S>) -> F64s<S> {
    exp2(simd, -limit(simd, steps * set.log2_power, 0.0, 128.0))
}

/// Every member but the distance. All but `inside` and `trap` need the orbits at the bailout.
pub(super) fn members(set: &EscapeSet, batch: &mut Batch, mut out: SetPlanes<'_>) {
    dispatch!(large simd => members_lanes(simd, set, batch, &mut out));
}

#[inline(always)]
fn members_lanes<S: Simd>(simd: S, set: &EscapeSet, batch: &mut Batch, out: &mut SetPlanes<'_>) {
    let [_, estimate, upper, potential, escape, inside, trap, _] = out;
    let needs_log = estimate.is_some() || upper.is_some() || potential.is_some() || escape.is_some();
    // Each logarithm is a long chain of results. In a short loop of its own, the processor works on several at once.
    if needs_log {
        for first in (0..batch.len).step_by(F64s::<S>::LEN) {
            let height = log(simd, End::get(simd, set, batch, first).size) * 0.5;
            write::<S>(&mut batch.carried[0], first, height);
        }
    }
    if escape.is_some() {
        for first in (0..batch.len).step_by(F64s::<S>::LEN) {
            let doublings = log2(simd, read(simd, &batch.carried[0], first) * LOG2_E);
            write::<S>(&mut batch.carried[1], first, doublings);
        }
    }
    for first in (0..batch.len).step_by(F64s::<S>::LEN) {
        let end = End::get(simd, set, batch, first);
        if let Some(out) = inside {
            store(end.choose(simd, splat(simd, 0.0), 1.0), &mut out[first..]);
        }
        if let Some(out) = trap {
            let least = read(simd, &batch.orbits.least, first);
            let least = least.simd_lt(end.size).select(least, end.size);
            store(or_nan(simd, end.size, least.sqrt()), &mut out[first..]);
        }
        if !needs_log {
            continue;
        }
        let height = read(simd, &batch.carried[0], first);
        if let Some(out) = estimate {
            store(end.choose(simd, end.reach(simd) * height, 0.0), &mut out[first..]);
        }
        if let Some(out) = upper {
            let potential = limit(simd, height * halvings(simd, set, end.steps), TINY, HUGE);
            let upper = end.reach(simd) * height * (sinh(simd, potential) / potential) * 2.0;
            store(end.choose(simd, upper, 0.0), &mut out[first..]);
        }
        if let Some(out) = potential {
            let potential = height * exp2(simd, -end.steps * set.log2_power);
            store(end.choose(simd, potential, 0.0), &mut out[first..]);
        }
        if let Some(out) = escape {
            let (time, last) = (
                end.steps + 1.0 - read(simd, &batch.carried[1], first) / set.log2_power,
                set.iterations.into(),
            );
            store(end.choose(simd, limit(simd, time, 0.0, last), last), &mut out[first..]);
        }
    }
}
