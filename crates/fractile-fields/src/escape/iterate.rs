//! Following orbits until they pass the escape radius, or are known never to.
//!
//! Orbits go in legs. After each, those still open are packed into full groups again, so that a long
//! orbit holds up no lanes but its own.

use fearless_simd::prelude::*;

use super::batch::{
    ABREAST, Batch, Leg, MAX_GROUP, NUMBERS, Orbits, Plane, STAGE, Slots, abreast, read, write,
};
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
    dispatch!(large simd => start_lanes::<_, F>(simd, set, batch, at, traced));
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
        let (x, y) = (at[0].load(simd, first), at[1].load(simd, first));
        let mut z = [x, y, zero];
        if const { matches!(F::FAMILY, Family::Quaternion) } {
            let ([i, j, k], [u, v, w]) = ([y, at[2].load(simd, first), splat(simd, set.w)], set.axis);
            let along = i * u + j * v + k * w;
            let [i, j, k] = [i - along * u, j - along * v, k - along * w];
            z = [x, along, i * i + j * j + k * k];
        }
        let (slope, least) = ([splat(simd, 1.0), zero], splat(simd, f64::INFINITY));
        let orbit = Orbit::<S> { z, c: [x, y], slope, least, steps: zero };
        orbit.store::<F, true>(&mut batch.orbits, first);

        let mut open = orbit.size::<F>().simd_le(set.radius * set.radius);
        if const { F::IS_MANDELBROT } {
            write::<S>(&mut batch.orbits.c[0], first, x);
            write::<S>(&mut batch.orbits.c[1], first, y);
        }
        if const { F::SQUARES } && !traced {
            open &= if const { F::IS_MANDELBROT } {
                !in_cardioid_or_bulb::<S>(x, y)
            } else {
                !orbit.size::<F>().simd_lt(haven * haven)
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
            z_parts: F::PARTS,
            is_mandelbrot: F::IS_MANDELBROT,
            is_detailed: DETAILED,
        };
        batch.pad_open();
        dispatch!(large simd in batch.backend => round.run::<_, F, DETAILED>(simd, set, batch));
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
    /// These repeat the formula's constants, for the code that all formulas share.
    z_parts: usize,
    is_mandelbrot: bool,
    is_detailed: bool,
}

impl Round {
    #[inline(always)]
    fn run<S: Simd, F: Formula, const DETAILED: bool>(self, simd: S, set: &EscapeSet, batch: &mut Batch) {
        // The compiler keeps a copy in registers, since it can see that no store changes it.
        let set = &{ *set };
        let (lanes, bound) = (F64s::<S>::LEN, set.radius * set.radius);
        let groups = (0..std::mem::take(&mut batch.open_len)).step_by(ABREAST * lanes);
        for first in groups {
            let mut samples = [0; MAX_GROUP];
            samples.copy_from_slice(&batch.open[first..][..MAX_GROUP]);
            let end = batch.history_len + self.steps * ABREAST * lanes;
            if batch.history.len() < end {
                batch.history.resize(end, 0.0);
            }
            let first_sample = usize::from(batch.open[first]);
            let is_in_place =
                usize::from(batch.open[first + ABREAST * lanes - 1]) == first_sample + ABREAST * lanes - 1;
            let slots = if is_in_place {
                abreast!(index => first_sample + index * lanes)
            } else {
                self.gather(simd, &samples, &mut batch.orbits)
            };
            let mut orbits =
                abreast!(index => Orbit::load::<F, DETAILED>(simd, set, &batch.orbits, slots[index]));

            let mut steps = 0;
            for sizes in batch.history[batch.history_len..end].chunks_exact_mut(ABREAST * lanes) {
                let mut any = Mask64s::<S>::splat(simd, false);
                abreast!(index => {
                    let size = orbits[index].size::<F>();
                    // Only a Julia set is ever walked back.
                    if const { !F::IS_MANDELBROT } {
                        size.store_slice(&mut sizes[index * lanes..][..lanes]);
                    }
                    let moving = size.simd_le(bound);
                    any |= moving;
                    orbits[index].step::<F, DETAILED>(set, moving);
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

            let open = abreast!(index => {
                orbits[index].store::<F, DETAILED>(&mut batch.orbits, slots[index]);
                orbits[index].size::<F>().simd_le(bound).to_bitmask()
            });
            if !is_in_place || !self.is_last && open.iter().any(|&open| open != 0) {
                self.scatter(simd, &samples, open, batch);
            }
        }
    }

    /// Returns the first slot of each vector of a group. The orbits of a vector whose `samples` are not
    /// consecutive are copied to the [`STAGE`]. That takes much code, so all formulas share it.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, samples: &[u16; MAX_GROUP], orbits: &mut Orbits) -> [usize; ABREAST] {
        outline!(simd, {
            let mut firsts = [0; ABREAST];
            for (index, first) in firsts.iter_mut().enumerate() {
                let slots = Slots::of::<S>(samples, index);
                let stage = STAGE + index * F64s::<S>::LEN;
                *first = if let Slots::From(first) = slots { first } else { stage };
                if *first == stage {
                    self.for_each_changing_plane(
                        orbits,
                        #[inline(always)]
                        |plane| write::<S>(plane, stage, slots.get(simd, plane)),
                    );
                    if self.is_mandelbrot {
                        for plane in &mut orbits.c {
                            write::<S>(plane, stage, slots.get(simd, plane));
                        }
                    }
                }
            }
            firsts
        })
    }

    /// Undoes [`Self::gather`], and lists the samples that go on to the next round. For each vector, `open`
    /// has a bit for each orbit that is still within the escape radius.
    #[inline(always)]
    fn scatter<S: Simd>(&self, simd: S, samples: &[u16; MAX_GROUP], open: [u64; ABREAST], batch: &mut Batch) {
        outline!(simd, {
            let lanes = F64s::<S>::LEN;
            for (index, &open) in open.iter().enumerate() {
                let slots = Slots::of::<S>(samples, index);
                let stage = STAGE + index * lanes;
                let first = if let Slots::From(first) = slots { first } else { stage };
                if first == stage {
                    self.for_each_changing_plane(
                        &mut batch.orbits,
                        #[inline(always)]
                        |plane| slots.set::<S>(plane, read(simd, plane, stage)),
                    );
                }
                if !self.is_last && open != 0 {
                    let moved = self.has_moved(simd, first, batch, slots).to_bitmask();
                    batch.keep_open::<S>(&samples[index * lanes..][..lanes], open & moved);
                }
            }
        });
    }

    /// Visits the planes that [`Orbit::store`] writes.
    #[inline(always)]
    fn for_each_changing_plane(&self, orbits: &mut Orbits, visit: impl Fn(&mut Plane)) {
        visit(&mut orbits.steps);
        for plane in &mut orbits.z[..self.z_parts] {
            visit(plane);
        }
        if self.is_detailed {
            visit(&mut orbits.least);
            for plane in &mut orbits.slope[..1 + usize::from(self.is_mandelbrot)] {
                visit(plane);
            }
        }
    }

    /// Compares the orbits in the slots from `first` on with the checkpoints in their samples' own `slots`.
    /// Only an exact return counts as a cycle, so that stopping there changes no result.
    #[inline(always)]
    fn has_moved<S: Simd>(&self, simd: S, first: usize, batch: &mut Batch, slots: Slots<'_>) -> Mask64s<S> {
        let mut moved = Mask64s::<S>::splat(simd, !self.compares);
        for (plane, checkpoint) in batch.orbits.z.iter().zip(&mut batch.checkpoint).take(self.z_parts) {
            let z = read(simd, plane, first);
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
