//! Following orbits until they pass the escape radius, or are known never to.
//!
//! Orbits go in legs. After each, those still open are packed into full groups again, so that a long
//! orbit holds up no lanes but its own.

use fearless_simd::prelude::*;

use super::batch::{ABREAST, Batch, Leg, MAX_GROUP, NUMBERS, Slots, abreast};
use super::orbit::{Formula, Orbit};
use super::{EscapeSet, Family};
use crate::math::splat;
use crate::points::Values;
use crate::simd::{F64s, Mask64s, backend};

/// Known interiors are shrunk by this, which is far more than rounding can move an orbit.
const MARGIN: f64 = 1e-9;

/// Puts each sample at the start of its orbit. Those known to be inside take no step, unless they
/// are `traced` for their trap.
pub(super) fn start<F: Formula>(
    set: &EscapeSet,
    batch: &mut Batch,
    at: [Values<'_>; 3],
    len: usize,
    traced: bool,
) {
    (batch.len, batch.open_len, batch.history_len) = (len, 0, 0);
    batch.legs.clear();
    batch.backend = backend();
    dispatch!(simd => start_lanes::<_, F>(simd, set, batch, at, traced));
}

#[inline(always)]
fn start_lanes<S: Simd, F: Formula>(
    simd: S,
    set: &EscapeSet,
    batch: &mut Batch,
    at: [Values<'_>; 3],
    traced: bool,
) {
    let zero = splat(simd, 0.0);
    // Squaring and adding c maps the disc of this radius into itself. It is NaN if |c| > 1/4.
    let haven = 0.5 + (0.25 - MARGIN - (set.radius - 1.0) * set.radius).sqrt();
    for first in (0..batch.len).step_by(F64s::<S>::LEN) {
        let (x, y, slots) = (at[0].load(simd, first), at[1].load(simd, first), Slots::From(first));
        let mut z = [x, y, zero];
        if F::FAMILY == Family::Quaternion {
            let ([i, j, k], [u, v, w]) = ([y, at[2].load(simd, first), splat(simd, set.w)], set.axis);
            let along = i * u + j * v + k * w;
            let [i, j, k] = [i - along * u, j - along * v, k - along * w];
            z = [x, along, i * i + j * j + k * k];
        }
        let (slope, least) = ([splat(simd, 1.0), zero], splat(simd, f64::INFINITY));
        let orbit = Orbit::<S> { z, c: [x, y], slope, least, steps: zero };
        orbit.set::<F, true>(&mut batch.orbits, slots);

        let mut open = orbit.size::<F>().simd_le(set.radius * set.radius);
        if F::FAMILY == Family::Mandelbrot {
            slots.set::<S>(&mut batch.orbits.c[0], x);
            slots.set::<S>(&mut batch.orbits.c[1], y);
        }
        if F::SQUARES && !traced {
            open &= match F::FAMILY {
                Family::Mandelbrot => !in_cardioid_or_bulb::<S>(x, y),
                Family::Julia | Family::Quaternion => !orbit.size::<F>().simd_lt(haven * haven),
            };
        }
        let present = u64::MAX >> (64 - F64s::<S>::LEN.min(batch.len - first));
        batch.keep_open::<S>(&NUMBERS[first..][..F64s::<S>::LEN], open.to_bitmask() & present);
    }
}

#[inline(always)]
fn in_cardioid_or_bulb<S: Simd>(x: F64s<S>, y: F64s<S>) -> Mask64s<S> {
    let (from_cusp, y_squared) = (x - 0.25, y * y);
    let size = from_cusp * from_cusp + y_squared;
    (size * (size + from_cusp) + MARGIN).simd_lt(y_squared * 0.25)
        | ((x + 1.0) * (x + 1.0) + y_squared).simd_lt(0.0625 - MARGIN)
}

/// Steps each open orbit to its first point past the escape radius. The others are left within it.
pub(super) fn escape<F: Formula, const DETAILED: bool>(set: &EscapeSet, batch: &mut Batch, recorded: bool) {
    let (mut done, mut checkpoint) = (0, 0);
    while done < set.iterations && batch.open_len > 0 {
        // Cycles are looked for only between legs, so their lengths have many divisors.
        let usual = match done {
            ..24 => 12,
            24..240 => 24,
            _ => 120,
        };
        let steps = usual.min(set.iterations - done);
        done += steps;
        let round = Round {
            steps: steps as usize,
            recorded,
            is_last: done == set.iterations,
            compares: checkpoint > 0,
            saves: done >= 2 * checkpoint,
        };
        batch.pad_open();
        dispatch!(simd in batch.backend => round.run::<_, F, DETAILED>(simd, set, batch));
        checkpoint = if round.saves { done } else { checkpoint };
    }
}

/// One leg for every open sample.
#[derive(Clone, Copy)]
struct Round {
    steps: usize,
    recorded: bool,
    is_last: bool,
    /// Whether there is a checkpoint, and whether this round ends at a new one (Brent 1980).
    compares: bool,
    saves: bool,
}

impl Round {
    #[inline(always)]
    fn run<S: Simd, F: Formula, const DETAILED: bool>(self, simd: S, set: &EscapeSet, batch: &mut Batch) {
        let (lanes, bound) = (F64s::<S>::LEN, set.radius * set.radius);
        let groups = (0..std::mem::take(&mut batch.open_len)).step_by(ABREAST * lanes);
        for first in groups {
            let mut samples = [0; MAX_GROUP];
            samples.copy_from_slice(&batch.open[first..][..MAX_GROUP]);
            let end = batch.history_len + self.steps * ABREAST * lanes;
            if batch.history.len() < end {
                batch.history.resize(end, 0.0);
            }
            let slots = abreast!(index => Slots::of::<S>(&samples, index));
            let mut orbits =
                abreast!(index => Orbit::get::<F, DETAILED>(simd, set, &batch.orbits, slots[index]));

            let mut steps = 0;
            for sizes in batch.history[batch.history_len..end].chunks_exact_mut(ABREAST * lanes) {
                let mut any = Mask64s::<S>::splat(simd, false);
                abreast!(index => {
                    let size = orbits[index].size::<F>();
                    size.store_slice(&mut sizes[index * lanes..][..lanes]);
                    any |= size.simd_le(bound);
                    orbits[index].step::<F, DETAILED>(set, size.simd_le(bound));
                });
                if !any.any_true() {
                    break;
                }
                steps += 1;
            }
            if self.recorded {
                batch.legs.push(Leg { samples, steps });
                batch.history_len += steps * ABREAST * lanes;
            }

            abreast!(index => {
                orbits[index].set::<F, DETAILED>(&mut batch.orbits, slots[index]);
                let open = orbits[index].size::<F>().simd_le(bound);
                if !self.is_last && open.any_true() {
                    let open = open & self.has_moved::<S, F>(simd, orbits[index].z, batch, slots[index]);
                    batch.keep_open::<S>(&samples[index * lanes..][..lanes], open.to_bitmask());
                }
            });
        }
    }

    /// Only an exact return counts as a cycle, so that stopping there changes no result.
    #[inline(always)]
    fn has_moved<S: Simd, F: Formula>(
        self,
        simd: S,
        z: [F64s<S>; 3],
        batch: &mut Batch,
        slots: Slots<'_>,
    ) -> Mask64s<S> {
        let mut moved = Mask64s::<S>::splat(simd, !self.compares);
        for (z, checkpoint) in z.into_iter().zip(&mut batch.checkpoint).take(F::PARTS) {
            if self.compares {
                moved |= !slots.get(simd, checkpoint).simd_eq(z);
            }
            if self.saves {
                slots.set::<S>(checkpoint, z);
            }
        }
        moved
    }
}
