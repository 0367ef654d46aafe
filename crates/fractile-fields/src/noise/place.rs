//! From positions to places on an octave's lattice.
//!
//! A lattice coordinate is the octave's shift plus one term for each axis that it depends on, each
//! sum being rounded to 2^-23 of a cell. Near the origin that takes one addition a term: in a sum
//! with [`FIXED_POINT`], the low 23 bits are the fraction and those above are the cell. Far away,
//! the terms' whole cells are set aside first, which changes no rounding.

use fearless_simd::prelude::*;

use super::basis::{Basis, Octave};
use super::lookup::{can_permute, permute};
use crate::lattice::{CELL_LIMIT, Cells};
use crate::simd::{F32s, F64s, U32s};

/// As many f64 values as there are 32-bit lanes.
pub(super) type Wide<S> = [F64s<S>; 2];

const FRACTION_BITS: u32 = 23;
const FIXED_POINT: f64 = 1.5 * (1 << (52 - FRACTION_BITS)) as f64;

/// Positions within this many cells of the origin keep the sum's exponent, even when skewed.
const NEAR: f64 = (1 << 26) as f64;

/// [`FIXED_POINT`] plus a shift of up to a cell.
pub(super) fn origin(random: u32) -> f64 {
    f64::from_bits(FIXED_POINT.to_bits() + u64::from(random >> (32 - FRACTION_BITS)))
}

/// Where some samples lie along one axis of the lattice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place<S: Simd> {
    /// The way through the cell, from 0 up to 1. NaN where there is no cell.
    pub(super) fraction: F32s<S>,
    /// The axis hashes of the cell's low and high side.
    pub(super) hashes: [U32s<S>; 2],
}

impl<S: Simd> Place<S> {
    #[inline(always)]
    pub(super) fn unused(simd: S) -> Self {
        Self { fraction: F32s::<S>::splat(simd, 0.0), hashes: [U32s::<S>::splat(simd, 0); 2] }
    }
}

/// The greatest size of any coordinate of some samples, or NaN if any is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach(u64);

impl Reach {
    /// Without their sign, floats sort as their bits do, and NaN comes last.
    #[inline(always)]
    pub(super) fn including(self, coordinates: &[f64]) -> Self {
        Self(coordinates.iter().fold(self.0, |reach, coordinate| reach.max(coordinate.abs().to_bits())))
    }

    /// If so, every sample has a cell.
    #[inline(always)]
    pub(super) fn is_near(self, octave: &Octave) -> bool {
        f64::from_bits(self.0) < octave.size * NEAR
    }
}

/// Finds places on one octave's lattice.
pub(super) struct Locator<'a, S: Simd> {
    simd: S,
    octave: &'a Octave,
    /// Whether cells are near and do not wrap.
    simple: bool,
    windows: [Window<S>; 3],
}

/// The axis hashes of a run of cells, one in each lane. Neighbouring samples mostly stay in it.
#[derive(Clone, Copy)]
struct Window<S: Simd> {
    first: U32s<S>,
    hashes: U32s<S>,
}

impl<'a, S: Simd> Locator<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, octave: &'a Octave, reach: Reach) -> Self {
        let out_of_reach = U32s::<S>::splat(simd, 1 << 31);
        let simple = reach.is_near(octave) && matches!(octave.periods, [None, None, None]);
        Self { simd, octave, simple, windows: [Window { first: out_of_reach, hashes: out_of_reach }; 3] }
    }

    /// The places of positions along every axis of a basis's lattice.
    #[inline(always)]
    pub(super) fn places<B: Basis>(&mut self, position: &[Wide<S>; 3]) -> [Place<S>; 3] {
        [
            self.place::<B>(0, position),
            self.place::<B>(1, position),
            if B::DIMS == 3 { self.place::<B>(2, position) } else { Place::unused(self.simd) },
        ]
    }

    /// The place along one axis of an endless or periodic square lattice, for an occasional call.
    #[inline(always)]
    pub(super) fn square_place(&self, axis: usize, coordinate: Wide<S>) -> Place<S> {
        let terms = [times::<S>(coordinate, self.octave.frequencies[axis])];
        if !self.simple {
            return place_anywhere(self.simd, self.octave, axis, terms);
        }
        let (cell, fraction) = split(self.simd, self.octave.origins[axis], terms);
        Place { fraction, hashes: [self.hash(axis, cell), self.hash(axis, cell + 1)] }
    }

    #[inline(always)]
    fn place<B: Basis>(&mut self, axis: usize, position: &[Wide<S>; 3]) -> Place<S> {
        let frequency = self.octave.frequencies[axis];
        if const { B::SKEW == 0.0 } {
            return self.place_of_sum(axis, [times::<S>(position[axis], frequency)]);
        }
        let mut weights = [self.octave.frequencies[0] * B::SKEW; 3];
        weights[axis] = self.octave.frequencies[0] * (1.0 + B::SKEW);
        let (x, y) = (times::<S>(position[0], weights[0]), times::<S>(position[1], weights[1]));
        // y comes last, so that a column of a grid adds up the rest once.
        if B::DIMS == 2 {
            self.place_of_sum(axis, [x, y])
        } else {
            self.place_of_sum(axis, [x, times::<S>(position[2], weights[2]), y])
        }
    }

    #[inline(always)]
    fn place_of_sum<const N: usize>(&mut self, axis: usize, terms: [Wide<S>; N]) -> Place<S> {
        if !self.simple {
            return place_anywhere(self.simd, self.octave, axis, terms);
        }
        let (cell, fraction) = split(self.simd, self.octave.origins[axis], terms);
        if const { can_permute::<S>() } && self.move_window_over(axis, cell) {
            let Window { first, hashes } = self.windows[axis];
            let lane = cell - first;
            let hashes = [permute(self.simd, hashes, lane), permute(self.simd, hashes, lane + 1)];
            return Place { fraction, hashes };
        }
        Place { fraction, hashes: [self.hash(axis, cell), self.hash(axis, cell + 1)] }
    }

    /// Makes the window hold both sides of every cell, if they are close enough together.
    #[inline(always)]
    fn move_window_over(&mut self, axis: usize, cell: U32s<S>) -> bool {
        let lanes = U32s::<S>::LEN;
        if (cell - self.windows[axis].first).simd_ge(lanes as u32 - 1).all_false() {
            return true;
        }
        let first = U32s::<S>::splat(self.simd, cell[lanes / 2]) - (lanes as u32 / 2 - 1);
        let fits = (cell - first).simd_ge(lanes as u32 - 1).all_false();
        if fits {
            let cells = first
                + U32s::<S>::from_fn(
                    self.simd,
                    #[inline(always)]
                    |lane| lane as u32,
                );
            self.windows[axis] = Window { first, hashes: self.hash(axis, cells) };
        }
        fits
    }

    #[inline(always)]
    fn hash(&self, axis: usize, cell: U32s<S>) -> U32s<S> {
        self.octave.key.axis(axis, sign_extended::<S>(cell))
    }
}

#[inline(always)]
fn times<S: Simd>([first, second]: Wide<S>, factor: f64) -> Wide<S> {
    [first * factor, second * factor]
}

#[inline(always)]
fn sign_extended<S: Simd>(low: U32s<S>) -> Cells<S> {
    Cells { low, high: (low.cast_signed() >> 31).cast_unsigned() }
}

/// The cell, as a 32-bit signed number, and the fraction of a sum of [`NEAR`] terms.
#[inline(always)]
fn split<S: Simd, const N: usize>(simd: S, origin: f64, terms: [Wide<S>; N]) -> (U32s<S>, F32s<S>) {
    let mut sum = [F64s::<S>::splat(simd, origin); 2];
    for term in &terms {
        sum = [sum[0] + term[0], sum[1] + term[1]];
    }
    let (first, second) = (sum[0].to_bits(), sum[1].to_bits());
    let cell = (first >> FRACTION_BITS).narrow(second >> FRACTION_BITS);
    let one_plus_fraction: F32s<S> =
        (first.narrow(second) & ((1 << FRACTION_BITS) - 1) | 1.0_f32.to_bits()).bitcast();
    (cell - (FIXED_POINT.to_bits() >> FRACTION_BITS) as u32, one_plus_fraction - 1.0)
}

/// The place of any sum, far, periodic or NaN. It is kept out of line, to leave the usual loops small.
#[cold]
#[inline(never)]
fn place_anywhere<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axis: usize,
    mut terms: [Wide<S>; N],
) -> Place<S> {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut wholes = [S::u64s::splat(simd, 0); 2];
            let mut sizes = [F64s::<S>::splat(simd, 0.0); 2];
            for term in &mut terms {
                for half in 0..2 {
                    sizes[half] += term[half].abs();
                    let bounded =
                        term[half].abs().simd_lt(CELL_LIMIT).select(term[half], F64s::<S>::splat(simd, 0.0));
                    let whole = bounded.trunc();
                    wholes[half] += whole.to_int::<S::i64s>().cast_unsigned();
                    term[half] = bounded - whole;
                }
            }
            let has_cell = sizes[0].simd_lt(CELL_LIMIT).narrow(sizes[1].simd_lt(CELL_LIMIT));
            let (cell, fraction) = split(simd, octave.origins[axis], terms);
            let mut low = Cells::<S>::from_words(wholes).plus(sign_extended(cell));
            let mut high = low.offset(1);
            if let Some(period) = octave.periods[axis] {
                (low, high) = (low.wrapped(period), high.wrapped(period));
            }
            Place {
                fraction: has_cell.select(fraction, F32s::<S>::splat(simd, f32::NAN)),
                hashes: [octave.key.axis(axis, low), octave.key.axis(axis, high)],
            }
        },
    )
}
