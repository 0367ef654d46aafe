//! One step of an orbit, on lanes.

use fearless_simd::prelude::*;

use super::batch::{Orbits, read, write};
use super::{EscapeSet, Family};
use crate::math::splat;
use crate::simd::{F64s, Mask64s};

/// A kind of set, as a type, so that each gets loops of its own.
pub(super) trait Formula {
    const FAMILY: Family;
    /// Whether the power is 2.
    const SQUARES: bool;
    /// How many parts of [`Orbit::z`] it uses.
    const PARTS: usize = 2;
    /// Whether each orbit has its own c, and a slope that is a complex number.
    const IS_MANDELBROT: bool = matches!(Self::FAMILY, Family::Mandelbrot);
}

pub(super) struct Julia<const SQUARES: bool>;
pub(super) struct Mandelbrot<const SQUARES: bool>;
pub(super) struct Quaternion;

impl<const SQUARES: bool> Formula for Julia<SQUARES> {
    const FAMILY: Family = Family::Julia;
    const SQUARES: bool = SQUARES;
}

impl<const SQUARES: bool> Formula for Mandelbrot<SQUARES> {
    const FAMILY: Family = Family::Mandelbrot;
    const SQUARES: bool = SQUARES;
}

impl Formula for Quaternion {
    const FAMILY: Family = Family::Quaternion;
    const SQUARES: bool = true;
    const PARTS: usize = 3;
}

/// Orbits in progress. `slope` and `least` are kept only by steps that are `DETAILED`.
#[derive(Clone, Copy)]
pub(super) struct Orbit<S: Simd> {
    /// The real part, the imaginary part along c's, and the square of what a quaternion has across
    /// that. A step only scales the part across, so its direction never matters.
    pub(super) z: [F64s<S>; 3],
    pub(super) c: [F64s<S>; 2],
    /// `z'` for the Mandelbrot set. A Julia set needs only `|z'|²`, which comes first.
    pub(super) slope: [F64s<S>; 2],
    /// The least squared size before the present one.
    pub(super) least: F64s<S>,
    pub(super) steps: F64s<S>,
}

impl<S: Simd> Orbit<S> {
    /// Loads the orbits in the slots from `first` on. Numbers that the steps do not use are left out.
    #[inline(always)]
    pub(super) fn load<F: Formula, const DETAILED: bool>(
        simd: S,
        set: &EscapeSet,
        from: &Orbits,
        first: usize,
    ) -> Self {
        let zero = splat(simd, 0.0);
        let z = [read(simd, &from.z[0], first), read(simd, &from.z[1], first), zero];
        let c = [splat(simd, set.c[0]), splat(simd, set.c[1])];
        let mut orbit = Self { z, c, slope: [zero; 2], least: zero, steps: read(simd, &from.steps, first) };
        if const { F::PARTS == 3 } {
            orbit.z[2] = read(simd, &from.z[2], first);
        }
        if const { F::IS_MANDELBROT } {
            orbit.c = [read(simd, &from.c[0], first), read(simd, &from.c[1], first)];
        }
        if const { DETAILED } {
            orbit.least = read(simd, &from.least, first);
            orbit.slope[0] = read(simd, &from.slope[0], first);
        }
        if const { DETAILED && F::IS_MANDELBROT } {
            orbit.slope[1] = read(simd, &from.slope[1], first);
        }
        orbit
    }

    /// Stores the numbers that steps can change, in the slots from `first` on.
    #[inline(always)]
    pub(super) fn store<F: Formula, const DETAILED: bool>(&self, to: &mut Orbits, first: usize) {
        write::<S>(&mut to.steps, first, self.steps);
        for part in 0..F::PARTS {
            write::<S>(&mut to.z[part], first, self.z[part]);
        }
        if const { DETAILED } {
            write::<S>(&mut to.least, first, self.least);
            write::<S>(&mut to.slope[0], first, self.slope[0]);
        }
        if const { DETAILED && F::IS_MANDELBROT } {
            write::<S>(&mut to.slope[1], first, self.slope[1]);
        }
    }

    /// `|z|²`.
    #[inline(always)]
    pub(super) fn size<F: Formula>(&self) -> F64s<S> {
        self.z[0] * self.z[0] + self.imaginary_size::<F>()
    }

    #[inline(always)]
    fn imaginary_size<F: Formula>(&self) -> F64s<S> {
        let [_, im, across] = self.z;
        if const { F::PARTS == 3 } { im * im + across } else { im * im }
    }

    /// Takes one step in the lanes that are `moving`.
    #[inline(always)]
    pub(super) fn step<F: Formula, const DETAILED: bool>(&mut self, set: &EscapeSet, moving: Mask64s<S>) {
        let ([re, im, across], size) = (self.z, self.size::<F>());
        // A square's factor is not written as the constant 2. The compiler would double by adding, and the processor's
        // adders are the busiest units in this loop.
        let (power, factor) = (set.power, f64::from(set.power));
        // z^(power - 1), and z^power.
        let (lower, raised) = if const { F::SQUARES } {
            ([re, im], [re * re - self.imaginary_size::<F>(), re * factor * im])
        } else {
            let lower = raise([re, im], power - 1, times::<S>);
            (lower, times::<S>(lower, [re, im]))
        };
        self.z[0] = moving.select(raised[0] + self.c[0], re);
        self.z[1] = moving.select(raised[1] + self.c[1], im);
        if const { F::PARTS == 3 } {
            self.z[2] = moving.select(re * re * 4.0 * across, across);
        }
        self.steps = moving.select(self.steps + 1.0, self.steps);
        if const { DETAILED } {
            // Sizes are never negative, so their bits are in order, with those of NaN last.
            self.least = size.to_bits().min(self.least.to_bits()).bitcast();
            let slope = self.slope;
            if const { F::IS_MANDELBROT } {
                let [re, im] = times::<S>(lower, slope);
                self.slope =
                    [moving.select(re * factor + 1.0, slope[0]), moving.select(im * factor, slope[1])];
            } else {
                let growth =
                    if const { F::SQUARES } { size } else { lower[0] * lower[0] + lower[1] * lower[1] };
                self.slope[0] = moving.select(growth * (factor * factor) * slope[0], slope[0]);
            }
        }
    }
}

#[inline(always)]
fn times<S: Simd>(a: [F64s<S>; 2], b: [F64s<S>; 2]) -> [F64s<S>; 2] {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// `base` to a power of 1 or more, by squaring.
#[inline(always)]
pub(super) fn raise<T: Copy>(base: T, power: u32, times: impl Fn(T, T) -> T) -> T {
    let mut raised = base;
    for bit in (0..power.ilog2()).rev() {
        raised = times(raised, raised);
        if power >> bit & 1 == 1 {
            raised = times(raised, base);
        }
    }
    raised
}
